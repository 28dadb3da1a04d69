"""The real address of an image or an embed, and which of them belong to the kept content."""

import re
from itertools import islice

from pagepith.arrays import Mask
from pagepith.options import Options
from pagepith.page.addresses import Addresses
from pagepith.page.model import Attributes, Container, Mark, Media, Page
from pagepith.source.tags import names

IMAGE_TAGS = names("img amp-img")
_LAZY_SOURCES = (
    "data-src", "data-lazy-src", "data-original", "data-lazy", "data-original-src", "data-actualsrc",
    "data-lazyload", "data-echo", "data-cfsrc", "nitro-lazy-src",
)  # fmt: skip
_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_MAX_SOURCES = 12
_CANDIDATE = re.compile(r"[\s,]*+(\S++)(?:(?<=,)|\s*+(?:([0-9]{1,6}(?:\.[0-9]+)?)[wx])?[^,]*+)")
_PLACEHOLDER = re.compile(
    r"(?:^|/)(?:blank|spacer|pixel|transparent|clear|empty|gr[ae]y|loading|loader|spinner|lazy|1x1|1px)\.(?:gif|png|svg)"
    r"|(?:placeholder|lazy[-_]?load)[^/]*+$|/plugins/[^/]*lazy|[-_/]lqip",
    re.IGNORECASE,
)
_TRACKER = re.compile(r"doubleclick\.|googletagmanager\.|googlesyndication\.|/plugins/like|/recaptcha/")
_DECORATION = re.compile(r"(?<![a-z])(?:ads?|advert\w*|avatar|share|sharing|social|sponsor\w*)(?![a-z])")
_AROUND_CONTENT = names("aside nav footer form")
_FIGURE_NAME = re.compile(r"caption|figure")


def image_address(mark: Mark, addresses: Addresses) -> str | None:
    attrs = mark.attrs
    if _is_speck(attrs):
        return None
    holders = [attrs]
    parent = mark.node.parent
    if parent is not None and parent.tag == "picture":
        holders += [node.attributes for node in islice(parent.iter(), _MAX_SOURCES) if node.tag == "source"]
    candidates = [
        *(attrs.get(name) for name in _LAZY_SOURCES),
        *(_largest(attrs.get(name)) for name in _SOURCE_SETS[:-1]),
        attrs.get("src"),
        *(_largest(holder.get(name)) for holder in holders for name in _SOURCE_SETS),
        *(attrs.get(name) for name in ("data-url", "data-image", "data-img", "data-full-src")),
    ]
    real = (addresses.resource(c) for c in candidates if c and not _PLACEHOLDER.search(c))
    return next(filter(None, real), None)


def embed_address(mark: Mark, addresses: Addresses) -> str | None:
    attrs = mark.attrs
    if video := attrs.get("videoid") or (mark.tag == "amp-youtube" and attrs.get("data-videoid")):
        return addresses.resource(f"https://www.youtube.com/watch?v={video}")
    source = mark.node.css_first("source[src]")
    given = (*map(attrs.get, (*_LAZY_SOURCES, "src", "data")), source.attributes["src"] if source else None)
    address = next(filter(None, map(addresses.resource, given)), None)
    return None if address is None or _is_speck(attrs) or _TRACKER.search(address) else address


def _is_speck(attrs: Attributes) -> bool:
    lazy = any(name in attrs for name in _LAZY_SOURCES)
    return not lazy and all(attrs.get(side) in ("0", "1", "0px", "1px") for side in ("width", "height"))


def _largest(source_set: str | None) -> str | None:
    candidates = _CANDIDATE.findall(source_set or "")
    return max(candidates, key=lambda c: float(c[1] or 1))[0].rstrip(",") if candidates else None


def element_name(attrs: Attributes) -> str:
    return f"{attrs.get('class') or ''} {attrs.get('id') or ''}".lower()


def _is_figure(container: Container) -> bool:
    return container.tag == "figure" or _FIGURE_NAME.search(element_name(container.attrs)) is not None


class MediaChoice:
    """Images and embeds have no text to score, so they follow the blocks around them."""

    def __init__(self, page: Page, keep: Mask, options: Options) -> None:
        self._page, self._keep = page, keep
        self._kept_before = [0, *keep.cumsum().tolist()]
        self._included = self._matching(options.include)
        self._excluded = self._matching(options.exclude)
        # For each container: the nearest one with text of its own, and whether the way there is clean.
        self._homes: list[tuple[int, bool]] = []
        for index, container in enumerate(page.containers):
            held = container.hi - container.lo
            if index == 0 or held > 3 or (held and (self._kept_in(index) or not _is_figure(container))):
                self._homes.append((index, True))
            else:
                home, clean = self._homes[container.parent]
                clean = clean and container.tag not in _AROUND_CONTENT
                self._homes.append((home, clean and not _DECORATION.search(element_name(container.attrs))))

    def allows(self, mark: Mark) -> bool:
        return mark.node.mem_id not in self._excluded

    def keeps(self, media: Media) -> bool:
        if any(mark and mark.node.mem_id in self._included for _, mark in media.pieces):
            return True
        index, clean = self._homes[media.container]
        home = self._page.containers[index]
        lo, hi = self._outside(media, index)
        beside = [self._keep[block] for block in (lo - 1, hi) if home.lo <= block < home.hi]
        mostly_kept = 2 * self._kept_in(index) >= home.hi - home.lo
        return clean and any(beside) and (mostly_kept or (all(beside) and len(beside) == 2))

    def _outside(self, media: Media, home: int) -> tuple[int, int]:
        """The block range of the figure around the media, if its caption was dropped."""
        containers = self._page.containers
        index = media.container
        for _ in range(4):
            if index == home:
                break
            if containers[index].hi > containers[index].lo:
                return containers[index].lo, containers[index].hi
            index = containers[index].parent
        return media.before, media.before

    def _kept_in(self, index: int) -> int:
        container = self._page.containers[index]
        return int(self._kept_before[container.hi] - self._kept_before[container.lo])

    def _matching(self, selectors: tuple[str, ...]) -> set[int]:
        """Every element that matches, or lies inside one that does."""
        found: set[int] = set()
        for selector in selectors:
            for node in self._page.tree.css(selector):
                if node.mem_id not in found:
                    found.update(inner.mem_id for inner in node.traverse())
        return found
