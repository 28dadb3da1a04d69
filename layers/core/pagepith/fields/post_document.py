"""The kept content with each post under its author and date, and the same posts as data."""

from bisect import bisect_right
from collections import defaultdict
from itertools import compress

from pagepith.fields.bylines import Byline, read_bylines
from pagepith.fields.model import Post
from pagepith.fields.page_view import PageView
from pagepith.options import Options
from pagepith.page.model import Container
from pagepith.render._core import Node, build_document, heading_of, texts_in, to_markdown
from pagepith.select.selection import PostPlace, Selection

_POST_LEVEL, _COMMENT_LEVEL, _DEEPEST_LEVEL = 2, 3, 6


class PostDocument:
    def __init__(self, view: PageView, selection: Selection, options: Options, language: str | None) -> None:
        self._page, self._keep = view.page, selection.keep
        bylines = read_bylines(view, list(selection.posts), language)
        has_text = [self._keep[post.body.lo : post.body.hi].any() for post in selection.posts]
        self._posts = posts = list(compress(selection.posts, has_text))
        self._bylines = bylines = list(compress(bylines, has_text))
        self.authors = [byline.author for byline in bylines]
        level = _COMMENT_LEVEL if selection.posts_are_comments else _POST_LEVEL
        self._bodies: list[list[Node]] = [[] for _ in posts]
        self.nodes: list[Node] = []
        self.urls = {post.frame.index: by.url for post, by in zip(posts, bylines, strict=True) if by.url}
        """By the container of a post's heading."""
        frames, headed = [post.frame.index for post in posts], -1
        root = build_document(
            view.page, self._keep, options, view.addresses, [post.body.index for post in posts]
        )
        inner_headings: dict[int, list[int]] = defaultdict(list)
        for node in root.children:
            number = bisect_right(frames, node.container) - 1
            if number >= 0 and self._holds(posts[number].frame, node):
                if self._holds(posts[number].body, node):
                    self._bodies[number].append(node)
                elif not any(leaf.text.strip() for leaf in node.leaves()):
                    continue  # an avatar or a rule
                if number > headed:
                    self.nodes.append(_heading(posts[number], bylines[number], level))
                    headed = number
                if node.kind == "heading":
                    inner_headings[number].append(len(self.nodes))
            self.nodes.append(node)
        for positions in inner_headings.values():
            _nest(self.nodes, positions, level)

    def posts(self) -> list[Post]:
        texts = texts_in(self._page, self._keep, [post.body for post in self._posts])
        return [
            Post(by.author, by.author_url, by.date, text, to_markdown(nodes), by.url)
            for text, by, nodes in zip(texts, self._bylines, self._bodies, strict=True)
        ]

    def _holds(self, outer: Container, node: Node) -> bool:
        index = node.container
        while index > outer.index:
            index = self._page.containers[index].parent
        return index == outer.index


def _nest(nodes: list[Node], headings: list[int], level: int) -> None:
    """Moves a post's own headings below the level of its byline, or they would pass for other posts."""
    levels = [nodes[position].number or 1 for position in headings]
    if (shift := level + 1 - min(levels)) > 0:
        for position, own in zip(headings, levels, strict=True):
            nodes[position] = nodes[position].with_number(min(own + shift, _DEEPEST_LEVEL))


def _heading(post: PostPlace, byline: Byline, level: int) -> Node:
    text = " · ".join(filter(None, (byline.author, byline.date or byline.printed_date)))
    return heading_of(post.frame.index, level, text or "—")
