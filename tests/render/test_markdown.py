import pytest
import yaml
from markdown_it import MarkdownIt

from tests.pages import GFM, whole

SITE = "https://site.example"
STRUCTURE = {
    "<h1>A</h1><h3><b>B</b> #</h3><div role=heading aria-level=4>C</div>": "# A\n\n### B \\#\n\n#### C",
    "<blockquote><p>a<blockquote>b</blockquote></blockquote>": "> a\n>\n> > b",
    "<p>a<br>b<hr><p>c": "a  \nb\n\n---\n\nc",
    "<ol start=9><li>a<li>b<ul><li>c</ul></ol>": "9. a\n10. b\n    - c",
    "<ul><li>a</li><ul><li>b</ul></ul><ul><li>c</ul>": "- a\n  - b\n\n* c",
    "<ol><li><p>a<pre>x\n  y</pre><li>b</ol>": "1. a\n\n   ```\n   x\n     y\n   ```\n2. b",
    "<ul><li><input type=checkbox checked> a<li><input type=checkbox> b</ul>": "- [x] a\n- [ ] b",
    "<dl><dt>Term<dd>Meaning</dl>": "**Term**\n\nMeaning",
    "<details><summary>Why?</summary>Because</details>": "**Why?**\n\nBecause",
}
INLINE = {
    "<b>bold </b>and<i> slanted</i> <del>gone</del>": "**bold** and *slanted* ~~gone~~",
    "<b>a</b><b>b</b> re<b>plant</b>ed": "**ab** re**plant**ed",
    "<b>Note:</b>text": "**Note**:text",
    "これは<b>「重要」</b>です": "これは「**重要**」です",
    "<code>a`b</code> <code>`</code> <kbd>*</kbd>": "``a`b`` `` ` `` `*`",
    "snake_case, -5 and #tag cost $5 or $10": "snake_case, -5 and #tag cost $5 or $10",
    "&amp;copy; &lt;b&gt; a &lt; b [x](y)": "\\&copy; \\<b> a < b \\[x\\](y)",
    "Wow!<a href='a b(.html'>x</a>": f"Wow\\![x]({SITE}/notes/a%20b%28.html)",
    "<a href='java\nscript:alert(1)'>x</a> <a href='data:text/html,a'>y</a>": "x y",
    "<a href='//cdn.example/a'><b>x</b> y</a>": "[**x** y](https://cdn.example/a)",
    "שלום <b>עולם</b> \u200f(abc)": "שלום **עולם** \u200f(abc)",
    "so \\(a_1 * b_2\\) and $x_{i}$ hold": "so $a_1 * b_2$ and $x_{i}$ hold",
    "\\[ \\frac{a}{b} \\]": "$$\n\\frac{a}{b}\n$$",
    "$$a_{1}<br>&lt;img src=x&gt;[b](c)$$": "$$\na_{1} < img src=x>[b] (c)\n$$",
}
CODE = {
    "<pre><code class='hljs language-c++'>a</code></pre>": "```c++\na\n```",
    "<div class=highlight-python><div class=highlight><pre>a</pre></div></div>": "```python\na\n```",
    "<pre data-lang='x y`'>```\n\ta\n```</pre>": "````\n```\n\ta\n```\n````",
    "<pre lang=ruby>a</pre>": "```ruby\na\n```",
    "<figure class='highlight sql'><table><tr><td><pre>a</pre></table></figure>": "```sql\na\n```",
    "<pre lang=en class=wide>a</pre>": "```\na\n```",
    "<p><code>a<br>\n&nbsp;&nbsp;b</code>": "```\na\n  b\n```",
}
TABLES = {
    "<table><caption>C</caption><tr><th>a<th>b<tr><td><td><code>x|y</code></table>": (
        "C\n\n| a | b |\n| --- | --- |\n|  | `x\\|y` |"
    ),
    "<table><tr><th rowspan=2>a<th colspan=2>b<tr><td>c<td>d<tr><td>e<td>f<td><p>g<p>h</table>": (
        "| a | b |  |\n| --- | --- | --- |\n|  | c | d |\n| e | f | g<br>h |"
    ),
    "<table><tr><td>a<td>b<tr><td>c<td>d<tr><td colspan=999>e</table>": (
        "|  |  |\n| --- | --- |\n| a | b |\n| c | d |\n| e |  |"
    ),
    "<table><tr><td>a<td><h2>b</h2><p>c<tr><td>d<td>e</table>": "a\n\n## b\n\nc\n\nd\n\ne",
    "<table><tr><td>a<td><table><tr><th>b<tr><td>c</table></table>": "a\n\n| b |\n| --- |\n| c |",
    "<table><thead><tr><th>a<tfoot><tr><td>sum<tbody><tr><td>b</table>": "| a |\n| --- |\n| b |\n| sum |",
    "<div role=table><div role=row><div role=columnheader>a</div></div>"
    "<div role=row><div role=cell>b</div></div></div>": "| a |\n| --- |\n| b |",
}
MEDIA = {
    "<img src=/blank.gif data-src=/a.jpg alt='x [y]'>": f"![x \\[y\\]]({SITE}/a.jpg)",
    "<img src='data:,' srcset='/w_9,h_9/a.jpg 90w, /w_20,h_9/a.jpg 200w'>": f"![]({SITE}/w_20,h_9/a.jpg)",
    "<img src=/loader.gif data-url=/lazyload/a.jpg>": f"![]({SITE}/lazyload/a.jpg)",
    "<picture><source srcset='/a.webp, /b.webp 2x'><img alt=x></picture>": f"![x]({SITE}/b.webp)",
    "<img src='data:,'><noscript><img src=/a.jpg></noscript>": f"![]({SITE}/a.jpg)",
    "<a href=/b><img src=/a></a><img src=/t.gif width=1 height=1>": f"[![]({SITE}/a)]({SITE}/b)",
    "<iframe title='A film' src='https://video.example/e/1'></iframe>": "[A film](https://video.example/e/1)",
    "<video><source src=/a.mp4>No video</video>": f"[{SITE}/a.mp4]({SITE}/a.mp4)",
}


