import gzip
import plistlib
import struct

import pytest

import pagepith
from pagepith.errors import NotHtmlError
from pagepith.page.read import read_page
from tests.pages import URL, article, mhtml_of, texts, whole

PAGE = article(extra=" Паром идёт = the ferry goes.")


def web_archive(form=plistlib.FMT_BINARY):
    main = {"WebResourceData": PAGE.encode("koi8-r"), "WebResourceTextEncodingName": "KOI8-R"}
    return plistlib.dumps({"WebMainResource": {**main, "WebResourceURL": URL}}, fmt=form)


def related(*parts, more=""):
    inner = "".join(f"--b\r\n{part}\r\n" for part in parts)
    return (
        f'MIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\tboundary="b"{more}\r\n\r\n{inner}--b--'
    )


SAVED = {
    "quoted-printable": mhtml_of(PAGE),
    "base64": mhtml_of(PAGE, encoding="base64", charset="koi8-r"),
    "8bit": mhtml_of(PAGE, encoding="8bit"),
    "as text": mhtml_of(PAGE, charset="koi8-r").decode(),
    "edited": b"\xef\xbb\xbf" + mhtml_of(PAGE).replace(b"\r\n", b"\n"),
    "gzipped": gzip.compress(mhtml_of(PAGE)),
    "one part": f"MIME-Version: 1.0\nContent-Type: text/html\nContent-Location: {URL}\n\n{PAGE}",
    "root named": related(
        "Content-Type: text/html\r\n\r\n<p>A frame",
        f"Content-Type: text/html\r\nContent-ID: <r>\r\nContent-Location: {URL}\r\n\r\n{PAGE}",
        more='; start="<r>"',
    ),
    "nested": related(
        "Content-Type: multipart/alternative; boundary=c\r\n\r\n--c\r\n\r\nPlain text\r\n--c\r\n"
        f"Content-Type: text/html\r\nContent-Location: {URL}\r\n\r\n{PAGE}\r\n--c--"
    ),
    "safari": web_archive(),
    "safari as XML": web_archive(plistlib.FMT_XML),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_saved_page_reads_as_the_page_with_its_url(form):
    result = pagepith.extract(SAVED[form])
    assert (result.content, result.url, result.warnings) == (pagepith.extract(PAGE).content, URL, [])


def test_the_callers_url_wins_and_a_place_on_disk_is_none():
    assert read_page(mhtml_of(PAGE), "https://b.example/").url == "https://b.example/"
    assert read_page(mhtml_of(PAGE, "file:///C:/page.htm")).url is None


@pytest.mark.parametrize("encoding", ["quoted-printable", "base64"])
def test_mhtml_that_ends_within_its_page_says_so(encoding):
    saved = mhtml_of(PAGE, encoding=encoding)
    assert read_page(saved[:601]).warnings == ("truncated_input",)
    assert read_page(saved[:-99]).warnings == ()


def overlapping_plist(copies):
    objects = b"\xaf\x10" + bytes([copies]) + bytes(range(1, copies + 1))
    table = struct.pack(f">{copies + 1}H", 8, *[8 + len(objects)] * copies)
    objects += b"\x4f\x11" + struct.pack(">H", 9000) + b"WebMainResource" * 600
    return b"bplist00" + objects + table + struct.pack(">6xBBQQQ", 2, 1, copies + 1, 0, 8 + len(objects))


def test_a_web_archive_is_not_read_many_times_over():
    assert len(plistlib.loads(overlapping_plist(99))) == 99
    with pytest.raises(NotHtmlError) as refusal:
        read_page(overlapping_plist(99))
    assert type(refusal.value.__cause__) is plistlib.InvalidFileException


@pytest.mark.parametrize("data", [related("Content-Type: image/png\r\n\r\nPNG"), web_archive()[:-40]])
def test_a_saved_file_without_a_page_is_named(data):
    with pytest.raises(NotHtmlError, match=r"MHTML|web archive"):
        read_page(data)


def test_text_that_begins_like_a_header_is_text():
    assert texts("Note: a mail says\nMIME-Version: 1.0") == ["Note: a mail says MIME-Version: 1.0"]


def test_a_picture_that_is_named_by_its_content_id_gets_its_address():
    pictures = '<img src="cid:a%40b" alt=Pier><img src=cid:mail alt=Logo>'
    saved = related(
        f"Content-Type: text/html\r\n\r\n<p>See cid:a@b {pictures}",
        *["Content-Type: text/css\r\n\r\n"] * 120,
        'Content-Type: image/png\r\nContent-ID: <a@b>\r\nContent-Location: https://i.example/"p.png?a&copy\r\n\r\n',
        "Content-Type: image/png\r\nContent-ID: <mail>\r\n\r\n",
    )
    assert (
        whole(saved).html == '<p>See cid:a@b <img src="https://i.example/%22p.png?a&amp;copy" alt="Pier"></p>'
    )
