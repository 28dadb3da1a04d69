import pytest

from pagepith import PagepithError
from tests.pages import PROSE, whole, words


def test_html_holds_nothing_that_runs_or_styles():
    page = """<h2 onclick=a() style='color:red' id=x>&lt;script&gt;</h2><script>a()</script>
    <p><a href='javascript:a()'>b</a> <a href='/c?d="e"' target=_blank>c</a>
    <img src=/i.png onerror=a() alt='"><b>'><img src='vbscript:a'><object data='javascript:a()'></object>"""
    assert whole(page).html == (
        "<h2>&lt;script&gt;</h2>\n"
        '<p>b <a href="https://site.example/c?d=&quot;e&quot;">c</a> '
        '<img src="https://site.example/i.png" alt="&quot;&gt;&lt;b&gt;"></p>'
    )


def test_html_keeps_direction_scripts_and_spans():
    page = "<html dir=rtl><p>שלום <span dir=ltr>m<sup>2</sup></span><table><tr><th colspan=2>a<tr><td>b<td>c"
    assert whole(page).html == (
        '<p dir="rtl">שלום <bdi dir="ltr">m</bdi><bdi dir="ltr"><sup>2</sup></bdi></p>\n'
        '<table dir="rtl">\n<tr><th colspan="2">a</th></tr>\n<tr><td>b</td><td>c</td></tr>\n</table>'
    )


def test_chunks_follow_the_headings():
    page = "<p>a<h1>A</h1><section><h2>B</h2><p>b<h3>C</h3><p>c</section><div><h2>D</h2><p>d</div>"
    assert [(chunk.text, chunk.headings, chunk.xpath) for chunk in whole(page).chunks()] == [
        ("a", ("A",), "/html/body/p"),
        ("# A\n\n## B\n\nb", ("A", "B"), "/html/body"),
        ("### C\n\nc", ("A", "B", "C"), "/html/body/section"),
        ("## D\n\nd", ("A", "D"), "/html/body/div"),
    ]


def test_code_and_tables_stay_whole_when_they_fit():
    code, rows = "x = 1\n\n" * 20 + "y", "<tr><td>a<td>b" * 14
    chunks = whole(f"<p>{PROSE}<pre>{code}</pre><table><tr><th>h<th>i{rows}</table>").chunks(200)
    assert [chunk.text for chunk in chunks] == [
        PROSE.strip(),
        f"```\n{code}\n```",
        "| h | i |\n| --- | --- |" + "\n| a | b |" * 14,
    ]


def test_parts_of_long_code_are_fenced_and_parts_of_a_table_have_its_header():
    lines = [f"  x = {n}" for n in range(40)]
    chunks = whole("<pre class=language-py>" + "\n".join(lines)).chunks(100)
    assert [
        line for chunk in chunks for line in chunk.text.split("\n") if line[:3] != "```" and line
    ] == lines
    assert all(chunk.text.startswith("```py\n") and chunk.text.endswith("\n```") for chunk in chunks)
    chunks = whole("<table><tr><th>h<th>i" + "<tr><td>a<td>b" * 40).chunks(100)
    assert len(chunks) > 1 and all(chunk.text.startswith("| h | i |\n") for chunk in chunks)


def test_long_text_is_cut_at_sentences_by_the_callers_measure():
    result = whole(f"<p>{PROSE * 9}")
    chunks = result.chunks(50, length=lambda text: len(text.split()))
    assert all(len(chunk.text.split()) <= 50 and chunk.text.endswith(".") for chunk in chunks)
    assert words(" ".join(chunk.text for chunk in chunks)) == words(result.content)


def test_a_size_must_be_positive():
    with pytest.raises(PagepithError, match="chunk size"):
        whole("<p>a").chunks(0)
