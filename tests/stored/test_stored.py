"""Files as earlier releases wrote them. They are never regenerated: a new version adds its own."""

import json
import shutil
from pathlib import Path

import pagepith
from pagepith.record import ResultRecord
from pagepith.review.edits import Edit, EditStore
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
