"""Create a deployment's resources in moto, whose own CloudFormation cannot deploy them."""

import json

from infra.local.resolve import Deployment, Resource
from pagepith.cloud.aws.clients import client


def provision(deployment: Deployment, stack_name: str) -> None:
    for queue in deployment.of_type("AWS::SQS::Queue"):
        client("sqs").create_queue(QueueName=queue.name)
    # Only once all exist, because a queue names its dead-letter queue.
    for queue in deployment.of_type("AWS::SQS::Queue"):
        attributes = {
            name: value if isinstance(value, str) else json.dumps(value)
            for name, value in queue.properties.items()
        }
        client("sqs").set_queue_attributes(QueueUrl=deployment.queue_url(queue.name), Attributes=attributes)
    for bucket in deployment.of_type("AWS::S3::Bucket"):
        _create_bucket(bucket)
    for table in deployment.of_type("AWS::DynamoDB::Table"):
        client("dynamodb").create_table(TableName=table.name, **table.properties)
    for parameter in deployment.of_type("AWS::SSM::Parameter"):
        client("ssm").put_parameter(Name=parameter.name, **parameter.properties)
    for bus in _event_buses(deployment) - {"", "default"}:
        client("events").create_event_bus(Name=bus)
    # A stack of nothing but outputs, through which the CLI finds everything as it does in AWS.
    outputs = {key: {"Value": value} for key, value in deployment.outputs.items()}
    template = json.dumps({"Resources": {}, "Outputs": outputs})
    client("cloudformation").create_stack(StackName=stack_name, TemplateBody=template)


def _event_buses(deployment: Deployment) -> set[str]:
    functions = deployment.of_type("AWS::Lambda::Function")
    return {each.properties["Environment"]["Variables"].get("RESULT_EVENT_BUS", "") for each in functions}


def _create_bucket(bucket: Resource) -> None:
    s3 = client("s3")
    s3.create_bucket(Bucket=bucket.name)
    if versioning := bucket.properties.get("VersioningConfiguration"):
        s3.put_bucket_versioning(Bucket=bucket.name, VersioningConfiguration=versioning)
    if notifications := bucket.properties.get("NotificationConfiguration"):
        queues = [
            {"QueueArn": q["Queue"], "Events": [q["Event"]]} for q in notifications["QueueConfigurations"]
        ]
        s3.put_bucket_notification_configuration(
            Bucket=bucket.name, NotificationConfiguration={"QueueConfigurations": queues}
        )
