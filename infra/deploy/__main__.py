"""Deploy the last release to MiniStack, fill it, update it to this build, and remove it."""

import sys
import tempfile
from argparse import ArgumentParser
from dataclasses import dataclass
from pathlib import Path

from infra.deploy.adapt import adapt
from infra.deploy.deployed import ARTICLE, CONTENT, SHELL, WARC, Deployed, expect
from infra.deploy.ministack import CheckError, Sam, ministack
from infra.deploy.tokens import TokenIssuer
from infra.local.arguments import fresh_logs
from infra.local.built_function import BUILD
from pagepith import __version__
from pagepith.cloud.aws.clients import client
from pagepith.cloud.aws.stack import Stack

NAME = "pagepith"
AS_HTML = {"Content-Type": "text/html"}


@dataclass(frozen=True)
class Story:
    sam: Sam
    endpoint: str
    released: Path
    current: Path

    def update(self) -> None:
        print("sam deploy: the last release", flush=True)
        # MiniStack cannot update a nested stack in which some resources stay the same.
        old = self._deploy(self.released, {"Retraining": "false"})
        old.check_buckets("old/")
        uploaded = old.upload(ARTICLE, url="https://old.example/")
        doubtful = old.call("POST", "/extract", body=SHELL, headers=AS_HTML).json()["id"]
        correction = old.call("POST", "/corrections", json={"id": uploaded, "drop": ["h2"]}).json()
        answers = {name: old.final_answer(name)["result"] for name in (uploaded, doubtful)}
        old.settle()
        held = old.stored()

        print("sam deploy: this build, as an update", flush=True)
        new = self._deploy(self.current, {"Retraining": "true"})
        expect(new.call("GET", "/health").json()["version"] == __version__, f"the API is {__version__}")
        expect(new.stack.outputs.items() >= old.stack.outputs.items(), "no bucket, queue or address changed")
        expect(new.stored() == held, f"all {len(held)} stored objects are as they were")
        expect(
            all(new.final_answer(name)["result"].items() >= was.items() for name, was in answers.items()),
            "the API gives the old results whole",
        )
        listed = new.call("GET", "/corrections").json()["corrections"]
        expect(
            [each["id"] for each in listed] == [correction["correction_id"]], "the old correction is listed"
        )
        new.check_buckets("new/")
        _check_api(new)
        self._remove(new)

    def create(self) -> None:
        print("sam deploy: this build, as a new stack with a key, a VPC and tokens", flush=True)
        ec2, issuer = client("ec2"), TokenIssuer()
        vpc = ec2.create_vpc(CidrBlock="10.0.0.0/16")["Vpc"]["VpcId"]
        parameters = {
            "KmsKeyArn": client("kms").create_key()["KeyMetadata"]["Arn"],
            "VpcSubnetIds": ec2.create_subnet(VpcId=vpc, CidrBlock="10.0.0.0/24")["Subnet"]["SubnetId"],
            "VpcSecurityGroupIds": ec2.create_security_group(VpcId=vpc, GroupName="a", Description="a")[
                "GroupId"
            ],
            "JwtIssuer": issuer.url,
            "JwtAudience": issuer.client_id,
            "SiteMemory": "true",
        }
        new = self._deploy(self.current, parameters)
        new.check_buckets("")

        def statuses(token: str | None) -> list[int]:
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            return [new.call("GET", p, "JwtApiUrl", headers=headers).status for p in ("/health", "/results")]

        expect(statuses(None) == [401, 401], "a request without a token is refused")
        expect(statuses(issuer.token("pagepith/extract")) == [200, 403], "the extract scope may not list")
        expect(statuses(issuer.token("pagepith/manage")) == [200, 200], "the manage scope may")
        self._remove(new)

    def _deploy(self, template: Path, parameters: dict[str, str]) -> Deployed:
        self.sam.deploy(template, parameters)
        return Deployed(Stack.find(NAME), self.endpoint)

    def _remove(self, deployed: Deployed) -> None:
        print("removing the stack", flush=True)
        deployed.settle()
        held = deployed.stored()
        # `sam delete` cannot parse a nested template's address unless it is at AWS.
        client("cloudformation").delete_stack(StackName=NAME)
        deleted = client("cloudformation").get_waiter("stack_delete_complete")
        deleted.wait(StackName=NAME, WaiterConfig={"Delay": 1})
        left = client("lambda").list_functions()["Functions"] + client("sqs").list_queues().get(
            "QueueUrls", []
        )
        expect(not left, "no function or queue is left")
        expect(deployed.stored() == held, f"the buckets are kept, with their {len(held)} objects")


def _check_api(api: Deployed) -> None:
    answer = api.call("POST", "/extract", body=ARTICLE, headers=AS_HTML).json()
    expect(CONTENT in answer["result"]["content"], "POST /extract gives the content")
    html = api.call("POST", "/extract?format=html", body=ARTICLE, headers=AS_HTML).data.decode()
    expect(f"<h2>{CONTENT}" in html, "and gives it as HTML")
    doubtful = api.call("POST", "/extract", body=SHELL, headers=AS_HTML).json()["id"]
    expect(api.final_answer(doubtful)["fallback"], "a doubtful page's final result follows")
    archive = api.upload(WARC, warc=True)
    expect(api.final_answer(archive)["archive"]["parts"][0]["pages"] == 1, "POST /pages takes a WARC file")
    marked = api.upload(ARTICLE.replace(b"A loaf that", b"A quinceloaf that"))
    listed = {each["id"] for each in api.call("GET", "/results?prefix=api/").json()["results"]}
    expect({archive, marked} <= listed and doubtful not in listed, "GET /results lists what was uploaded")
    api.settle()
    api.call("DELETE", f"/results/{marked}")
    expect(not any(b"quinceloaf" in (body or b"") for body in api.stored().values()), "DELETE leaves no copy")


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--sam", type=Path, required=True, help="the SAM CLI")
    parser.add_argument("--ministack", type=Path, required=True, help="MiniStack, under Lambda's Python")
    parser.add_argument("--released", type=Path, required=True, help="the last release's `sam build`")
    args, logs = parser.parse_args(), fresh_logs("deploy")
    logs.mkdir(parents=True, exist_ok=True)
    # A server for each, because the pages bucket outlives its stack and keeps its name.
    for part in (Story.update, Story.create):
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            released, _ = adapt(args.released, scratch / "released")
            current, changes = adapt(BUILD, scratch / "current")
            try:
                with ministack(args.ministack, scratch, logs / f"ministack-{part.__name__}.log") as endpoint:
                    sam = Sam(args.sam, scratch / "sam", logs / "sam.log")
                    part(Story(sam, endpoint, released, current))
            except CheckError as error:
                sys.exit(f"{error}\nThe logs are in {logs}")
    print("\nWhat MiniStack could not make as the template has it:", *changes, sep="\n  ")
    return 0


if __name__ == "__main__":
    sys.exit(main())
