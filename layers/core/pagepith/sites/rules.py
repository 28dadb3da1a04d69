"""The user's rules for sites, from one TOML file."""

import logging
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from pagepith.errors import OptionError
from pagepith.options import Options
from pagepith.page.model import Page
from pagepith.page.read import matching, read_page
from pagepith.sites.names import Address, parse_address, unarchived

FORMAT_VERSION = 1
_SELECTOR_KEYS = ("only", "include", "exclude")
_KEYS = ("match", *_SELECTOR_KEYS, "page_type", "comments")
_ANY_SCHEME = re.compile(r"\A\s*+(?:[a-z*]*+://|//)?", re.I)
_HOST_PATTERN = re.compile(r"[\w*.-]+")
_HEADER = re.compile(r"\s*+\[\[")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Rule:
    patterns: tuple[tuple[str, str], ...]
    """A host, with or without a port, and a path, each in normal form and with `*` for anything."""
    options: Options
    keys: frozenset[str]
    """The keys that the rule sets."""
    place: str
    """Its file and line."""

    def matches(self, address: Address) -> bool:
        return any(
            fnmatchcase(address.site if ":" in hosts else address.host, hosts)
            and fnmatchcase(address.path, paths)
            for hosts, paths in self.patterns
        )


@dataclass(frozen=True)
class SiteRules:
    rules: tuple[Rule, ...] = ()

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.parse(path.read_bytes(), str(path))
        except OSError as error:
            raise OptionError(f"cannot read the site rules in {path}: {error.strerror}") from error

    @classmethod
    def parse(cls, data: bytes, name: str) -> Self:
        try:
            text = data.decode("utf-8-sig")
            document = tomllib.loads(text)
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise OptionError(f"{name}, line {line}: the file is not UTF-8, as TOML must be") from error
        except tomllib.TOMLDecodeError as error:
            last_line = f"at line {len(text.rstrip().splitlines())}"
            raise OptionError(f"{name}: {str(error).replace('at end of document', last_line)}") from error
        return cls(tuple(_File(name, text.split("\n")).rules(document)))

    def of(self, url: str | None) -> list[Rule]:
        """A page in a web archive has the rules of the archived site, and those of the archive."""
        given = {url, unarchived(url)} if url and self.rules else ()
        addresses = list(filter(None, map(parse_address, given)))
        return [rule for rule in self.rules if any(map(rule.matches, addresses))]


def with_rules(options: Options, rules: list[Rule]) -> Options:
    """Selectors add up. Of `only` and the page type, the caller's counts, and else the last rule's."""
    if not rules:
        return options
    for given in (rule.options for rule in reversed(rules)):
        options = replace(
            options,
            only=options.only or given.only,
            include=given.include + options.include,
            exclude=given.exclude + options.exclude,
            page_type=options.page_type or given.page_type,
        )
    stated = [rule.options.comments for rule in rules if "comments" in rule.keys]
    return replace(options, comments=options.comments or (bool(stated) and stated[-1]))


def all_match(page: Page, rules: list[Rule]) -> bool:
    unmatched = [
        (rule.place, selector)
        for rule in rules
        for key in _SELECTOR_KEYS
        for selector in getattr(rule.options, key)
        if not matching(page.tree, [selector])
    ]
    for place, selector in unmatched:
        _log_once(place, selector)
    return not unmatched


@lru_cache(maxsize=1000)
def _log_once(place: str, selector: str) -> None:
    log.warning("%s: %r matches nothing on a page", place, selector)


@dataclass(frozen=True)
class _File:
    """tomllib keeps no line numbers, so an error's line is found by searching the text."""

    name: str
    lines: list[str]

    def rules(self, document: dict[str, Any]) -> Iterator[Rule]:
        for key, value in document.items():
            if key == "format_version" and value != FORMAT_VERSION:
                raise self._fault(0, key, f"this pagepith reads format version {FORMAT_VERSION}")
            are_tables = isinstance(value, list) and all(isinstance(each, dict) for each in value)
            if key != "format_version" and not (key == "site" and are_tables):
                raise self._fault(0, key, "each rule begins with the line [[site]]")
        starts = [number for number, line in enumerate(self.lines) if _HEADER.match(line)]
        for number, table in enumerate(document.get("site", ())):
            yield self._rule(table, starts[number] if number < len(starts) else 0)

    def _rule(self, table: dict[str, Any], start: int) -> Rule:
        tree = read_page("<p>a").tree
        for key, value in table.items():
            try:
                if key not in _KEYS:
                    raise OptionError(f"{key!r} is not one of {', '.join(_KEYS)}")
                if key == "comments" and not isinstance(value, bool):
                    raise OptionError("comments is true or false, without quotation marks")
                if key != "match":
                    checked = Options(**{key: value})
                    matching(tree, checked.only + checked.include + checked.exclude)
            except OptionError as error:
                raise self._fault(start, key, str(error)) from None
        listed = table.get("match")
        given = listed if isinstance(listed, list) else [listed]
        patterns = tuple(filter(None, map(_pattern, given)))
        if not listed or len(patterns) < len(given):
            advice = 'a rule needs a host or an address, as in match = "example.com/blog/*"'
            raise self._fault(start, "match" if "match" in table else "site", advice)
        options = Options(**{key: value for key, value in table.items() if key != "match"})
        return Rule(patterns, options, frozenset(table), f"{self.name}, line {start + 1}")

    def _fault(self, start: int, key: str, message: str) -> OptionError:
        opening = re.compile(rf"""[\s\["']*+{re.escape(key)}\b""")
        line = next((n for n in range(start, len(self.lines)) if opening.match(self.lines[n])), start)
        return OptionError(f"{self.name}, line {line + 1}: {message}")


def _pattern(match: object) -> tuple[str, str] | None:
    """Only `*` is special. A host alone, or a path that ends with a slash, takes all that is under it."""
    address = parse_address(_ANY_SCHEME.sub("//", match)) if isinstance(match, str) else None
    if address is None or not _HOST_PATTERN.fullmatch(address.host):
        return None
    path = "" if address.path == "/" else address.path.replace("[", "[[]").replace("?", "[?]")
    return address.site, path + "*" if path.endswith("/") or not path else path
