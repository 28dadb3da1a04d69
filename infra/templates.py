"""The SAM templates as the plain CloudFormation that AWS would deploy."""

import copy
from functools import cache
from pathlib import Path
from typing import Any

from boto3 import Session
from samtranslator.parser.parser import Parser
from samtranslator.translator.translator import Translator
from samtranslator.yaml_helper import yaml_parse

from infra.loopback import REGION

ROOT = Path(__file__).resolve().parent.parent
MAIN = ROOT / "template.yaml"
NESTED_PREFIX = "https://packaged.invalid/"


def translate(path: Path = MAIN) -> dict[str, Any]:
    return copy.deepcopy(shared_translation(path))


@cache
def shared_translation(path: Path) -> dict[str, Any]:
    """It must not be changed."""
    return translate_source(yaml_parse(path.read_text()))


def translate_source(template: dict[str, Any]) -> dict[str, Any]:
    if "Transform" not in template:
        return template
    # `sam package` would put addresses in place of the local paths.
    for resource in template["Resources"].values():
        properties = resource.get("Properties", {})
        for name in properties.keys() & {"CodeUri", "ContentUri"}:
            properties[name] = "s3://packaged/code.zip"
        if "Location" in properties:
            properties["Location"] = NESTED_PREFIX + properties["Location"]
    translator = Translator({}, Parser(), boto_session=Session(region_name=REGION))
    translated = translator.translate(template, {})
    translator.metrics.publish()  # Sends nothing, but without it the translator warns at exit.
    return translated


def nested_path(resource: dict[str, Any]) -> Path:
    return ROOT / resource["Properties"]["TemplateURL"].removeprefix(NESTED_PREFIX)


def all_templates() -> dict[Path, dict[str, Any]]:
    main = translate()
    nested = [nested_path(r) for r in main["Resources"].values() if r["Type"] == "AWS::CloudFormation::Stack"]
    return {MAIN: main} | {path: translate(path) for path in nested}
