"""The elements that a template writes again and again, such as a thread's posts or a shop's cards."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from pagepith.fields.page_view import PageView
from pagepith.page.model import Container

_SERIAL = re.compile(r"\d+")
_MOST_CLASSES, _LONGEST_CLASSES = 6, 300


def repeats(view: PageView, least: int) -> Iterator[list[Container]]:
    """Each group of `least` or more like containers that hold text, none of them inside another."""
    seen = set()
    for group in _by_likeness(view).values():
        if len(group) >= least and (key := tuple(map(id, group))) not in seen:
            seen.add(key)
            innermost = _innermost(group)
            ways = [group] if len(innermost) == len(group) else [innermost, _outermost(group)]
            yield from (apart for apart in ways if len(apart) >= least)


def frames_of(view: PageView, group: list[Container]) -> list[Container]:
    """For each member of a group, the largest container that holds it and no other member."""
    frames = []
    for position, frame in enumerate(group):
        lo = group[position - 1].hi if position else 0
        hi = group[position + 1].lo if position + 1 < len(group) else len(view.texts)
        for outer in view.around(frame):
            if outer.lo < lo or outer.hi > hi:
                break
            frame = outer
        frames.append(frame)
    return frames


def running_sums(gains: np.ndarray) -> list[float]:
    """A container's gain is the difference of those at its `hi` and its `lo`."""
    return [0.0, *gains.cumsum().tolist()]


def _by_likeness(view: PageView) -> dict[object, list[Container]]:
    """Containers are alike by a class, by an id but for its number, or by their place under like ones."""
    groups: dict[object, list[Container]] = defaultdict(list)
    places: dict[object, int] = {}
    place_of = [0] * len(view.containers)
    earlier: dict[tuple[int, str], int] = defaultdict(int)
    known_classes: dict[str, list[str]] = {}
    for each in view.containers[1:]:
        if each.lo == each.hi:
            continue
        tag, attrs, parent = each.tag, each.attrs, each.parent
        if (classes := known_classes.get(listed := attrs.get("class", ""))) is None:
            names = _SERIAL.sub("", listed[:_LONGEST_CLASSES]).split()[:_MOST_CLASSES]
            classes = known_classes[listed] = list(dict.fromkeys(names))
        for name in classes:
            groups[tag, name].append(each)
        if "id" in attrs:
            groups[tag, "#", _SERIAL.sub("", attrs["id"])].append(each)
        if "itemprop" in attrs:
            groups["itemprop", attrs["itemprop"]].append(each)
        if tag != "p":
            place = place_of[each.index] = places.setdefault((place_of[parent], tag), len(places) + 1)
            earlier[parent, tag] += 1
            groups[place, classes[0] if classes else ""].append(each)
            groups[place, earlier[parent, tag]].append(each)
    return groups


def _innermost(group: list[Container]) -> list[Container]:
    return [each for each, after in pairwise(group) if after.lo >= each.hi] + group[-1:]


def _outermost(group: list[Container]) -> list[Container]:
    apart = group[:1]
    for each in group:
        if each.lo >= apart[-1].hi:
            apart.append(each)
    return apart
