"""A product's properties, from tables of two columns, definition lists and `name: value` lines."""

import re
from collections.abc import Iterator

from pagepith.fields.page_view import PageView, names_of

_LINE = re.compile(r"([^:：.!?]{2,40}?) ?[:：] ?(?!//)(\S.{0,199})", re.DOTALL)
_ROW_NAME = re.compile(r"spec|attribute|propert|characteristic|feature-?(?:row|item)")
_LONGEST_NAME, _LONGEST_VALUE, _MOST_PAIRS = 50, 200, 200


def labelled_values(view: PageView, headline: int) -> Iterator[tuple[int, str, str]]:
    """The block, name and value of each pair in the page's own part."""
    texts, layout = view.texts, view.layout
    elsewhere = layout.lies_in(
        "navigation", "footer", "related", "review", "comment", "consent", after=headline
    )
    block, found = max(headline - 5, 0), 0
    while block < len(texts) and found < _MOST_PAIRS:
        if not elsewhere[block]:
            if _names_next_block(view, block):
                yield block, texts[block].rstrip(" :："), " ".join(texts[block + 1].split())
                block, found = block + 1, found + 1
            else:
                for line in texts[block].split("\n")[:_MOST_PAIRS]:
                    if (pair := _LINE.fullmatch(line)) and not pair[1][-1].isdigit():
                        yield block, pair[1].strip(), pair[2].strip()
                        found += 1
        block += 1


def _names_next_block(view: PageView, block: int) -> bool:
    texts = view.texts
    if block + 1 == len(texts) or len(texts[block]) > _LONGEST_NAME or len(texts[block + 1]) > _LONGEST_VALUE:
        return False
    around = list(view.around(view.container_of(block), 4))
    if around[0].tag == "dt":
        return any(each.tag == "dd" for each in view.around(view.container_of(block + 1), 3))
    row = next((each for each in around if (each.lo, each.hi) == (block, block + 2)), None)
    if row is None:
        return False
    if row.tag == "tr":
        return view.container_of(block + 1).tag != "th"
    return texts[block].endswith((":", "：")) or bool(_ROW_NAME.search(names_of(*around[1:3])))
