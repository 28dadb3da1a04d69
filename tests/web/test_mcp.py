import asyncio
import os
import sys

import pytest
from mcp import Client, StdioServerParameters

from pagepith import Extractor
from pagepith.mcp.access import Access
from pagepith.mcp.server import new_server
from tests.crawl.web import names, page, public, site  # noqa: F401
from tests.pages import PROSE

# ruff: noqa: F811

MANUAL = page("Boats") + (
    f"<h2 id=oars>Oars</h2><p>Oars. {PROSE}<h3 id=ash>Ash</h3><p id=grain>Ash. {PROSE}"
    f"<h2 id=sails>Sails</h2><p>Sails. {PROSE}"
)


def ask(server, *calls):
    async def asking():
        async with Client(server) as client:
            return [await client.call_tool("read_page", arguments) for arguments in calls]

    return [
        answer.content[0].text if answer.is_error else answer.structured_content
        for answer in asyncio.run(asking())
    ]


def server(part_size=20_000, **allowed):
    return new_server(Extractor("baseline"), Access(30, 1 << 20, **allowed), part_size)


def test_a_long_page_comes_in_parts_of_one_download_with_an_outline(site):
    site["/"] = MANUAL
    first, second, third = ask(
        server(400, allows_private=True), *({"url": site.url, "part": n} for n in (1, 2, 3))
    )
    assert [tuple(each.values()) for each in first["outline"]] == [
        ("Boats", 1, 1, None), ("Oars", 2, 1, "oars"), ("Ash", 3, 2, "ash"), ("Sails", 2, 2, "sails"),
    ]  # fmt: skip
    assert f"{first['markdown']}\n\n{second['markdown']}" == Extractor("baseline").extract(MANUAL).markdown
    assert "the parts are 1 to 2" in third and site.paths() == ["/"]


@pytest.mark.parametrize(
    ("fragment", "headings", "warnings"),
    [
        ("oars", "Oars Ash", []),
        ("grain", "Ash", []),
        ("none", "Boats Oars Ash Sails", ["fragment_not_found"]),
    ],
)
def test_a_fragment_gives_its_section(fragment, headings, warnings):
    (answer,) = ask(server(), {"html": MANUAL, "url": f"https://boats.test/#{fragment}"})
    found = [line.lstrip("# ") for line in answer["markdown"].splitlines() if line.startswith("#")]
    assert (found, answer["warnings"]) == (headings.split(), warnings)


def test_private_addresses_are_refused_also_after_a_redirect(site, public, names):
    names["inside.test"] = ["127.0.0.1"]
    public.update({"/": page("Public"), "/in": (302, {"Location": site.url}, "")})
    urls = (public.url, f"{public.url}/lost", site.url, f"http://inside.test:{site.port}", f"{public.url}/in")
    read, lost, *refused = ask(server(), *({"url": url} for url in urls))
    assert read["title"] == "Public" and "status 404" in lost
    assert all("--allow-private" in message for message in refused) and site.asked == []


def test_over_stdio_only_the_allowed_folder_is_read(tmp_path):
    (tmp_path / "open").mkdir()
    (tmp_path / "open" / "a.md").write_text("* one\n")
    (tmp_path / "b.html").write_text(page("Closed"))
    (tmp_path / "open" / "link.html").symlink_to(tmp_path / "b.html")
    arguments = ["-m", "pagepith", "mcp", "--model", "baseline", "--allow-files", str(tmp_path / "open")]
    calls = [
        {"url": f"{tmp_path.as_uri()}/{name}"}
        for name in ("open/a.md", "b.html", "open/../b.html", "open/link.html")
    ]
    read, *refused = ask(
        StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ)), *calls
    )
    assert (read["markdown"], read["quality_score"]) == ("* one\n", 1)
    assert all("[not_allowed]" in message for message in (*refused, *ask(server(), calls[0])))
