"""Edits that bring in other pages' text."""

from html import escape

from pagepith_training.data.splices.donors import element, paragraphs, pick
from pagepith_training.data.splices.host import Host, added, fragment

_MOST_STORIES, _MOST_TEASERS, _MOST_NOTICES = 3, 12, 4
_LONGEST_CAPTION = 40
_OPENING_BLOCKS = 6
_FEWEST_MENU_LINKS, _MOST_MENU_LINKS = 60, 250
_THREAD_NAMES = (None, None, None, None, "responses", "replies", "reactions", "thoughts", "feedback")
_APPEAL_NAMES = (None, "subscribe", "subscription", "newsletter-signup", "signup-widget", "cta", "promo")
_LINK = '<a href="/a">{}</a>'
_FEED_TITLES = ("Latest", "Latest news", "In brief", "Just in", "News wire", "Live", "Around the region")
_FEED_NAMES = (None, None, "feed", "ticker", "latest", "live", "news-list", "wire")
_NOTICE_NAMES = (None, None, "disclaimer", "disclosures", "legal", "small-print")
_GALLERY_NAMES = (None, "gallery", "slideshow", "photos", "carousel")


def next_stories(host: Host) -> bool:
    """Further stories in the page's own template, as infinite scrolling preloads them."""
    story, body, rng = host.story(), host.body(), host.rng
    headline = host.holding(host.example.layout.headline)
    donated = host.donors.stories(1, _MOST_STORIES, host.example.source.site, rng)
    level = pick(("h1", "h2", headline.tag if headline.tag in ("h1", "h2", "h3") else "h1"), rng)
    signed, length = rng.random() < 0.6, pick((2, 3, 5, None), rng)
    for other in donated:
        text = paragraphs(other.paragraphs[:length])
        inner = element(level, escape(other.headline), headline.attrs.get("class"))
        inner += host.donors.byline(rng) if signed else ""
        inner += text if body == story else element("div", text, body.attrs.get("class"))
        tag = story.tag if story.tag in ("article", "section") else "div"
        host.add_after(story, element(tag, inner, story.attrs.get("class") if story.index else None))
    return bool(donated)


def news_feed(host: Host) -> bool:
    rng = host.rng
    donated = host.donors.stories(3, _MOST_TEASERS, host.example.source.site, rng)
    level, length = pick(("h2", "h3", "h4", "div"), rng), rng.integers(1, 4)
    outer, inner = pick((("div", "div"), ("section", "article"), ("ul", "li")), rng)
    link, stamp = pick(("{}", _LINK), rng), pick(("", "", "<div>{}</div>", _LINK), rng)
    title_words, items = pick((None, None, 1, 2), rng), ""
    for other in donated:
        title = element(level, link.format(escape(" ".join(other.headline.split()[:title_words]))))
        time = stamp.format(f"{rng.integers(24):02}:{rng.integers(60):02}")
        items += element(inner, time + title + paragraphs(other.paragraphs[:length]))
    heading = element("h2", pick(_FEED_TITLES, rng)) if rng.random() < 0.5 else ""
    feed = element("div", heading + element(outer, items), pick(_FEED_NAMES, rng))
    return bool(donated) and host.add_after(pick((host.body(), host.story(), host.story()), rng), feed)


def inset_gallery(host: Host) -> bool:
    """Numbered pictures of other things, each with a caption, between two paragraphs."""
    rng = host.rng
    places = [c for c in map(host.holding, host.content[:-1].tolist()) if c.tag == "p"]
    donated = host.donors.stories(4, _MOST_TEASERS, host.example.source.site, rng)
    if not places or not donated:
        return False
    outer, inner = pick((("div", "div"), ("div", "figure"), ("ul", "li"), ("ol", "li")), rng)
    level, counter = pick(("h2", "h3", "h4", "div", None), rng), pick(("{}/{}", "{} of {}", ""), rng)
    pictured, credited = rng.random(2) < 0.6
    slides = ""
    for number, other in enumerate(donated, 1):
        count = element("span", counter.format(number, len(donated)))
        slide = '<img src="/a.jpg">' * int(pictured)
        slide += element(level, f"{count} {escape(other.headline)}") if level else count
        slide += paragraphs([" ".join(other.paragraphs[0].split()[:_LONGEST_CAPTION])])
        slides += element(inner, slide + element("div", escape(donated[0].site)) * int(credited))
    place = pick(places, rng)
    return host.add_after(place, element("div", element(outer, slides), pick(_GALLERY_NAMES, rng)))


