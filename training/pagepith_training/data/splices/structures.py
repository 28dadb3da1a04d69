"""Edits that give a page's content a structure that labelled pages seldom have."""

from html import escape
from itertools import groupby

import numpy as np

from pagepith.page.model import Container
from pagepith_training.data.splices.donors import element, pick
from pagepith_training.data.splices.host import SOLE, Host, added, replace_with

_LEAST_PARAGRAPHS, _LONGEST_SECTION = 4, 70
_ENTRY_NAMES = (None, "block", "entry", "update", "live-post", "liveblog-entry", "post", "timeline-item")
_CARD_NAMES = (
    None,
    "tweet",
    "twitter-tweet",
    "embed",
    "social-embed",
    "post-card",
    "instagram-media",
    "card",
)
_BOX_NAMES = (
    None,
    "infobox",
    "infobox vcard",
    "portable-infobox",
    "factbox",
    "fact-box",
    "key-facts",
    "facts",
)
_SIGN_OFFS = (
    'You are getting this email because you signed up. <a href="/u">Unsubscribe</a> at any time.',
    'No longer interested? <a href="/u">Manage your preferences or unsubscribe</a>.',
    'To stop these messages, <a href="/u">click to unsubscribe</a> from the list.',
    'Was this forwarded to you? <a href="/s">Subscribe to the newsletter</a>.',
)
_FOLDED = (
    "<details><summary>{}</summary><p>{}</p></details>",
    "<details><summary>{}</summary><div>{}</div></details>",
    "<div><button aria-expanded=false>{}</button><div class=collapse><div>{}</div></div></div>",
    "<div><h3><button aria-expanded=false>{}</button></h3><div hidden><p>{}</p></div></div>",
)
_FURNITURE_WORDS = (
    *("cookies", "comments", "share", "subscribers", "subscribe", "newsletter", "privacy", "related"),
    *("advertising", "account", "contact", "copyright", "tags", "cart"),
)
_COUNTS = ("{} Likes", "{} Reposts", "{} Replies", "View on the site")


def sections_under_h1(host: Host) -> bool:
    """Every section's heading as an `h1`, as in many Markdown posts."""
    headings = [each for each in host.later_content() if each.tag in ("h2", "h3") and each.hi - each.lo == 1]
    highest = [each for each in headings if each.tag == min(each.tag for each in headings)]
    for heading in highest:
        replace_with(heading.node, element("h1", heading.node.inner_html or "", heading.attrs.get("class")))
    return bool(highest)


def question_buttons(host: Host) -> bool:
    """Each section's heading as the button of an accordion."""
    headings = [
        each for each in host.later_content() if each.tag in ("h2", "h3", "h4") and each.hi - each.lo == 1
    ]
    if len(headings) < 2:
        return False
    rng = host.rng
    button = pick(
        ("<button aria-expanded=false>{}</button>", "<button class=toggle><span>{}</span></button>"), rng
    )
    name = pick((None, "faq-question", "accordion-header", "item"), rng)
    for heading in headings:
        replace_with(heading.node, element("div", button.format(heading.node.inner_html or ""), name))
    return True


def live_entries(host: Host) -> bool:
    """The paragraphs as the updates of a live blog, each with its time and some with a title."""
    rng, rest = host.rng, _run_of_paragraphs(host)
    tag, name = pick(("article", "article", "div", "section"), rng), pick(_ENTRY_NAMES, rng)
    stamp = pick(("<time>{}</time>", '<a href="#u"><time>{}</time></a>', "<span>{}</span>", "<b>{}</b>"), rng)
    zone, level = pick(("", "", " GMT", " CET", " p.m."), rng), pick(("h2", "h3", "h4", "div"), rng)
    minutes, shares, has_entries = int(rng.integers(700, 1400)), rng.random() < 0.5, bool(rest)
    top = pick(("header", "header", "div"), rng)
    while rest:
        size = int(rng.integers(1, 4))
        own, rest = rest[:size], rest[size:]
        minutes -= int(rng.integers(3, 40))
        head = stamp.format(f"{minutes // 60 % 24:02}:{minutes % 60:02}{zone}")
        head += element(level, host.phrase(3, 8)) if rng.random() < 0.6 else ""
        foot = added("footer", "<button>Share</button>", False) if shares else ""
        text = "".join(each.node.html or "" for each in own)
        entries = element(tag, added(top, head, True) + text + foot, name)
        if rng.random() < 0.3:
            brief = added(top, stamp.format(f"{minutes // 60 % 24:02}:{minutes % 59:02}{zone}"), True)
            entries += element(tag, brief + added("p", host.phrase(5, 12) + ".", True) + foot, name)
        replace_with(own[0].node, entries)
        for each in own[1:]:
            each.node.decompose(recursive=False)
    return has_entries