@pytest.mark.parametrize(("html", "markdown"), (STRUCTURE | INLINE | CODE | TABLES).items())
def test_markdown(html, markdown):
    assert whole(html).markdown == markdown


@pytest.mark.parametrize(("html", "markdown"), MEDIA.items())
def test_media_between_kept_blocks(html, markdown):
    result = whole(f"<p>a</p><div>{html}</div><p>b</p>")
    assert (result.markdown, result.content) == (f"a\n\n{markdown}\n\nb", "a\n\nb")


def test_media_follows_the_blocks_around_it():
    page = """<header><img src=/logo.png><p>menu</p></header><article><p>a</p>
    <figure><img src=/kept.png><figcaption>credit</figcaption></figure>
    <div class=ad><img src=/ad.png></div><img class=x src=/x.png><p>b</p></article>"""
    assert whole(page, drop=("menu", "credit"), exclude=".x").markdown == f"a\n\n![]({SITE}/kept.png)\n\nb"


def test_links_and_images_can_be_turned_off_without_changing_the_text():
    page = "<p>a <a href=/b>b</a> <img src=/c.png alt=c> <iframe src=/d></iframe> e"
    result = whole(page, links=False, images=False)
    assert (result.markdown, result.html, result.content) == ("a b e", "<p>a b e</p>", whole(page).content)


def test_without_a_url_links_resolve_against_the_canonical_one():
    page = "<link rel=canonical href='https://a.example/x/y'><p><a href=z>z</a>"
    assert whole(page, url=None).markdown == "[z](https://a.example/x/z)"


NOTES = """<p>It sank<sup><a href='#fn:1'>1</a></sup> twice<a class=footnote-ref href='#n2'>[2]</a>.</p>
<ol><li id='fn:1'><p>In May. <a href='#r1'>↩</a></p><p>Or June.</p><li id=n2>Or once.</ol>"""


def test_footnotes():
    assert (
        whole(NOTES).markdown == "It sank[^1] twice[^2].\n\n[^1]: In May.\n\n    Or June.\n\n[^2]: Or once."
    )


@pytest.mark.parametrize(
    "note",
    [
        "<p><a name=fn1 href='#r'>[1]</a> In May.",
        "<div><a id=fn1 href='#r'>1</a><div><p>In May.</div></div>",
        "<aside id=fn1><span>[</span><a href='#r'>1</a><span>]</span><p>In May.</aside>",
    ],
)
def test_a_note_does_not_repeat_its_number(note):
    assert whole(f"<p>It sank<a href='#fn1'>[1]</a></p>{note}").markdown == "It sank[^1]\n\n[^1]: In May."


@pytest.mark.parametrize("text", ["javascript:go()", "<pre>javascript:go()</pre>"])
def test_a_note_defines_no_link_for_a_parser_without_footnotes(text):
    markdown = whole(
        f"<p>It sank<a href='#fn1'>[1]</a></p><ol class=footnotes><li id=fn1>{text}</ol>"
    ).markdown
    definitions = {}
    parser = MarkdownIt("commonmark")
    parser.validateLink = lambda address: True
    assert "javascript:go()" in parser.render(markdown, definitions) and not definitions.get("references")
    assert markdown.startswith("It sank[^1]\n\n[^1]:\n\n    ")


def test_a_reference_to_a_dropped_note_is_a_link():
    assert f"twice[\\[2\\]]({SITE}/notes/page.html#n2)." in whole(NOTES, drop=["Or once."]).markdown


@pytest.mark.parametrize("opening", ["<ul><li>", "<blockquote>", "<li><blockquote>", "<ol>"])
def test_nesting_deeper_than_parsers_read_is_flattened(opening):
    rendered = GFM.render(whole("".join(f"{opening}w{n} " for n in range(60))).markdown)
    assert all(f"w{n}" in rendered for n in range(60))


def test_front_matter_is_yaml_whatever_the_title():
    page = "<title>a: \"b\" --- &lt;i&gt; [c] \\ é</title><meta name=keywords content='x, y'><p>text"
    _, header, body = whole(page, front_matter=True).markdown.split("---\n")
    assert yaml.safe_load(header) == {
        "title": 'a: "b" --- <i> [c] \\ é',
        "url": f"{SITE}/notes/page.html",
        "tags": ["x", "y"],
    }
    assert body == "\ntext"


def test_plain_text_keeps_rows_and_items_on_lines():
    page = "<p>a<ol><li>b<li><p>c</ol><p>d</p><table><tr><td>e<td>f<tr><td>g<td>h</table>"
    assert whole(page).content == "a\n\nb\nc\n\nd\n\ne\tf\ng\th"


def test_plain_text_keeps_the_tabs_of_empty_cells():
    page = "<table><tr><td>a<td><td>b<tr><td><td><p>c<td>d</table>"
    assert whole(page).content == "a\t\tb\n\tc\td"
