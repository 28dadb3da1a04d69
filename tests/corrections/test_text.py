"""A correction's text gives the blocks that it came from, and not others with the same words."""

import random
import textwrap

import numpy as np
import pytest

from pagepith import Extractor
from pagepith.corrections.verbatim import verbatim_blocks
from pagepith.words import tokens
from tests.gazette import address, frame, paragraphs

FIRST, SECOND, THIRD = paragraphs(0)[:3]
CONTENTS = "<ul><li><a href=#a>Fares</a><li><a href=#b>Opening hours</a></ul>"
GUIDE = f"<p>{FIRST}{CONTENTS}<h2 id=a>Fares</h2><p>{SECOND}<h2 id=b>Opening hours</h2><p>{THIRD}"
GUIDE_TEXT = f"{FIRST}\n\nFares\n\n{SECOND}\n\nOpening hours\n\n{THIRD}"
SAVED = {
    "as it is": lambda text: text,
    "wrapped": lambda text: "\r\n".join(textwrap.fill(line, 40) for line in text.splitlines()),
    "on one line": lambda text: " ".join(text.split()),
}


def corrected(folder, body, text):
    extractor, page = Extractor(site_profiles=folder), frame("Ferry", f"<main>{body}</main>")
    extractor.correct(page, address(0), text=text)
    return extractor.extract(page, address(0))


@pytest.mark.parametrize("saved", SAVED)
def test_a_heading_is_kept_and_not_its_entry_in_the_contents(tmp_path, saved):
    result = corrected(tmp_path, GUIDE, SAVED[saved](GUIDE_TEXT))
    assert (result.content, result.quality_score) == (GUIDE_TEXT, 1)
    assert "## Fares" in result.markdown and "## Opening hours" in result.markdown


def test_a_reworded_paragraph_leaves_the_headings_right(tmp_path):
    result = corrected(tmp_path, GUIDE, GUIDE_TEXT.replace(THIRD, f"{THIRD} Moreover"))
    assert result.content == GUIDE_TEXT and "## Fares" in result.markdown


@pytest.mark.parametrize("saved", SAVED)
def test_a_longer_block_does_not_take_the_words_of_the_one_that_is_meant(tmp_path, saved):
    text = f"{FIRST}\n\n{SECOND}"
    assert (
        corrected(tmp_path, f"<p>{FIRST}<p>{SECOND}<p>{SECOND} Read on", SAVED[saved](text)).content == text
    )


@pytest.mark.parametrize("blocks", [[FIRST, SECOND], [FIRST, "* * *", SECOND], [FIRST, SECOND, "§"]])
def test_a_block_without_words_is_kept_if_the_text_has_it(tmp_path, blocks):
    text = "\n\n".join(blocks)
    assert corrected(tmp_path, f"<p>{FIRST}<p>* * *<p>{SECOND}<p>§", text).content == text


@pytest.mark.parametrize(
    ("texts", "kept_by_models", "expected"),
    [
        (["Fares", "Fares"], [True, False], 0),
        (["Fares", "Fares"], [False, True], 1),
        (["FARES:", "Fares"], [True, False], 1),
    ],
)
def test_between_copies_the_spelling_decides_and_then_the_models(texts, kept_by_models, expected):
    assert verbatim_blocks(texts, "Fares", np.array(kept_by_models)) == ({expected: 0}, True)


@pytest.mark.parametrize("saved", SAVED)
def test_any_choice_of_blocks_is_found_again(saved):
    chance = random.Random(0)
    for _ in range(200):
        texts = [
            " ".join(chance.choices(["tide", "Tide", "mill", "—"], k=chance.randint(1, 4))) for _ in range(12)
        ]
        text = "\n\n".join(texts[index] for index in sorted(chance.sample(range(12), chance.randint(1, 12))))
        found = verbatim_blocks(texts, SAVED[saved](text), np.array(chance.choices([True, False], k=12)))
        assert found.is_whole
        again = "\n\n".join(texts[index] for index in sorted(found.places))
        assert again == text if saved == "as it is" else tokens(again) == tokens(text)