def short_sections(host: Host) -> bool:
    """A few short sections and nothing else, as a policy or a list of questions has."""
    rng = host.rng
    run = [each for each in _run_of_paragraphs(host) if host.example.layout.words[each.lo] < _LONGEST_SECTION]
    if len(run) < _LEAST_PARAGRAPHS:
        return False
    chosen = np.sort(rng.permutation(len(run))[: rng.integers(2, 7)])
    tag, inner = pick(("article", "article", "section", "div"), rng), pick(("p", "p", "section", "div"), rng)
    tags, level = [*[tag] * (len(chosen) - 1), pick((tag, "footer"), rng)], pick(("h2", "h2", "h3"), rng)
    headline = host.holding(host.example.layout.headline)
    sections = "".join(
        f"<{own} {SOLE}>{added(level, host.phrase(2, 5), True)}"
        f"{added(inner if own == tag else 'p', run[number].node.inner_html or '', True)}</{own}>"
        for own, number in zip(tags, chosen.tolist(), strict=True)
    )
    if headline.tag not in ("h1", "h2"):
        return False
    replace_with(headline.node, (headline.node.html or "") + sections)
    for around in host.page.containers:
        if around.tag in ("article", "header") and around.lo <= headline.lo < around.hi:
            around.node.unwrap()
    return True


def digest_items(host: Host) -> bool:
    """Each paragraph under a linked headline of its own, as in a newsletter."""
    rng, paragraphs = host.rng, _run_of_paragraphs(host)
    wrapper = pick(
        ("<div>{}</div>", "<table><tr><td><div>{}</div></table>", "<section>{}</section>", "{}"), rng
    )
    level, bold = pick(("h2", "h3", "h4", "div", "p"), rng), pick(("{}", "<strong>{}</strong>"), rng)
    topic, timed = pick(("h1", "h2", None), rng), rng.random() < 0.3
    for paragraph in paragraphs:
        title = host.phrase(4, 10) + (f" ({rng.integers(2, 15)} minute read)" if timed else "")
        link = f'<a href="https://elsewhere.example/{rng.integers(999)}">{bold.format(title)}</a>'
        opening = (
            wrapper.format(added(topic, host.phrase(1, 3), True)) if topic and rng.random() < 0.3 else ""
        )
        item = wrapper.format(added(level, link, True) + (paragraph.node.html or ""))
        closes = paragraph is paragraphs[-1] and host.content[-1] < paragraph.hi
        closing = wrapper.format(added("div", pick(_SIGN_OFFS, rng), False)) if closes else ""
        replace_with(paragraph.node, opening + item + closing)
    return bool(paragraphs)


def quoted_card(host: Host) -> bool:
    """A social post that the writer quotes between two paragraphs."""
    rng = host.rng
    places = [each for each in host.later_content()[:-1] if each.tag == "p"]
    if not places:
        return False
    name = host.phrase(1, 2)
    handle, text = "@" + "".join(name.lower().split()), host.phrase(8, 35) + "."
    day = f"{pick(('March', 'May', 'Oct', 'Jan'), rng)} {rng.integers(1, 29)}, {rng.integers(2012, 2026)}"
    link = '<a href="https://social.example/status/1">{}</a>'
    if rng.random() < 0.4:
        inner = added("p", text, True) + added("div", f"— {name} ({handle}) {link.format(day)}", True)
        card = element("blockquote", inner, pick(_CARD_NAMES, rng))
    else:
        said = added("div", f'<img src="/a.jpg"><span>{name}</span> <span>{handle}</span>', True)
        said += added(pick(("div", "p"), rng), text, True)
        below = added("div", day, True) + added("div", pick(_COUNTS, rng).format(rng.integers(999)), False)
        inner = link.format(said) + link.format(below) if rng.random() < 0.6 else said + below
        card = element(pick(("div", "figure"), rng), inner, pick(_CARD_NAMES, rng))
    place = pick(places, rng)
    replace_with(place.node, (place.node.html or "") + card)
    return True


