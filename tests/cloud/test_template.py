import json

import pytest

from infra.checks.lint_templates import problems
from infra.local.resolve import Deployment
from infra.local.service_model import violations
from infra.templates import ROOT, translate
from pagepith.cloud.api.routes import ROUTES
from pagepith.cloud.documents import now
from pagepith.cloud.retraining.training_job import Inputs, JobSettings, job_request

EVERYTHING = {
    "SiteMemory": "true",
    "BackfillBucket": "crawl",
    "LlmProvider": "bedrock",
    "LlmModel": "a.model",
    "LlmSecretArn": "arn:aws:secretsmanager:us-east-1:123456789012:secret:key",
    "KeepLlmAnswers": "true",
}
# AWS offers no resource-level permission for these.
UNSCOPABLE = {"sagemaker:ListTrainingJobs", "ecr:GetAuthorizationToken", "cloudwatch:PutMetricData"}


def deployed(parameters):
    return Deployment("pagepith", parameters, "http://127.0.0.1", "http://127.0.0.1")


@pytest.fixture(scope="module")
def full():
    return deployed(EVERYTHING)


def listed(value):
    return value if isinstance(value, list) else [value]


def grants(deployment, role):
    """Each (action, resource) that a role allows."""
    properties = deployment.named(role).properties
    policies = properties["Policies"] + [
        deployment.named(arn).properties for arn in properties.get("ManagedPolicyArns", [])
    ]
    statements = [statement for policy in policies for statement in policy["PolicyDocument"]["Statement"]]
    return {(a, r) for s in statements for a in listed(s["Action"]) for r in listed(s["Resource"])}


def test_buckets_are_private_encrypted_tls_only_and_kept(full):
    policies = {
        p.properties["Bucket"]: p.properties["PolicyDocument"] for p in full.of_type("AWS::S3::BucketPolicy")
    }
    assert len(full.of_type("AWS::S3::Bucket")) == 4
    for bucket in full.of_type("AWS::S3::Bucket"):
        assert list(bucket.properties["PublicAccessBlockConfiguration"].values()) == [True] * 4
        assert bucket.properties["BucketEncryption"]["ServerSideEncryptionConfiguration"]
        assert translate()["Resources"][bucket.logical_id]["DeletionPolicy"].startswith("Retain")
        assert policies[bucket.name]["Statement"][0] == {
            "Effect": "Deny",
            "Principal": "*",
            "Action": "s3:*",
            "Resource": [f"arn:aws:s3:::{bucket.name}", f"arn:aws:s3:::{bucket.name}/*"],
            "Condition": {"Bool": {"aws:SecureTransport": "false"}},
        }


def test_queues_fit_their_functions(full):
    for mapping in (resource.properties for resource in full.of_type("AWS::Lambda::EventSourceMapping")):
        queue, function = (
            full.named(mapping[name]).properties for name in ("EventSourceArn", "FunctionName")
        )
        assert queue["VisibilityTimeout"] >= 6 * function["Timeout"]
        assert mapping["FunctionResponseTypes"] == ["ReportBatchItemFailures"]
        deliveries = queue["RedrivePolicy"]["maxReceiveCount"]
        assert deliveries >= 100 if mapping["BatchSize"] == 1 else deliveries == 1
        assert deliveries * queue["VisibilityTimeout"] < queue["MessageRetentionPeriod"]


def test_the_default_concurrency_leaves_the_api_room_in_a_new_account(full):
    mappings = full.of_type("AWS::Lambda::EventSourceMapping")
    assert sum(int(each.properties["ScalingConfig"]["MaximumConcurrency"]) for each in mappings) < 10


def test_a_second_stack_shares_no_name_with_the_first(full):
    for resource in full.resources:
        chosen = (
            resource.properties.get(f"{kind}Name") for kind in ("", "Bucket", "Dashboard", "Queue", "Alarm")
        )
        assert all("pagepith" in name for name in chosen if name), resource.logical_id


def test_no_page_gives_parameters_that_the_next_deploy_would_undo():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    assert [page.name for page in pages if "deploy --parameter-overrides" in page.read_text()] == []


