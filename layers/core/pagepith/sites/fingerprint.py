"""A page's hashes for site memory, and how it is compared with the pages that are remembered."""

from dataclasses import dataclass
from urllib.parse import parse_qsl
from zlib import crc32

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.page.model import Page
from pagepith.sites.names import former_site_of, parse_address, unarchived
from pagepith.sites.profile import MAX_BLOCKS, MAX_CONTENT_BLOCKS, Hashes, RememberedPage

_TRACKING = ("utm_", "fbclid", "gclid", "msclkid", "mc_", "_ga")
_SAME_SHARE = 0.7


@dataclass(frozen=True)
class Fingerprint:
    site: str
    former_site: str
    address: int
    blocks: Hashes
    words: Floats

    def among(self, hashes: Hashes) -> Mask:
        """Which of this page's blocks are among the hashes."""
        if not len(hashes):
            return np.zeros(len(self.blocks), bool)
        ordered = np.sort(hashes)
        return ordered.take(ordered.searchsorted(self.blocks), mode="clip") == self.blocks

    def is_copy_of(self, other: RememberedPage, keep: Mask) -> bool:
        """Whether they share an address, or either has most of the other's content, as a print view has."""
        if other.address == self.address:
            return True
        shared = self.words @ (keep & self.among(other.blocks))
        if shared >= _SAME_SHARE * (self.words @ keep):
            return True
        return len(set(self.blocks[self.among(other.content)].tolist())) > _SAME_SHARE * len(other.content)

    def remembered(self, keep: Mask, quality: float) -> RememberedPage:
        longest = np.argsort(-self.words, kind="stable")
        content = longest[keep[longest]][:MAX_CONTENT_BLOCKS]
        # On a very long page, the template is at the two ends.
        position = np.arange(len(keep))
        from_edge = np.minimum(position, position[::-1])
        from_edge[content] = -1
        return RememberedPage(
            address=self.address,
            blocks=np.unique(self.blocks[np.argsort(from_edge, kind="stable")[:MAX_BLOCKS]]),
            content=np.unique(self.blocks[content]),
            quality=round(min(max(quality, 0.0), 1.0), 3),
        )


def read_fingerprint(page: Page, words: Floats, url: str | None) -> Fingerprint | None:
    """None for a page with no site, or no text."""
    address = parse_address(url and unarchived(url))
    if not (address and page.blocks):
        return None
    path, _, parameters = address.path.partition("?")
    query = sorted(pair for pair in parse_qsl(parameters) if not pair[0].startswith(_TRACKING))
    blocks = np.array([_hash(text) for text in page.table.texts()], np.uint32)
    return Fingerprint(address.site, former_site_of(url), _hash(f"{path.rstrip('/')}?{query}"), blocks, words)


def _hash(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))
