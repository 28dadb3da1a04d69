"""The part of a site that a crawl stays in: a set of places, each of which is a folder."""

from collections.abc import Container, Iterable
from itertools import accumulate

from pagepith.crawl.urls import place_of


def scope_of(url: str, links: Iterable[str] = ()) -> str:
    """The start's folder. `/blog` is a folder itself if it links to something under `/blog/`."""
    place = place_of(url)
    if any(place_of(link).startswith(f"{place}/") for link in links):
        return f"{place}/"
    return place[: place.rindex("/") + 1]


def is_within(url: str, scopes: Container[str]) -> bool:
    return any(folder in scopes for folder in accumulate(f"{name}/" for name in place_of(url).split("/")))
