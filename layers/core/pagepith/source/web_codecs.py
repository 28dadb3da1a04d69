"""Python's codecs, corrected where they differ from the decoders of the WHATWG Encoding Standard."""

import codecs

_ERRORS = "pagepith-web"
# Browsers read these labels as supersets of what Python's codecs of the same name hold.
WIDER_CODECS = {"gbk": "gb18030", "iso-2022-jp": "iso2022_jp_ext"}
_JIS = ("〜‖−¢£¬", "～∥－￠￡￢")
# What Python gives, and what a browser gives for the same bytes.
_REPLACED = {
    "euc_jp": _JIS,
    "iso2022_jp_ext": _JIS,
    "big5hkscs": ("•､‾∼♁☉¥¢£", "‧﹑¯～⊕⊙￥￠￡"),
    "gb18030": (
        "\ue5e5\ue78d\ue78e\ue78f\ue790\ue791\ue792\ue793\ue794\ue795\ue796\ue7c7"
        "\ue81e\ue826\ue82b\ue82c\ue832\ue843\ue854\ue864",
        "\u3000︐︒︑︓︔︕︖︗︘︙ḿ龴龵龶龷龸龹龺龻",
    ),
    "koi8-u": ("╝╬", "ўЎ"),
}
_LEAD_BYTES = {
    "euc_jp": range(0xA1, 0xFF),
    "big5hkscs": range(0x81, 0xFF),
    "gb18030": range(0x81, 0xFF),
    "cp949": range(0x81, 0xFF),
    "cp932": range(0x81, 0xFD),
}
# The error handler can cost a Python call for each byte.
_MAX_MENDED_BYTES = 2 << 20


def decode(data: bytes, codec: str) -> str:
    codec = codecs.lookup(codec).name
    mended = (codec in _LEAD_BYTES or codec in _REPLACED) and len(data) <= _MAX_MENDED_BYTES
    text = data.decode(codec, _ERRORS if mended else "replace")
    for pythons, browsers in zip(*_REPLACED.get(codec, ("", "")), strict=True):
        text = text.replace(pythons, browsers)
    return text


def _mend(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    codec, start = error.encoding, error.start
    pair = error.object[start : start + 2]
    if codec == "iso2022_jp_ext":
        is_cell = error.end == start + 2 and all(0x21 <= byte <= 0x7E for byte in pair)
        return _windows_jis(pair) if is_cell else "\ufffd", error.end
    if codec == "gb18030" and pair[0] == 0x80:
        return "€", start + 1
    if len(pair) < 2 or pair[0] not in _LEAD_BYTES.get(codec, ()) or pair[1] < 0x80:
        return "\ufffd", start + 1
    # Skip both bytes. Python would read the second as the start of a character, and garble what follows.
    if codec == "euc_jp" and pair[1] in _LEAD_BYTES[codec]:
        return _windows_jis(pair), start + 2
    return "€" if (codec, pair) == ("big5hkscs", b"\xa3\xe1") else "\ufffd", start + 2


def _windows_jis(pair: bytes) -> str:
    """The web's JIS X 0208 is Windows's, with NEC's row 13 and IBM's rows 89 to 92."""
    lead, trail = divmod(((pair[0] & 0x7F) - 0x21) * 94 + (pair[1] & 0x7F) - 0x21, 188)
    shifted = lead + (0x81 if lead < 0x1F else 0xC1), trail + (0x40 if trail < 0x3F else 0x41)
    return bytes(shifted).decode("cp932", "replace")[0]


codecs.register_error(_ERRORS, _mend)
