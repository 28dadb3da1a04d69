"""What CloudFormation would make of a translated template: its resources with every intrinsic worked out."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from infra.loopback import ACCOUNT, REGION
from infra.templates import MAIN, nested_path, shared_translation

_NO_VALUE = object()
_ARNS = {
    "AWS::S3::Bucket": "arn:aws:s3:::{name}",
    "AWS::SQS::Queue": "arn:aws:sqs:{region}:{account}:{name}",
    "AWS::SNS::Topic": "arn:aws:sns:{region}:{account}:{name}",
    "AWS::DynamoDB::Table": "arn:aws:dynamodb:{region}:{account}:table/{name}",
    "AWS::Lambda::Function": "arn:aws:lambda:{region}:{account}:function:{name}",
    "AWS::Logs::LogGroup": "arn:aws:logs:{region}:{account}:log-group:{name}:*",
    "AWS::IAM::Role": "arn:aws:iam::{account}:role/{name}",
    "AWS::IAM::ManagedPolicy": "arn:aws:iam::{account}:policy/{name}",
}
_REFERRED_TO_BY_ARN = {"AWS::IAM::ManagedPolicy", "AWS::SNS::Topic"}


@dataclass(frozen=True)
class Resource:
    logical_id: str
    type: str
    name: str
    properties: dict[str, Any]


class Deployment:
    def __init__(
        self, name: str, parameters: Mapping[str, str], endpoint: str, api_url: str, path: Path = MAIN
    ) -> None:
        self._name, self._endpoint, self._api_url = name, endpoint, api_url
        self._template = shared_translation(path)
        declared = self._template.get("Parameters", {})
        if unknown := parameters.keys() - declared.keys():
            raise ValueError(f"{path.name} has no parameter {', '.join(sorted(unknown))}")
        self._values: dict[str, Any] = {
            **{
                key: str(parameters[key] if key in parameters else spec["Default"])
                for key, spec in declared.items()
            },
            "AWS::StackName": name,
            "AWS::AccountId": ACCOUNT,
            "AWS::Region": REGION,
            "AWS::Partition": "aws",
            "AWS::URLSuffix": "amazonaws.com",
            "AWS::NoValue": _NO_VALUE,
        }
        self._nested = cache(self._deploy_nested)
        self.resources: list[Resource] = []
        for logical_id, resource in self._present("Resources").items():
            if resource["Type"] == "AWS::CloudFormation::Stack":
                self.resources += self._nested(logical_id).resources
            else:
                properties = self._resolve(resource.get("Properties", {}))
                self.resources.append(
                    Resource(logical_id, resource["Type"], self._physical(logical_id), properties)
                )
        self.outputs: dict[str, str] = {
            key: self._resolve(output["Value"]) for key, output in self._present("Outputs").items()
        }

    def of_type(self, kind: str) -> list[Resource]:
        return [resource for resource in self.resources if resource.type == kind]

    def named(self, name_or_arn: str) -> Resource:
        """A resource by its logical ID, name or ARN."""
        name = re.split("[:/]", name_or_arn)[-1]
        return next(resource for resource in self.resources if name in (resource.logical_id, resource.name))

    def queue_url(self, name: str) -> str:
        return f"{self._endpoint}/{ACCOUNT}/{name}"

    def _present(self, section: str) -> dict[str, Any]:
        entries = self._template.get(section, {}).items()
        return {
            key: entry
            for key, entry in entries
            if "Condition" not in entry or self._holds(entry["Condition"])
        }

    def _holds(self, condition: str) -> bool:
        return bool(self._resolve(self._template["Conditions"][condition]))

    def _deploy_nested(self, logical_id: str) -> "Deployment":
        resource = self._template["Resources"][logical_id]
        parameters = self._resolve(resource["Properties"]["Parameters"])
        return Deployment(
            self._physical(logical_id), parameters, self._endpoint, self._api_url, nested_path(resource)
        )

    def _physical(self, logical_id: str) -> str:
        chosen = self._template["Resources"][logical_id].get("Properties", {}).get("BucketName")
        words = re.sub("(?<=[a-z])(?=[A-Z])", "-", logical_id.removesuffix("Bucket")).lower()
        return self._resolve(chosen) if chosen else f"{self._name}-{words}"

    def _ref(self, name: str) -> Any:
        if name in self._values:
            return self._values[name]
        if name not in self._template["Resources"]:
            raise KeyError(f"nothing is called {name}")
        kind = self._template["Resources"][name]["Type"]
        if kind == "AWS::SQS::Queue":
            return self.queue_url(self._physical(name))
        return self._attribute(name, "Arn") if kind in _REFERRED_TO_BY_ARN else self._physical(name)

    def _attribute(self, logical_id: str, attribute: str) -> str:
        kind, name = self._template["Resources"][logical_id]["Type"], self._physical(logical_id)
        if attribute.startswith("Outputs."):
            return self._nested(logical_id).outputs[attribute.removeprefix("Outputs.")]
        if attribute == "Arn":
            return _ARNS.get(kind, "{name}").format(name=name, region=REGION, account=ACCOUNT)
        return {"QueueName": name, "ApiEndpoint": self._api_url}[attribute]

    def _substitute(self, text: str, variables: Mapping[str, Any]) -> str:
        def value(match: re.Match[str]) -> str:
            name = match[1]
            if name in variables:
                return self._resolve(variables[name])
            return self._attribute(*name.split(".", 1)) if "." in name else self._ref(name)

        return re.sub(r"\$\{([^}]+)\}", value, text)

    def _resolve(self, node: Any) -> Any:
        match node:
            case {"Ref": name}:
                return self._ref(name)
            case {"Fn::GetAtt": [logical_id, attribute]}:
                return self._attribute(logical_id, attribute)
            case {"Fn::Sub": str(text)}:
                return self._substitute(text, {})
            case {"Fn::Sub": [text, variables]}:
                return self._substitute(text, variables)
            case {"Fn::If": [condition, yes, no]}:
                return self._resolve(yes if self._holds(condition) else no)
            case {"Fn::Equals": [left, right]}:
                return self._resolve(left) == self._resolve(right)
            case {"Fn::Split": [separator, text]}:
                return self._resolve(text).split(separator)
            case {"Fn::Not": [inner]}:
                return not self._resolve(inner)
            case dict() if any(key.startswith("Fn::") for key in node):
                raise NotImplementedError(f"the local stack cannot work out {next(iter(node))}")
            case dict():
                resolved = {key: self._resolve(value) for key, value in node.items()}
                return {key: value for key, value in resolved.items() if value is not _NO_VALUE}
            case list():
                return [value for value in map(self._resolve, node) if value is not _NO_VALUE]
        return node
