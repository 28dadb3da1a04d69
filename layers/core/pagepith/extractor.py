"""The extraction call."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pagepith.corrections.item import CORRECTIONS_UNREADABLE, Correction
from pagepith.corrections.store import CorrectionStore, FolderCorrections
from pagepith.errors import BundleError, OptionError, PagepithError
from pagepith.llm.language_model import LanguageModel, choose_blocks
from pagepith.options import Options
from pagepith.page.model import Page
from pagepith.page.read import read_page
from pagepith.pipeline.context import ChooseBlocks, Context
from pagepith.pipeline.stages import select_content
from pagepith.result import Result
from pagepith.scoring.bundle import DEFAULT_BUNDLE, MANIFEST, Bundle, load_bundle
from pagepith.select.overrides import UNMATCHED
from pagepith.settings import path_setting
from pagepith.sites.names import address_of, canonical_of, site_of
from pagepith.sites.rules import SiteRules, all_match, with_rules
from pagepith.sites.store import FolderStore, ProfileStore
from pagepith.source.markup import read_markup

if TYPE_CHECKING:
    from pagepith.corrections.corrected_page import CorrectedPage
    from pagepith.corrections.repository import CorrectionRepository
    from pagepith.editable import EditablePage

BASELINE = "baseline"
"""Given as the model, it asks for the heuristic alone."""

log = logging.getLogger(__name__)


class Stores(NamedTuple):
    profiles: ProfileStore | None = None
    corrections: CorrectionStore | None = None


class Extractor:
    """A loaded bundle with default options. One may be shared between threads.

    `model` is a bundle's folder, or "baseline" for none; without it, `PAGEPITH_MODEL_PATH` or the shipped
    bundle serves. `site_profiles` is a folder that holds corrections. With `site_memory`, each page is also
    remembered there, and shapes the results of its site's later pages. `site_rules` is a TOML file, by
    default `PAGEPITH_SITE_RULES`. With a `language_model`, a doubtful page gets the local fallback and, if it
    is doubtful still, that model.
    """

    def __init__(
        self,
        model: str | PathLike[str] | None = None,
        options: Options | None = None,
        site_profiles: str | PathLike[str] | Stores | None = None,
        site_rules: str | PathLike[str] | None = None,
        language_model: LanguageModel | None = None,
        site_memory: bool = False,
    ) -> None:
        self.options = _checked(options) or Options()
        self._language_model: ChooseBlocks | None = None
        if language_model:
            self._language_model = partial(choose_blocks, language_model)
        self._stores = _stores_of(site_profiles, site_memory)
        site_rules = site_rules or path_setting("SITE_RULES")
        self.site_rules = SiteRules.load(Path(site_rules)) if site_rules else SiteRules()
        self._bundle: Bundle | None = None
        self._warnings: tuple[str, ...] = ()
        model = model or path_setting("MODEL_PATH")
        if model is None:
            try:
                self._bundle = load_bundle(DEFAULT_BUNDLE)
            except BundleError as error:
                log.warning("using the baseline alone: %s", error)
                self._warnings = ("model_unavailable",)
        elif str(model) != BASELINE:
            self._bundle = load_bundle(Path(model))

    @property
    def model_version(self) -> str:
        return self._bundle.version if self._bundle else BASELINE

    def extract(
        self,
        html: str | bytes,
        url: str | None = None,
        *,
        content_type: str | None = None,
        options: Options | None = None,
    ) -> Result:
        """Extract one page. `content_type` is its HTTP header, and `options` replace the extractor's own."""
        page, options = self._read(html, url, content_type, _checked(options) or self.options)
        corrections, warnings = self._corrected_pages_for(page)
        context = Context(
            page,
            options,
            self._bundle,
            profiles=self._stores.profiles,
            corrections=corrections,
            language_model=self._language_model,
            warnings=(*warnings, *self._warnings),
        )
        return Result(*select_content(context), options, self.model_version)

    def correct(
        self,
        html: str | bytes,
        url: str | None = None,
        *,
        text: str | None = None,
        keep: str | Sequence[str] | None = None,
        drop: str | Sequence[str] | None = None,
        content_type: str | None = None,
    ) -> Correction:
        """Say what a page's content is: its `text`, or CSS selectors to `keep` and `drop`, or both.

        From then on the page is extracted so, and its site's pages of the same template follow it, unless
        the correction's `scope` is `page`.
        """
        editable, shown = self.editable(html, url, content_type), None
        if self._language_model and text is None:
            shown = self.extract(html, url, content_type=content_type)
        return editable.save_as_asked(text, keep, drop, shown)

    def corrections(self, site: str | None = None) -> list[Correction]:
        """All, or those of one host. The oldest come first."""
        return sorted(self._corrections.listed(site), key=lambda correction: correction.created_at)

    def undo_correction(self, correction_id: str) -> None:
        """If the page had been corrected before, that correction counts again."""
        self._corrections.undo(correction_id)

    def export_corrections(self, folder: str | PathLike[str]) -> int:
        """Write the corrected pages as a corpus for `pagepith train`. Returns how many."""
        return self._corrections.export(Path(folder))

    def editable(
        self, html: str | bytes, url: str | None, content_type: str | None, options: Options | None = None
    ) -> EditablePage:
        """Internal: the page as it now stands, for those who correct it block by block."""
        from pagepith.editable import EditablePage  # brings in pydantic

        corrections, (page, options) = (
            self._corrections,
            self._read(html, url, content_type, options or self.options),
        )
        utf8 = read_markup(html, content_type, options.max_bytes, []).utf8
        return EditablePage(corrections, page, utf8, options, self._bundle)

    @property
    def _corrections(self) -> CorrectionRepository:
        if self._stores.corrections is None:
            raise OptionError("corrections need a folder to be kept in: give site_profiles")
        from pagepith.corrections.repository import CorrectionRepository  # brings in pydantic

        return CorrectionRepository(self._stores.corrections)

    def _read(
        self, html: str | bytes, url: str | None, content_type: str | None, options: Options
    ) -> tuple[Page, Options]:
        """The page, and the options with its site's rules and what a language model implies."""
        if url is not None and not isinstance(url, str):
            raise OptionError(f"url must be text, not {type(url).__name__}")
        options = replace(options, fallback=True) if self._language_model else options
        rules = self.site_rules.of(url)
        ruled = with_rules(options, rules)
        page = read_page(html, url, content_type, options.max_bytes, ruled.exclude)
        if self.site_rules.rules and not site_of(url):
            rules = self.site_rules.of(page.url if site_of(page.url) else canonical_of(page))
            ruled = with_rules(options, rules)
            if ruled.exclude != options.exclude:
                page = read_page(html, url, content_type, options.max_bytes, ruled.exclude)
        if not all_match(page, rules):
            page = replace(page, warnings=(*page.warnings, UNMATCHED))
        return page, ruled

    def _corrected_pages_for(self, page: Page) -> tuple[Sequence[CorrectedPage], tuple[str, ...]]:
        """Trouble with the store becomes a warning."""
        if self._stores.corrections is None:
            return (), ()
        try:
            return self._corrections.corrected_pages(address_of(page), canonical_of(page)), ()
        except PagepithError as error:
            log.warning("extracting without corrections: %s", error)
            return (), (CORRECTIONS_UNREADABLE,)