def inset_exhibit(host: Host) -> bool:
    """A table or some code after a paragraph. Several sets' references take only paragraphs."""
    places = [c for c in map(host.holding, host.content[:_OPENING_BLOCKS].tolist()) if c.tag == "p"]
    exhibit = host.donors.exhibit(host.rng) if places else None
    return bool(exhibit) and host.add_after(pick(places, host.rng), exhibit or "", is_content=True)


def closing_links(host: Host) -> bool:
    """A last section of short links in the page's own words, as a list of openings or downloads is."""
    rng, layout, last = host.rng, host.example.layout, host.holding(host.content[-1])
    titles = [index for index in host.content.tolist() if layout.heading[index] and layout.words[index] < 5]
    if last.tag != "p":
        return False
    title = escape(host.example.texts[pick(titles, rng)]) if titles else host.phrase(1, 3)
    outer, inner = pick((("ul", "<li>{}</li>"), ("div", "{}"), ("div", "<div>{}</div>")), rng)
    level, detailed = pick(("h3", "h4", "div"), rng), rng.random() < 0.6
    cards = (
        element(level, host.phrase(1, 4)) + element("span", host.phrase(1, 2)) * int(detailed)
        for _ in range(rng.integers(3, 8))
    )
    host.add_after(
        last, element(outer, "".join(inner.format(f'<a href="/a">{card}</a>') for card in cards)), True
    )
    return host.add_after(last, element("h2", title), is_content=True)


def disclaimer(host: Host) -> bool:
    notices, rng = host.donors.notices, host.rng
    if not notices or host.example.layout.has_phrase("legal")[host.content].any():
        return False
    chosen = dict.fromkeys(pick(notices, rng) for _ in range(rng.integers(1, _MOST_NOTICES + 1)))
    box = element("div", paragraphs(list(chosen)), pick(_NOTICE_NAMES, rng))
    return host.add_after(pick((host.body(), host.story()), rng), box)


def appeal(host: Host) -> bool:
    """An invitation to subscribe, between two paragraphs or after the last."""
    rng, places = host.rng, [each for each in host.later_content() if each.tag == "p"]
    if not places or not host.donors.appeals:
        return False
    form = pick(
        ("", "<form><input type=email><input type=submit></form>", "<form><input type=email></form>"), rng
    )
    box = element(
        "div", element("div", paragraphs([pick(host.donors.appeals, rng)])) + form, pick(_APPEAL_NAMES, rng)
    )
    return host.add_after(pick((pick(places, rng), places[-1]), rng), box)


def unnamed_comments(host: Host) -> bool:
    threads, rng = host.donors.threads, host.rng
    place = pick((host.body(), host.story()), rng)
    if not threads:
        return False
    name = pick(_THREAD_NAMES, rng)
    title = (
        f"{rng.integers(2, 30)} {name}"
        if name and rng.random() < 0.6
        else pick(host.donors.thread_titles, rng)
    )
    inner = element(pick(("h2", "h3", "div"), rng), title) + pick(threads, rng)
    return host.add_after(place, element(pick(("div", "section"), rng), inner, name))


def long_menu(host: Host) -> None:
    """What is learned on a short page must hold inside a large site's menu too."""
    rng, body = host.rng, host.page.tree.body
    if body is None or body.first_child is None or not (labels := host.donors.menu_labels):
        return
    count = rng.integers(_FEWEST_MENU_LINKS, _MOST_MENU_LINKS)
    links = "".join(f'<li><a href="/{n}">{escape(pick(labels, rng))}</a></li>' for n in range(count))
    menu = added(pick(("nav", "nav", "div"), rng), element("ul", links), False, pick((None, "menu"), rng))
    body.first_child.insert_before(fragment(menu))
