"""Any bytes give a result or a PagepithError."""

import gzip

from hypothesis import given, settings
from hypothesis import strategies as st

import pagepith
from tests.pages import whole

TAGS = (  # noqa: SIM905
    "a b blockquote br caption code dd dialog div dl dt em figure frameset h1 h2 hr iframe img li math mfrac "
    "noscript ol p picture pre q script select slot source style sup svg table td template th time title tr "
    "ul video x-y"
).split()
ATTRIBUTES = [
    *("", "", "", "hidden", "class", "class='katex line lineno author'", "id=fn1", "href=#fn1", "href='//['"),
    *(
        "src=a.png",
        "srcset=', 9w,'",
        "colspan=3",
        "rowspan=0",
        "start=-4",
        "value=²",
        "role=row",
        "role=table",
    ),
    *("role=heading", "id=B:0", "id=S:0", "shadowrootmode", "style=display:block", "style=white-space:pre"),
    *("type=math/tex", "type=application/ld+json", "datetime=2020-13-45", "dir=rtl"),
]
TEXTS = [
    "1",
    "word ",
    "By Ann Lee",
    "$$x$$",
    "\n",
    "\0",
    "<!--",
    "&#xD800;",
    '{"@type":"Article","author":[{}]}',
]
tag_soup = st.lists(
    st.one_of(
        st.builds("<{} {}>".format, st.sampled_from(TAGS), st.sampled_from(ATTRIBUTES)),
        st.sampled_from(TAGS).map("</{}>".format),
        st.sampled_from(TEXTS),
    ),
    min_size=10,
    max_size=60,
).map(lambda parts: "".join(parts).encode())
starts = st.sampled_from([b"", b"<p>", b"\x1f\x8b\x08", b"\xff\xfe", b"<meta charset=big5>", b"<?xml ?>"])
noise = st.builds(bytes.__add__, starts, st.binary(max_size=200))


def render_everything(result):
    assert 0 <= result.quality_score <= 1
    assert result.to_record().model_dump_json()
    assert "<script" not in result.html
    assert all(chunk.text for chunk in result.chunks(40))


@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(st.one_of(noise, noise.map(gzip.compress), tag_soup), st.one_of(st.none(), st.text(max_size=9)))
def test_any_bytes_give_a_result_or_a_named_error(data, url):
    try:
        result = pagepith.extract(data, url)
    except pagepith.PagepithError as error:
        assert error.code in ("empty_input", "not_html")
    else:
        render_everything(result)


@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(tag_soup)
def test_any_tree_renders_with_everything_kept(data):
    render_everything(whole(b"<html>" + data, front_matter=True))
