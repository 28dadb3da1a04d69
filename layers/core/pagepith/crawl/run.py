"""One crawl. Answers are taken in the order of the queue, so the same site always gives the same pages."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing
from typing import NamedTuple
from urllib.parse import urlsplit

from scrapy.http import Response

from pagepith.batch.formats import Form, Outcome, Written
from pagepith.batch.guidance import Guidance
from pagepith.batch.items import Failure
from pagepith.batch.ledger import Done
from pagepith.batch.output import BatchOutput
from pagepith.batch.pool import Setup, run_all
from pagepith.batch.sources import Source
from pagepith.crawl import answers
from pagepith.crawl.answers import GONE, Failed, Meaning, Page, Redirect, Skipped
from pagepith.crawl.engine import MOST_IN_FLIGHT, Answer, Engine
from pagepith.crawl.frontier import Frontier
from pagepith.crawl.listings import Listing
from pagepith.crawl.plan import Plan
from pagepith.crawl.state import Known, State, Visit
from pagepith.crawl.uploads import Uploads
from pagepith.crawl.urls import without_index_file
from pagepith.errors import FetchError
from pagepith.web.download import MOST_REDIRECTS
from pagepith.web.guard import MAY_BE_PRIVATE

_NOTICES = ("maintenance", "database_error", "bot_challenge")
_REFUSALS = {
    "gone": ("http_error", "it answered with status 404 or 410"),
    "robots": ("robots", "the site's robots.txt does not allow it"),
    "not_a_page": ("not_html", "it is no page, sitemap or feed"),
}


class Tools(NamedTuple):
    setup: Setup
    form: Form
    workers: int
    engine: Engine
    uploads: Uploads | None
    on_visit: Callable[[Failure | None], None]


class Crawl:
    def __init__(self, plan: Plan, state: State, output: BatchOutput, tools: Tools) -> None:
        self._plan, self._state, self._output, self._tools = plan, state, output, tools
        self._guidance = Guidance(tools.setup, tools.form.filters)
        self._extracting: deque[tuple[Visit, Known, Source]] = deque()
        self._pages = 0
        self._first_addresses: dict[tuple[str, int], str] = {}
        """By a page's address without its index file, and its checksum."""
        self._is_resumed = state.open(plan, has_pages=bool(self._in_output()))
        self.frontier = Frontier(plan, state)

    def run(self) -> bool:
        """Returns whether the crawl was complete."""
        if self._is_resumed:
            self._resume()
        with self._state.transaction():
            self.frontier.begin()
        self._visit_all()
        unsure = self._state.execute("SELECT 1 FROM queue WHERE may_hide_pages OR ending IS NULL").fetchone()
        is_complete = not (unsure or self._plan.is_partial)
        if not is_complete and self._pages < self._plan.max_pages and self._queue_unvisited_pages():
            self._visit_all()
        self._remove_gone(is_complete)
        for url, reason in self._state.skipped():
            self._output.skip(url, reason)
        self._state.finish()
        return is_complete

    def _resume(self) -> None:
        """Failures are tried again, and so are pages that the kill kept from the output."""
        for url in self._state.ended_as("failed"):
            self._state.end(url, None)
        for url in self._state.ended_as("page"):
            if (known := self._state.known(url)) and self._is_current(url, known):
                self._first_addresses[without_index_file(url), known.checksum] = url
                self._output.keep(url)
                self._pages += 1
            else:
                self._state.end(url, None)

    def _visit_all(self) -> None:
        tools = self._tools
        # Forking beside Scrapy's thread could copy a held lock.
        outcomes = run_all(self._changed_pages(), tools.setup, tools.workers, tools.form, "spawn")
        with closing(outcomes):
            for outcome in outcomes:
                self._write(*self._extracting.popleft(), outcome)

    def _changed_pages(self) -> Iterator[Source]:
        # The starts come first, since the scope follows from them.
        for starts in (True, False):
            for visit, meaning in self._fetched(starts):
                with self._state.transaction():
                    source = self._take(visit, meaning)
                if source:
                    yield source

    def _fetched(self, starts: bool) -> Iterator[tuple[Visit, Meaning]]:
        engine, max_bytes = self._tools.engine, self._tools.setup.options.max_bytes
        in_flight: deque[tuple[Visit, Known | None, Future[Answer]]] = deque()
        number = 0
        while True:
            room = min(MOST_IN_FLIGHT, self._plan.max_pages - self._pages)
            while len(in_flight) < room and (found := self.frontier.next(number, starts)):
                number, visit = found
                known = self._state.known(visit.url)
                known = known if known and self._is_current(visit.url, known) else None
                meta = {
                    "max_bytes": answers.size_limit(visit, max_bytes),
                    MAY_BE_PRIVATE: visit.may_be_private,
                }
                in_flight.append((visit, known, engine.submit(visit.url, answers.conditions(known), meta)))
            if not in_flight:
                return
            visit, known, future = in_flight.popleft()
            answer = engine.answer(future)
            meaning = answers.meaning_of(answer, visit, known, self.frontier.traps, max_bytes)
            yield (
                visit._replace(
                    may_be_private=isinstance(answer, Response) and MAY_BE_PRIVATE in answer.flags
                ),
                meaning,
            )

    def _take(self, visit: Visit, meaning: Meaning) -> Source | None:
        """Returns a page that needs extracting. Any other visit ends here."""
        if isinstance(meaning, Page):
            return self._take_page(visit, meaning)
        if isinstance(meaning, Redirect):
            self._take_redirect(visit, meaning)
        elif isinstance(meaning, Listing):
            self._take_listing(visit, meaning)
        elif isinstance(meaning, Skipped):
            self._take_skipped(visit, meaning)
        else:
            self._fail(visit, meaning)
        return None

    def _take_page(self, visit: Visit, page: Page) -> Source | None:
        url, known = visit.url, page.known
        self.frontier.follow_links(visit, known.links, known.is_repeat)
        first = self._first_addresses.setdefault((without_index_file(url), known.checksum), url)
        if first != url:
            self._state.end(url, "moved", first)
            self._tools.on_visit(None)
            return None
        self._pages += 1
        if page.source and not self._is_current(url, known):
            self._extracting.append((visit, known, page.source))
            return page.source
        self._output.keep(url)
        before = self._state.known(url) if page.source else known
        self._end_page(url, known._replace(is_notice=bool(before and before.is_notice)))
        return None

    def _take_redirect(self, visit: Visit, redirect: Redirect) -> None:
        if (
            visit.redirects >= MOST_REDIRECTS
            or self._state.last_ending(redirect.url, MOST_REDIRECTS)[0] == visit.url
        ):
            return self._fail(visit, Failed(FetchError.code, "it redirects without end", is_temporary=False))
        self.frontier.follow_redirect(visit, redirect.url)
        # During an outage, every page may lead to one notice. A page that does so in two crawls is removed.
        was_known = self._state.is_known(visit.url) or self._state.was_listing(visit.url)
        may_be_outage = was_known and not redirect.is_permanent
        self._state.forget(visit.url)
        self._state.end(
            visit.url, "moved" if redirect.is_permanent else "redirect", redirect.url, may_be_outage
        )
        self._tools.on_visit(None)

    def _take_listing(self, visit: Visit, listing: Listing) -> None:
        if listing.is_index and visit.redirects >= MOST_REDIRECTS:
            return self._fail(visit, Failed("bad_sitemap", "sitemap indexes are nested without end", False))
        queued = self.frontier.follow_listing(visit, listing)
        is_partial = listing.is_feed or (not queued and visit.role != "sitemap")
        self._state.execute("INSERT OR IGNORE INTO listings VALUES (?)", (visit.url,))
        self._state.end(visit.url, "listing", may_hide_pages=is_partial)
        self._tools.on_visit(None)

    def _take_skipped(self, visit: Visit, skipped: Skipped) -> None:
        if visit.role in ("start", "sitemap") or (visit.role == "named" and skipped == GONE):
            self._fail(visit, Failed(*_REFUSALS[skipped.reason], is_temporary=False), is_gone=skipped == GONE)
        else:
            self._state.end(visit.url, "gone" if skipped == GONE else "skipped", skipped.reason)
            self._tools.on_visit(None)

    def _fail(self, visit: Visit, failed: Failed, is_gone: bool = False) -> None:
        """The page's earlier result stays, unless it is gone."""
        may_have_links = not is_gone and (failed.is_temporary or self._state.is_known(visit.url))
        may_hide_pages = (
            visit.role in ("start", "sitemap")
            or (may_have_links and bool(self.frontier.link_scopes or visit.redirects))
            or self._state.was_listing(visit.url)
        )
        self._state.end(visit.url, "failed", GONE.reason if is_gone else None, may_hide_pages)
        failure = Failure(visit.url, failed.code, failed.message)
        self._output.add(failure, Done())
        self._tools.on_visit(failure)

    def _write(self, visit: Visit, known: Known, source: Source, outcome: Outcome) -> None:
        if isinstance(outcome, Failure):
            return self._fail(visit, Failed(outcome.code, outcome.message, is_temporary=False))
        # A page that turns into a notice is a server's error. One that always read so may be about errors.
        notice, before = (
            next((w for w in outcome.warnings if w in _NOTICES), None),
            self._state.known(visit.url),
        )
        if notice and before and not before.is_notice and before.checksum != known.checksum:
            return self._fail(
                visit, Failed(notice, "the site sent a notice in place of the page", is_temporary=True)
            )
        known = known._replace(is_notice=bool(notice))
        uploads = self._tools.uploads
        if uploads and isinstance(outcome, Written) and not uploads.has(visit.url, known.checksum):
            uploads.put(source, known.checksum)
            self._output.counts["uploaded"] += 1
        self._output.add(outcome, self._done(visit.url, known))
        with self._state.transaction():
            self._end_page(visit.url, known)

    def _end_page(self, url: str, known: Known) -> None:
        self._state.remember(url, known)
        self._state.end(url, "page")
        self._tools.on_visit(None)

    def _done(self, url: str, known: Known) -> Done:
        return Done(self._guidance.version_of(known.checksum, url), page_id=url)

    def _is_current(self, url: str, known: Known) -> bool:
        """Whether the output, and the bucket if there is one, have this version of the page."""
        if not self._output.is_done(url, self._done(url, known)):
            return False
        uploads = self._tools.uploads
        is_filtered = self._output.ledger.execute(
            "SELECT 1 FROM filtered WHERE source = ?", (url,)
        ).fetchone()
        return not uploads or bool(is_filtered) or uploads.has(url, known.checksum)

    def _in_output(self) -> list[str]:
        return [
            url
            for (url,) in self._output.ledger.execute(
                "SELECT source FROM done UNION SELECT source FROM filtered"
            )
        ]

    def _queue_unvisited_pages(self) -> bool:
        """A crawl that may have missed pages asks for each of them, and so still learns of edits and 404s."""
        query = "SELECT url FROM queue WHERE may_be_private"
        private_hosts = {urlsplit(url).hostname for (url,) in self._state.execute(query)}
        with self._state.transaction():
            for url in filter(self._plan.matches, self._in_output()):
                self._state.enqueue(Visit(url, "recheck", urlsplit(url).hostname in private_hosts))
        return self._state.waiting(0, starts=False) is not None

    def _remove_gone(self, is_complete: bool) -> None:
        gone = [url for url in self._in_output() if self._is_gone(url, is_complete)]
        self._output.remove(gone)
        with self._state.transaction():
            for url in gone:
                self._state.forget(url)
        if self._tools.uploads:
            kept = self._output.ledger.execute("SELECT source FROM done EXCEPT SELECT source FROM filtered")
            filtered = self._output.ledger.execute("SELECT source FROM filtered").fetchall()
            # Rows of Parquet that wait for their part are not in the ledger yet.
            pages = {url for (url,) in kept} | set(self._state.ended_as("page")) - {
                url for (url,) in filtered
            }
            self._output.counts["deleted from the bucket"] = self._tools.uploads.keep_only(pages)

    def _is_gone(self, url: str, is_complete: bool) -> bool:
        ending, detail = self._state.ending(url)
        if ending in ("gone", "failed"):
            return detail == GONE.reason
        if ending == "moved" and self._state.last_ending(url, MOST_REDIRECTS)[1] in ("page", "gone"):
            return True
        return is_complete and ending != "page"
