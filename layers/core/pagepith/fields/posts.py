"""A page's posts, and its document with each of them under its author and date."""

from bisect import bisect_right
from functools import cached_property

import numpy as np

from pagepith.arrays import Mask, covered
from pagepith.fields.bylines import Byline, read_bylines
from pagepith.fields.model import Post
from pagepith.fields.page_view import PageView
from pagepith.fields.threads import LONGEST_LABEL, Place, bodies_of
from pagepith.options import Options
from pagepith.page.model import Container
from pagepith.render._core import Node, build_document, heading_of, to_markdown, to_text

_MOSTLY = 0.8


class Posts:
    """`wanted` are the blocks that a post may have, and `level` is that of the heading over each."""

    def __init__(
        self, view: PageView, places: list[Place], language: str | None, wanted: Mask, level: int
    ) -> None:
        self._view, self._level = view, level
        bylines = read_bylines(view, places, language)
        self._said = np.zeros_like(wanted)
        self._said[[block for byline in bylines for block in byline.blocks]] = True
        self._written = bodies_of(places, len(wanted)) & wanted & ~self._said
        self._written &= view.layout.share_in("control") < 1
        pairs = zip(places, bylines, strict=True)
        self._found = [(at, byline) for at, byline in pairs if self._written[at.body.lo : at.body.hi].any()]
        self._nodes: list[list[Node]] = [[] for _ in self._found]

    def __bool__(self) -> bool:
        return bool(self._found)

    def are_a_discussion(self, keep: Mask) -> bool:
        """Whether several people's dated posts are most of what was kept."""
        signed = [byline.author for _, byline in self._found if byline.author and byline.printed_date]
        words = self._view.layout.words * keep
        replies = bodies_of([place for place, _ in self._found[1:]], len(keep))
        is_signed = len(signed) >= max(_MOSTLY * len(self._found), 3) and len(set(signed)) > 1
        return is_signed and bool(words @ replies > words.sum() / 3)

    @cached_property
    def urls(self) -> dict[int, str]:
        """By the container of a post's heading."""
        return {place.frame.index: byline.url for place, byline in self._found if byline.url}

    def arranged(self, keep: Mask, options: Options) -> list[Node]:
        """The kept content. The short lines around a post's body give way to a heading."""
        page, layout = self._view.page, self._view.layout
        bodies = [place.body.index for place, _ in self._found]
        lo, hi = np.array([(place.frame.lo, place.frame.hi) for place, _ in self._found]).T
        is_label = (layout.words <= LONGEST_LABEL) & ~layout.heading & (not options.include)
        blocks = keep & ~self._said & ~(is_label & covered(lo, hi, len(keep))) | self._written
        root = build_document(page, blocks, options, self._view.addresses, bodies)
        frames = [place.frame.index for place, _ in self._found]
        nodes: list[Node] = []
        self._nodes, headed = [[] for _ in self._found], -1
        for node in root.children:
            post = bisect_right(frames, node.container) - 1
            if post >= 0 and self._holds(self._found[post][0].frame, node):
                place, byline = self._found[post]
                if self._holds(place.body, node):
                    self._nodes[post].append(node)
                elif not any(leaf.text.strip() for leaf in node.leaves()):
                    continue  # an avatar or a rule
                if post > headed:
                    nodes.append(self._heading(place, byline))
                    headed = post
            nodes.append(node)
        return nodes

    def listed(self) -> list[Post]:
        """To be asked after `arranged`, which gives each post its nodes."""
        posts, own = [], np.zeros_like(self._written)
        for (place, byline), nodes in zip(self._found, self._nodes, strict=True):
            blocks = slice(place.body.lo, place.body.hi)
            own[blocks] = self._written[blocks]
            text = to_text(self._view.page, own)
            own[blocks] = False
            posts.append(
                Post(byline.author, byline.author_url, byline.date, text, to_markdown(nodes), byline.url)
            )
        return posts

    def _holds(self, outer: Container, node: Node) -> bool:
        around = self._view.around(self._view.containers[node.container])
        return next(each.index for each in around if each.index <= outer.index) == outer.index

    def _heading(self, place: Place, byline: Byline) -> Node:
        said = " · ".join(filter(None, (byline.author, byline.date or byline.printed_date)))
        return heading_of(place.frame.index, self._level, said or "—")
