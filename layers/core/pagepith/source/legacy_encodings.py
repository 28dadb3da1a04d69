"""Bytes that are not valid UTF-8: by their label where they fit it, else by detection."""

import codecs
import re
from collections.abc import Iterator

import webencodings

from pagepith.lazy import regex
from pagepith.source.web_codecs import WIDER_CODECS, decode

_NOT_LEGACY = ("utf-8", "utf-16le", "utf-16be", "replacement", "x-user-defined")
_LATIN = regex(r"cp125[02478]|iso8859-(?:[1-4]|1[03-6])|mac-roman")
_CHARSET = regex(rb"""charset\s*+=\s*+["']?\s*+([\w:.-]+)""", re.IGNORECASE)
_XML_ENCODING = regex(rb"""\s*<\?xml[^>]{0,200}?encoding\s*=\s*["']([\w:.-]+)""")
_META = regex(
    rb"<!--.*?(?:-->|\Z)|<script\b.*?(?:</script|\Z)|(<meta[\s/][^<>]*+>)", re.IGNORECASE | re.DOTALL
)
_QUOTED_CONTENT = regex(rb"""content\s*=\s*(?:"[^"]*"|'[^']*')""", re.IGNORECASE)
_HIGH_STRETCH = regex(rb"[\x80-\xff][^<>]{0,400}+")
_HIGH_RUN = regex(rb"(?:[\x80-\xff][\x40-\x7e]?){6,}+")
_ASCII = bytes(range(128))
_STRAY_BYTES = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)}
_DETECTED_BYTES = 32_768
_TOLERATED_ERROR_SHARE = 0.02


def decode_legacy(data: bytes, content_type: str | None, signed: bool, warnings: list[str]) -> str:
    high_bytes = len(data.translate(None, _ASCII))
    valid = data.decode("utf-8", "ignore").encode()
    stray = len(data) - len(valid)
    if signed or stray * 4 <= high_bytes:
        # UTF-8 with pasted-in Windows text, or cut inside a character.
        text, _ = codecs.utf_8_decode(data, "surrogateescape", False)
        return text.translate(_STRAY_BYTES)
    sample = _sample(data)
    declared = list(_declared_codecs(data, content_type))
    for codec in declared:
        text = decode(data, codec)
        fits = text.count("\ufffd") <= max(1, _TOLERATED_ERROR_SHARE * high_bytes)
        if fits and not _is_other_script(codec, sample):
            return text
    warnings.append("encoding_guessed")
    return decode(data, _detect(sample))


def _declared_codecs(data: bytes, content_type: str | None) -> Iterator[str]:
    header = _CHARSET.search((content_type or "").encode("ascii", "replace"))
    for found in (header, _meta_charset(data), _XML_ENCODING.match(data)):
        encoding = found and webencodings.lookup(found[1].decode())
        if encoding and encoding.name not in _NOT_LEGACY:
            yield _codec(encoding)


def _meta_charset(data: bytes) -> re.Match[bytes] | None:
    for found in _META.finditer(data):
        if tag := found[1]:
            charset = _CHARSET.search(tag if b"http-equiv" in tag.lower() else _QUOTED_CONTENT.sub(b"", tag))
            if charset and webencodings.lookup(charset[1].decode()):
                return charset
    return None


def _codec(encoding: webencodings.Encoding) -> str:
    return WIDER_CODECS.get(encoding.name) or str(encoding.codec_info.name)


def _sample(data: bytes) -> bytes:
    """The stretches that hold non-ASCII bytes, each with the start of its first word."""
    sample = bytearray()
    for found in _HIGH_STRETCH.finditer(data):
        start = found.start()
        lead = re.search(rb"[A-Za-z]*\Z", data[max(0, start - 12) : start])
        sample += (lead[0] if lead else b"") + found[0]
        if data[found.end() : found.end() + 1] in b"<>":
            sample += b" "
        if len(sample) > _DETECTED_BYTES:
            break
    return bytes(sample)


def _is_other_script(codec: str, sample: bytes) -> bool:
    """Latin text has an accent here and there. Other scripts have whole words of high bytes."""
    high_bytes = len(sample.translate(None, _ASCII))
    in_runs = sum(len(run.translate(None, _ASCII)) for run in _HIGH_RUN.findall(sample))
    latin = bool(_LATIN.fullmatch(codec))
    if high_bytes < 20 or (in_runs * 2 > high_bytes) != latin:
        return False
    return bool(_LATIN.fullmatch(_detect(sample))) != latin


def _detect(sample: bytes) -> str:
    from chardetng_py.detector import EncodingDetector

    detector = EncodingDetector()
    detector.feed(sample, last=False)
    name = detector.guess(tld=None, allow_utf8=False)
    encoding = webencodings.lookup(name)
    return _codec(encoding) if encoding else codecs.lookup(name).name
