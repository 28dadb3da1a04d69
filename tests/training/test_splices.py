"""A spliced page's labels must be true of it."""

import json
from dataclasses import replace
from itertools import compress

import numpy as np
import pytest

from pagepith.evaluation.corpus import read_corpus
from pagepith_training.data.examples import read_examples
from pagepith_training.data.splices import additions, disguises
from pagepith_training.data.splices.donors import Donors
from pagepith_training.data.splices.pages import splice, with_splices
from pagepith_training.data.splices.templates import plain_page

NOTICE = (
    "All rights are reserved, and the terms of this site say that " + "nothing in it is advice to you, " * 4
)


def paragraph(site, number):
    return (
        f"The mill at site{site} ground its sack number {number} before noon, and the miller was glad of it."
    )


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for site in range(6):
        texts = [paragraph(site, number) for number in range(7)]
        items = [f"site{site} {grain}" for grain in ("rye", "oats", "spelt")]
        body = f"<p>{'<p>'.join(texts[:4])}<h2>Sacks</h2><p>{texts[4]}<pre>weigh(site{site})</pre>"
        body += f"<h2>Grains</h2><p>{texts[5]}<p>{texts[6]}<ul><li>{'<li>'.join(items)}</ul>"
        comments = "".join(f"<div>Ann<p>I have read that {paragraph(site, n)}</div>" for n in (80, 90))
        (folder / f"{site}.html").write_text(
            f"<title>Mill site{site}</title><nav><a href=/>Home</a></nav><article><h1>Mill site{site}</h1>"
            f"<div class=body>{body}</div></article><div id=comments>{comments}</div><footer><p>{NOTICE}."
        )
        lines = [*texts[:4], "Sacks", texts[4], f"weigh(site{site})", "Grains", *texts[5:], *items]
        labels = {"url": f"https://site{site}.test/a", "text": "\n".join(lines), "page_type": "article"}
        (folder / f"{site}.json").write_text(json.dumps(labels))
    return read_examples(read_corpus(folder))


def made_by(kind, examples):
    made = (splice(examples[0], Donors(examples), [kind], np.random.default_rng(n)) for n in range(6))
    pages = list(filter(None, made))
    assert pages
    return [(page.texts, list(compress(page.texts, page.labels.content > 0.5))) for page in pages]


@pytest.mark.parametrize(
    "kind",
    [additions.next_stories, additions.news_feed, additions.inset_gallery, additions.unnamed_comments,
     additions.disclaimer],
)  # fmt: skip
def test_what_comes_from_another_page_is_not_content(kind, examples):
    own = examples[0]
    for texts, content in made_by(kind, examples):
        assert len(texts) > len(set(texts) & set(own.texts)) or f"{NOTICE}." in texts
        assert paragraph(0, 0) in content and set(content) <= set(own.source.text.split("\n"))


def test_a_plain_page_has_its_articles_text_for_content_and_little_else(examples):
    for seed in range(6):
        plain, page = plain_page(examples[0], Donors(examples), np.random.default_rng(seed))
        content = list(compress(plain.texts, plain.labels.content > 0.5))
        assert paragraph(0, 0) in content and set(content) <= set(examples[0].source.text.split("\n"))
        assert plain.texts == page.table.texts() and "Home" in plain.texts and len(plain.texts) < 45


def test_closing_links_are_content(examples):
    page = replace(examples[0], labels=replace(examples[0].labels, matched=examples[0].labels.matched.copy()))
    page.labels.matched[[page.texts.index(f"site0 {grain}") for grain in ("rye", "oats", "spelt")]] = 0
    for texts, content in made_by(additions.closing_links, [page]):
        added = [text for text in texts if text not in page.texts]
        assert len(added) >= 3 and set(added) <= set(content)


def test_an_exhibit_is_content(examples):
    for texts, content in made_by(additions.inset_exhibit, examples):
        code = [text for text in texts if text.startswith("weigh(")]
        assert code and [text for text in content if text.startswith("weigh(")] == code


@pytest.mark.parametrize(
    "kind",
    [disguises.ids_from_headings, disguises.closing_footer, disguises.linked_list, disguises.boxed_lead,
     disguises.split_body, disguises.sections_as_articles],
)  # fmt: skip
def test_a_disguise_changes_no_label(kind, examples):
    reference = examples[0].source.text.split("\n")
    for texts, content in made_by(kind, examples):
        assert content == [text for text in texts if text in reference]


def test_no_text_crosses_from_one_fold_to_another(examples):
    spliced = with_splices(examples, np.array([0, 0, 0, 1, 1, 1]), seed=0)
    texts = " ".join(text for page in spliced[:3] for variant in page.variants for text in variant.texts)
    assert [site for site in range(6) if f"site{site}" in texts] == [0, 1, 2]
