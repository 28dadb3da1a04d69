"""An article that is only in the data of the page's scripts."""

import json

import pytest

import pagepith
from tests.pages import PROSE, texts, whole

LONG = (PROSE * 3).strip()
LINK = "https://site.example/fares"
EXPECTED = f"# Winter ferry\n\n{LONG}\n\n## Fares\n\n- See [the list]({LINK})\n- **Free** at night"
HTML = f"<p>{LONG}</p><h2>Fares</h2><ul><li>See <a href=/fares>the list</a><li><b>Free</b> at night</ul>"
SEE = "See <a href=/fares>the list</a>"


def contentful(kind, *content, **data):
    inner = [{"nodeType": "text", "value": c, "marks": []} if isinstance(c, str) else c for c in content]
    return {"nodeType": kind, "data": data, "content": inner}


def typed(key):
    def node(kind, *inner, **more):
        return {"type": kind, key: [text(c) if isinstance(c, str) else c for c in inner], **more}

    return node


def text(value, **more):
    return {"type": "text", "text": value, **more}


def portable(*spans, **more):
    inner = [{"_type": "span", "text": value, "marks": marks} for value, *marks in spans]
    return {"_type": "block", "style": "normal", "children": inner, **more}


def react(tag, *children, **props):
    return ["$", tag, None, {**props, "children": list(children)}]


tiptap, lexical = typed("content"), typed("children")
BODIES = {
    "html": HTML,
    "wordpress": {"rendered": HTML, "protected": False},
    "markdown": f"{LONG}\n\n## Fares\n\n* See [the list](/fares)\n* **Free** at night",
    "contentful": {
        "json": contentful(
            "document",
            contentful("paragraph", LONG),
            contentful("heading-2", "Fares"),
            contentful(
                "unordered-list",
                contentful("list-item", "See ", contentful("hyperlink", "the list", uri=LINK)),
                contentful(
                    "list-item",
                    {"nodeType": "text", "value": "Free", "marks": [{"type": "bold"}]},
                    " at night",
                ),
            ),
        )
    },
    "prosemirror": tiptap(
        "doc",
        tiptap("paragraph", LONG),
        tiptap("heading", "Fares", attrs={"level": 2}),
        tiptap(
            "bulletList",
            tiptap("listItem", "See ", text("the list", marks=[{"type": "link", "attrs": {"href": LINK}}])),
            tiptap("listItem", text("Free", marks=[{"type": "bold"}]), " at night"),
        ),
    ),
    "lexical": {
        "root": lexical(
            "root",
            lexical("paragraph", LONG),
            lexical("heading", "Fares", tag="h2"),
            lexical(
                "list",
                lexical("listitem", "See ", lexical("link", "the list", fields={"url": LINK})),
                lexical("listitem", text("Free", format=1), " at night"),
                tag="ul",
            ),
        )
    },
    "portable text": [
        portable([LONG]),
        portable(["Fares"], style="h2"),
        portable(
            ["See "],
            ["the list", "k"],
            listItem="bullet",
            markDefs=[{"_key": "k", "_type": "link", "href": LINK}],
        ),
        portable(["Free", "strong"], [" at night"], listItem="bullet", level=1),
    ],
    "prismic": [
        {"type": "paragraph", "text": LONG, "spans": []},
        {"type": "heading2", "text": "Fares"},
        {
            "type": "list-item",
            "text": "See the list",
            "spans": [{"start": 4, "end": 12, "type": "hyperlink", "data": {"url": LINK}}],
        },
        {"type": "list-item", "text": "Free at night", "spans": [{"start": 0, "end": 4, "type": "strong"}]},
    ],
    "editor.js in a string": json.dumps(
        {
            "blocks": [
                {"type": "paragraph", "data": {"text": LONG}},
                {"type": "header", "data": {"text": "Fares", "level": 2}},
                {"type": "list", "data": {"style": "unordered", "items": [SEE, "<b>Free</b> at night"]}},
            ]
        }
    ),
    "arc": [
        {"type": "text", "content": LONG},
        {"type": "header", "level": 2, "content": "Fares"},
        {
            "type": "list",
            "items": [{"type": "text", "content": each} for each in (SEE, "<b>Free</b> at night")],
        },
    ],
    "nuxt content": {
        "type": "minimark",
        "value": [
            ["p", {}, LONG],
            ["h2", {"id": "fares"}, "Fares"],
            [
                "ul",
                {},
                ["li", {}, "See ", ["a", {"href": LINK}, "the list"]],
                ["li", {}, ["strong", {}, "Free"], " at night"],
            ],
        ],
    },
    "htmlparser2": {
        "children": [
            {"type": "tag", "name": "p", "attribs": {}, "children": [{"type": "text", "data": LONG}]},
            {"__typename": "Embed", "innerHtml": HTML.partition("</p>")[2]},
        ]
    },
    "a site's own blocks": [
        {"kind": 1, "primary": {"lead": LONG, "alt": f"A picture. {PROSE}"}},
        {"kind": 2, "settings": {"copy": HTML.partition("</p>")[2]}},
    ],
    "sections": [{"text": LONG}, {"title": "Fares", "body": HTML.partition("</h2>")[2]}],
}


