"""The least index that applies `changes.jsonl`."""

from tests.stored.documents import json_lines


def apply(index, changes):
    for change in changes:
        fields = {name: value for name, value in change.items() if name not in ("op", "run", "since")}
        if change["op"] == "delete":
            index.pop(change["id"], None)
        else:
            index[change["id"]] = fields if change["op"] == "upsert" else index[change["id"]] | fields
    return index


def changes_in(folder):
    return json_lines(folder / "changes.jsonl") if (folder / "changes.jsonl").exists() else []


def chunks_in(folder):
    chunks = json_lines(folder / "chunks.jsonl")
    assert len({chunk["id"] for chunk in chunks}) == len(chunks)
    return {chunk["id"]: chunk for chunk in chunks}
