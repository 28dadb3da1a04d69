"""A bundle, a checkpoint and a batch as the first release wrote them. They are never regenerated.

The bundle was trained from scratch on invented pages, and then fine-tuned. Its answers are that release's.
"""

import json
import shutil
from pathlib import Path

import pytest

from pagepith import Extractor, Options
from pagepith.cli.main import main
from pagepith.evaluation.corpus import read_corpus
from pagepith.result import parts_of
from pagepith_training.rl.tensors import load_tensors
from pagepith_training.sagemaker.tasks import pages_of_this_job
from tests.training.corpora import write_corpus

HERE = Path(__file__).parent
BUNDLE, CHECKPOINT = HERE / "bundle-1", HERE / "checkpoint-1"


def json_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def manifest(bundle):
    return json.loads((bundle / "manifest.json").read_bytes())


@pytest.fixture(scope="module")
def extractor():
    return Extractor(BUNDLE)


@pytest.mark.parametrize(
    "answer", json_lines(HERE / "bundle-1-answers.jsonl"), ids=lambda a: f"{a['page']}-{a['method']}"
)
def test_a_version_1_bundle_gives_the_answers_that_it_gave(extractor, answer):
    html = (HERE / "pages" / answer["page"]).read_bytes()
    result = extractor.extract(html, answer["url"], options=Options(**answer["options"]))
    selection = parts_of(result)[1]
    assert selection.scores.tolist() == pytest.approx(answer["scores"], abs=1e-3)
    assert selection.keep.tolist() == answer["keep"]
    assert (result.method, result.page_type) == (answer["method"], answer["page_type"])
    assert result.quality_score == pytest.approx(answer["quality_score"], abs=1e-3)
    assert result.model_version == manifest(BUNDLE)["model_version"]


def test_a_version_1_bundle_can_be_fine_tuned_again(extractor, tmp_path):
    # These references hold the sidebar's notice alone, and the bundle keeps the article too.
    data, models = write_corpus(tmp_path / "data", scrambled=True, seed=7), tmp_path / "models"
    folders = ["--data-dir", str(data), "--models-dir", str(models), "--model", str(BUNDLE)]
    assert main(["train", *folders, "--quick", "--episodes", "64"]) == 0
    inherited = {name: digest for name, digest in manifest(BUNDLE)["files"].items() if "policy" not in name}
    assert inherited.items() < manifest(models)["files"].items() and (models / "adapter_2.onnx").is_file()
    assert (manifest(models)["format_version"], manifest(models)["feature_version"]) == (1, 1)
    html = (HERE / "pages" / "mill-0.html").read_text(encoding="utf-8")
    paragraph = html.partition("</h1><p>")[2].partition("</p>")[0]
    assert paragraph in extractor.extract(html).content
    assert paragraph not in Extractor(models).extract(html).content


def test_a_version_1_checkpoint_resumes(tmp_path):
    checkpoints = shutil.copytree(CHECKPOINT / "checkpoints", tmp_path / "checkpoints")
    network, policy = (
        checkpoints / "models/network-0.onnx",
        checkpoints / "policy-1/policy-checkpoint.safetensors",
    )
    written, history = network.stat().st_mtime_ns, load_tensors(policy, "checkpoint")[1]["history"]
    folders = ["--data-dir", str(CHECKPOINT / "corpus"), "--models-dir", str(tmp_path)]
    assert main(["train", *folders, "--from-scratch", "--quick", "--episodes", "96", "--resume"]) == 0
    assert network.stat().st_mtime_ns == written
    *earlier, last = load_tensors(policy, "checkpoint")[1]["history"]
    assert (earlier, last["episodes"]) == (history, 96)
    assert Extractor(tmp_path).extract((HERE / "pages" / "mill-0.html").read_bytes()).content


def test_a_version_1_job_keeps_its_pages(tmp_path):
    shutil.copy(CHECKPOINT / "begun.json", tmp_path)
    pages = read_corpus(CHECKPOINT / "corpus")
    assert pages_of_this_job(pages, tmp_path) == (pages, True)


def test_a_version_1_batch_carries_on(tmp_path, capsys):
    archive = shutil.copytree(HERE / "pages", tmp_path / "archive")
    (archive / "blank.html").touch()
    output = shutil.copytree(HERE / "batch-1", tmp_path / "output")
    folders = ["--archive-dir", str(archive), "--output-dir", str(output), "--model", str(BUNDLE)]
    main(["extract-batch", *folders, "--format", "jsonl", "--recall", "0.6", "--workers", "1"])
    assert "3 done before" in capsys.readouterr().err
    before, after = json_lines(HERE / "batch-1" / "results.jsonl"), json_lines(output / "results.jsonl")
    assert after[:3] == before
    assert [line["source"] for line in after] == sorted(path.name for path in (HERE / "pages").iterdir())
    assert [line["source"] for line in json_lines(output / "failed.jsonl")] == ["blank.html"]