def dumped(value):
    return json.dumps(value).replace("<", "\\u003c")


def next_data(**props):
    return (
        f"<script id=__NEXT_DATA__ type=application/json>{dumped({'props': {'pageProps': props}})}</script>"
    )


def flight(rows):
    halves = rows[: len(rows) // 2], rows[len(rows) // 2 :]
    return "".join(f"<script>self.__next_f.push([1,{dumped(half)}])</script>" for half in halves)


def page(script, shown="<h1>Winter ferry</h1>"):
    return f"<title>Winter ferry | Sound</title><div id=app>{shown}</div><script src=a></script>{script}"


POST = {"title": "Winter ferry", "body": HTML}
ELEMENTS = react(
    "div",
    react("p", LONG),
    react("h2", "Fares"),
    react("p"),
    react("ul", react("li", "See ", react("$L9", "the list", href=LINK)), "$L3"),
)
SCRIPTS = {
    "no title, any key": next_data(cache=json.dumps({"Entry:7": {"field_main": HTML}})),
    "front matter": next_data(frontMatter={"title": "Winter ferry"}, content=HTML),
    "slug": next_data(
        posts=[{"title": "Ice", "slug": "ice", "html": HTML * 2}, {**POST, "title": "W", "slug": "page.html"}]
    ),
    "related": next_data(post={**POST, "more": [{"title": "Ice", "slug": "ice", "body": HTML * 2}]}),
    "flight text": flight(
        f'1:I[7,[],""]\n:HL["/a.css"]\na:T{len(HTML) + 2:x},{HTML}\xa0'
        f'2:["$","$L1",null,{{"post":{{"title":"Winter ferry","content":"$a"}}}}]\n'
    ),
    "flight elements": flight(
        f"2:{json.dumps(ELEMENTS)}\n3:{json.dumps(react('li', react('b', 'Free'), ' at night'))}\n"
    ),
    "nuxt": "<script type=application/json id=__NUXT_DATA__>{}</script>".format(
        dumped(
            [["ShallowReactive", 1], {"data": 2}, {"title": 3, "body": 4, "self": 2}, "Winter ferry", HTML]
        )
    ),
    "nuxt 2": f"<script>window.__NUXT__=(function(a){{return {{id:a,body:{dumped(HTML)}}}}}(1))</script>",
    "state": f"<script>window.__INITIAL_STATE__ = {dumped({'article': POST})};</script>",
    "parsed state": f"<script>window['__APP__']=JSON.parse({dumped(json.dumps(POST))})</script>",
}


@pytest.mark.parametrize("name", BODIES)
def test_each_kind_of_body_keeps_its_structure(name):
    html = page(next_data(post={"title": "Winter ferry", "content": BODIES[name]}))
    assert whole(html).markdown.strip() == EXPECTED


@pytest.mark.parametrize("name", SCRIPTS)
def test_each_kind_of_island_is_read(name):
    assert whole(page(SCRIPTS[name])).markdown.strip() == EXPECTED


def test_an_empty_shell_gets_its_article_and_no_warning():
    result = pagepith.extract(page(next_data(post=POST), "<noscript>Please enable JavaScript.</noscript>"))
    assert LONG in result.content and "Free at night" in result.content
    assert (result.title, result.warnings) == ("Winter ferry", [])


def test_plain_text_stays_text():
    lines = [LONG, "1 < 2 & <b> is a tag", "Half \ud83d"]
    html = page(next_data(post={**POST, "body": "\n".join(lines)}))
    assert texts(html)[1:] == [*lines[:2], "Half ?"]


def test_a_teaser_is_not_repeated():
    html = page(next_data(post=POST), f"<main><h1>Winter ferry</h1><p>{LONG[:90]}…</p></main>")
    assert whole(html).markdown.strip() == EXPECTED


@pytest.mark.parametrize(
    "props",
    [
        {"posts": [{"title": "Ice", "slug": "ice", "body": HTML}]},
        {"snippet": {"text": "load(a); b = {c: 1}; " * 40}},
        {"about": {"text": "We have printed the news of the islands since 1902. " * 20}},
        {"product": {**POST, "sku": "7"}},
        {"messages": {"text": HTML}, "cookieNotice": {"body": HTML}},
        {"post": {"title": "Winter ferry", "body": f"var a = '{LONG}'"}},
    ],
)
def test_data_that_is_not_the_pages_article_stays_out(props):
    assert texts(page(next_data(**props))) == ["Winter ferry"]


def test_a_page_full_of_short_lines_is_searched_only_if_it_calls_itself_an_article():
    html = page(next_data(post=POST), "<h1>Winter ferry</h1>" + "<p>Oars" * 40)
    assert LONG not in texts(html)
    assert LONG in texts(f"<meta property=og:type content=article>{html}")


def test_a_listing_of_linked_summaries_and_a_products_page_are_left_as_they_are():
    cards = [f"Report {number}. {PROSE}".strip() for number in range(8)]
    listing = "".join(f"<a href=/a><p>{card}</p></a>" for card in cards[:5])
    assert texts(page(next_data(post={**POST, "body": cards}), listing)) == cards[:5]
    assert whole(page(next_data(post=POST)), "https://shop.example/products/oar").content == "Winter ferry"


def test_an_article_that_the_page_shows_is_read_once_and_can_be_excluded():
    html = page(next_data(post=POST), f"<h1>Winter ferry</h1><main>{HTML}</main>")
    assert whole(html).markdown.strip() == EXPECTED
    assert whole(html, exclude=["main"]).content == "Winter ferry"
    assert "Free" not in whole(page(next_data(post=POST)), exclude=["ul"]).content


def test_data_that_refers_to_itself_or_doubles_at_each_step_is_given_up():
    rows = "".join(
        f"{n:x}:{json.dumps(react('p', f'${n + 1:x}', f'${n + 1:x}', '$1'))}\n" for n in range(1, 60)
    )
    html = page(flight(rows + '0:{"title":"Winter ferry","body":"$1"}\n'))
    assert texts(html) == ["Winter ferry"]
    assert texts(page(f"<script type=application/json>{'[' * 100_000}</script>")) == ["Winter ferry"]


def test_markdown_that_repeats_a_long_address_is_given_up():
    body = f"## Fares\n\n{'[a] ' * 5000}\n\n[a]: /{'b' * 5000}"
    assert texts(page(next_data(post={**POST, "body": body}))) == ["Winter ferry"]
