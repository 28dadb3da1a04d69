"""A small page cannot make a huge output, and what is left out to that end is never its text."""

from tests.pages import whole


def test_spans_are_clamped_as_in_a_browser():
    page = "<table><tbody><tr><th colspan=5000 rowspan=70000>a<th>b<tr><td>c<tbody><tr><td>d</table>"
    result = whole(page)
    assert '<th rowspan="2" colspan="1000">a</th>' in result.html
    assert result.markdown == "| a | b |\n| --- | --- |\n|  | c |\n| d |  |"


def test_a_rowspan_ends_after_65534_rows():
    lines = whole("<table><tr><th rowspan=70000>a<th>b" + "<tr><td>c" * 65_534).markdown.split("\n")
    assert lines[-2:] == ["|  | c |", "| c |  |"]


def test_huge_spans_lose_no_text_and_make_no_grid():
    for tag in ("td", "th"):
        result = whole("<table>" + f"<tr><{tag} colspan=1000 rowspan=65534>x" * 5000)
        assert result.markdown == "\n\n".join("x" * 5000)
        assert result.content.split() == ["x"] * 5000


def test_the_padding_of_all_a_pages_tables_is_bounded():
    table = "<table><tr>" + "<th>x" * 200 + "<tr><td>x" * 200 + "</table>"
    markdown = whole(table * 200).markdown
    assert markdown.startswith("| x | x |") and markdown.endswith("x\n\nx")
    assert markdown.count("x") == 400 * 200


def test_a_long_address_is_not_repeated_without_end():
    markdown = whole(f"<a href=/{'a' * 1_000_000}>" + "<div>#1</div>" * 200).markdown
    assert markdown.startswith("[#1](") and markdown.count("#1") == 200
    assert len(markdown) < 7_000_000


def test_a_long_base_is_not_repeated_without_end():
    links = "".join(f"<p><a href=p{n}>word</a>" for n in range(6000))
    markdown = whole(f"<base href='/{'a' * 30_000}/'>{links}").markdown
    assert markdown.count("word") == 6000 and len(markdown) < 2_000_000
