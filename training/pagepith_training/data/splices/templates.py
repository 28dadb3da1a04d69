"""An article's own text, set in a small template. Labelled pages are seldom as plain as many sites are."""

import re
from dataclasses import replace
from html import escape
from itertools import compress

import numpy as np

from pagepith.page.model import Page
from pagepith.page.read import read_page
from pagepith.scoring.layout import read_layout
from pagepith.select.overrides import blocks_matching
from pagepith.words import tokens
from pagepith_training.data.examples import Example
from pagepith_training.data.labels import Labels
from pagepith_training.data.splices.donors import Donors, Story, element, pick, story_of

_OWN = "data-own"
_SENTENCE_END = re.compile(r"(?<=[a-zß-ÿ]{2}[.!?]) (?=[A-Z])")
_PARAGRAPH_COUNTS = (1, 2, 2, 3, 3, 4, 5, 6, 8)
_HEADERS = (("header", None), ("header", "masthead"), ("div", "header"), ("div", "topbar"), ("div", None))
_FOOTERS = (("footer", None), ("footer", "page-footer"), ("div", "footer"), ("div", "bottom"), ("div", None))
_MAINS = (("main", None), ("main", None), ("div", "content"), ("div", "container"), ("div", None))
_STORIES = (("article", None), ("article", None), ("article", "post"), ("div", "post"), ("div", "entry"))
_BODIES = (None, "entry-content", "post-content", "story-body", "article-text", "body", "text", "prose")
_SMALL_PRINT = ("© {}. All rights reserved.", "Copyright 2024 {}", "© 2021 {}", "{}", "Made by {}.")


def plain_page(example: Example, donors: Donors, rng: np.random.Generator) -> tuple[Example, Page] | None:
    if not (story := story_of(example)) or not donors.menu_labels:
        return None
    page = read_page(_html(story, donors, rng), example.source.url)
    texts, content = page.table.texts(), blocks_matching(page, (f"[{_OWN}]",))
    sizes = np.array([len(tokens(text, split_han=True)) for text in texts], np.float32)
    plain = replace(
        example,
        source=replace(example.source, text="\n".join(compress(texts, content))),
        texts=texts,
        layout=read_layout(page),
        labels=Labels(sizes, sizes * content, np.ones_like(sizes), float(sizes @ content), True),
    )
    return plain, page


def _html(story: Story, donors: Donors, rng: np.random.Generator) -> str:
    def box(kinds: tuple[tuple[str, str | None], ...], inner: str) -> str:
        tag, name = pick(kinds, rng)
        return element(tag, inner, name)

    def menu(fewest: int) -> str:
        count = rng.integers(fewest, 9)
        links = (f'<li><a href="/{n}">{escape(pick(donors.menu_labels, rng))}</a></li>' for n in range(count))
        return pick(("<nav>{}</nav>", "{}"), rng).format(element("ul", "".join(links)))

    site, headline = escape(story.site.partition(".")[0].title()), escape(story.headline)
    body = "".join(_body(story, donors, rng))
    if rng.random() < 0.5:
        body = element("div", body, pick(_BODIES, rng))
    text = element("h1", headline) + donors.byline(rng) * (rng.random() < 0.4) + body
    header = box(_HEADERS, element("div", f'<a href="/">{site}</a>') + menu(2))
    footer = box(_FOOTERS, menu(0) + element("p", pick(_SMALL_PRINT, rng).format(site)))
    main = box(_MAINS, box(_STORIES, text) if rng.random() < 0.8 else text)
    return f"<title>{headline} | {site}</title><body>{header}{main}{footer}"


def _body(story: Story, donors: Donors, rng: np.random.Generator) -> list[str]:
    texts = story.paragraphs[: pick(_PARAGRAPH_COUNTS, rng)]
    if rng.random() < 0.6:
        texts = [" ".join(_SENTENCE_END.split(text)[: rng.integers(1, 3)]) for text in texts]
    parts = [f"<p {_OWN}>{escape(text)}</p>" for text in texts]
    if len(parts) > 2 and story.headings and rng.random() < 0.6:
        for heading in story.headings[: len(parts) // 2]:
            at = rng.choice([n for n in range(1, len(parts)) if parts[n - 1][1] == parts[n][1] == "p"] or [0])
            parts.insert(at, f"<h2 {_OWN}>{escape(heading)}</h2>")
    if rng.random() < 0.3:
        parts.insert(rng.integers(1, len(parts) + 1), _furniture(story, donors, rng))
    return parts


def _furniture(story: Story, donors: Donors, rng: np.random.Generator) -> str:
    """So that the models do not learn to keep all that stands in a plain page's article."""
    others = donors.stories(2, 5, story.site, rng)
    links = "".join(f'<li><a href="/{n}">{escape(each.headline)}</a></li>' for n, each in enumerate(others))
    title = pick(("Related", "Related articles", "Read more", "More stories", "You may also like"), rng)
    teasers = element(pick(("h2", "h3", "h4"), rng), title) + element("ul", links)
    sites = rng.permutation(("Facebook", "Twitter", "LinkedIn", "Email", "Reddit"))[:3]
    buttons = " ".join(f'<a href="https://share.example/{name}">Share on {name}</a>' for name in sites)
    related = element(pick(("aside", "div"), rng), teasers, pick(("related", "related-posts", "more"), rng))
    shares = element("div", buttons, pick((None, "share", "social"), rng))
    advert = element("div", "Advertisement", pick((None, "ad", "advert"), rng))
    return pick((related, related, shares, advert), rng)
