"""A deployed stack, as its CloudFormation outputs describe it."""

from dataclasses import dataclass

from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.aws.clients import aws_errors, client
from pagepith.cloud.errors import CloudError


@dataclass(frozen=True)
class Stack:
    name: str
    outputs: dict[str, str]

    @classmethod
    def find(cls, name: str) -> "Stack":
        with aws_errors(f"find the stack {name!r}"):
            (found,) = client("cloudformation").describe_stacks(StackName=name)["Stacks"]
        return cls(name, {item["OutputKey"]: item["OutputValue"] for item in found.get("Outputs", ())})

    def __getitem__(self, output: str) -> str:
        if output not in self.outputs:
            raise CloudError(
                f"the stack {self.name!r} has no output {output}: was it deployed without that part?"
            )
        return self.outputs[output]

    def bucket(self, name: str) -> Bucket:
        return Bucket(self[f"{name}Bucket"])
