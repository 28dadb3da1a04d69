import pytest

from tests.pages import texts

BODY = ["The tide was late.", "The pier was shut.", "A gale blew.", "Nobody sailed."]
LAYOUTS = {
    "rule": lambda pages: "<hr style='PAGE-BREAK-AFTER: always'>".join(pages),
    "word": lambda pages: "<span><br clear=all style='page-break-before:always'></span>".join(pages),
    "boxes": lambda pages: "".join(f"<div class='pf w0'><div class=pc>{page}</div></div>" for page in pages),
    "sheet": lambda pages: (
        "<style>@media print{.leaf{break-after:page}}</style>"
        + "".join(f"<section class=leaf>{page}</section>" for page in pages)
    ),
}


def printed(head="", foot="", layout="rule"):
    pages = [f"{head * (n > 1)}<p>{text}</p>{foot}".format(n=n) for n, text in enumerate(BODY, 1)]
    return texts(LAYOUTS[layout](pages))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("head", "foot"),
    [
        ("", "<p>{n}</p>"),
        ("<h5><a href=#toc>Table of Contents</a></h5>", "<div>- {n} -</div>"),
        ("<p>Harbour Board</p><p>Page {n} of 4</p>", ""),
        ("", "<table><tr><td>Harbour Board<td>F-{n}</table>"),
        ("<div>{n} | Annual Report</div>", "<p>Harbour Board 2025 Report {n}</p>"),
    ],
)
def test_running_heads_and_page_numbers_go(head, foot, layout):
    assert [text for text in printed(head, foot, layout) if text != "Harbour Board"] == BODY


@pytest.mark.parametrize("head", ["<p>Chapter {n}</p>", "<p>Exercise Sheet {n}</p>", "<h2>{n}</h2>"])
def test_a_title_that_opens_each_page_stays(head):
    assert len(printed(head)) == 7


def test_figures_at_a_pages_end_stay():
    assert len(printed(foot="<p>{n}00</p>")) == 8
    assert len(printed(foot="<table><tr><td>a<td>b<tr><td>Total<td>{n}</table>")) == 20


def test_a_page_number_inside_a_sentence_goes():
    assert texts("<p>a <span class=pagenum>[Pg 3]</span>b <span role=doc-pagebreak>4</span>c") == ["a b c"]


def test_a_break_after_the_last_block_is_harmless():
    rule = "<br style=page-break-before:always>"
    assert texts(f"<p>a</p>{rule}<p>b</p>{rule}<img src=a.png>{rule}") == ["a", "b"]
