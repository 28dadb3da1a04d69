"""Which of the addresses that a crawl meets it queues, and in which order it visits them."""

from collections.abc import Iterable
from posixpath import splitext

from scrapy.linkextractors import IGNORED_EXTENSIONS

from pagepith.crawl.links import Links
from pagepith.crawl.listings import Listing
from pagepith.crawl.plan import DEFAULT_MAX_DEPTH, Plan
from pagepith.crawl.scope import is_within, scope_of
from pagepith.crawl.state import Role, State, Visit
from pagepith.crawl.traps import Traps, has_looping_path
from pagepith.crawl.urls import place_of, resolved, site_of

_NOT_PAGES = {f".{name}" for name in (*IGNORED_EXTENSIONS, "gz", "tgz", "xz", "whl", "epub", "woff", "woff2")}


class Frontier:
    def __init__(self, plan: Plan, state: State) -> None:
        self._plan, self._state = plan, state
        self.traps = Traps(plan.max_repeats)
        rows = state.execute("SELECT place, is_for_links FROM scopes").fetchall()
        self.link_scopes = {place for place, is_for_links in rows if is_for_links}
        """Empty if no links are followed."""
        self._listing_scopes = {place for place, is_for_links in rows if not is_for_links}
        self._met: set[int] = set()
        """Hashes of the links that need no second look."""

    def begin(self) -> None:
        for url in self._plan.starts:
            self._state.enqueue(Visit(url, "start", may_be_private=True))
        for url in self._plan.listed:
            if self._plan.matches(url) and (not self._plan.scopes or is_within(url, self._plan.scopes)):
                self._state.enqueue(Visit(url, "named", may_be_private=True))
            else:
                self._state.pass_over(url, "outside_scope" if self._plan.matches(url) else "pattern")

    def next(self, after: int, starts: bool) -> tuple[int, Visit] | None:
        while found := self._state.waiting(after, starts):
            after, visit = found
            if not self._is_trap(visit):
                break
            self._state.execute("DELETE FROM queue WHERE url = ?", (visit.url,))
            self._state.pass_over(visit.url, "endless")
        return found

    def follow_links(self, page: Visit, links: Links, is_repeat: bool) -> None:
        """`page.may_be_private` is that of its response."""
        if page.role == "start" or (page.role == "named" and self._plan.max_depth):
            self._widen(self._scopes_of(page, links), for_links=True)
        if not self.link_scopes or page.role == "recheck":
            return
        if is_repeat:
            self.traps.count_repeat(page.url)
        for url in links.followed:
            if hash(url) not in self._met:
                link = Visit(url, "link", page.may_be_private, page.depth + 1, is_from_repeat=is_repeat)
                if self._offer(link, self.link_scopes) != "too_deep" and not is_repeat:
                    self._met.add(hash(url))
        for url in links.nofollow:
            self._state.pass_over(url, "nofollow")

    def follow_listing(self, source: Visit, listing: Listing) -> int:
        """Returns how many of its addresses were queued."""
        if source.role in ("start", "named"):
            self._widen([site_of(source.url)], for_links=False)
            if self._plan.max_depth:
                self._widen([site_of(source.url)], for_links=True)
        role: Role = "sitemap" if listing.is_index else "listed"
        queued = 0
        for address in listing.addresses:
            if not (url := resolved(source.url, address)):
                self._state.pass_over(address[:2000], "bad_address")
                continue
            # Nested indexes count as redirects do, so that they end.
            visit = Visit(
                url, role, source.may_be_private, redirects=(source.redirects + 1) * listing.is_index
            )
            queued += not self._offer(visit, self._listing_scopes)
        return queued

    def follow_redirect(self, source: Visit, url: str) -> None:
        visit = source._replace(url=url, redirects=source.redirects + 1)
        if source.role in ("start", "named"):
            self._state.enqueue(visit)
        else:
            self._offer(visit, self.link_scopes if source.role == "link" else {site_of(source.url)})

    def _scopes_of(self, start: Visit, links: Links) -> list[str]:
        """`/` that redirects to `/en/welcome` still stands for the whole site."""
        named = [f"{place_of(url).rstrip('/')}/" for url in self._plan.starts] if start.redirects else []
        return [place for place in named if is_within(start.url, {place})] or [
            scope_of(start.url, links.followed)
        ]

    def _offer(self, visit: Visit, scopes: set[str]) -> str | None:
        """Queues it, or returns the reason for passing it over."""
        reason = None if visit.role == "sitemap" else self._reason_to_pass(visit, scopes)
        if reason:
            self._state.pass_over(visit.url, reason)
        else:
            self._state.enqueue(visit)
        return reason

    def _reason_to_pass(self, visit: Visit, scopes: set[str]) -> str | None:
        url, max_depth = visit.url, self._plan.max_depth
        if not is_within(url, self._plan.scopes or scopes):
            return "outside_scope"
        if not self._plan.matches(url):
            return "pattern"
        if visit.role == "link" and splitext(place_of(url))[1].lower() in _NOT_PAGES:
            return "not_a_page"
        if visit.depth > (DEFAULT_MAX_DEPTH if max_depth is None else max_depth):
            return "too_deep"
        return "endless" if (visit.role == "link" and has_looping_path(url)) or self._is_trap(visit) else None

    def _is_trap(self, visit: Visit) -> bool:
        """A page that an earlier crawl took is no trap, so that each crawl ends at the same pages."""
        return (
            visit.is_from_repeat
            and self.traps.is_exhausted(visit.url)
            and not self._state.is_known(visit.url)
        )

    def _widen(self, places: Iterable[str], for_links: bool) -> None:
        for place in places:
            (self.link_scopes if for_links else self._listing_scopes).add(place)
            self._state.execute("INSERT OR IGNORE INTO scopes VALUES (?, ?)", (place, for_links))
