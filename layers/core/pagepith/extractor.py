"""The extraction call."""

import logging
from dataclasses import replace
from functools import lru_cache
from os import PathLike
from pathlib import Path

from pagepith.errors import BundleError, OptionError
from pagepith.options import Options
from pagepith.page.read import read_page
from pagepith.pipeline import select_content
from pagepith.result import Result
from pagepith.scoring.bundle import DEFAULT_BUNDLE, MANIFEST, Bundle, load_bundle
from pagepith.settings import path_setting
from pagepith.sites.store import FolderStore, ProfileStore

BASELINE = "baseline"
"""Given as the model, it asks for the heuristic alone."""

log = logging.getLogger(__name__)


class Extractor:
    """A loaded bundle with default options. One may be shared between threads.

    `model` is a bundle's folder, or "baseline" for none; without it, `PAGEPITH_MODEL_PATH` or the shipped
    bundle serves. `site_profiles` is a folder in which to remember sites; without it, nothing is remembered.
    """

    def __init__(
        self,
        model: str | PathLike[str] | None = None,
        options: Options | None = None,
        site_profiles: str | PathLike[str] | ProfileStore | None = None,
    ) -> None:
        self.options = _checked(options) or Options()
        self._store = (
            FolderStore(Path(site_profiles)) if isinstance(site_profiles, str | PathLike) else site_profiles
        )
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
        options = _checked(options) or self.options
        if url is not None and not isinstance(url, str):
            raise OptionError(f"url must be text, not {type(url).__name__}")
        page = read_page(html, url, content_type, options.max_bytes, options.exclude)
        page, selection = select_content(page, options, self._bundle, self._store)
        selection = replace(selection, warnings=selection.warnings + self._warnings)
        return Result(page, selection, options, self.model_version)


def extract(
    html: str | bytes,
    url: str | None = None,
    *,
    content_type: str | None = None,
    options: Options | None = None,
    model: str | PathLike[str] | None = None,
) -> Result:
    """The main content of a page. Pass bytes where you have them: the page names its encoding."""
    return shared_extractor(model).extract(html, url, content_type=content_type, options=options)


def shared_extractor(model: str | PathLike[str] | None = None) -> Extractor:
    model = model or path_setting("MODEL_PATH")
    if not model:
        return _cached_extractor(None, 0)
    manifest = Path(model, MANIFEST)
    return _cached_extractor(Path(model), manifest.stat().st_mtime_ns if manifest.is_file() else 0)


@lru_cache(maxsize=4)
def _cached_extractor(model: Path | None, written: int) -> Extractor:
    """`written` is part of the key, so that a bundle trained again in place is loaded again."""
    return Extractor(model)


def _checked(options: Options | None) -> Options | None:
    if options is not None and not isinstance(options, Options):
        raise OptionError(f"options must be a pagepith.Options, not {type(options).__name__}")
    return options