def fact_box(host: Host) -> bool:
    """Labels and short values, many of them links, above the opening paragraph."""
    rng, first = host.rng, next((each for each in host.later_content() if each.tag == "p"), None)
    if first is None:
        return False
    outer, row = pick(
        (
            ("table", "<tr><th>{}</th><td>{}</td></tr>"),
            ("table", "<tr><td><b>{}</b></td><td>{}</td></tr>"),
            ("aside", "<div><h3>{}</h3><div>{}</div></div>"),
            ("dl", "<dt>{}</dt><dd>{}</dd>"),
        ),
        rng,
    )

    def value() -> str:
        figure = f"{rng.integers(2000):,} {pick(('', 'km', 'm', '%', '(2021)'), rng)}"
        return pick((figure, host.phrase(1, 4), f'<a href="/a">{host.phrase(1, 3)}</a>'), rng)

    rows = "".join(row.format(host.phrase(1, 2), value()) for _ in range(rng.integers(4, 13)))
    replace_with(first.node, added(outer, rows, True, pick(_BOX_NAMES, rng)) + (first.node.html or ""))
    return True


def titled_boxes(host: Host) -> bool:
    """A callout, or a few folded questions, after a paragraph."""
    rng, places = host.rng, [each for each in host.later_content() if each.tag == "p"]
    if not places:
        return False
    kind = pick(("note", "tip", "warning", "important", "caution"), rng)
    if rng.random() < 0.4:
        title = element(pick(("p", "div"), rng), kind.title(), pick((None, "title", "admonition-title"), rng))
        name = pick((f"admonition {kind}", f"callout {kind}", f"alert alert-{kind}", kind), rng)
        box = element(
            pick(("div", "div", "aside"), rng), title + element("p", host.phrase(4, 20) + "."), name
        )
    else:
        folded, mark = pick(_FOLDED, rng), pick(("?", "?", ""), rng)
        pairs = ((host.phrase(1, 7) + mark, host.phrase(3, 25) + ".") for _ in range(rng.integers(1, 5)))
        box = element(
            "div", "".join(folded.format(*pair) for pair in pairs), pick((None, "faq", "accordion"), rng)
        )
    return host.add_after(pick((pick(places, rng), places[-1]), rng), box, is_content=True)


def words_of_furniture(host: Host) -> bool:
    """A short section about what furniture speaks of, such as cookies or subscribers."""
    rng, places = host.rng, [each for each in host.later_content()[:-1] if each.tag == "p"]
    if not places:
        return False

    def phrase(fewest: int, most: int) -> str:
        words = host.phrase(fewest, most).lower().split()
        for _ in range(rng.integers(1, 3)):
            words.insert(rng.integers(len(words) + 1), pick(_FURNITURE_WORDS, rng))
        return " ".join(words).capitalize()

    place = pick(places, rng)
    section = added(pick(("h2", "h3"), rng), phrase(1, 3), True) + added("p", phrase(4, 20) + ".", True)
    replace_with(place.node, (place.node.html or "") + section)
    return True


def closing_tabs(host: Host) -> bool:
    """Short panels after the last paragraph, all but one of them hidden."""
    rng, last = host.rng, host.holding(host.content[-1])
    tag = pick(("p", "p", "pre"), rng)
    panels = "".join(
        f"<div role=tabpanel{' hidden' * bool(number)}>{element(tag, host.phrase(3, 14) + '.')}</div>"
        for number in range(rng.integers(2, 5))
    )
    tabs = element("div", panels, pick((None, "tabs", "tab-content", "tabbed-set"), rng))
    return last.tag == "p" and host.add_after(last, tabs, is_content=True)


def closing_addresses(host: Host) -> bool:
    """A last list of sources, each written out as its address."""
    rng, last = host.rng, host.holding(host.content[-1])
    sites = [story.site for story in host.donors.stories(2, 6, host.example.source.site, rng)]
    if last.tag != "p" or not sites:
        return False
    addresses = (escape(f"https://{site}/") + "-".join(host.phrase(1, 5).lower().split()) for site in sites)
    items = "".join(f'<li><a href="{address}">{address}</a></li>' for address in addresses)
    host.add_after(last, element(pick(("ul", "ol"), rng), items), is_content=True)
    title = pick(("References", "Sources", "Links", "Further reading", "See also", host.phrase(1, 3)), rng)
    return host.add_after(last, element(pick(("h2", "h3"), rng), title), is_content=True)


def _run_of_paragraphs(host: Host) -> list[Container]:
    """The longest run of sibling paragraphs of content, less perhaps a lead. Empty if it is short."""
    paragraphs = [each for each in host.later_content() if each.tag == "p" and each.hi - each.lo == 1]
    runs = groupby(enumerate(paragraphs), lambda pair: (pair[1].parent, pair[1].lo - pair[0]))
    longest = max(([each for _, each in run] for _, run in runs), key=len, default=[])
    return longest[host.rng.integers(2) :] if len(longest) >= _LEAST_PARAGRAPHS else []
