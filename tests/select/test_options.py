# ruff: noqa: E501
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import pagepith
from pagepith import Extractor, Options
from pagepith.errors import BundleError, OptionError
from pagepith.scoring.baseline import judge
from pagepith.scoring.bundle import DEFAULT_BUNDLE, read_manifest
from pagepith.scoring.page_type import certainly
from pagepith.select.rules import apply_rules
from tests.select.test_arrays import layout_of
from tests.select.test_plain_pages import CLOSING, OPENING, page

SAMPLES = [path.read_bytes() for path in sorted(Path("samples").glob("*.html")) if path.stat().st_size]
COMMENT = "We drove two hours to taste the juice last autumn, and it was worth every mile of the way there and back."
COMMENTED = page(
    "semantic", '<p class="aside-note">The ladder is <span class="ad">sponsored and</span> made of ash.</p>'
).replace(
    "</main>",
    f'<section id="comments"><h2>2 comments</h2><div class="comment"><p>{COMMENT}</p><a href="#r">Reply</a></div>'
    '<div class="comment"><p>Lovely.</p></div><form><p>Your address will not be published.</p><p>Name</p></form></section></main>',
)


def content(html, model=None, **options):
    return pagepith.extract(html, options=Options(**options), model=model).content


@pytest.mark.parametrize("model", [None, "baseline"])
def test_comments_are_off_until_asked_for(model):
    assert COMMENT not in content(COMMENTED, model)
    with_comments = content(COMMENTED, model, comments=True)
    assert OPENING in with_comments and COMMENT in with_comments and "Lovely." in with_comments
    assert "Reply" not in with_comments and "will not be published" not in with_comments


def test_exclude_removes_blocks_and_inline_text():
    assert "ladder" not in content(COMMENTED, exclude=".aside-note")
    assert "The ladder is made of ash." in content(COMMENTED, exclude=["span.ad"])
    assert content(COMMENTED, exclude="body") == content(COMMENTED, exclude="*") == ""


def test_include_adds_blocks_and_exclude_wins():
    included = content(COMMENTED, include=("footer", 'a[href="/b"]'))
    assert OPENING in included and "All rights reserved" in included and "Archive" in included
    assert "Front page" not in included
    assert "All rights reserved" not in content(COMMENTED, include="footer", exclude="footer p")


@pytest.mark.parametrize(
    "options",
    [
        {"include": "p["},
        {"exclude": ">>"},
        {"include": 3},
        {"recall": 2},
        {"recall": float("nan")},
        {"page_type": "poem"},
        {"max_bytes": 0},
    ],
    ids=str,
)
def test_a_bad_option_is_named(options):
    with pytest.raises(OptionError):
        content(COMMENTED, **options)


@pytest.mark.parametrize("model", [None, "baseline"])
def test_a_forced_type_is_reported_as_certain(model):
    result = pagepith.extract(COMMENTED, options=Options(page_type="forum"), model=model)
    assert (result.page_type, result.page_type_confidence) == ("forum", 1.0)
    assert COMMENT in result.content


def test_the_dial_keeps_more_as_it_turns():
    lengths = np.array([[len(content(html, recall=recall)) for recall in (0, 1)] for html in SAMPLES])
    assert (lengths[:, 0] <= lengths[:, 1]).all() and lengths[:, 0].sum() < lengths[:, 1].sum()


def test_threads_share_an_extractor_and_agree():
    extractor = Extractor(options=Options(fallback=True, quality_threshold=1))
    with ThreadPoolExecutor(6) as pool:
        records = list(pool.map(lambda html: extractor.extract(html).to_record(), SAMPLES * 6))
    assert records == [extractor.extract(html).to_record() for html in SAMPLES] * 6


def test_structures_are_kept_or_dropped_whole_and_sections_keep_their_headings():
    layout = layout_of(
        "<h1>Top</h1><ul><li>one<li>two<li>three</ul><h2>Part</h2><p>Text.</p><ol><li>a<li>b<li>c</ol>"
    )
    keep = np.array([0, 1, 0, 1, 0, 1, 0, 0, 1], bool)
    verdict = judge(layout, "article")
    assert apply_rules(layout, keep, verdict, certainly("article")).tolist() == [0, 1, 1, 1, 1, 1, 0, 0, 0]


@pytest.mark.parametrize(
    ("page_type", "kept"), [("article", [1, 1, 1, 1, 0]), ("forum", [1, 1, 1, 0, 1])], ids=str
)
def test_an_article_loses_its_comments_and_a_forum_its_copies(page_type, kept):
    paragraphs = "".join(f"<p>{text}</p>" for text in (OPENING, CLOSING, OPENING))
    layout = layout_of(f'<h1>Top</h1>{paragraphs}<div class="comment"><p>{COMMENT}</p></div>')
    verdict = judge(layout, page_type)
    assert apply_rules(layout, np.ones(5, bool), verdict, certainly(page_type)).tolist() == kept


def test_json_ld_is_the_source_when_the_markup_says_little():
    product = {
        "@type": "Product",
        "name": "Ash ladder",
        "description": f"<p>{OPENING}</p><p>Oil &amp; wax it.</p>",
    }
    script = f'<script type="application/ld+json">{json.dumps(product)}</script>'
    result = pagepith.extract(f"{script}<nav><a href=/>Shop</a></nav><div id=root></div>")
    assert (result.method, result.content) == ("structured_data", f"Ash ladder\n\n{OPENING}\n\nOil & wax it.")
    assert result.markdown.count("Oil") == 1 and result.quality_score < 0.8
    assert pagepith.extract(script).method == "structured_data"
    assert pagepith.extract(script + page("semantic", f"<p>{COMMENT}</p>")).method == "rl"


def test_a_page_with_no_text_is_never_a_confident_result():
    result = pagepith.extract("<div></div>")
    assert (result.content, result.quality_score, result.warnings) == ("", 0, ["no_content"])


def test_the_baseline_answers_when_the_shipped_bundle_does_not_load(monkeypatch, tmp_path):
    monkeypatch.setattr("pagepith.extractor.DEFAULT_BUNDLE", tmp_path)
    result = Extractor().extract(COMMENTED)
    assert (result.method, result.model_version, result.warnings) == (
        "baseline",
        "baseline",
        ["model_unavailable"],
    )
    assert CLOSING in result.content


def test_the_shipped_bundle_is_whole_and_small():
    files = {path.name: path.stat().st_size for path in DEFAULT_BUNDLE.iterdir()}
    assert files.keys() == {*read_manifest(DEFAULT_BUNDLE)["files"], "manifest.json", "MODEL_CARD.md"}
    assert {"policy.onnx", "fallback_trees.onnx"} <= files.keys()
    assert sum(files.values()) <= 10_000_000


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"feature_version": 99}, "feature version 99"),
        ({"format_version": 3}, "format version 3"),
        ({"files": {}}, "lacks page_type.onnx"),
        ({"files": {"../trees.onnx": ""}}, "not a plain name"),
        ({}, "trees.onnx .* is damaged"),
    ],
)
def test_a_bad_bundle_is_refused_by_name(tmp_path, change, message):
    bundle = shutil.copytree(DEFAULT_BUNDLE, tmp_path / "bundle")
    (bundle / "manifest.json").write_text(json.dumps(read_manifest(bundle) | change))
    (bundle / "trees.onnx").write_bytes(b"cut off")
    with pytest.raises(BundleError, match=message):
        Extractor(bundle)
