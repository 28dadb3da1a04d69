"""Files as earlier releases wrote them. They are never regenerated: a new version adds its own."""

import json
import shutil
from pathlib import Path

import pagepith
from pagepith.batch.sources import Source
from pagepith.record import ResultRecord
from pagepith.review.edits import Edit, EditStore
from pagepith.review.folder import Folder
from pagepith.sites.profile import parse_profile

HERE = Path(__file__).parent


def test_a_version_1_result_opens_whole():
    stored = (HERE / "result-1.json").read_text(encoding="utf-8")
    opened = ResultRecord.model_validate_json(stored).model_dump(mode="json")
    assert json.loads(stored).items() <= opened.items()


def test_a_version_1_site_profile_still_knows_its_page(tmp_path):
    folder = shutil.copytree(HERE / "profiles-1", tmp_path / "profiles")
    (path,) = folder.glob("*.json")
    extractor = pagepith.Extractor(site_profiles=folder)
    for name, pages_seen in (("article", 1), ("forum", 2)):
        result = extractor.extract(Path(f"samples/{name}.html").read_bytes(), "https://crumb.example/" + name)
        assert (result.warnings, parse_profile(path.read_text()).pages_seen) == ([], pages_seen)


def test_a_version_1_correction_still_teaches_its_site_and_can_be_undone(tmp_path):
    folder = shutil.copytree(HERE / "corrections-1", tmp_path / "profiles")
    extractor = pagepith.Extractor(site_profiles=folder)
    (correction,) = extractor.corrections()
    other = (HERE / "pages" / "mill-1.html").read_bytes(), "https://mill.example/1"
    assert extractor.extract(*other).content.endswith("© Mill 0")
    assert EditStore(folder / "review").load(correction.id).pending == [Edit(lo=0, hi=2, keep=True)]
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

    review = Folder([Source("mill-0.html", *page)], extractor, EditStore(folder / "review"))
    shown = review.page(0)
    assert (shown["edits"], shown["keep"][0], shown["keep"][-1]) == (1, True, False)
    review.undo(0)  # the unsaved edit
    review.undo(0)  # the saved review, whose two edits become unsaved again
    assert review.page(0)["edits"] == 2
    assert extractor.extract(*page).content.endswith("© Mill 0")


def test_a_version_1_rules_file_still_applies():
    html = (HERE / "pages-2" / "article-newspaper.html").read_bytes()
    extractor = pagepith.Extractor(site_rules=HERE / "sites-2" / "rules.toml")
    result = extractor.extract(html, "https://www.coastcourier.example/news/ferry")
    assert (result.page_type, result.warnings) == ("service", [])
    assert "The Marram Maid" in result.content and "free briefing" not in result.content
