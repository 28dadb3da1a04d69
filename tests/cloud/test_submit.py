"""Needs the SageMaker SDK, which has an environment of its own: `make check-sagemaker`."""

import pytest

from pagepith.cli.main import main
from pagepith_training.commands import sagemaker as command
from tests.cloud.retraining import ready_to_train


@pytest.fixture
def service(aws, tmp_path, monkeypatch):
    config = tmp_path / "sagemaker.yaml"
    config.write_text("SchemaVersion: '1.0'\nSageMaker: {PythonSDK: {Modules: {TelemetryOptOut: true}}}\n")
    monkeypatch.setenv("SAGEMAKER_USER_CONFIG_OVERRIDE", str(config))
    pytest.importorskip("sagemaker.core.utils.utils").SageMakerClient.reset()
    return ready_to_train(aws, tmp_path)


def test_submit_sends_the_job_that_the_schedule_sends(service):
    assert main(["sagemaker", "submit", "--no-wait"]) == 0
    assert main(["sagemaker", "submit", "--no-wait"]) == 1
    name, by_hand = service.jobs.popitem()
    day, time = name.split("-")[-2:]
    assert service.fire_schedule(f"{day}T{time}Z")["outcome"] == "started"
    assert service.jobs[name] == by_hand


@pytest.mark.parametrize(
    ("status", "exit_status", "said"), [("Completed", 0, "model.tar.gz"), ("Failed", 1, "no GPU")]
)
def test_a_tuning_run_is_followed_to_its_end(aws, service, monkeypatch, capsys, status, exit_status, said):
    def end_at_second_look(request):
        if "DescribeTrainingJob" in request.headers.get("X-Amz-Target", ""):
            looks.append(request)
            if len(looks) == 2:
                assert service.end(*service.jobs, status, "no GPU") is None

    looks = []
    aws.local.moto.interceptors.insert(0, end_at_second_look)
    monkeypatch.setattr(command, "POLL_SECONDS", 0)
    assert main(["sagemaker", "submit", "--tune", "--on-demand", "--set", "trials=3"]) == exit_status
    printed = "".join(capsys.readouterr())
    assert "InProgress: Starting" in printed and said in printed
    (job,) = service.jobs.values()
    assert (job["HyperParameters"]["task"], job["HyperParameters"]["trials"]) == ("tune", "3")
    assert "MaxWaitTimeInSeconds" not in job["StoppingCondition"]
