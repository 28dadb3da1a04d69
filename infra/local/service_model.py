"""Check a request against botocore's service model. botocore itself skips patterns, enums and maxima."""

from collections.abc import Iterator
from typing import Any

import regex  # The model's patterns use \p{...}, which the standard library lacks.
from botocore.session import get_session
from botocore.validate import ParamValidator


def violations(service: str, operation: str, request: dict[str, Any]) -> list[str]:
    shape = get_session().get_service_model(service).operation_model(operation).input_shape
    report = ParamValidator().validate(request, shape)
    return [report.generate_report()] if report.has_errors() else list(_check(request, shape, operation))


def _check(value: Any, shape: Any, path: str) -> Iterator[str]:
    rules = shape.metadata
    size = len(value) if isinstance(value, str | list | dict) else value
    if "max" in rules and size > rules["max"]:
        yield f"{path} is over its maximum of {rules['max']}"
    if "pattern" in rules and not regex.fullmatch(rules["pattern"], value):
        yield f"{path} does not match {rules['pattern']}"
    if "enum" in rules and value not in rules["enum"]:
        yield f"{path} cannot be {value}"
    if shape.type_name == "structure":
        for name, member in value.items():
            yield from _check(member, shape.members[name], f"{path}.{name}")
    elif shape.type_name == "list":
        for number, member in enumerate(value):
            yield from _check(member, shape.member, f"{path}[{number}]")
    elif shape.type_name == "map":
        for name, member in value.items():
            yield from _check(name, shape.key, f"a key of {path}")
            yield from _check(member, shape.value, f"{path}.{name}")
