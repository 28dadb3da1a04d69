import codecs
import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pagepith.errors import EmptyInputError, InputError, NotHtmlError, TooLargeError
from pagepith.page.read import read_page
from pagepith.source._core import is_utf8
from tests.pages import texts

WESTERN = "The café by the lock charged €48 for a “mostly dry” room in Väddö."
POLISH = "Zażółć gęślą jaźń, powiedział żeglarz, gdy łódź wpłynęła do świętego źródła."
RUSSIAN = "Паром отходит от причала в семь часов утра и возвращается до начала прилива."
GREEK = "Το πλοίο φεύγει από την προβλήτα στις επτά το πρωί και επιστρέφει το βράδυ."
JAPANESE = "連絡船は毎朝七時に桟橋を出て、潮が変わる前に戻ってきます。"
CHINESE = "渡船每天早上七点离开码头，在涨潮之前返回，乘客大多是去对岸上班的人。"
KOREAN = "여객선은 매일 아침 일곱 시에 부두를 떠나 조수가 바뀌기 전에 돌아옵니다."


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "utf-32", "utf-16-le", "utf-16-be"])
def test_marks_and_wide_encodings_beat_every_label(codec):
    data = f"<meta charset=koi8-r><p>{WESTERN}".encode(codec)
    assert texts(data, "text/html; charset=windows-1251") == [WESTERN]


@pytest.mark.parametrize(
    ("text", "codec", "label"),
    [
        (WESTERN, "cp1252", "ISO-8859-1"),
        (WESTERN, "cp1252", "us-ascii"),
        (POLISH, "iso8859-2", "latin2"),
        ("镕铸喆园", "gbk", "gb2312"),
        ("①髙橋", "cp932", "x-sjis"),
        ("똠방각하", "cp949", "ks_c_5601-1987"),
        (JAPANESE, "iso2022_jp", "iso-2022-jp"),
    ],
)
@pytest.mark.parametrize(
    "declaration",
    [
        "<meta charset='{}'>",
        '<META CONTENT="text/html; charset={}" HTTP-EQUIV=Content-Type>',
        "<style>" + "a{{color:red}}" * 3000 + "</style><meta charset={}>",
        '<?xml version="1.0" encoding="{}"?>',
        "<!-- <meta charset=koi8-r> --><meta name=a content='charset=koi8-r'><meta charset={}>",
    ],
    ids=["meta", "http-equiv", "late", "xml", "decoys"],
)
def test_labels_mean_what_they_mean_to_browsers(text, codec, label, declaration):
    assert texts(f"{declaration.format(label)}<p>{text}".encode(codec)) == [text]


def test_the_header_beats_the_meta_tag():
    data = f"<meta charset=iso-8859-1><p>{POLISH}".encode("iso8859-2")
    assert texts(data, 'text/html; Charset="ISO-8859-2"') == [POLISH]


@pytest.mark.parametrize("label", [None, "utf-8", "no-such-charset", "utf-16"])
@pytest.mark.parametrize(
    ("text", "codec"),
    [
        (WESTERN, "cp1252"),
        (POLISH, "cp1250"),
        (RUSSIAN, "cp1251"),
        (GREEK, "cp1253"),
        (JAPANESE, "cp932"),
        (JAPANESE, "euc_jp"),
        (CHINESE, "gbk"),
        (KOREAN, "cp949"),
    ],
)
def test_bytes_without_a_usable_label_are_detected(text, codec, label):
    page = read_page(f"{f'<meta charset={label}>' if label else ''}<p>{text}".encode(codec))
    assert (page.blocks[0].text, list(page.warnings)) == (text, ["encoding_guessed"])


@pytest.mark.parametrize(("text", "codec"), [(WESTERN, "utf-8"), (RUSSIAN, "cp1251"), (CHINESE, "gbk")])
def test_a_servers_default_latin_label_yields_to_the_bytes(text, codec):
    assert texts(f"<p>{text}".encode(codec), "text/html; charset=iso-8859-1") == [text]


def test_a_stray_or_cut_byte_does_not_spoil_utf8():
    assert texts(f"<p>{RUSSIAN}".encode() + b"<p>caf\xe9<p>" + "да".encode()[:-1]) == [RUSSIAN, "café", "д"]


@pytest.mark.parametrize("offset", range(4))
def test_long_utf8_is_valid_wherever_its_characters_fall(offset):
    text = "a" * offset + "🚢" * 10_000
    page = read_page(f"<p>{text}".encode(), content_type="text/html; charset=koi8-r")
    assert (page.blocks[0].text, list(page.warnings)) == (text, [])


def test_text_is_taken_as_already_decoded():
    assert texts(f"\ufeff<meta charset=koi8-r><p>{WESTERN}\ud800") == [f"{WESTERN}?"]


