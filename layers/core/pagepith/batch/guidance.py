"""The rules, corrections and filters that apply to a page. When they change, the page is done again."""

import zlib
from collections import defaultdict

from pagepith.batch.filters import Filters
from pagepith.batch.ledger import Version
from pagepith.batch.pool import Setup
from pagepith.extractor import BASELINE, Extractor
from pagepith.sites.names import site_of


class Guidance:
    def __init__(self, setup: Setup, filters: Filters) -> None:
        self._filters = "" if filters == Filters() else str(filters)
        extractor = Extractor(BASELINE, None, setup.site_profiles, setup.site_rules)
        self._rules = extractor.site_rules
        self._corrections: defaultdict[str, str] = defaultdict(str)
        for correction in extractor.corrections() if setup.site_profiles else ():
            self._corrections[correction.site] += f"{correction.id}{correction.created_at}"
        rules = "".join(f"{rule.patterns}{rule.options}" for rule in self._rules.rules)
        self._all = rules + "".join(self._corrections.values())

    def version_of(self, checksum: int, url: str | None) -> Version:
        """`checksum` is the CRC-32 of the page's bytes."""
        applied = f"{url or ''}{self._of(url)}{self._filters}"
        return Version(checksum, zlib.crc32(applied.encode(errors="surrogatepass")))

    def _of(self, url: str | None) -> str:
        """Empty where there are none. Without a site all count, since the canonical link may name any."""
        if not self._all or not site_of(url):
            return self._all
        return "".join(str(rule.options) for rule in self._rules.of(url)) + self._corrections.get(
            site_of(url), ""
        )
