"""Edits that give a page's own content the markup that boilerplate usually has."""

import re

from selectolax.lexbor import LexborNode

from pagepith.scoring.vocabulary import ROLE_WORDS
from pagepith_training.data.splices.donors import element, pick
from pagepith_training.data.splices.host import Host, fragment

_LONGEST_LINK = 12
_MISLEADING_ROLES = "related comment consent share advert signup navigation footer dialog"
_MISLEADING_WORDS = [word for role in _MISLEADING_ROLES.split() for word in ROLE_WORDS[role]["stems"].split()]
_LEAD_BOXES = (("div", None), ("div", "intro"), ("div", "summary"), ("header", None), ("section", "lead"))


def ids_from_headings(host: Host) -> bool:
    """Section ids made from headings, as in manuals. Some get a word that usually marks boilerplate."""
    headings = [c for c in host.later_content() if c.tag in ("h2", "h3", "dt") and c.hi - c.lo == 1]
    if len(headings) < 2:
        return False
    wraps = host.rng.random() < 0.7
    tag, name = pick((("section", None), ("div", "section"), ("div", None)), host.rng)
    for heading in reversed(headings):
        words = re.findall(r"\w+", host.page.blocks[heading.lo].text.lower())[:4]
        if host.rng.random() < max(0.3, 1 / len(headings)):
            words.insert(host.rng.integers(len(words) + 1), pick(_MISLEADING_WORDS, host.rng))
        named = _section_of(heading.node, tag, name) if wraps and heading.tag != "dt" else heading.node
        named.attrs["id"] = "-".join(words)
    return True


def closing_footer(host: Host) -> bool:
    """The last section, marked up as the `footer` of the content."""
    headings = [container for container in host.later_content() if container.tag in ("h2", "h3")]
    if len(headings) < 2 or not host.is_content(headings[-1].lo, host.parent_of(headings[-1]).hi):
        return False
    section = _section_of(headings[-1].node)
    section.insert_before(fragment(element("footer", section.inner_html or "")))
    section.decompose(recursive=False)
    return True


def sections_as_articles(host: Host) -> bool:
    """Each section in an `article` of its own, with none around the headline, as brochures have."""
    headings = [
        container
        for container in host.later_content()
        if container.tag == "h2" and container.hi - container.lo == 1
    ]
    if len(headings) < 2:
        return False
    around = [c.node for c in host.page.containers if c.tag == "article" and c.lo <= host.content[0] < c.hi]
    if any(node.css("article")[1:] for node in around):
        return False
    tags = [*["article"] * (len(headings) - 1), pick(("article", "footer"), host.rng)]
    for heading, tag in reversed(list(zip(headings, tags, strict=True))):
        section = _section_of(heading.node)
        section.insert_before(fragment(element(tag, section.inner_html or "")))
        section.decompose(recursive=False)
    for node in around:
        node.unwrap()
    return True


def linked_list(host: Host) -> bool:
    """The content's last list of short items, with each made a link or a linked card."""
    words = host.example.layout.words
    for lo, hi in host.example.layout.lists_and_tables.tolist()[::-1]:
        whole = host.holding(lo, hi - 1)
        items = list(whole.node.iter())
        is_plain = whole.tag in ("ul", "ol") and len(items) == hi - lo > 2 and not whole.node.css("a")
        if is_plain and host.is_content(lo - 1, hi) and words[lo:hi].max() <= _LONGEST_LINK:
            outer, inner = pick((("ul", "<li>{}</li>"), ("div", "{}"), ("div", "<div>{}</div>")), host.rng)
            level = pick(("h3", "h4", "div"), host.rng) if outer == "div" else "span"
            links = (
                f'<a href="/{n}">{element(level, item.inner_html or "")}</a>' for n, item in enumerate(items)
            )
            whole.node.insert_before(fragment(element(outer, "".join(map(inner.format, links)))))
            whole.node.decompose(recursive=False)
            return True
    return False


def boxed_lead(host: Host) -> bool:
    """The opening paragraph, moved out of the body into a box before it."""
    lead = next((host.holding(i) for i in host.content.tolist() if not host.example.layout.heading[i]), None)
    if lead is None or lead.tag != "p":
        return False
    body = host.parent_of(lead)
    if body.lo != lead.lo or body.tag not in ("div", "section") or body.hi - body.lo < 3:
        return False
    tag, name = pick(_LEAD_BOXES, host.rng)
    body.node.insert_before(fragment(element(tag, lead.node.html or "", name)))
    lead.node.decompose(recursive=False)
    return True


def split_body(host: Host) -> bool:
    """The later paragraphs, moved into a second container, so that models learn to keep one."""
    rng = host.rng
    places = [c for c in map(host.holding, host.content[2:-1].tolist()) if c.tag == "p"]
    if not places:
        return False
    first = pick(places, rng)
    body = host.parent_of(first)
    if body.tag not in ("div", "section", "article") or not host.is_content(first.lo, body.hi):
        return False
    moved = [first.node]
    while (after := moved[-1].next) is not None:
        moved.append(after)
    html = element(
        "div", "".join(node.html or "" for node in moved), pick((None, body.attrs.get("class")), rng)
    )
    if rng.random() < 0.4:
        html = element(pick(("div", "section"), rng), html)
    if body.tag == "article" or rng.random() < 0.3:
        body.node.insert_child(fragment(html))
    else:
        body.node.insert_after(fragment(html))
    for node in moved:
        node.decompose(recursive=False)
    return True


def _section_of(heading: LexborNode, tag: str = "section", name: str | None = None) -> LexborNode:
    """The element that holds a heading and what follows it, made if there is none."""
    parent = heading.parent
    assert parent is not None
    if (
        parent.tag in ("section", "div")
        and len(parent.css(heading.tag or "")) == 1
        and next(parent.iter()).mem_id == heading.mem_id
    ):
        return parent
    members = [heading]
    while (after := members[-1].next) is not None and not _opens_a_section(after):
        members.append(after)
    heading.insert_before(fragment(element(tag, "".join(member.html or "" for member in members), name)))
    section = heading.prev
    for member in members:
        member.decompose(recursive=False)
    assert section is not None
    return section


def _opens_a_section(node: LexborNode) -> bool:
    return any(each and each.tag in ("h1", "h2", "h3", "section") for each in (node, node.first_child))
