"""Reading stored JSON, and comparing it with what today's code makes of it."""

import json


def json_lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def only_fields_of(stored, opened):
    """Later releases may add fields, at any depth."""
    if isinstance(stored, dict):
        return {name: only_fields_of(value, opened[name]) for name, value in stored.items()}
    if isinstance(stored, list):
        return [only_fields_of(*pair) for pair in zip(stored, opened, strict=True)]
    return opened
