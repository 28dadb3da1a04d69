"""A stand-in for SageMaker's API and the events around it. moto accepts any job and completes it at once."""

import json
from typing import Any

from werkzeug.wrappers import Request, Response

from infra.local.service_model import violations
from infra.local.stack import LocalStack

Job = dict[str, Any]


class TrainingService:
    def __init__(self, local: LocalStack, invoke: Any = None) -> None:
        self.jobs: dict[str, Job] = {}
        """What DescribeTrainingJob says: the request as it was received, and the job's state."""
        self._deployment = local.deployment
        self._invoke = invoke or local.invoke
        local.moto.interceptors.append(self._answer)

    def fire_schedule(self, moment: str) -> dict[str, str]:
        (schedule,) = self._deployment.of_type("AWS::Scheduler::Schedule")
        target = schedule.properties["Target"]
        event = json.loads(target["Input"].replace("<aws.scheduler.scheduled-time>", moment))
        return self._invoke(self._deployment.named(target["Arn"]).logical_id, event)

    def end(self, name: str, status: str, reason: str | None = None) -> dict[str, Any] | None:
        """End a job, and return the answer of the function that the template's rule sends its event to."""
        job = self.jobs[name]
        job |= {"TrainingJobStatus": status, "SecondaryStatus": status, "FailureReason": reason}
        event = {
            "source": "aws.sagemaker",
            "detail-type": "SageMaker Training Job State Change",
            "detail": job,
        }
        (rule,) = self._deployment.of_type("AWS::Events::Rule")
        if not _matches(rule.properties["EventPattern"], event):
            return None
        return self._invoke(self._deployment.named(rule.properties["Targets"][0]["Arn"]).logical_id, event)

    def _answer(self, request: Request) -> Response | None:
        service, _, operation = request.headers.get("X-Amz-Target", "").partition(".")
        if service != "SageMaker":
            return None
        asked = json.loads(request.get_data())
        if problems := violations("sagemaker", operation, asked):
            return _error("ValidationException", "; ".join(problems))
        name = asked.get("TrainingJobName")
        if operation == "CreateTrainingJob":
            return (
                _error("ResourceInUse", "job names must be unique")
                if name in self.jobs
                else self._create(asked)
            )
        if operation == "DescribeTrainingJob" and name in self.jobs:
            return Response(json.dumps(self.jobs[name]))
        if operation == "ListTrainingJobs":
            found = [job for name, job in self.jobs.items() if asked.get("NameContains", "") in name]
            return Response(json.dumps({"TrainingJobSummaries": found}))
        return _error("ValidationException", f"the stand-in has no answer to this {operation}")

    def _create(self, asked: Job) -> Response:
        name = asked["TrainingJobName"]
        artifacts = f"{asked['OutputDataConfig']['S3OutputPath']}/{name}/output/model.tar.gz"
        state = {"TrainingJobStatus": "InProgress", "SecondaryStatus": "Starting"}
        self.jobs[name] = {**asked, **state, "ModelArtifacts": {"S3ModelArtifacts": artifacts}}
        return Response(json.dumps({"TrainingJobArn": name}))


def _error(code: str, message: str) -> Response:
    return Response(json.dumps({"__type": code, "message": message}), 400)


def _matches(pattern: Any, value: Any) -> bool:
    if isinstance(pattern, dict):
        return all(name in value and _matches(inner, value[name]) for name, inner in pattern.items())
    return any(value.startswith(one["prefix"]) if isinstance(one, dict) else value == one for one in pattern)
