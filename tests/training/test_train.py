"""`pagepith train`, as a user runs it."""

import json
import re
import shutil
import stat

import pytest

from pagepith import Extractor
from pagepith.cli.main import main
from pagepith.evaluation.corpus import read_corpus
from pagepith.evaluation.scoring import score_page, summarise
from pagepith.scoring.bundle import DEFAULT_BUNDLE, read_manifest
from pagepith.scoring.provenance import trained_on
from pagepith_training.bundle.cross_validation import OutOfFold
from pagepith_training.data.folds import is_locked
from tests.training.brief import brief_forecast  # noqa: F401
from tests.training.corpora import write_corpus

SCRATCH = ("--from-scratch", "--cross-validate", "--hold-out", "judge")


def train(data, models, *options):
    return main(
        [
            "train",
            "--data-dir",
            str(data),
            "--models-dir",
            str(models),
            "--quick",
            "--episodes",
            "100",
            *options,
        ]
    )


def f1(model, folder):
    extractor = Extractor(model)
    return summarise([score_page(page, extractor) for page in read_corpus(folder)])["text"]["f1"]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    root = tmp_path_factory.mktemp("data")
    write_corpus(root / "taught", keep_notice=True)
    write_corpus(root / "judge", sites=16, pages=1, keep_notice=True, seed=1)
    return root


@pytest.fixture(scope="module")
def trained(data, tmp_path_factory):
    models = tmp_path_factory.mktemp("models")
    models.chmod(0o750)
    assert train(data, models, *SCRATCH) == 0
    return models


def test_a_bundle_from_scratch_learns_its_corpus_s_taste(data, trained):
    assert f1(None, data / "judge") < 0.95 < 0.97 < f1(trained, data / "judge")
    assert "block.words" in read_manifest(trained)["spec"]["columns"]["trees"]
    assert trained_on(trained, ["mill0.example", "mill15.example"]) == [True, False]
    assert json.loads((trained / "report.json").read_text())["ablation"]["scorer"]["taught"] > 0.97
    assert (trained / "calibration.png").is_file() and len(
        list((trained / "site-profiles").rglob("*.json"))
    ) == 12


def test_training_leaves_the_folder_s_permissions_as_they_were(trained):
    assert stat.S_IMODE(trained.stat().st_mode) == 0o750


def test_each_page_is_judged_by_a_fold_that_never_saw_its_site(data, trained):
    folds = OutOfFold(trained / "folds")
    for page in read_corpus(data / "taught"):
        unaware = [f for f in (trained / "folds").iterdir() if trained_on(f, [page.site]) == [False]]
        assert unaware == [folds.bundle_for(page)]


def test_a_stopped_run_resumes_to_the_same_bundle(data, trained, tmp_path, capsys):
    models = shutil.copytree(trained / "checkpoints" / "models", tmp_path / "checkpoints" / "models")
    shutil.copy(trained / "checkpoints" / "run.json", models.parent)
    for unfinished in (models / "network-whole.onnx", *models.glob("trees-*"), *models.glob("quality-*")):
        unfinished.unlink()
    finished = (models / "network-0.onnx").stat().st_mtime_ns
    assert train(data, tmp_path, *SCRATCH, "--resume", "--seed", "1") == 1
    assert "that run had another seed" in capsys.readouterr().err
    assert train(data, tmp_path, *SCRATCH, "--resume") == 0
    assert read_manifest(tmp_path)["files"] == read_manifest(trained)["files"]
    assert (models / "network-0.onnx").stat().st_mtime_ns == finished


def test_fine_tuning_starts_from_the_shipped_bundle_and_reports_its_gain(data, tmp_path, capsys):
    assert train(data / "taught", tmp_path) == 0
    figures = re.search(
        r"scorer: word F1 on 24 held-out pages went from (\S+) to (\S+)\.", capsys.readouterr().out
    )
    assert float(figures[1]) < 0.97 < float(figures[2])
    assert f1(tmp_path, data / "judge") > 0.97
    assert read_manifest(tmp_path)["fine_tuned_from"] == read_manifest(DEFAULT_BUNDLE)["model_version"]


def test_one_site_is_enough_and_the_run_says_what_it_held_out(tmp_path, capsys):
    data = write_corpus(tmp_path / "data", sites=1, pages=24, keep_notice=True)
    assert train(data, tmp_path / "models") == 0
    assert "All the pages are from mill0.example, so pages are held out" in capsys.readouterr().out
    assert f1(None, data) < 0.95 < f1(tmp_path / "models", data)
    assert trained_on(tmp_path / "models", ["mill0.example"]) == [True]


def test_fine_tuning_that_does_harm_is_not_kept(tmp_path, capsys):
    # Each site's labels contradict the other's, so whatever is learned from one harms the other.
    data = write_corpus(tmp_path / "data", sites=2, pages=12)
    for labels in write_corpus(tmp_path / "other", sites=1, pages=12, scrambled=True).iterdir():
        shutil.copy(labels, data)
    assert train(data, tmp_path / "models") == 0
    assert "made things worse, so its scorer was not kept" in capsys.readouterr().out
    assert read_manifest(tmp_path / "models")["files"].keys() == read_manifest(DEFAULT_BUNDLE)["files"].keys()


def test_a_worse_run_does_not_replace_a_better_bundle(data, trained, tmp_path):
    models = shutil.copytree(trained, tmp_path / "models")
    better = read_manifest(models) | {"metrics": {"held_out_score": 1.2}}
    (models / "manifest.json").write_text(json.dumps(better))
    assert train(data, models, "--hold-out", "judge") == 0
    assert read_manifest(models) == better
    assert read_manifest(models / "rejected")["model_version"] != better["model_version"]


def test_unlabelled_pages_train_the_policy_alone(tmp_path, capsys):
    assert train(write_corpus(tmp_path / "data", labelled=False), tmp_path / "models") == 0
    output = capsys.readouterr().out
    assert "scorer: unchanged" in output and "label-free score" in output
    assert Extractor(tmp_path / "models").extract("<p>The wheel turns.</p>").content == "The wheel turns."


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        ({"sites": 2}, (), "needs 10 pages with text"),
        ({"sites": 1, "pages": 9}, (), "needs 10 pages with text"),
        ({"labelled": False}, ("--from-scratch",), "needs 20 pages whose reference"),
        ({}, ("--hold-out", "nwes"), "no folder named nwes"),
    ],
)
def test_too_little_data_is_refused_before_training(tmp_path, capsys, corpus, options, message):
    assert train(write_corpus(tmp_path / "data", **corpus), tmp_path / "models", *options) != 0
    assert message in capsys.readouterr().err
    assert not (tmp_path / "models").exists()


def test_locked_sites_teach_the_final_bundle_but_no_fold(data, tmp_path):
    assert (
        train(data, tmp_path, "--from-scratch", "--cross-validate", "--lock-sites", "--hold-out", "judge")
        == 0
    )
    pages = read_corpus(data / "taught")
    locked = [page.site for page in pages if is_locked(page.site)]
    assert locked and all(trained_on(tmp_path, locked))
    assert not any(any(trained_on(fold, locked)) for fold in (tmp_path / "folds").iterdir())
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["corpora"]["taught"]["pages"] == len(pages) - len(locked)
