import json
from dataclasses import replace

import numpy as np
import pytest

from pagepith.page.read import read_page
from pagepith.scoring.spec import first_spec
from pagepith.select.best_f1 import best_f1
from pagepith.sites.memory import RETIRE_AFTER_MISSES, SiteMemory
from pagepith.sites.profile import MAX_PAGES, parse_profile
from pagepith.sites.store import FolderStore
from pagepith_training.rl.remembering import advise
from tests.rl.tasks import make_page

PLEA = "Support our work with a small gift today, and help us to keep every story free to read for all."
STORY_PATTERN = '//div[@id="page"]//div[contains(@class,"story")]'


def memory_of(store, number, url=None, wrapper="story", plea=PLEA, paragraphs=4):
    """A page whose scorer mistakes the site's standing plea for content."""
    story = "".join(f"<p>Story {number}, part {part}: {'and so on ' * 20}</p>" for part in range(paragraphs))
    html = (
        f'<nav>Home</nav><div id="page"><div class="post-{number} {wrapper}">{story}</div><p>{plea}</p></div>'
    )
    page = read_page(html, f"https://www.daily.test/{number}" if url is None else url)
    scores = [0.02, *[0.95] * paragraphs, 0.6]
    blocks = [
        (len(block.text.split()), score, True, {}) for block, score in zip(page.blocks, scores, strict=True)
    ]
    scored = make_page([blocks[:1], blocks[1:]]).scored
    scored = replace(scored, keep=best_f1(scored.scores, scored.words))
    memory = SiteMemory(store, page, scored.words)
    memory.evidence = memory.recall(scored.keep)
    return memory, scored


def learn(store, number, quality=0.9, **changes):
    seen, scored = memory_of(store, number, **changes)
    seen.learn(scored.keep, quality)
    return seen


def profile(store):
    return parse_profile(store.load("daily.test"))


@pytest.fixture
def store(tmp_path):
    return FolderStore(tmp_path / "profiles")


def test_text_that_other_pages_repeat_is_dropped_in_a_later_run(store):
    learn(store, 1)
    learn(store, 2, quality=0.7)
    seen, scored = memory_of(FolderStore(store.folder), 3, url="http://daily.test/3")
    assert seen.evidence.repeated.tolist() == [1, 0, 0, 0, 0, 1]
    assert np.sign(seen.evidence.placed).tolist() == [-1, 1, 1, 1, 1, -1]
    assert (seen.evidence.pages, seen.evidence.quality) == (2, pytest.approx(0.8))
    assert scored.keep.tolist() == [0, 1, 1, 1, 1, 1]
    assert advise(scored, seen.evidence, first_spec()).keep.tolist() == [0, 1, 1, 1, 1, 0]
    assert [(pattern.xpath, pattern.held) for pattern in profile(store).patterns] == [(STORY_PATTERN, 2)]


@pytest.mark.parametrize(
    "again",
    [
        {"number": 1},
        {"number": 1, "url": "https://daily.test/print/1"},
        {"number": 1, "url": "https://daily.test/1/all", "paragraphs": 20},
        {"number": 7, "url": "https://daily.test/1/?utm_source=letter#top"},
    ],
    ids=["as it was", "at another address", "grown longer", "rewritten"],
)
def test_a_page_seen_again_is_not_its_own_boilerplate(store, again):
    learn(store, 1)
    assert learn(store, **again).evidence is None
    assert (profile(store).pages_seen, len(profile(store).pages)) == (1, 1)
    assert [pattern.held for pattern in profile(store).patterns] == [1]


def test_sites_do_not_share_memory(store):
    learn(store, 1)
    assert memory_of(store, 2, url="https://weekly.test/2")[0].evidence is None


@pytest.mark.parametrize("url", ["", "file:///pages/1.html", "http://[broken"])
def test_a_page_without_a_site_leaves_no_profile(store, url):
    assert learn(store, 1, url=url).warnings == []
    assert not store.folder.exists()


def test_a_redesign_retires_the_old_pattern_and_the_old_boilerplate(store):
    for number in range(5):
        learn(store, number)
    assert not memory_of(store, 50, wrapper="feature")[0].evidence.placed.any()
    for number in range(MAX_PAGES):
        learn(store, 100 + number, wrapper="feature", plea="A new look")
        known = STORY_PATTERN in [pattern.xpath for pattern in profile(store).patterns]
        assert known == (number + 1 < RETIRE_AFTER_MISSES)
    assert memory_of(store, 50)[0].evidence.repeated[-1] == 0


def test_a_doubtful_extraction_teaches_no_pattern(store):
    learn(store, 1, quality=0.2)
    assert profile(store).patterns == []


def test_a_profile_stays_under_100_kb_and_holds_no_text(store):
    for number in range(MAX_PAGES + 3):
        learn(store, number, paragraphs=1000, wrapper="x" * 50 + chr(97 + number))
    text = store.load("daily.test")
    assert 60_000 < len(text.encode()) < 100_000
    assert "Support our work" not in text
    assert memory_of(store, 99, paragraphs=1000)[0].evidence.repeated[[0, -1]].tolist() == [1, 1]


@pytest.mark.parametrize(
    "text",
    [
        "",
        '{"format_version": 1, "pag',
        "[]",
        "{}",
        "[" * 50_000,
        '{"format_version": 1, "patterns": [{"xpath": 3}]}',
        '{"format_version": 1, "pages": [{"address": 1, "blocks": "AAA=", "content": "", "quality": 1}]}',
        '{"format_version": 1, "pages": [{"address": 1, "blocks": [1], "content": "", "quality": 1}]}',
        '{"format_version": 1, "pages": [{"address": 1, "blocks": "", "content": "", "quality": NaN}]}',
    ],
    ids=range(9),
)
def test_a_damaged_profile_is_reported_skipped_and_started_again(store, text):
    store.update("daily.test", lambda _: text)
    seen = learn(store, 1)
    assert (seen.evidence, seen.warnings) == (None, ["site_profile_damaged"])
    assert profile(store).pages_seen == 1


def test_a_newer_profile_is_refused_and_left_alone(store, caplog):
    newer = json.dumps({"format_version": 3})
    store.update("daily.test", lambda _: newer)
    assert learn(store, 1).warnings == ["site_profile_unknown_version"]
    assert store.load("daily.test") == newer
    assert "format version 3" in caplog.text


def test_an_unusable_folder_is_a_warning(tmp_path):
    (tmp_path / "file").write_text("not a folder")
    assert learn(FolderStore(tmp_path / "file"), 1).warnings == ["site_store_unreachable"]


def test_pages_recalled_together_are_all_learned(store):
    memories = [memory_of(store, number) for number in range(3)]
    for seen, scored in memories:
        seen.learn(scored.keep, 0.9)
    assert profile(store).pages_seen == 3
