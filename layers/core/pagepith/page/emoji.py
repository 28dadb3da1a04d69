"""The character for an emoji's picture that has only a name, such as `:smile:`."""

import re
import unicodedata

from pagepith.lazy import regex

_CODE_POINTS = regex(r"[/_u]((?:1f[0-9a-f]{3}|2[0-9a-f]{3})(?:[-_][0-9a-f]{4,5}){0,9})\.(?:png|svg|gif|webp)")
# The commonest of the names that are not Unicode's own.
_SHORT_NAMES = {
    "smile": "😄", "smiley": "😃", "slight_smile": "🙂", "grin": "😁", "grinning": "😀", "joy": "😂",
    "wink": "😉", "blush": "😊", "laughing": "😆", "sweat_smile": "😅", "thinking": "🤔", "cry": "😢",
    "heart": "❤", "tada": "🎉", "+1": "👍", "thumbsup": "👍", "-1": "👎", "thumbsdown": "👎", "wave": "👋",
    "pray": "🙏", "clap": "👏", "white_check_mark": "✅", "x": "❌", "warning": "⚠", "bulb": "💡",
    "star": "⭐",
}  # fmt: skip


def emoji_named(name: str, source: str) -> str:
    """Empty for a picture of the site's own."""
    if found := _CODE_POINTS.search(source.lower()):
        points = [int(point, 16) for point in re.split("[-_]", found[1])]
        return "".join(chr(point) for point in points if not 0xD800 <= point < 0xE000)
    name = name.strip(":")
    try:
        character = _SHORT_NAMES.get(name) or unicodedata.lookup(name.replace("_", " "))
    except KeyError:
        return ""
    return character if unicodedata.category(character[0]) == "So" else ""
