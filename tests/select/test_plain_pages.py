# ruff: noqa: E501
"""On a plain page, every part of the article is content, however short or odd, and none of the furniture is."""

import pytest

import pagepith

OPENING = "The orchard was planted on a north slope, which everyone said was a mistake. Late blossom escapes the frost, however, and the crop has not failed in twenty years."
CLOSING = "Visitors are welcome on the first Sunday of each month, when the press is running and the juice is sold by the jug."
FRAMES = {
    "semantic": '<header class="site-header"><a href="/">Slope Orchard</a>{menu}</header><main><article>{body}</article></main><footer>{legal}</footer>',
    "named": '<div id="header">{menu}</div><div class="wrap"><div class="content">{body}</div></div><div id="footer">{legal}</div>',
    "bare": "<div>{menu}</div><div>{body}</div><div>{legal}</div>",
}
MENU = '<ul><li><a href="/a">Front page</a></li><li><a href="/b">Archive</a></li><li><a href="/c">Become a member</a></li></ul>'
LEGAL = "<p>© Slope Orchard. All rights reserved. Terms of use and privacy notice apply.</p>"
PARTS = {
    "one word": ("<p>Nonsense.</p>", ["Nonsense."]),
    "definitions": ("<dl><dt>Scion</dt><dd>The grafted shoot</dd><dt>Stock</dt><dd>The root</dd></dl>", ["Scion", "The root"]),
    "quote": ("<blockquote><p>Plant pears for your heirs.</p><footer>An old saying</footer></blockquote>", ["your heirs"]),
    "verse": ("<p>Frost in May<br>keeps fruit away<br><br>Rain in June<br>sets all in tune</p>", ["Frost in May", "in tune"]),
    "links in a list": ('<p>Two varieties did best:</p><ul><li><a href="/v/1">Egremont Russet</a> for keeping</li><li><a href="/v/2">Discovery</a></li></ul>', ["Egremont", "Discovery"]),
    "sentence of links": ('<p>See <a href="/p">the pruning calendar</a> and <a href="/g">the grafting guide</a>.</p>', ["pruning calendar"]),
    "numbers": ("<table><caption>Yield</caption><tr><th>2021</th><th>2022</th></tr><tr><td>410</td><td>385</td></tr></table>", ["Yield", "385"]),
    "short code": ("<pre><code>press --slow</code></pre>", ["press --slow"]),
    "details": ("<details><summary>Can I bring a dog?</summary><p>Yes, on a lead.</p></details>", ["bring a dog", "on a lead"]),
    "tabs": ('<div class="tabs"><div role="tabpanel"><p>Spring is for grafting.</p></div><div role="tabpanel" hidden><p>Winter is for pruning.</p></div></div>', ["for grafting", "for pruning"]),
    "callout": ('<div class="admonition warning"><p class="admonition-title">Warning</p><p>Wasps nest in the old wall.</p></div>', ["Warning", "Wasps"]),
    "callout in an aside": ('<aside class="admonition note"><p>Windfalls bruise, so press them within two days.</p></aside>', ["Windfalls"]),
    "repeated line": ("<p>Then we wait.</p><p>The juice goes into oak barrels for the winter, in the coldest corner of the barn.</p><p>Then we wait.</p>", ["Then we wait.\n\nThe juice", "barn.\n\nThen we wait."]),
    "furniture words": ("<h2>Cookies and comments</h2><p>We share our apple cookies with subscribers.</p>", ["Cookies and comments", "apple cookies"]),
    "other script": ('<p dir="rtl" lang="he">המטע נשתל במדרון צפוני.</p><p lang="ja">果樹園は北向きの斜面にあります。</p>', ["המטע", "果樹園"]),
    "formula": ('<p><math display="block"><mi>y</mi><mo>=</mo><mn>42</mn></math></p>', ["42"]),
    "caption": ('<figure><img src="/p.jpg" alt=""><figcaption>The press was built in 1904.</figcaption></figure>', ["built in 1904"]),
    "stacked headings": ("<h2>Varieties</h2><h3>Early</h3><p>Discovery ripens in August.</p>", ["Varieties", "Early", "in August"]),
}  # fmt: skip


def page(frame, part, ending=""):
    body = f"<h1>An orchard facing north</h1><p>{OPENING}</p>{part}<p>{CLOSING}</p>{ending}"
    html = FRAMES[frame].format(menu=MENU, body=body, legal=LEGAL)
    return f"<title>An orchard facing north | Slope Orchard</title>{html}"


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("part", PARTS)
def test_every_part_of_the_article_is_kept(frame, part):
    html, passages = PARTS[part]
    content = pagepith.extract(page(frame, html), "https://slope.example/notes/north").content
    assert [passage for passage in (OPENING, *passages, CLOSING) if passage not in content] == []
    assert "Become a member" not in content and "All rights reserved" not in content


# After the last paragraph, a lone picture or a heading about comments is as often furniture.
@pytest.mark.parametrize("part", [part for part in PARTS if part not in ("caption", "furniture words")])
def test_a_part_that_ends_the_article_is_kept(part):
    html, passages = PARTS[part]
    content = pagepith.extract(page("semantic", "", html), "https://slope.example/notes/north").content
    assert [passage for passage in passages if passage not in content] == []


@pytest.mark.parametrize("frame", FRAMES)
def test_a_footnote_follows_the_text_that_cites_it(frame):
    citing = '<p>The slope loses an hour of sun each day.<sup><a href="#fn1">1</a></sup></p>'
    notes = '<footer class="footnotes"><ol><li id="fn1">Survey, 1998.</li></ol></footer>'
    assert "Survey, 1998." in pagepith.extract(page(frame, citing, notes)).content


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize(
    "furniture",
    [
        '<div class="ad-slot"><span>Advertisement</span></div>',
        '<div class="share-buttons"><a href="https://s.example/1">Share on Facebook</a> <a href="https://s.example/2">Tweet</a></div>',
        '<div class="newsletter"><p>Get our stories in your inbox every week, and never miss a harvest.</p><form><input><button>Subscribe</button></form></div>',
        '<aside class="related"><h3>Related posts</h3><ul><li><a href="/1">Ten pears worth the wait</a></li><li><a href="/2">A wall for peaches</a></li></ul></aside>',
    ],
    ids=["advert", "share", "signup", "related"],
)
def test_furniture_inside_the_article_is_dropped(frame, furniture):
    content = pagepith.extract(page(frame, furniture), "https://slope.example/notes/north").content
    assert content.removeprefix("An orchard facing north\n\n") == f"{OPENING}\n\n{CLOSING}"


def test_code_that_opens_with_a_remark_is_no_readers_comment():
    code = '<pre><code><span class="token comment">// weigh the fruit before it is pressed</span>\nweigh()</code></pre>'
    assert (
        "weigh()"
        in pagepith.extract(page("semantic", code), options=pagepith.Options(page_type="article")).content
    )