def test_each_function_has_a_handler_a_role_and_expiring_logs(full):
    functions = full.of_type("AWS::Lambda::Function")
    assert len({function.properties["Role"] for function in functions}) == len(functions) == 6
    for function in functions:
        module = function.properties["Handler"].removesuffix(".handler")
        assert "\ndef handler(" in (ROOT / f"{module.replace('.', '/')}.py").read_text()
        assert full.named(function.properties["LoggingConfig"]["LogGroup"]).properties["RetentionInDays"]
        assert function.properties["Environment"]["Variables"]["ORT_DISABLE_TELEMETRY"] == "1"


def test_no_role_has_a_wildcard_it_could_do_without(full):
    for role in full.of_type("AWS::IAM::Role"):
        for action, resource in grants(full, role.logical_id):
            assert "*" not in action
            assert resource != "*" or action in UNSCOPABLE


def test_only_the_gate_writes_models_and_the_job_cannot_read_its_pages(full):
    roles = {role.logical_id: grants(full, role.logical_id) for role in full.of_type("AWS::IAM::Role")}
    writers = {
        name for name, held in roles.items() for a, r in held if a == "s3:PutObject" and "-models" in r
    }
    assert writers == {"PromoteRole"}
    readable = {r.partition("/")[2] for a, r in roles["JobRole"] if a == "s3:GetObject"}
    assert readable == {
        "code/*",
        "corpus/*",
        "corrections/*",
        "model-labelled/*",
        "holdout.json",
        "checkpoints/*",
        "jobs/*",
    }


def test_optional_permissions_come_with_their_parameters(full):
    added = grants(full, "FallbackRole") - grants(deployed({}), "FallbackRole")
    table = "arn:aws:dynamodb:us-east-1:123456789012:table/pagepith-profiles-table"
    assert {(a, r) for a, r in added if not a.startswith(("s3:", "bedrock:"))} == {
        ("dynamodb:GetItem", table),
        ("dynamodb:PutItem", table),
        ("secretsmanager:GetSecretValue", EVERYTHING["LlmSecretArn"]),
    }
    assert ("bedrock:InvokeModel", "arn:aws:bedrock:us-east-1::foundation-model/a.model") in added


def test_the_launcher_may_start_only_this_stacks_jobs_with_the_jobs_role(full):
    held = grants(full, "LaunchRole")
    assert (
        "sagemaker:CreateTrainingJob",
        "arn:aws:sagemaker:us-east-1:123456789012:training-job/pagepith-*",
    ) in held
    assert [full.named(r).logical_id for a, r in held if a == "iam:PassRole"] == ["JobRole"]


def test_every_route_needs_iam_and_is_throttled(full):
    paths = full.named("Api").properties["Body"]["paths"]
    assert [op["security"] for methods in paths.values() for op in methods.values()] == [
        [{"AWS_IAM": []}]
    ] * 9
    (stage,) = full.of_type("AWS::ApiGatewayV2::Stage")
    assert stage.properties["DefaultRouteSettings"]["ThrottlingRateLimit"] == "20"


def test_retraining_can_be_left_out():
    without = deployed({"Retraining": "false"})
    assert (len(without.of_type("AWS::Lambda::Function")), without.of_type("AWS::Scheduler::Schedule")) == (
        4,
        [],
    )


def test_alarms_notify_and_watch_metrics_that_the_functions_emit(full):
    alarms = [alarm.properties for alarm in full.of_type("AWS::CloudWatch::Alarm")]
    assert [len(alarm["AlarmActions"]) for alarm in alarms] == [1] * 9
    metrics = alarms + [
        m["MetricStat"]["Metric"] for a in alarms for m in a.get("Metrics", []) if "MetricStat" in m
    ]
    names = {metric["MetricName"] for metric in metrics if metric.get("Namespace") == "pagepith"}
    widgets = json.loads(full.named("Dashboard").properties["DashboardBody"])["widgets"]
    names |= {row[1] for widget in widgets for row in widget["properties"]["metrics"] if row[0] == "pagepith"}
    source = "".join(path.read_text() for path in (ROOT / "functions").rglob("*.py"))
    assert len(names) > 5
    assert [name for name in names if f"{name}=" not in source] == []


