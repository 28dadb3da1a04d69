"""A copy of the built templates that MiniStack can deploy. Each change is named, and the originals stay."""

import json
from pathlib import Path
from typing import Any

from samtranslator.yaml_helper import yaml_parse

from infra.templates import translate_source


def adapt(build: Path, folder: Path) -> tuple[Path, list[str]]:
    """The main template's copy in `folder`, and what differs from the stack that AWS would make."""
    folder.mkdir()
    template, changes = _read(build / "template.yaml"), list[str]()
    for name, resource in list(template["Resources"].items()):
        properties = resource.get("Properties", {})
        if resource["Type"] == "AWS::Serverless::Application":
            nested = _nested(build / properties["Location"], name, changes)
            properties["Location"] = str(_write(nested, folder / f"{name}.json"))
        for event_name, event in properties.get("Events", {}).items():
            if event["Type"] == "HttpApi":
                template["Resources"] |= _route(name, event_name, event["Properties"])
                changes.append(
                    "Api: MiniStack ignores its OpenAPI body, so each route is added as a resource"
                )
            elif scaling := event["Properties"].get("ScalingConfig"):
                parameter = template["Parameters"][scaling["MaximumConcurrency"]["Ref"]]
                scaling["MaximumConcurrency"] = parameter["Default"]
                changes.append("MaximumConcurrency: MiniStack refuses a parameter, so it is the default")
    return _write(template, folder / "template.json"), list(dict.fromkeys(changes))


def _nested(path: Path, stack: str, changes: list[str]) -> dict[str, Any]:
    template = _read(path)
    if "Transform" in template:
        resources = template["Resources"].items()
        code = {name: each["Properties"]["CodeUri"] for name, each in resources if "Function" in each["Type"]}
        template = translate_source(template)
        for name, folder in code.items():
            template["Resources"][name]["Properties"]["Code"] = folder
        changes.append(f"{stack}: MiniStack does not transform a nested stack, so it is translated first")
    for name, resource in list(template["Resources"].items()):
        if resource["Type"] == "AWS::CloudWatch::Alarm" and "Metrics" in resource["Properties"]:
            del template["Resources"][name]
            changes.append(f"{stack}/{name}: left out, because MiniStack has no metric math")
    return template


def _route(function: str, name: str, event: dict[str, Any]) -> dict[str, Any]:
    integration = {
        "ApiId": event["ApiId"],
        "IntegrationType": "AWS_PROXY",
        "IntegrationUri": {"Fn::GetAtt": [function, "Arn"]},
        "PayloadFormatVersion": "2.0",
    }
    route = {
        "ApiId": event["ApiId"],
        "RouteKey": f"{event['Method']} {event['Path']}",
        "Target": {"Fn::Sub": "integrations/${AddedIntegration}"},
    }
    return {
        "AddedIntegration": {"Type": "AWS::ApiGatewayV2::Integration", "Properties": integration},
        f"Added{name}Route": {"Type": "AWS::ApiGatewayV2::Route", "Properties": route},
    }


def _read(path: Path) -> dict[str, Any]:
    """With absolute paths to the code, since the copy is in another folder."""
    template = yaml_parse(path.read_text())
    for resource in template["Resources"].values():
        properties = resource.get("Properties", {})
        for name in properties.keys() & {"CodeUri", "ContentUri"}:
            properties[name] = str((path.parent / properties[name]).resolve())
    return template


def _write(template: dict[str, Any], path: Path) -> Path:
    path.write_text(json.dumps(template, indent=1))
    return path
