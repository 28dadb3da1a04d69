"""A page's metadata, from its head and its visible text."""

from pagepith.metadata.head import Head
from pagepith.metadata.model import Metadata
from pagepith.page.model import Page
from pagepith.select.selection import Selection


def read_metadata(page: Page, head: Head, selection: Selection) -> Metadata:
    return Metadata(title=head.title or None, json_ld=head.json_ld)
