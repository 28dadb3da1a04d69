"""Columns by name, against plain loops; windows; and what a bundle's spec decides."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from onnx import TensorProto, helper

from pagepith import Extractor, Options
from pagepith.errors import BundleError
from pagepith.result import parts_of
from pagepith.scoring import scorer
from pagepith.scoring._core import Columns
from pagepith.scoring.bundle import DEFAULT_BUNDLE, Bundle, load_bundle, read_manifest
from pagepith.scoring.graph import build_graph
from pagepith.scoring.scorer import measure
from pagepith.scoring.spec import Spec, first_spec
from tests.pages import PROSE, article
from tests.select.test_arrays import layout_of

BUNDLE = load_bundle(DEFAULT_BUNDLE)
STORED = Path(__file__).parents[1] / "stored" / "bundle-1"


def random_tree(rng, depth=0):
    children = (
        random_tree(rng, depth + 1)
        if depth < 4 and rng.random() < 0.6
        else "<p>" + "text " * rng.integers(1, 9)
        for _ in range(rng.integers(2, 4))
    )
    return f"<section>{''.join(children)}</section>"


@pytest.mark.parametrize("seed", range(8))
def test_sums_over_regions_match_plain_loops(seed):
    rng = np.random.default_rng(seed)
    features = measure(layout_of(random_tree(rng)), BUNDLE)
    words, spans = features.layout.words, [range(r["lo"], r["hi"]) for r in features.layout.regions]
    log_odds = rng.normal(size=len(words)).astype(np.float32)
    content = words / (1 + np.exp(-log_odds))
    columns = Columns(
        ["region.word_share", "network.density.parent", "network.share_with_peak", "next.words"]
    )
    expected = []
    for block in spans[0]:
        around = [span for span in spans if block in span]
        parent, shared = around[-2:][0], [span for span in around if content.argmax() in span][-1]
        expected.append(
            [
                words[around[-1]].sum() / words.sum(),
                content[parent].sum() / words[parent].sum(),
                content[shared].sum() / content.sum(),
                np.log1p(words[block + 1 : block + 2].sum()) / 4,
            ]
        )
    found = features.of_blocks(columns, network=features.as_read_by(log_odds))
    assert found == pytest.approx(np.array(expected), abs=1e-5)


@pytest.mark.parametrize("seed", range(4))
def test_a_window_has_its_own_blocks_rows_and_the_regions_that_reach_into_it(seed):
    features = measure(layout_of(random_tree(np.random.default_rng(seed)) * 3), BUNDLE)
    count = len(features.layout.blocks)
    window = slice(count // 3 + 1, 2 * count // 3 + 1)
    whole, part = build_graph(features, BUNDLE.spec), build_graph(features, BUNDLE.spec, window)
    assert np.array_equal(part["blocks"], whole["blocks"][window])
    assert np.array_equal(part["regions"][part["region"]], whole["regions"][whole["region"][window]])
    ends = np.cumsum([0, *whole["words_sizes"]])
    assert np.array_equal(part["words"], whole["words"][ends[window.start] : ends[window.stop]])
    for block, region in enumerate(part["region"]):
        assert part["lo"][region] <= block < part["hi"][region]


def test_a_page_longer_than_a_window_is_scored_in_windows(monkeypatch):
    html = article(extra="".join(f"</p><p>On day {n}: {PROSE}" for n in range(100)))
    whole, sizes, run = Extractor().extract(html).content, [], type(BUNDLE).run

    def counting(bundle, name, inputs):
        sizes.append(
            len(inputs["blocks"]) if "network" in name else len(inputs["features"]) * (name == "trees")
        )
        return run(bundle, name, inputs)

    monkeypatch.setattr(scorer, "WINDOW", 40)
    monkeypatch.setattr(type(BUNDLE), "run", counting)
    assert Extractor().extract(html).content == whole and "On day 99" in whole
    assert 30 < max(sizes) <= 40


def with_spec(folder, **changes):
    bundle = shutil.copytree(STORED, folder / "bundle")
    spec = first_spec().to_document() | changes
    manifest = read_manifest(bundle) | {"format_version": 2, "spec": spec}
    (bundle / "manifest.json").write_text(json.dumps(manifest))
    return bundle


def scores(model):
    return parts_of(Extractor(model).extract(article()))[1].scores


def test_a_spec_with_the_first_values_serves_as_a_bundle_without_one(tmp_path):
    assert np.array_equal(scores(with_spec(tmp_path)), scores(STORED))
    assert Spec.parse(first_spec().to_document()).to_document() == first_spec().to_document()


def test_a_bundle_s_own_constants_are_used(tmp_path):
    changed = scores(with_spec(tmp_path, small_page_log_odds=0))
    assert (changed[2:] < scores(STORED)[2:]).all()


def test_a_bundle_gets_only_the_rules_that_it_asks_for(tmp_path):
    html, options = article(extra=f"</p><p>{PROSE}</p><p>© All rights reserved."), Options(recall=1)
    assert (
        "©" in Extractor(with_spec(tmp_path, rules=[], small_page_log_odds=30), options).extract(html).content
    )
    assert (
        "©" not in Extractor(with_spec(tmp_path / "b", small_page_log_odds=30), options).extract(html).content
    )


@pytest.mark.parametrize("model", ["page_type", "network_blocks", "network_regions", "trees", "quality"])
@pytest.mark.parametrize(
    "name", ["block.colour", "page.colour", "block.role.colour", "kept.colour", "colour"]
)
def test_an_unknown_column_is_refused_by_name_on_loading(tmp_path, model, name):
    columns = first_spec().to_document()["columns"] | {model: [name]}
    with pytest.raises(BundleError, match=f"'{name}'"):
        load_bundle(with_spec(tmp_path, columns=columns))


@pytest.mark.parametrize(
    ("change", "message"),
    [({"rules": ["be_brief"]}, "be_brief"), ({"sure_f1": "high"}, "damaged"), ({"columns": None}, "damaged")],
)
def test_a_damaged_spec_is_refused(tmp_path, change, message):
    with pytest.raises(BundleError, match=message):
        load_bundle(with_spec(tmp_path, **change))


def test_running_out_of_memory_is_not_blamed_on_the_model():
    features = measure(layout_of(article()), BUNDLE)
    graph = build_graph(features, BUNDLE.spec)
    with pytest.raises(BundleError):
        BUNDLE.run("network", graph | {"blocks": graph["blocks"][:, :3]})
    with pytest.raises(MemoryError):
        Bundle({"greedy": greedy_model()}, "test", BUNDLE.spec).run("greedy", {"shape": np.array([2**55])})


def greedy_model():
    graph = helper.make_graph(
        [helper.make_node("ConstantOfShape", ["shape"], ["zeros"])],
        "greedy",
        [helper.make_tensor_value_info("shape", TensorProto.INT64, [1])],
        [helper.make_tensor_value_info("zeros", TensorProto.FLOAT, [None])],
    )
    return helper.make_model(
        graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=10
    ).SerializeToString()
