import pytest

from pagepith.source._core import has_open_frame_in_noscript, is_utf8


@pytest.mark.parametrize("filler", [b" ", b"<ifrime"])
def test_a_search_finds_its_text_at_every_offset(filler):
    for size in range(70):
        before = (filler * size)[:size]
        assert has_open_frame_in_noscript(before + b"<iframe></noscript")
        assert not has_open_frame_in_noscript(before + b"<ifram></noscript")


def test_a_stray_byte_is_found_at_every_offset():
    for size in range(70):
        assert is_utf8(b"a" * size + "é".encode() + b"a" * (70 - size))
        assert not is_utf8(b"a" * size + b"\xe9" + b"a" * (69 - size))
