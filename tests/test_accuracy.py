"""Floors under the shipped bundle's scores. Some need corpora that are not in the repository."""

from pathlib import Path

import pytest

from pagepith import Extractor, Options
from pagepith.evaluation.corpus import read_corpus
from pagepith.evaluation.scoring import score_page
from pagepith.scoring.bundle import DEFAULT_BUNDLE
from pagepith.scoring.provenance import trained_on
from pagepith_training.bundle.cross_validation import headline_figures
from tests.realistic.expectations import PAGES

DATA = Path(__file__).parents[2] / "shared" / "data"
REALISTIC_FLOOR = 0.80

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason=f"no corpora in {DATA}")


def f1(pages, model=None, options=None):
    extractor = Extractor(model, options)
    return headline_figures([score_page(page, extractor) for page in pages])[pages[0].corpus]


def test_accuracy_on_the_realistic_pages():
    assert f1(PAGES) >= REALISTIC_FLOOR


def test_the_baseline_breaks_the_floor():
    assert f1(PAGES, "baseline") < REALISTIC_FLOOR


@pytest.mark.parametrize("fault", [Options(exclude="p:last-child"), Options(include="footer, aside")])
def test_lost_paragraphs_or_kept_boilerplate_break_the_floor(fault):
    assert f1(PAGES, options=fault) < REALISTIC_FLOOR


@needs_data
def test_accuracy_on_sites_that_were_never_trained_on():
    pages = read_corpus(DATA / "multilingual")
    seen = trained_on(DEFAULT_BUNDLE, (page.site for page in pages))
    assert f1([page for page, known in zip(pages, seen, strict=True) if not known]) >= 0.89


@needs_data
def test_the_baseline_stands_on_its_own():
    assert f1(read_corpus(DATA / "wcxb"), "baseline") >= 0.80


@needs_data
@pytest.mark.parametrize(
    ("corpus", "step", "floor"), [("wcxb", 3, 0.9), ("news", 1, 0.97), ("snippets", 2, 0.94)]
)
def test_the_code_still_measures_what_the_models_learned(corpus, step, floor):
    """These pages were trained on, so the scores are no measure of accuracy. A fall means drift."""
    assert f1(read_corpus(DATA / corpus)[::step]) >= floor
