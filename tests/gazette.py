"""An invented site that the models get wrong in both ways: they keep its plea, and drop its tide table."""

import json

from tests.pages import PROSE

TOPICS = ("ferry", "bridge", "lighthouse", "market", "library", "mill", "school", "harbour")
PLEA = (
    "We rely on readers like you to keep the town informed, and every gift goes straight into our reporting."
)


def address(number, host="gazette.example"):
    return f"https://www.{host}/news/{number}"


def paragraphs(number):
    topic = TOPICS[number % len(TOPICS)]
    return [
        f"The council has agreed to repair the {topic} before the winter, at a cost of "
        f"{number + 2} thousand pounds.",
        f"Work on the {topic} will start in week {number + 30}, and is expected to take "
        "a little over a month.",
        f"People who live near the {topic} said that they had waited {number + 3} years for the decision.",
        f"A second vote on the {topic} and its upkeep is due at meeting number {number + 100} "
        "of the council.",
    ][: 3 + number % 2]


def tides(number):
    return f"High water {number + 1}:15"


def plea(number):
    return f"{PLEA} So far {number + 40} of you have given this month."


def frame(title, main, theme=""):
    links = "".join(f"<li><a href=/{topic}>{topic.title()}</a>" for topic in TOPICS)
    return (
        f"<html lang=en><title>{title} | Gazette</title><div id=page{theme}>"
        f"<nav class=menu><ul>{links}</ul></nav>"
        f"{main}<footer class=foot><p>All rights reserved.<p><a href=/privacy>Privacy</a></footer></div>"
    )


def story(number, theme=""):
    title = f"Repairs to the {TOPICS[number % len(TOPICS)]} agreed"
    body = "".join(f"<p>{text}</p>" for text in paragraphs(number))
    return frame(
        title,
        f"<article id=post-{number}7 class=story{theme}><h1>{title}</h1><div class=text>{body}"
        f"<p class=closing>{plea(number)}</p></div></article>"
        f"<aside class=sidebar><div class=tides>{tides(number)}</div><a href=/ad>Buy boots</a></aside>",
        theme,
    )


def right_text(number):
    return "\n\n".join([*paragraphs(number), tides(number)])


def product(name, price):
    """A page whose price stands outside its content, and its address."""
    stated = {"@type": "Product", "name": name, "offers": {"price": price, "priceCurrency": "EUR"}}
    main = f"<main><h1>{name}</h1><div class=about><p>{PROSE}<p class=plea>{PLEA}</div></main>"
    basket = f"<aside><a class=price href=/basket>€{price}</a></aside>"
    script = f"<script type=application/ld+json>{json.dumps(stated)}</script>"
    return frame(name, main + basket + script), address(name)


def notice_board():
    """Another template, with the same menus and sidebar."""
    notices = "".join(f"<dt>Notice {n}<dd>{paragraphs(n + 20)[0]}" for n in range(5))
    sidebar = f"<aside class=sidebar><div class=tides>{tides(9)}</div></aside>"
    return frame("Notices", f"<main class=board><h1>Notices</h1><dl>{notices}</dl></main>{sidebar}")