def test_the_lint_finds_a_circular_dependency():
    template = translate()
    template["Resources"]["IngestQueuePolicy"]["DependsOn"] = "PagesBucket"
    assert any("Circular" in problem for problem in problems(template))


KEY = "arn:aws:kms:us-east-1:123456789012:key/1234abcd"
SUBNETS, GROUPS = ["subnet-0a", "subnet-0b"], ["sg-0c"]


@pytest.fixture(scope="module")
def company():
    vpc = {"VpcSubnetIds": ",".join(SUBNETS), "VpcSecurityGroupIds": ",".join(GROUPS)}
    tokens = {"JwtIssuer": "https://login.example", "JwtAudience": "a,b"}
    return deployed({**EVERYTHING, "KmsKeyArn": KEY, **vpc, **tokens})


def test_by_default_there_is_no_key_no_vpc_and_no_way_in_but_iam(full):
    text = json.dumps([resource.properties for resource in full.resources])
    assert [word for word in ("kms:", "KmsKeyId", "ec2:", "VpcConfig", "JWT") if word in text] == []
    assert all(queue.properties["SqsManagedSseEnabled"] for queue in full.of_type("AWS::SQS::Queue"))


def test_a_customers_key_encrypts_every_store(company):
    for kind in ("S3::Bucket", "SQS::Queue", "DynamoDB::Table", "Logs::LogGroup"):
        stores = company.of_type(f"AWS::{kind}")
        assert stores and all(KEY in json.dumps(store.properties) for store in stores), kind
    assert not any(queue.properties["SqsManagedSseEnabled"] for queue in company.of_type("AWS::SQS::Queue"))


def test_a_key_and_a_vpc_add_only_their_own_permissions(full, company):
    for name in ("Ingest", "Fallback", "Archive", "Api", "Launch", "Job", "Promote"):
        role = f"{name}Role"
        added = grants(company, role) - grants(full, role)
        key = [] if role == "LaunchRole" else [("kms:", KEY)]
        assert {(action[:4], resource) for action, resource in added} == {("ec2:", "*"), *key}
    (use,) = company.named("KeyPolicy").properties["PolicyDocument"]["Statement"]
    assert "s3.us-east-1.amazonaws.com" in use["Condition"]["StringEquals"]["kms:ViaService"]
    _, denied = company.named("NetworkPolicy").properties["PolicyDocument"]["Statement"]
    assert (denied["Effect"], list(denied["Condition"]["ArnLike"])) == ("Deny", ["lambda:SourceFunctionArn"])


def test_the_functions_and_the_training_job_run_in_the_vpc(company):
    configs = [function.properties["VpcConfig"] for function in company.of_type("AWS::Lambda::Function")]
    assert configs == [{"SubnetIds": SUBNETS, "SecurityGroupIds": GROUPS}] * 6
    settings = JobSettings.parse(company.named("JobSettings").properties["Value"])
    request = job_request(settings, "train", now(), Inputs({"corpus": "corpus/"}, "0"))
    assert request["VpcConfig"] == {"Subnets": SUBNETS, "SecurityGroupIds": GROUPS}
    assert request["OutputDataConfig"]["KmsKeyId"] == KEY
    assert violations("sagemaker", "CreateTrainingJob", request) == []


def test_a_token_needs_a_scope_on_every_route_and_one_scope_cannot_list_or_change(company):
    routes = {r.properties["RouteKey"]: r.properties for r in company.of_type("AWS::ApiGatewayV2::Route")}
    assert routes.keys() == ROUTES.keys()
    assert all(
        r["AuthorizationType"] == "JWT" and "pagepith/manage" in r["AuthorizationScopes"]
        for r in routes.values()
    )
    assert {key for key, route in routes.items() if "pagepith/extract" in route["AuthorizationScopes"]} == {
        "POST /extract",
        "POST /pages",
        "GET /results/{id}",
        "GET /health",
    }
