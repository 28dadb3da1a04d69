"""What tells a page from the others of a run. Its chunks' ids follow from it."""

from collections import Counter

from pagepith.source.markup import storable_url


class PageIds:
    """A page is known by the address that it was given, or else by its name.

    A canonical address would not do, since many pages may state the same one.
    """

    def __init__(self) -> None:
        # Hashes, because a run may have millions of pages.
        self._copies: Counter[int] = Counter()

    def next(self, url: str | None, name: str) -> str:
        """An id that occurs again gets `#2`, `#3` and so on."""
        page_id = (storable_url(url) or "").partition("#")[0] or name
        self._copies[hash(page_id)] += 1
        copy = self._copies[hash(page_id)]
        return page_id if copy == 1 else f"{page_id}#{copy}"