def extract(
    html: str | bytes,
    url: str | None = None,
    *,
    content_type: str | None = None,
    options: Options | None = None,
    model: str | PathLike[str] | None = None,
    site_rules: str | PathLike[str] | None = None,
) -> Result:
    """The main content of a page. Pass bytes where you have them: the page names its encoding."""
    return shared_extractor(model, site_rules).extract(html, url, content_type=content_type, options=options)


def shared_extractor(
    model: str | PathLike[str] | None = None, site_rules: str | PathLike[str] | None = None
) -> Extractor:
    model, site_rules = model or path_setting("MODEL_PATH"), site_rules or path_setting("SITE_RULES")
    folder, rules = (Path(given) if given else None for given in (model, site_rules))
    files = (folder / MANIFEST if folder else None, rules)
    written = tuple(path.stat().st_mtime_ns if path and path.is_file() else 0 for path in files)
    return _cached_extractor(folder, rules, written)


def with_site_rules(extractor: Extractor, rules: SiteRules) -> Extractor:
    """For rules that come from no file. The two extractors share their models."""
    ruled = copy(extractor)
    ruled.site_rules = rules
    return ruled


def with_language_model(extractor: Extractor, choose: ChooseBlocks) -> Extractor:
    """For a model that is not behind OpenAI's protocol. The two extractors share their bundle."""
    helped = copy(extractor)
    helped._language_model = choose
    return helped


@lru_cache(maxsize=4)
def _cached_extractor(model: Path | None, site_rules: Path | None, written: tuple[int, ...]) -> Extractor:
    """`written` is part of the key, so that a bundle or rules that changed in place are loaded again."""
    return Extractor(model, site_rules=site_rules)


def _stores_of(given: str | PathLike[str] | Stores | None, site_memory: bool) -> Stores:
    if isinstance(given, str | PathLike):
        return Stores(FolderStore(Path(given)) if site_memory else None, FolderCorrections(Path(given)))
    if site_memory and given is None:
        raise OptionError("site memory needs a folder to be kept in: give site_profiles (--site-profiles)")
    return given or Stores()


def _checked(options: Options | None) -> Options | None:
    if options is not None and not isinstance(options, Options):
        raise OptionError(f"options must be a pagepith.Options, not {type(options).__name__}")
    return options
