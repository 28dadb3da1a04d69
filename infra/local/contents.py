"""Everything that a stack holds, read without regard to what the service says is where."""

import gzip
from collections.abc import Iterator

from infra.local.resolve import Deployment
from pagepith.cloud.aws.clients import client


def contents(deployment: Deployment) -> Iterator[tuple[str, bytes]]:
    """The place and bytes of each version of each object, with its metadata, and of each message and item."""
    for bucket in deployment.of_type("AWS::S3::Bucket"):
        yield from ((f"{bucket.logical_id}/{key}", data) for key, data in _versions(bucket.name))
    for queue in deployment.of_type("AWS::SQS::Queue"):
        yield from ((queue.logical_id, body) for body in _messages(deployment.queue_url(queue.name)))
    for table in deployment.of_type("AWS::DynamoDB::Table"):
        for page in client("dynamodb").get_paginator("scan").paginate(TableName=table.name):
            yield from ((table.logical_id, repr(item).encode()) for item in page["Items"])


def _versions(bucket: str) -> Iterator[tuple[str, bytes]]:
    s3 = client("s3")
    for page in s3.get_paginator("list_object_versions").paginate(Bucket=bucket):
        for item in page.get("Versions", ()):
            version = {} if item["VersionId"] == "null" else {"VersionId": item["VersionId"]}
            found = s3.get_object(Bucket=bucket, Key=item["Key"], **version)
            body = found["Body"].read()
            unpacked = gzip.decompress(body) if body.startswith(b"\x1f\x8b") else body
            yield item["Key"], unpacked + repr(found["Metadata"]).encode()


def _messages(url: str) -> list[bytes]:
    """They stay in the queue, but each counts as delivered once more."""
    sqs, held = client("sqs"), []
    while batch := sqs.receive_message(QueueUrl=url, MaxNumberOfMessages=10).get("Messages"):
        held += batch
    for message in held:
        sqs.change_message_visibility(
            QueueUrl=url, ReceiptHandle=message["ReceiptHandle"], VisibilityTimeout=0
        )
    return [message["Body"].encode() for message in held]
