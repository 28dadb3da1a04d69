"""The values that frameworks leave in a page's scripts. No script is run.

A value may share its parts with others, or hold itself, so every walk over one needs a bound.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from selectolax.lexbor import LexborNode

from pagepith.lazy import regex

_MOST_SCRIPTS = 2000
_LEAST_CHARACTERS = 300
_DECODER = json.JSONDecoder(strict=False)
_FLIGHT_CHUNK = regex(r"\s*+self\.__next_f\.push\(\[1, ?")
_FLIGHT_ROW = regex(rb"([0-9a-f]{0,8}+):(?:T([0-9a-f]{1,8}+),)?")
_FLIGHT_REFERENCE = regex(r"\$[L@]?([0-9a-f]{1,8})")
_STATE = regex(
    r"(?:\b__[A-Za-z]\w{2,40}+|\b(?:window\.\w{0,40}(?:State|STATE|Data|DATA)|globalContent))['\"\]]{0,2}"
    r" ?= ?(JSON\.parse\()?(?=[{\"(])"
)
_STATE_WITHIN = 200
_LONG_PROPERTY = regex(r'[{,.](\w{1,40}+)[:=]("(?:[^"\\]|\\.){300,}+")')
_NUXT_WRAPPERS = ("Reactive", "ShallowReactive", "Ref", "ShallowRef")


def read_islands(scripts: list[LexborNode]) -> Iterator[Any]:
    chunks = []
    for script in scripts[:_MOST_SCRIPTS]:
        attributes, text = script.attributes, script.text()
        if chunk := _FLIGHT_CHUNK.match(text):
            chunks.append(parse_json(text, chunk.end()))
        elif len(text) < _LEAST_CHARACTERS:
            continue
        elif "json" in (attributes.get("type") or ""):
            value = parse_json(text.strip())
            is_nuxt = attributes.get("id") == "__NUXT_DATA__" or "data-nuxt-data" in attributes
            yield _unflattened(value) if is_nuxt and isinstance(value, list) else value
        elif state := _STATE.search(text, 0, _STATE_WITHIN):
            value = parse_json(text, state.end())
            value = parse_json(value) if isinstance(value, str) else value
            is_program = value is None or "__sveltekit" in state[0]
            yield _long_properties(text) if is_program else value
    if chunks:
        yield _flight_rows("".join(chunk for chunk in chunks if isinstance(chunk, str)))


def parse_json(text: str, start: int = 0) -> Any:
    """The value that starts there, or None."""
    with suppress(ValueError, RecursionError):
        return _DECODER.raw_decode(text, start)[0]
    return None


def _long_properties(program: str) -> list[dict[str, Any]]:
    """Nuxt 2 and SvelteKit write their data as a program, from which only the long strings are taken."""
    return [{name: parse_json(value)} for name, value in _LONG_PROPERTY.findall(program)]


def _unflattened(values: list[Any]) -> Any:
    """In Nuxt's payload, each member of an object or an array is the index of its value."""

    def value_at(index: Any) -> Any:
        return values[index] if type(index) is int and 0 <= index < len(values) else None

    for position, value in enumerate(values):
        if isinstance(value, list) and len(value) == 2 and value[0] in _NUXT_WRAPPERS:
            values[position] = value_at(value[1])
    for value in {id(each): each for each in values}.values():
        if isinstance(value, dict):
            value.update({key: value_at(index) for key, index in value.items()})
        elif isinstance(value, list):
            value[:] = map(value_at, value)
    return value_at(0)


def _flight_rows(flight: str) -> list[Any]:
    """React's rows: `id:JSON` and a newline, or `id:T`, a length in bytes, a comma and a text."""
    data, at = flight.encode(errors="replace"), 0
    rows: dict[str, Any] = {}
    while row := _FLIGHT_ROW.match(data, at):
        if row[2]:
            at = row.end() + int(row[2], 16)
            rows[row[1].decode()] = data[row.end() : at].decode(errors="replace")
        else:
            at = data.find(b"\n", row.end()) + 1 or len(data)
            if data[row.end() : row.end() + 1] in b'[{"':
                rows[row[1].decode()] = parse_json(data[row.end() : at].decode(errors="replace"))
    pending = [value for value in rows.values() if isinstance(value, dict | list)]
    while pending:
        holder = pending.pop()
        for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
            if isinstance(value, str):
                if len(value) > 1 and value[0] == "$":
                    holder[key] = _referred_to(value, rows)
            elif isinstance(value, dict | list):
                pending.append(value)
    return list(rows.values())


def _referred_to(reference: str, rows: dict[str, Any]) -> Any:
    """A text that begins with a dollar has it doubled. Other such values are no content."""
    if reference.startswith("$$"):
        return reference[1:]
    found = _FLIGHT_REFERENCE.fullmatch(reference)
    return rows.get(found[1]) if found else None
