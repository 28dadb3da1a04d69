"""Alerts, notes, tables and addresses, as GitHub's own parser reads them."""

from html import escape

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from tests.pages import whole


def on_github(markdown):
    options = Options.CMARK_OPT_FOOTNOTES | Options.CMARK_OPT_UNSAFE
    return LexborHTMLParser(cmarkgfm.github_flavored_markdown_to_html(markdown, options))


CALLOUTS = {
    "<div class='admonition note'><p class=admonition-title>Note<p>b</div>": "> [!NOTE]\n> b",
    "<div class='admonition danger'><p class=title>Hot<p>b</div>": "> [!CAUTION]\n> **Hot**\n>\n> b",
    "<div class='markdown-alert markdown-alert-tip'><p class=alert-title>Tip<p>b</div>": "> [!TIP]\n> b",
    "<div class='alert alert--warning'><div class=alert-body>b</div></div>": "> [!WARNING]\n> b",
    "<aside class='starlight-aside starlight-aside--caution'>b</aside>": "> [!CAUTION]\n> b",
    "<div class=important><h3 class=title>Important</h3><p>b</div>": "> [!IMPORTANT]\n> b",
    "<dl class='section note'><dt>Note<dd>b</dl>": "> [!NOTE]\n> b",
    "<div class=callout data-callout=warning>b</div>": "> [!WARNING]\n> b",
    "<div class='hint hint-info'>b</div>": "> [!NOTE]\n> b",
    "<div class='admonitionblock tip'><table><tr><td class=icon><div class=title>Tip</div><td>b</table>": (
        "> [!TIP]\n> b"
    ),
    "<ul><li><div class=note><p class=title>Note<p>b</div></ul>": "- > **Note**\n  >\n  > b",
    "<div class='info text-warning release-note'>b</div>": "b",
    "<blockquote>[!NOTE] b</blockquote>": "> \\[!NOTE\\] b",
}
NOTES = [
    "<p>It sank<label class=sidenote-number></label><span class=sidenote>In May.</span> twice.",
    "<p>It sank<label class=margin-toggle>⊕</label><span class=marginnote>In May.</span> twice.",
    "<p>It sank<sup>1</sup><span class=footnote-text hidden><b>1.</b> In May.</span> twice.",
    "<p>It sank<a href=#n>1</a><span id=n role=tooltip class=footnote__body>In May.</span> twice.",
    "<p>It sank<span class=ltx_note><sup class=ltx_note_mark>1</sup><span class=ltx_note_content>"
    "<sup>1</sup>In May.</span></span> twice.",
    "<p>It sank<d-footnote>In May.</d-footnote> twice.",
    "<div>It sank<aside class=side-note><p>In May.</aside> twice.</div>",
    "<p>It sank<sup>1</sup> twice.<p><sup>1</sup> In May.",
    "<p>It sank<sup>1</sup> twice.<div class=endnotes><p>1. In May.</div>",
    "<p>It sank<sup>[1]</sup> twice.<ol class=references><li>In May.</ol>",
    "<p>It sank[1] twice.<p>[1] In May.",
    "<p>It sank<sup><a href=#n>1</a></sup><span class=footnote-popup hidden>In May.</span> twice."
    "<ol><li id=n>In May.</ol>",
]
NOT_NOTES = [
    "<p>It holds 5 m<sup>1</sup> and 10<sup>1</sup>.<h2>Notes</h2><ol><li>In May.</ol>",
    "<p>It sank<sup>1</sup> twice.<h2>Steps</h2><ol><li>Bail out.</ol>",
    "<p><span class=footnote-number>1</span> <span class=footnote-text>In May.</span>",
    "<p>It was sunk by <side-note data-about=ann>Ann Lee</side-note> twice.",
    "<p>It sank <span class=footnote-link>as told below</span> twice.",
]
ADDRESSES = [
    "https://a.example/~b/_c_/d*e",
    "http://a.example/?b[]=1&c=__d__",
    "https://a.example/wiki/A_(b)",
    "www.a.example/~b_",
]


