import bz2
import gzip
import io
import lzma
import struct
import tarfile
import zipfile

import pytest

from pagepith import Extracted, Options, extract_many
from pagepith.batch import members
from pagepith.cli.main import main
from tests.pages import article, mhtml_of, warc_of

pytestmark = pytest.mark.filterwarnings("ignore:Duplicate name")


def zip_of(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files:
            archive.writestr(name, content)
    return data.getvalue()


def tar_of(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, content in files:
            info = tarfile.TarInfo(name)
            if content is None:
                info.type, info.linkname = tarfile.SYMTYPE, "../outside.html"
            info.size = len(content or b"")
            archive.addfile(info, io.BytesIO(content))
    return data.getvalue()


def page(title):
    return article(title).encode()


PACKERS = {
    "a.zip": zip_of,
    "a.wacz": lambda files: zip_of(files, zipfile.ZIP_STORED),
    "a.tar": tar_of,
    "a.TGZ": lambda files: gzip.compress(tar_of(files)),
    "a.tar.bz2": lambda files: bz2.compress(tar_of(files)),
    "a.tar.xz": lambda files: lzma.compress(tar_of(files)),
    "zip-without-suffix": zip_of,
    "tar-without-suffix": tar_of,
}


def outline(path, data, **named):
    path.write_bytes(data)
    return [
        (o.source.removeprefix(str(path)), o.record.title if isinstance(o, Extracted) else o.code)
        for o in extract_many(path, workers=1, **named)
    ]


@pytest.mark.parametrize("name", PACKERS)
def test_an_archive_gives_what_its_folder_would(tmp_path, name):
    response = ("https://a.example/warc", "200 OK", {"Content-Type": "text/html"}, page("Crawled"))
    files = [
        ("./site/a_files/frame.html", page("Frame")),
        ("./site/a.html", page("Plain")),
        ("./site/a.json", b'{"url": "https://a.example/sidecar"}'),
        ("__MACOSX/site/a.html", b"\0\5\26\7"),
        ("site/._a.html", b"\0\5\26\7"),
        ("site/style.css", b"p { color: red }"),
        ("site/project_files/b", page("Sniffed")),
        ("saved.mht", mhtml_of(article("Saved"), "https://a.example/saved")),
        ("archive/data.warc.gz", warc_of([response])),
    ]
    (tmp_path / name).write_bytes(PACKERS[name](files))
    for member, content in files:
        (tmp_path / "folder" / member).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "folder" / member).write_bytes(content)
    packed, loose = (
        {
            o.record.title: (o.source.removeprefix(str(path)), o.record.url)
            for o in extract_many(path, workers=1)
        }
        for path in (tmp_path / name, tmp_path / "folder")
    )
    assert packed == loose
    assert {title: url for title, (_, url) in packed.items()} == {
        "Plain": "https://a.example/sidecar",
        "Sniffed": None,
        "Saved": "https://a.example/saved",
        "Crawled": "https://a.example/warc",
    }


@pytest.mark.parametrize("name", ["a.zip", "a.tar"])
def test_hostile_names_fail_and_the_rest_is_written_inside_and_resumes(tmp_path, name, capsys):
    hostile = ["../../up.html", f"{tmp_path}/rooted.html", "a/../../../b.html", "..\\..\\w.html", "C:/c.html"]
    awkward = ["d/" * 1500 + "deep.html", "f" * 999 + "/long.html", "twice.html", "twice.html"]
    (tmp_path / name).write_bytes(PACKERS[name]([(member, page("Page")) for member in hostile + awkward]))
    run = ["extract-batch", "--archive-dir", str(tmp_path / name), "--output-dir", str(tmp_path / "o/out")]
    assert main([*run, "--workers", "1"]) == main([*run, "--workers", "1"]) == 3
    assert "0 extracted, 4 done before, 5 failed" in capsys.readouterr().err
    assert (tmp_path / "o/out/failed.jsonl").read_text().count("unsafe_name") == 5
    written = list(tmp_path.rglob("*.json"))
    assert len(written) == 4 and all(path.is_relative_to(tmp_path / "o/out") for path in written)


@pytest.mark.parametrize("name", ["a.zip", "a.TGZ"])
def test_a_huge_member_or_an_inner_archive_fails_alone(tmp_path, name):
    files = [("huge.html", bytes(5_000_000)), ("inner.zip", zip_of([])), ("a.html", page("Page"))]
    assert outline(tmp_path / name, PACKERS[name](files), options=Options(max_bytes=9999)) == [
        ("/huge.html", "too_large"),
        ("/inner.zip", "bad_archive"),
        ("/a.html", "Page"),
    ]


def test_bombs_are_one_failure(tmp_path, monkeypatch):
    monkeypatch.setattr(members, "_FREE_BYTES", 0)
    zeros = bz2.compress(tar_of([("zeros", bytes(5_000_000))]))
    assert outline(tmp_path / "a.tar.bz2", zeros) == [("", "bad_archive")]
    assert outline(tmp_path / "a.tar", tar_of([("n" * 99_999, page("Page"))])) == [("", "bad_archive")]
    one = zip_of([("a.html", page("Page") * 9)], zipfile.ZIP_STORED)
    data, entry = one[: one.index(b"PK\1\2")], one[one.index(b"PK\1\2") : one.index(b"PK\5\6")]
    end = struct.pack("<4s4H2LH", b"PK\5\6", 0, 0, 99, 99, len(entry) * 99, len(data), 0)
    assert outline(tmp_path / "a.zip", data + entry * 99 + end) == [("", "bad_archive")]
    unbounded = zip_of([("a.html", page("Page"))], zipfile.ZIP_BZIP2)
    assert outline(tmp_path / "a.zip", unbounded) == [("/a.html", "bad_archive")]


@pytest.mark.parametrize("length", [1024, 1100, 1600])
def test_a_cut_tar_gives_its_first_pages_and_says_so(tmp_path, length):
    found = outline(tmp_path / "a.tar", tar_of([("a.html", page("One")), ("b.html", page("Two"))])[:length])
    assert (found[0], found[-1]) == (("/a.html", "One"), ("", "bad_archive"))


def test_damage_in_a_zip_is_named(tmp_path):
    whole = zip_of([("a.html", page("One")), ("b.html", page("Two"))], zipfile.ZIP_STORED)
    assert outline(tmp_path / "a.zip", whole[:-40]) == [("", "bad_archive")]
    flipped = whole.replace(b"One", b"Oke", 1)
    assert outline(tmp_path / "a.zip", flipped) == [("/a.html", "bad_archive"), ("/b.html", "Two")]


def test_a_link_is_not_followed_and_an_archive_without_pages_is_named(tmp_path):
    (tmp_path / "outside.html").write_bytes(page("Outside"))
    (tmp_path / "in").mkdir()
    assert outline(tmp_path / "in/a.tar", tar_of([("a.html", None)])) == [("", "not_html")]


def test_a_sidecar_that_is_no_json_is_a_warning(tmp_path):
    files = [("a.html", page("Page")), ("a.json", b'{"url": "https://a.example/",}')]
    for name, content in [*files, ("b.zip", zip_of(files))]:
        (tmp_path / name).write_bytes(content)
    assert [o.record.warnings for o in extract_many(tmp_path, workers=1)] == [["unreadable_sidecar"]] * 2
