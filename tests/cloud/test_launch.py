import json

import pytest
from werkzeug.wrappers import Response

from infra.local.service_model import violations
from infra.local.training_service import TrainingService
from pagepith.cli.main import main
from pagepith.cloud.documents import now
from pagepith.cloud.retraining.training_job import Inputs, JobSettings, job_request
from pagepith.cloud.training_data import TrainingData
from pagepith.corrections.label import Label
from tests.cloud.harness import add_label, calls
from tests.cloud.retraining import ready_to_train, write_corpus

SUNDAYS = [f"2030-01-{day:02}T03:00:00Z" for day in (6, 13, 20, 27)]


@pytest.fixture
def service(aws, tmp_path):
    return ready_to_train(aws, tmp_path)


def test_the_job_runs_on_spot_gpus_with_checkpoints_and_a_cap(service):
    assert service.fire_schedule(SUNDAYS[0]) == {
        "outcome": "started",
        "detail": "pagepith-train-20300106-030000",
    }
    (job,) = service.jobs.values()
    assert (job["EnableManagedSpotTraining"], job["ResourceConfig"]["InstanceType"]) == (
        True,
        "ml.g5.2xlarge",
    )
    assert job["StoppingCondition"] == {"MaxRuntimeInSeconds": 14400, "MaxWaitTimeInSeconds": 28800}
    assert job["CheckpointConfig"]["S3Uri"].endswith(job["TrainingJobName"])
    assert [channel["ChannelName"] for channel in job["InputDataConfig"]] == ["corpus", "holdout", "code"]


def test_a_job_starts_only_for_new_data_and_when_none_runs(aws, service):
    name = service.fire_schedule(SUNDAYS[0])["detail"]
    assert [service.fire_schedule(day)["outcome"] for day in SUNDAYS[:2]] == [
        "already_started",
        "job_running",
    ]
    service.jobs[name]["TrainingJobStatus"] = "Completed"
    assert service.fire_schedule(SUNDAYS[1])["outcome"] == "no_new_data"
    label = Label(url="https://z.example/", text="A loaf")
    add_label(aws.stack.bucket("Training"), "corrections", label)
    name = service.fire_schedule(SUNDAYS[2])["detail"]
    service.jobs[name]["TrainingJobStatus"] = "Failed"
    assert service.fire_schedule(SUNDAYS[3])["outcome"] == "started"
    assert len(service.jobs) == 3


def test_a_retry_that_the_listing_does_not_show_yet_starts_no_second_job(aws, service):
    service.fire_schedule(SUNDAYS[0])
    aws.once_before(calls("ListTrainingJobs"), lambda: Response(json.dumps({"TrainingJobSummaries": []})))
    aws.local.moto.interceptors.reverse()
    assert service.fire_schedule(SUNDAYS[0])["outcome"] == "already_started"


def test_a_new_stack_names_each_missing_step(aws, tmp_path):
    service, corpus = TrainingService(aws.local, aws.invoke), write_corpus(tmp_path / "base", "abcd")
    for remedy, command in [
        ("data push DIR`", ["data", "push", corpus]),
        ("--holdout", ["data", "push", corpus, "--holdout", "0.5"]),
        ("push-code", ["sagemaker", "push-code"]),
    ]:
        assert remedy in service.fire_schedule(SUNDAYS[0])["detail"]
        assert main(command) == 0
    assert service.fire_schedule(SUNDAYS[0])["outcome"] == "started"


def test_the_gates_sites_are_frozen_and_never_enter_the_corpus(aws, service, tmp_path):
    training = TrainingData(aws.stack.bucket("Training"))
    frozen = training.holdout()
    more = write_corpus(tmp_path / "more", "abcdefg")
    assert main(["data", "push", more, "--holdout", "1"]) == 1
    assert main(["data", "push", more]) == 0
    assert (training.holdout(), len(frozen.sites)) == (frozen, 2)
    pushed = {f"{item['Key'].rpartition('/')[2][0]}.example" for item in training.bucket.objects("corpus/")}
    assert len(pushed) == 5 and pushed.isdisjoint(frozen.sites)
    assert sorted(page.site for page in training.download_holdout(tmp_path / "gate")) == frozen.sites


def test_a_wrong_hyperparameter_is_refused_before_any_job_starts(service, capsys):
    for wrong in ("episodes=many", "colour=red", "algorithm=a3c", "episodes"):
        assert main(["sagemaker", "submit", "--set", wrong]) == 2
    assert service.jobs == {}


def test_the_request_obeys_the_service_model_and_the_check_can_fail(aws):
    settings = JobSettings.load(aws.stack["TrainingJobSettings"]).model_copy(
        update={"name_prefix": "s" * 128}
    )
    request = job_request(settings, "train", now(), Inputs({"model-labelled": "model-labelled/"}, "f"))
    assert violations("sagemaker", "CreateTrainingJob", request) == []
    for wrong in (
        {"TrainingJobName": "at-03:00"},
        {"TrainingJobName": "a" * 64},
        {"HyperParameters": {"episodes": 5}},
        {"Environment": {"BAD-NAME": "1"}},
        {"ResourceConfig": {**request["ResourceConfig"], "InstanceType": "g5.2xlarge"}},
    ):
        assert violations("sagemaker", "CreateTrainingJob", {**request, **wrong})