@pytest.mark.parametrize(("html", "markdown"), CALLOUTS.items())
def test_callouts(html, markdown):
    result = whole(f"<p>a</p>{html}")
    assert result.markdown == f"a\n\n{markdown}"
    assert len(on_github(result.markdown).css("blockquote")) == (">" in markdown)


def test_a_box_around_everything_is_no_callout():
    assert whole("<div class=note><p>a<p>b</div>").markdown == "a\n\nb"


@pytest.mark.parametrize("html", NOTES)
def test_a_note_of_any_kind_is_a_footnote(html):
    markdown = whole(html).markdown
    assert markdown == "It sank[^1] twice.\n\n[^1]: In May."
    assert on_github(markdown).css_first(".footnotes li").text().startswith("\nIn May.")


@pytest.mark.parametrize("html", NOT_NOTES)
def test_what_only_resembles_a_note_stays(html):
    assert "[^" not in whole(html).markdown


def test_notes_wait_for_the_end_of_their_list():
    item = "<li>Item<span class=sidenote>Aside {}.</span>"
    result = whole(f"<ul>{item.format('one')}{item.format('two')}</ul><p>End")
    assert result.markdown == "- Item[^1]\n- Item[^2]\n\n[^1]: Aside one.\n\n[^2]: Aside two.\n\nEnd"


def test_one_reference_may_cite_two_notes():
    page = "<p>It sank<sup>1,2</sup>.<h2>Notes</h2><ol><li>1 May.<li>June.</ol>"
    assert whole(page).markdown == "It sank[^1][^2].\n\n## Notes\n\n[^1]: 1 May.\n\n[^2]: June."


@pytest.mark.parametrize("address", ADDRESSES)
@pytest.mark.parametrize("around", ["See {}.", "See ({})", "See <b>{}</b> now", "See {}<code>x</code>"])
def test_a_bare_address_is_linked_whole(address, around):
    result = whole(f"<p>{around.format(escape(address))}")
    parsed = on_github(result.markdown)
    assert [link.text() for link in parsed.css("a")] == [address]
    assert parsed.text().strip() == result.content


def test_an_address_is_left_bare_where_that_is_safe():
    assert whole("<p>See https://a.example/b_c. [https://a.example]").markdown == (
        "See https://a.example/b_c. \\[<https://a.example>\\]"
    )


@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from([*"*_~[]()!.,| a", "https://a.example/", " www.a.example/"]), max_size=9))
def test_text_with_addresses_comes_back_unchanged(parts):
    result = whole(f"<p>x {''.join(parts)}")
    assert on_github(result.markdown).text().strip() == result.content


def cells(html):
    rows = on_github(whole(html).markdown).css("tr")
    return [[cell.inner_html for cell in row.iter()] for row in rows]


def test_a_table_in_a_cell_is_a_line_for_each_row():
    inner = "<table><tr><td>Mon<td>7<tr><td>Sat<td>8|9</table>"
    page = f"<table><tr><th>a<th>b<tr><td>c<td>{inner}<tr><td>d<td>e</table>"
    assert cells(page) == [["a", "b"], ["c", "Mon · 7<br>Sat · 8|9"], ["d", "e"]]
    assert whole(page).html.count("<table>") == 2


def test_tables_that_lay_out_posts_are_not_data():
    post = "<tr><td>name<td><table><tr><td>Hello</table>"
    assert cells(f"<table>{post * 3}</table>") == []


def test_a_grid_of_divs_under_headers_is_a_table():
    head = "<div class='table-header col-first'>a</div><div class='table-header col-last'>b</div>"
    body = "<div><code>c</code></div><div><div class=block>d</div><div class=block>e</div></div>"
    assert cells(f"<div class=summary-table>{head}{body}</div>") == [["a", "b"], ["<code>c</code>", "d<br>e"]]
    assert cells(f"<div>{head}{body}<div>odd</div></div>") == []
