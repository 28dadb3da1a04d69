"""Bundles and checkpoints as releases wrote them. They are never regenerated.

They are named by the version of their features: 1 is from d79d0bb, 2 from da1c9c1 and 3 from 0.2.0. Each
bundle was trained from scratch on invented pages and then fine-tuned, and has a policy that training
accepted. Its answers are those that its release gave.
"""

import json
import shutil
from functools import cache
from pathlib import Path

import pytest

from pagepith import Extractor, Options
from pagepith.cli.main import main
from pagepith.evaluation.corpus import read_corpus
from pagepith.pipeline import fallback
from pagepith.result import parts_of
from pagepith.scoring.features import FEATURE_VERSION
from pagepith_training.rl.tensors import load_tensors
from pagepith_training.sagemaker.tasks import pages_of_this_job
from tests.stored.documents import json_lines
from tests.training.brief import brief_forecast  # noqa: F401
from tests.training.corpora import write_corpus

HERE = Path(__file__).parent
CORPUS = HERE / "checkpoint-1" / "corpus"
CHECKPOINTS = {1: HERE / "checkpoint-1" / "checkpoints", 2: HERE / "checkpoint-2", 3: HERE / "checkpoint-3"}
PAGES = {1: HERE / "pages", 2: HERE, 3: HERE}
"""The folder from which each version's answers name their pages."""


def manifest(folder):
    return json.loads((folder / "manifest.json").read_bytes())


def bundle(version):
    return HERE / f"bundle-{version}"


@cache
def extractor(version):
    return Extractor(bundle(version))


ANSWERS = [
    pytest.param(version, answer, id="-".join([str(version), Path(answer["page"]).stem, *answer["options"]]))
    for version in PAGES
    for answer in json_lines(HERE / f"bundle-{version}-answers.jsonl")
]


@pytest.mark.parametrize(("version", "answer"), ANSWERS)
def test_a_bundle_gives_the_answers_that_it_gave(version, answer, monkeypatch):
    # The first two took any other selection from the heavier models, and said `rl` even where no policy ran.
    monkeypatch.setattr(fallback, "is_better", lambda second, first, _: (second.keep != first.keep).any())
    html = (PAGES[version] / answer["page"]).read_bytes()
    result = extractor(version).extract(html, answer["url"], options=Options(**answer["options"]))
    selection = parts_of(result)[1]
    assert selection.scores.tolist() == pytest.approx(answer["scores"], abs=1e-3)
    assert selection.keep.tolist() == answer["keep"]
    method = "scorer" if answer["method"] == "rl" and not selection.steps else answer["method"]
    assert (result.method, result.page_type) == (method, answer["page_type"])
    assert result.quality_score == pytest.approx(answer["quality_score"], abs=1e-3)
    assert result.model_version == manifest(bundle(version))["model_version"]


@pytest.mark.parametrize("version", [1, 2])
def test_a_bundle_can_be_fine_tuned_again(version, tmp_path):
    # These references hold the sidebar's notice alone, and the bundle keeps the article too.
    data, models = write_corpus(tmp_path / "data", scrambled=True, seed=7), tmp_path / "models"
    folders = ["--data-dir", str(data), "--models-dir", str(models), "--model", str(bundle(version))]
    assert main(["train", *folders, "--quick", "--episodes", "64"]) == 0
    before, after = manifest(bundle(version)), manifest(models)
    inherited = {name: digest for name, digest in before["files"].items() if "policy" not in name}
    assert inherited.items() < after["files"].items() and (models / "adapter_2.onnx").is_file()
    assert after["format_version"] == version and after["feature_version"] in (version, FEATURE_VERSION)
    assert before.get("spec", {}).items() <= after.get("spec", {}).items()
    html = (HERE / "pages" / "mill-0.html").read_text(encoding="utf-8")
    paragraph = html.partition("</h1><p>")[2].partition("</p>")[0]
    assert paragraph in extractor(version).extract(html).content
    assert paragraph not in Extractor(models).extract(html).content


@pytest.mark.parametrize(("version", "format_version"), [(1, 1), (2, 2), (3, 2)])
def test_a_checkpoint_resumes(version, format_version, tmp_path):
    checkpoints = shutil.copytree(CHECKPOINTS[version], tmp_path / "checkpoints")
    network, policy = (
        checkpoints / "models/network-0.onnx",
        checkpoints / "policy-1/policy-checkpoint.safetensors",
    )
    written, history = network.stat().st_mtime_ns, load_tensors(policy, "checkpoint")[1]["history"]
    folders = ["--data-dir", str(CORPUS), "--models-dir", str(tmp_path)]
    assert main(["train", *folders, "--from-scratch", "--quick", "--episodes", "96", "--resume"]) == 0
    assert network.stat().st_mtime_ns == written
    *earlier, last = load_tensors(policy, "checkpoint")[1]["history"]
    assert (earlier, last["episodes"]) == (history, 96)
    assert manifest(tmp_path)["format_version"] == format_version
    assert Extractor(tmp_path).extract((HERE / "pages" / "mill-0.html").read_bytes()).content


def test_a_version_1_job_keeps_its_pages(tmp_path):
    shutil.copy(CORPUS.with_name("begun.json"), tmp_path)
    pages = read_corpus(CORPUS)
    assert pages_of_this_job(pages, tmp_path) == (pages, True)
