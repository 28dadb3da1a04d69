"""The SageMaker job, described once for the schedule and for `pagepith sagemaker submit`."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import ConfigDict

from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.aws.clients import client
from pagepith.cloud.documents import Document
from pagepith.cloud.training_data import HOLDOUT_INDEX
from pagepith.errors import DataError

Task = Literal["train", "tune"]
ML_ROOT = "/opt/ml"
SOURCE_KEY = "code/source.tar.gz"
DATA_CHANNELS = ("corpus", "corrections", "model-labelled")
FINGERPRINT = "data_fingerprint"
NEEDS_GPU = "PAGEPITH_NEEDS_GPU"
VOLUME_GB = 100


class JobSettings(Document):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    name_prefix: str
    bucket: str
    role_arn: str
    image: str
    instance_type: str
    max_seconds: int
    hyperparameters: dict[str, str]
    spot: bool = True
    kms_key_arn: str = ""
    subnet_ids: str = ""
    security_group_ids: str = ""
    """Both are joined by commas, as the stack's parameters are."""

    @classmethod
    def load(cls, parameter: str) -> "JobSettings":
        return cls.parse(client("ssm").get_parameter(Name=parameter)["Parameter"]["Value"])

    def job_name(self, task: Task, moment: datetime) -> str:
        """The same for each delivery of one scheduled event, and within SageMaker's 63 characters."""
        return f"{self.name_start(task)}{moment.astimezone(UTC):%Y%m%d-%H%M%S}"

    def name_start(self, task: Task) -> str:
        return f"{self.name_prefix[:40]}-{task}-"


@dataclass(frozen=True)
class Inputs:
    channels: dict[str, str]
    """Each channel's key prefix. SageMaker fails on an empty one, so those are left out."""
    fingerprint: str


def find_inputs(bucket: Bucket) -> Inputs:
    """A DataError names the step of the first deployment that is still to do."""
    channels, digest = {}, hashlib.sha256()
    for channel in DATA_CHANNELS:
        for item in bucket.objects(f"{channel}/"):
            channels[channel] = f"{channel}/"
            digest.update(f"{item['Key']} {item['ETag']}\n".encode())
    if "corpus" not in channels:
        raise DataError("there is no base corpus: run `pagepith data push DIR`")
    for channel, key, remedy in (
        ("holdout", HOLDOUT_INDEX, "data push DIR --holdout SHARE"),
        ("code", SOURCE_KEY, "sagemaker push-code"),
    ):
        if not any(bucket.objects(key)):
            raise DataError(f"{bucket.address(key)} is missing: run `pagepith {remedy}`")
        channels[channel] = key
    return Inputs(channels, digest.hexdigest()[:32])


def job_request(settings: JobSettings, task: Task, moment: datetime, inputs: Inputs) -> dict[str, Any]:
    """The arguments of CreateTrainingJob."""
    bucket, name = Bucket(settings.bucket), settings.job_name(task, moment)
    start = f"cd {ML_ROOT}/input/data/code && tar -xzf source.tar.gz && exec bash start.sh {ML_ROOT}"
    # The wait includes the run, so this allows as long again for spot capacity to appear.
    waiting = {"MaxWaitTimeInSeconds": 2 * settings.max_seconds} if settings.spot else {}
    gpu = {NEEDS_GPU: "1"} if settings.instance_type.startswith(("ml.g", "ml.p")) else {}
    # Without this, SageMaker encrypts its output with S3's own key, whatever the bucket's default is.
    key = {"KmsKeyId": settings.kms_key_arn} if settings.kms_key_arn else {}
    vpc = {
        "Subnets": settings.subnet_ids.split(","),
        "SecurityGroupIds": settings.security_group_ids.split(","),
    }
    return {
        "TrainingJobName": name,
        "RoleArn": settings.role_arn,
        "AlgorithmSpecification": {
            "TrainingImage": settings.image,
            "TrainingInputMode": "File",
            "ContainerEntrypoint": ["bash", "-c", start],
        },
        "HyperParameters": {**settings.hyperparameters, "task": task, FINGERPRINT: inputs.fingerprint},
        "InputDataConfig": [
            {
                "ChannelName": channel,
                "DataSource": {
                    "S3DataSource": {
                        "S3DataType": "S3Prefix",
                        "S3Uri": bucket.address(prefix),
                        "S3DataDistributionType": "FullyReplicated",
                    }
                },
            }
            for channel, prefix in inputs.channels.items()
        ],
        "OutputDataConfig": {"S3OutputPath": bucket.address("jobs"), **key},
        **({"VpcConfig": vpc} if settings.subnet_ids else {}),
        "CheckpointConfig": {
            "S3Uri": bucket.address(f"checkpoints/{name}"),
            "LocalPath": f"{ML_ROOT}/checkpoints",
        },
        "ResourceConfig": {
            "InstanceType": settings.instance_type,
            "InstanceCount": 1,
            "VolumeSizeInGB": VOLUME_GB,
        },
        "EnableManagedSpotTraining": settings.spot,
        "StoppingCondition": {"MaxRuntimeInSeconds": settings.max_seconds, **waiting},
        "Environment": {"ORT_DISABLE_TELEMETRY": "1", "PYTHONUNBUFFERED": "1", **gpu},
    }