def test_gzip_is_opened_twice_over_and_in_members():
    assert texts(gzip.compress(gzip.compress(b"<p>one") + gzip.compress(b"<p>two"))) == ["one", "two"]


def test_gzip_that_is_cut_short_gives_what_it_has_with_a_warning():
    page = read_page(gzip.compress(b"".join(b"<p>line %d" % n for n in range(2000)))[:1500])
    assert (page.blocks[0].text, list(page.warnings)) == ("line 0", ["truncated_input"])


@pytest.mark.parametrize("page", [b"a" * 1001, "é" * 501, gzip.compress(b"a" * 1001)])
def test_the_size_limit_counts_bytes_also_once_decompressed(page):
    with pytest.raises(TooLargeError, match="1,000 bytes"):
        read_page(page, max_bytes=1000)


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b"%PDF-1.7\n1 0 obj", "PDF"),
        (gzip.compress(b"%PDF-1.4"), "PDF"),
        (b"\x89PNG\r\n\x1a\n", "PNG"),
        (b"\xff\xd8\xff\xe0", "JPEG"),
        (b"GIF89a", "GIF"),
        (b"RIFF\0\0\0\0WEBP", "WebP"),
        (b"<?xml version='1.0'?><svg xmlns='http://www.w3.org/2000/svg'></svg>", "SVG"),
        (b"<svg></svg>\n", "SVG"),
        (b"PK\3\4", "ZIP"),
        (b"WARC/1.0\r\n", "extract-batch"),
        (bytes(range(256)) * 4, "binary"),
        (b"\x1f\x8b\x08junkjunkjunkjunk", "gzip"),
    ],
)
def test_other_formats_are_refused_by_name(data, name):
    with pytest.raises(NotHtmlError, match=name):
        read_page(data)


def test_a_fragment_may_begin_with_an_icon():
    assert texts(b"\n<svg xmlns='http://www.w3.org/2000/svg'><path/></svg><p>words</p>") == ["words"]


@pytest.mark.parametrize("page", ["", b"", b" \n", codecs.BOM_UTF8, gzip.compress(b"")])
def test_an_empty_page_is_named(page):
    with pytest.raises(EmptyInputError):
        read_page(page)


def test_something_that_is_no_page_is_named():
    with pytest.raises(InputError, match="NoneType"):
        read_page(None)


@pytest.mark.parametrize(
    "start", ["<?xml version='1.0'?><html>", "<html xmlns='http://www.w3.org/1999/xhtml'>"]
)
def test_an_empty_xhtml_script_does_not_swallow_the_page(start):
    assert texts(f"{start}<head><script src='a.js'/><title/></head><body><p>kept</p>") == ["kept"]


def test_xhtml_cdata_and_empty_elements():
    page = "<body><div hidden=''/><p><![CDATA[a < b & c]]></p></body>"
    assert texts(page, "application/xhtml+xml") == ["a < b & c"]


EDGES = [
    b"plain text",
    *map(
        bytes.fromhex,
        [
            "80",
            "c0af",
            "c280",
            "e080af",
            "e0a080",
            "eda080",
            "e282",
            "f0808080",
            "f48fbfbf",
            "f4908080",
            "f5",
        ],
    ),
]


@settings(max_examples=500, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.sampled_from(EDGES) | st.characters(codec="utf-8").map(str.encode), max_size=8).map(b"".join)
)
def test_utf8_is_valid_exactly_when_python_says_so(data):
    assert is_utf8(data) == (data.decode("utf-8", "ignore").encode() == data)


@pytest.mark.parametrize(
    ("label", "data", "text"),
    [
        ("euc-jp", "fce2 b6b6 a1a2 bbb3 f9f5", "髙橋、山﨑"),
        ("euc-jp", "ada1 adf4 a1c1 a1dd 8eb1 8fb0a1", "①∑～－ｱ丂"),
        ("euc-jp", "a9a1 b6b6 bbb3", "\ufffd橋山"),
        ("iso-2022-jp", "1b2442 7c62 3636 2d21 2141 1b2842", "髙橋①～"),
        ("gb2312", "80 35 a8bc fe59", "€5ḿ龴"),
        ("big5", "a3e1 35 a145 a1e3", "€5‧～"),
        ("koi8-u", "d0d2c1aec4c1", "праўда"),
    ],
)
def test_characters_are_those_of_the_encoding_standard(label, data, text):
    assert texts(b"<p>" + bytes.fromhex(data), f"text/html; charset={label}") == [text]


def test_a_long_run_of_spaces_is_no_label():
    """A pattern that backtracks over the run would take hours."""
    assert texts(b"<meta charset=" + b" " * 2_000_000 + b"><meta charset=koi8-r><p>\xc4\xc1") == ["да"]
