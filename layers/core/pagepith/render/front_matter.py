"""A page's metadata as the YAML that may open its Markdown."""

import json
from collections.abc import Mapping

from pagepith.lazy import regex

_UNSAFE_IN_YAML = regex("[<\\[\x7f-\x9f\u2028\u2029\ufffe\uffff]")


def front_matter(fields: Mapping[str, object]) -> str:
    """JSON values are YAML too, and no text can break out of them."""
    lines = []
    for name, value in fields.items():
        if isinstance(value, list) and value:
            lines += [f"{name}:", *(f"  - {_yaml_value(item)}" for item in value)]
        elif value:
            lines.append(f"{name}: {_yaml_value(value)}")
    return "\n".join(["---", *lines, "---"])


def _yaml_value(value: object) -> str:
    return _UNSAFE_IN_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))
