"""The rules and corrections that apply to a page. When they change, a batch does the page again."""

from collections import defaultdict

from pagepith.batch.pool import Setup
from pagepith.extractor import BASELINE, Extractor
from pagepith.sites.names import site_of


class Guidance:
    def __init__(self, setup: Setup) -> None:
        extractor = Extractor(BASELINE, None, setup.site_profiles, setup.site_rules)
        self._rules = extractor.site_rules
        self._corrections: defaultdict[str, str] = defaultdict(str)
        for correction in extractor.corrections() if setup.site_profiles else ():
            self._corrections[correction.site] += f"{correction.id}{correction.created_at}"
        rules = "".join(f"{rule.patterns}{rule.options}" for rule in self._rules.rules)
        self._all = rules + "".join(self._corrections.values())

    def of(self, url: str | None) -> str:
        """Empty where there are none. Without a site all count, since the canonical link may name any."""
        if not self._all or not site_of(url):
            return self._all
        return "".join(str(rule.options) for rule in self._rules.of(url)) + self._corrections.get(
            site_of(url), ""
        )
