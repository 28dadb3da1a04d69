"""XPath patterns that name the same container on every page of a site."""

import re

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.page.model import Container, Page

_STEPS = 3
_HOLDS_SHARE = 0.9
# A name with a digit in it is usually one page's own, or changes with each build of the site.
_STABLE_NAME = re.compile(r"[A-Za-z_][A-Za-z_-]{0,59}")


def content_pattern(page: Page, kept_words: Floats) -> str | None:
    """The pattern of the innermost container with nearly all of the kept text, unless that is the body."""
    before = np.concatenate([[0], np.cumsum(kept_words, dtype=float)]).tolist()
    for container in reversed(page.containers[1:]):
        if (
            container.hi - container.lo > 1
            and before[container.hi] - before[container.lo] > _HOLDS_SHARE * before[-1]
        ):
            return _pattern_of(page, container)
    return None


def blocks_at(page: Page, xpath: str) -> Mask:
    """The blocks in the containers that have this pattern."""
    last = xpath.rpartition("//")[2]
    tag = last.partition("[")[0]
    inside = np.zeros(len(page.blocks), bool)
    for container in page.containers:
        if container.tag == tag and _step(container) == last and _pattern_of(page, container) == xpath:
            inside[container.lo : container.hi] = True
    return inside


def _pattern_of(page: Page, container: Container) -> str:
    steps = [_step(container)]
    while len(steps) < _STEPS and container.parent > 0:
        container = page.containers[container.parent]
        steps.append(_step(container))
    # Inline elements may stand between containers, so each step is to a descendant.
    return "".join(f"//{step}" for step in reversed(steps))


def _step(container: Container) -> str:
    if _STABLE_NAME.fullmatch(name := container.attrs.get("id") or ""):
        return f'{container.tag}[@id="{name}"]'
    for name in (container.attrs.get("class") or "").split():
        if _STABLE_NAME.fullmatch(name):
            return f'{container.tag}[contains(@class,"{name}")]'
    return container.tag
