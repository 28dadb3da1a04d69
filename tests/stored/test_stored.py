"""Files as earlier releases wrote them. They are never regenerated: a new version adds its own."""

import json
import shutil
from pathlib import Path

import pytest

import pagepith
from pagepith.batch.sources import Source
from pagepith.record import ResultRecord
from pagepith.review.draft import Action, Draft
from pagepith.review.edits import EditStore
from pagepith.sites.profile import parse_profile
from pagepith.sites.store import FolderStore

HERE = Path(__file__).parent
MILL = [(HERE / "pages" / f"mill-{number}.html").read_bytes() for number in range(2)]
SNAPSHOT = "https://web.archive.org/web/20240102030405/"


def reviewed(folder, html=MILL[0], url="https://mill.example/0"):
    return Draft(
        Source("mill.html", html, url), pagepith.Extractor(site_profiles=folder), EditStore(folder / "review")
    )


def test_a_version_1_result_opens_whole():
    stored = (HERE / "result-1.json").read_text(encoding="utf-8")
    opened = ResultRecord.model_validate_json(stored).model_dump(mode="json")
    assert json.loads(stored).items() <= opened.items()


def test_a_version_1_site_profile_still_knows_its_page(tmp_path):
    folder = shutil.copytree(HERE / "profiles-1", tmp_path / "profiles")
    (path,) = folder.glob("*.json")
    extractor = pagepith.Extractor(site_profiles=folder, site_memory=True)
    for name, pages_seen in (("article", 1), ("forum", 2)):
        result = extractor.extract(Path(f"samples/{name}.html").read_bytes(), "https://crumb.example/" + name)
        assert (result.warnings, parse_profile(path.read_text()).pages_seen) == ([], pages_seen)


def test_a_version_1_correction_still_teaches_its_site_and_can_be_undone(tmp_path):
    folder = shutil.copytree(HERE / "corrections-1", tmp_path / "profiles")
    extractor = pagepith.Extractor(site_profiles=folder)
    (correction,) = extractor.corrections()
    other = (HERE / "pages" / "mill-1.html").read_bytes(), "https://mill.example/1"
    assert extractor.extract(*other).content.endswith("© Mill 0")
    shown = reviewed(folder).view()
    assert (shown["edits"], shown["keep"][:3]) == (1, [True, True, False])
    extractor.undo_correction(correction.id)
    assert "©" not in extractor.extract(*other).content


def test_a_corrected_page_keeps_its_history_and_its_review_edits(tmp_path):
    """In `sites-2`, da1c9c1 saved a correction that keeps the footer, then a review that drops it."""
    folder = shutil.copytree(HERE / "sites-2", tmp_path / "profiles")
    extractor = pagepith.Extractor(site_profiles=folder)
    page = (HERE / "pages" / "mill-0.html").read_bytes(), "https://mill.example/0"
    result = extractor.extract(*page)
    assert "©" not in result.content and result.warnings == []
    assert result.correction_ids == [correction.id for correction in extractor.corrections()] != []

    shown = reviewed(folder).view()
    assert (shown["edits"], shown["keep"][0], shown["keep"][-1]) == (1, True, False)
    # First the unsaved edit; then the saved review, whose two edits become unsaved again.
    for _ in range(2):
        draft = reviewed(folder)
        draft.perform(Action(kind="undo", shown=draft.view()["shown"]))
    assert reviewed(folder).view()["edits"] == 2
    assert extractor.extract(*page).content.endswith("© Mill 0")


def test_version_2_of_a_correction_a_review_and_a_profile_open_whole(tmp_path):
    """In `sites-3`, 0.2.0 remembered a page, corrected it to keep its footer, and left an edit and a mark."""
    folder = shutil.copytree(HERE / "sites-3", tmp_path / "profiles")
    extractor = pagepith.Extractor(site_profiles=folder, site_memory=True)
    result = extractor.extract(MILL[1], "https://mill.example/1")
    assert result.content.endswith("© Mill 0") and result.warnings == []
    assert parse_profile(FolderStore(folder).load("mill.example")).pages_seen == 2
    shown = reviewed(folder).view()
    assert (shown["edits"], shown["keep"][0], shown["keep"][-1]) == (1, True, True)
    marked = reviewed(folder, (HERE / "pages" / "article.html").read_bytes(), "https://crumb.example/article")
    assert EditStore(folder / "review").load(marked.page).mark == "skipped"


@pytest.fixture
def by_host(tmp_path):
    """da1c9c1 corrected `mill-0` at five addresses, all but one to keep its footer, and remembered a page."""
    return shutil.copytree(HERE / "sites-2-by-host", tmp_path / "profiles")


@pytest.mark.parametrize(
    ("url", "site", "followers", "strangers"),
    [
        (None, "", [], [None, "file:///saved/other.html"]),
        ("file:///saved/mill.html", "", [], ["file:///saved/other.html"]),
        (
            f"{SNAPSHOT}https://archived.example/0",
            "archived.example",
            [f"{SNAPSHOT}https://archived.example/1", "https://archived.example/1"],
            [f"{SNAPSHOT}https://another.example/1"],
        ),
        (
            "http://ports.example:8080/0",
            "ports.example:8080",
            ["http://ports.example:8080/1"],
            ["http://ports.example/1"],
        ),
        ("https://partial.example/0", "partial.example", [], ["https://partial.example/1"]),
    ],
)
def test_corrections_stored_by_host_stay_on_their_sites(by_host, url, site, followers, strangers):
    extractor = pagepith.Extractor(site_profiles=by_host)
    (old,) = (each for each in extractor.corrections() if each.url == url)
    assert (old.site, old.scope) == (site, "site" if followers else "page")
    assert old.id in [each.id for each in extractor.corrections(site)]

    def contents():
        pages = [(MILL[0], url), *((MILL[1], follower) for follower in followers)]
        return [extractor.extract(*page).content for page in pages]

    before = contents()
    assert all(content.endswith("© Mill 0") for content in before)
    for stranger in strangers:
        assert extractor.extract(MILL[1], stranger).content == pagepith.extract(MILL[1], stranger).content
    assert extractor.correct(MILL[0], url, keep="article", drop="footer").id == old.id
    assert not any("©" in content for content in contents())
    extractor.undo_correction(old.id)
    assert contents() == before
    extractor.undo_correction(old.id)
    assert len(extractor.corrections()) == 4 and old.id not in extractor.extract(MILL[0], url).correction_ids


def test_a_profile_stored_by_host_is_carried_on_under_its_port(by_host):
    pagepith.Extractor(site_profiles=by_host, site_memory=True).extract(
        MILL[0], "http://ports.example:8080/0"
    )
    assert parse_profile(FolderStore(by_host).load("ports.example:8080")).pages_seen == 2


def test_a_version_1_rules_file_still_applies():
    html = (HERE / "pages-2" / "article-newspaper.html").read_bytes()
    extractor = pagepith.Extractor(site_rules=HERE / "sites-2" / "rules.toml")
    result = extractor.extract(html, "https://www.coastcourier.example/news/ferry")
    assert (result.page_type, result.warnings) == ("service", [])
    assert "The Marram Maid" in result.content and "free briefing" not in result.content
