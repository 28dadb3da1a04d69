"""The output folder of a crawl as 0.2.0 left it. It is never regenerated.

The site is asked through a proxy on loopback, so that its address is the same in every run.
"""

import json
import shutil
from pathlib import Path

from pagepith.cli.main import main
from pagepith.web import guard
from tests.crawl.web import names, site  # noqa: F401
from tests.index import apply, changes_in, chunks_in

HERE = Path(__file__).parent
SITE = "http://mill.example/"
HOME = '<title>The mill</title><h1>The mill</h1><a href="/0">One</a> <a href="/1">Two</a> <a href="/loaves">Loaves</a>'  # noqa: E501


def test_a_version_1_crawl_asks_only_for_changes_and_its_index_follows(site, monkeypatch, tmp_path, capsys):  # noqa: F811
    monkeypatch.setattr(guard, "getproxies", lambda: {"http": site.url})
    monkeypatch.setattr(guard, "proxy_bypass", lambda _: False)
    pages = {name: (HERE / "pages" / f"{name}.html").read_text("utf-8") for name in ("mill-0", "article")}
    edited = pages["article"].replace("A loaf that", "A quince loaf that")
    site.update({SITE: HOME, f"{SITE}0": pages["mill-0"], f"{SITE}loaves": edited})
    output = shutil.copytree(HERE / "crawl-1", tmp_path / "output")
    stored_run, index = changes_in(output)[0]["run"], apply({}, changes_in(output))
    assert index == chunks_in(output)

    assert main(["crawl", SITE, "--output-dir", str(output), "-f", "chunks", "--max-depth", "1"]) == 0
    assert (site.paths(304), site.paths(200)) == ([SITE, f"{SITE}0"], [f"{SITE}loaves"])
    assert main(["changes", str(output), "--since", str(stored_run)]) == 0
    assert apply(index, map(json.loads, capsys.readouterr().out.splitlines())) == chunks_in(output)
    assert {chunk["source"] for chunk in index.values()} <= set(site) and "quince" in str(index)
