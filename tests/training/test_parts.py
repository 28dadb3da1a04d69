from dataclasses import replace
from pathlib import Path

import lightgbm
import numpy as np
import pytest
import torch

from pagepith.evaluation.corpus import CorpusPage
from pagepith.evaluation.scoring import score_text
from pagepith.scoring.bundle import DEFAULT_BUNDLE, Bundle, load_bundle
from pagepith.scoring.graph import build_fused_graph, build_graph
from pagepith.scoring.scorer import measure
from pagepith.scoring.spec import first_spec
from pagepith_training.data.examples import read_examples
from pagepith_training.data.folds import assign_folds, is_locked
from pagepith_training.data.labels import label_blocks
from pagepith_training.export import module_to_onnx, trees_to_onnx
from pagepith_training.scorer.batches import join
from pagepith_training.scorer.fit_network import LabelledGraph, fit
from pagepith_training.scorer.fused_network import FusedNetwork
from pagepith_training.settings import QUICK
from tests.realistic.expectations import PAGES

FIRST, SECOND = (
    "The wheel turns all night in the wet season",
    "Barley is ground on Mondays and wheat on the other days",
)


def labels_of(texts, group=None, **truth):
    return label_blocks(texts, np.array(group or [0] * len(texts)), CorpusPage("a", "b", Path(), **truth))


def test_a_repeated_or_quoted_block_is_content_only_where_the_reference_has_it():
    texts = ["Milling", "The wheel turns all night in…", "Home", FIRST, "Milling", SECOND, "the"]
    labels = labels_of(texts, text=f"{FIRST}\nMilling\n{SECOND}")
    assert labels.content.tolist() == [0, 0, 0, 1, 1, 1, 0]
    assert labels.reference_tokens == labels.matched.sum() == 21


def test_passages_label_only_the_blocks_that_they_speak_for():
    texts = ["Menu", FIRST, "Between", "Caption", SECOND, "Sign up"]
    labels = labels_of(texts, [0, 1, 1, 2, 1, 3], wanted=("wheel turns", "on Mondays"), unwanted=("Sign up",))
    assert labels.content.tolist() == [0, 1, 1, 0, 1, 0]
    assert labels.known.tolist() == [0, 1, 0.5, 0, 1, 1]


@pytest.mark.parametrize("count", [2, 5, 200])
def test_a_site_lies_in_one_fold_and_no_fold_is_empty(count):
    sites = [f"site{i % count}.example" for i in range(600)]
    folds = assign_folds(sites, [True] * 600, 4)
    assert len(set(zip(sites, folds, strict=True))) == count
    assert set(folds) == set(range(min(count, 4)))


@pytest.mark.parametrize("varied", [True, False], ids=["trees", "a tree with no split"])
def test_trees_score_alike_in_onnx(varied):
    inputs = np.random.default_rng(0).integers(0, 9, (400, 3)).astype(np.float32) / 7
    targets = (inputs[:, 0] > inputs[:, 2]) * 0.9 if varied else np.full(400, 0.3)
    booster = lightgbm.train(
        {"objective": "cross_entropy", "verbose": -1, "num_threads": 1}, lightgbm.Dataset(inputs, targets), 20
    )
    served = Bundle({"trees": trees_to_onnx(booster)}, "test", first_spec()).run(
        "trees", {"features": inputs}
    )
    assert served[:, 0] == pytest.approx(booster.predict(inputs, raw_score=True), abs=1e-5)


def test_the_network_scores_a_page_alike_alone_in_a_batch_and_in_onnx():
    examples = read_examples(PAGES)
    bundle = load_bundle(DEFAULT_BUNDLE)
    pages = [
        LabelledGraph(build_graph(measure(e.layout, bundle), bundle.spec), e.labels, e.source.site, 1)
        for e in examples
    ]
    network = fit(pages, replace(QUICK, epochs=1, least_steps=10), seed=0).cpu()
    graphs = [page.graph for page in pages[:4]]
    in_training = network.train()({name: torch.from_numpy(array) for name, array in join(graphs).items()})
    fused = [
        build_fused_graph(measure(e.layout, bundle), bundle.spec, samples_menus=False)[0]
        for e in examples[:4]
    ]
    served = Bundle({"network": module_to_onnx(FusedNetwork(network), fused[0])}, "test", first_spec())
    assert np.concatenate([served.run("network", graph) for graph in fused]) == pytest.approx(
        in_training.numpy(), abs=1e-3
    )


def test_the_locked_sites_never_change():
    assert [n for n in range(30) if is_locked(f"site{n}.example")] == [4, 6, 10, 12, 20, 21, 25, 29]


def test_a_page_is_whole_only_with_every_part():
    page = CorpusPage("a", "b", Path(), text="", parts=("setup", "pipinstall"))
    assert [score_text(page, text).whole for text in ("Set-up\n$ pip install x", "Set-up")] == [True, False]
