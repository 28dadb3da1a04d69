"""Each function under its own role, with moto enforcing IAM. moto ignores conditions and wrongly denies
scoped DynamoDB and SageMaker resources, so test_template.py checks those on the template."""

import json

import boto3
import httpx
import pytest
from botocore.exceptions import ClientError
from moto import settings

from pagepith.cloud.aws.clients import client, forget_clients
from pagepith.cloud.model_store import ModelStore
from tests.cloud.harness import ALL_DOUBTFUL, ARTICLE, bundle_named
from tests.cloud.test_archives import pages, warc

ANYTHING = {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "*", "Resource": "*"}]}
TRUST = {
    "Version": "2012-10-17",
    "Statement": [{"Effect": "Allow", "Principal": "*", "Action": "sts:AssumeRole"}],
}


def assume(name, documents):
    arn = client("iam").create_role(RoleName=name, AssumeRolePolicyDocument=json.dumps(TRUST))["Role"]["Arn"]
    for number, document in enumerate(documents):
        # In AWS, sqs:SendMessage also allows SendMessageBatch, which moto takes for an action of its own.
        text = json.dumps(document).replace('"sqs:SendMessage"', '"sqs:SendMessage*"')
        client("iam").put_role_policy(RoleName=name, PolicyName=f"p{number}", PolicyDocument=text)
    keys = client("sts").assume_role(RoleArn=arn, RoleSessionName="test")["Credentials"]
    return {
        "AWS_ACCESS_KEY_ID": keys["AccessKeyId"],
        "AWS_SECRET_ACCESS_KEY": keys["SecretAccessKey"],
        "AWS_SESSION_TOKEN": keys["SessionToken"],
    }


@pytest.fixture
def enforced(deploy, monkeypatch):
    aws = deploy({**ALL_DOUBTFUL, "Retraining": "false"})
    deployment = aws.local.deployment
    for function in deployment.of_type("AWS::Lambda::Function"):
        role = deployment.named(function.properties["Role"])
        policies = role.properties["Policies"] + [
            deployment.named(a).properties for a in role.properties["ManagedPolicyArns"]
        ]
        keys = assume(role.name, [policy["PolicyDocument"] for policy in policies])
        function.properties["Environment"]["Variables"] |= keys
    for name, value in assume("operator", [ANYTHING]).items():
        monkeypatch.setenv(name, value)
    forget_clients()
    monkeypatch.setattr(settings, "INITIAL_NO_AUTH_ACTION_COUNT", 0)
    aws.pollers = aws.local.pollers()
    yield aws
    monkeypatch.undo()


def test_the_roles_are_enough(enforced, tmp_path):
    store = ModelStore(enforced.stack.bucket("Models"))
    store.promote(store.publish(bundle_named(tmp_path, "promoted")), "test", None, None)
    enforced.pages.put("empty", b"")
    enforced.pages.put("a.warc.gz", warc(pages("one")))
    with httpx.Client(base_url=enforced.local.api_url, timeout=60) as api:
        name = api.post("/extract", content=ARTICLE).json()["id"]
        enforced.drain()
        enforced.pages.put("a.warc.gz", warc(pages("two")))
        enforced.drain()
        final = api.get(f"/results/{name}").json()
        asked = {"id": name, "text": "Warm the water", "redo_site": True}
        correction = api.post("/corrections", json=asked).raise_for_status().json()["correction_id"]
        assert len(api.get("/corrections").json()["corrections"]) == 1
        assert api.delete(f"/corrections/{correction}").json()["rewritten"]
        enforced.drain()
        assert [each["key"] for each in api.get("/results").json()["results"]] == ["a.warc.gz", "empty"]
        api.delete(f"/results/{name}").raise_for_status()
    assert (final["status"], final["result"]["model_version"], final["result"]["warnings"]) == (
        "final",
        "promoted",
        [],
    )
    assert (enforced.record("empty").error.code, enforced.record("a.warc.gz").status) == (
        "empty_input",
        "final",
    )
    assert not any("AccessDenied" in log.read_text() for log in enforced.local.logs.iterdir())


def test_the_roles_allow_no_more(enforced):
    stack = enforced.stack
    enforced.pages.put("private", ARTICLE)
    for function, operation, bucket, key in [
        ("IngestFunction", "put_object", "Pages", "a"),
        ("IngestFunction", "put_object", "Models", "current.json"),
        ("ApiFunction", "delete_object", "Pages", "private"),
        ("FallbackFunction", "put_object", "Training", "model-labelled/a"),
        ("ArchiveFunction", "delete_object", "Pages", "private"),
        ("ApiFunction", "put_object", "Pages", "private"),
        ("ApiFunction", "put_object", "Models", "site-rules.toml"),
        ("ApiFunction", "put_object", "Training", "holdout.json"),
    ]:
        environment = enforced.local.function_environment(function)
        s3 = boto3.client("s3", **{k.lower(): v for k, v in environment.items() if k.startswith("AWS_")})
        with pytest.raises(ClientError, match="AccessDenied"):
            getattr(s3, operation)(Bucket=stack.bucket(bucket).name, Key=key)
