"""The container's side of a job. `make retrain-local` runs it to the end on real pages."""

import io
import json
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest

import pagepith
from infra.local.container import Container
from pagepith.cli.main import main
from pagepith.cloud.training_data import TrainingData
from pagepith.corrections.label import Label
from pagepith.errors import DataError
from pagepith.evaluation.corpus import read_corpus
from pagepith_training.sagemaker.channels import training_pages
from pagepith_training.sagemaker.cuda import needs_compatibility
from pagepith_training.sagemaker.hyperparameters import parse_hyperparameters
from pagepith_training.sagemaker.source import requirements, source_archive
from pagepith_training.sagemaker.tasks import pages_of_this_job, run_task
from tests.cloud.harness import add_label
from tests.cloud.retraining import ready_to_train, write_corpus


def test_hyperparameters_arrive_as_strings():
    given = {"episodes": "5", "improved": "true", "policy": '{"gamma": 0.9}', "sagemaker_region": "x"}
    parsed = parse_hyperparameters(given)
    assert (parsed.episodes, parsed.improved, parsed.policy) == (5, True, {"gamma": 0.9})


def test_the_job_installs_pinned_training_requirements_but_no_torch():
    listed = dict(line.split("==") for line in requirements())
    assert {"lightgbm", "selectolax"} <= listed.keys()
    assert not {"torch", "boto3", "sagemaker"} & listed.keys()


def test_the_job_gets_the_source_and_nothing_that_was_compiled_here(tmp_path, monkeypatch):
    source = {"_core.pyx", "_core.pxd", "walk.pxi"}
    (tmp_path / "__pycache__").mkdir()
    for name in (*source, "_core.abi3.so", "_core.pyd", "__pycache__/a.pyc"):
        (tmp_path / name).touch()
    monkeypatch.setattr(pagepith, "__path__", [str(tmp_path)])
    with tarfile.open(fileobj=io.BytesIO(source_archive())) as archive:
        names = archive.getnames()
    assert {name.removeprefix("pagepith/") for name in names if name.startswith("pagepith/")} == source
    assert "pagepith_build/__main__.py" in names


def test_which_label_of_a_page_is_trained_on(aws, tmp_path):
    ready_to_train(aws, tmp_path)
    training = TrainingData(aws.stack.bucket("Training"))
    held_out = training.holdout().sites[0]
    in_corpus = min({f"{letter}.example" for letter in "abcdef"} - set(training.holdout().sites))
    for kind, site in [
        ("corrections", in_corpus),
        ("corrections", held_out),
        ("model-labelled", in_corpus),
        ("model-labelled", held_out),
        ("model-labelled", "new.example"),
    ]:
        add_label(training.bucket, kind, Label(url=f"https://{site}/", text=kind))
    channels = tmp_path / "channels"
    for item in training.bucket.objects():
        training.bucket.download(item["Key"], channels / item["Key"].replace("holdout.", "holdout/holdout."))

    pages = {page.site: page for page in training_pages(channels, 0.3)}
    assert len(training_pages(channels, 0.3)) == len(pages) == 5 and held_out not in pages
    assert (pages[in_corpus].text, pages[in_corpus].weight) == ("corrections", 1)
    assert (pages["new.example"].text, pages["new.example"].weight) == ("model-labelled", 0.3)
    assert len(training_pages(channels, 0)) == 4
    (channels / "holdout" / "holdout.json").write_text(json.dumps({"schema_version": 2, "sites": []}))
    with pytest.raises(DataError, match="schema version 2"):
        training_pages(channels, 0.3)


def test_a_resumed_job_keeps_to_the_pages_that_it_began_with(tmp_path):
    first, second, late = read_corpus(write_corpus(tmp_path / "corpus", "abc"))
    checkpoints = tmp_path / "checkpoints"
    assert pages_of_this_job([first, second], checkpoints) == ([first, second], False)
    assert pages_of_this_job([first, late, second], checkpoints) == ([first, second], True)
    changed = [first, replace(second, text="other"), late]
    assert pages_of_this_job(changed, checkpoints) == (changed, False)


def test_a_job_that_fails_says_why_in_the_failure_file(aws, tmp_path):
    service = ready_to_train(aws, tmp_path)
    main(["sagemaker", "push-code"])
    name = service.fire_schedule("2030-01-06T03:00:00Z")["detail"]
    container = Container(service.jobs[name], tmp_path / "ml", tmp_path / "log")
    reason = container.finish()
    assert "20" in reason and "Traceback" not in reason
    assert str(Path(tmp_path, "ml/input/data/code/pagepith_training")) in container.log.read_text()


def test_a_job_on_a_gpu_instance_does_not_train_on_the_cpu(aws, tmp_path, monkeypatch):
    service = ready_to_train(aws, tmp_path)
    aws.invoke("LaunchFunction", {"scheduled_time": "2026-01-04T03:00:00Z"})
    (job,) = service.jobs.values()
    for name, value in (job["Environment"] | {"CUDA_VISIBLE_DEVICES": ""}).items():
        monkeypatch.setenv(name, value)
    with pytest.raises(pagepith.PagepithError, match="no usable GPU"):
        run_task(tmp_path, parse_hyperparameters({}))


@pytest.mark.parametrize(
    ("driver", "needed"), [("535.230.02", True), ("610.9.1", True), ("610.43.02", False), ("615.1", False)]
)
def test_compatibility_libraries_are_used_only_under_an_older_driver(tmp_path, driver, needed):
    version = tmp_path / "version"
    version.write_text(f"NVRM version: NVIDIA UNIX x86_64 Kernel Module  {driver}  Mon\nGCC version 11.4.1")
    assert not needs_compatibility(version, tmp_path)
    for name in ("libcuda.so.1", "libcuda.so.610.43.02"):
        (tmp_path / name).touch()
    assert needs_compatibility(version, tmp_path) == needed
    assert not needs_compatibility(tmp_path / "no driver", tmp_path)
