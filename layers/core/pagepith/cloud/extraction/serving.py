"""The extractor that a warm function uses, refreshed from the model bucket."""

import logging
import time

from pagepith import Extractor
from pagepith.cloud.aws.clients import aws_errors
from pagepith.cloud.errors import CloudError, FormatError
from pagepith.cloud.model_loading import load_release
from pagepith.cloud.model_store import SITE_RULES, ModelStore, Release
from pagepith.corrections.item import CORRECTIONS_UNREADABLE
from pagepith.errors import BundleError, OptionError
from pagepith.extractor import Stores, with_site_rules
from pagepith.sites.rules import SiteRules
from pagepith.sites.store import StoreError

UNREACHABLE = "model_store_unreachable"
REFUSED = "model_update_refused"
RULES_REFUSED = "site_rules_refused"

logger = logging.getLogger(__name__)


def is_degraded(warnings: list[str]) -> bool:
    """Whether a result was made without something that the stack should have given it."""
    lacks = {
        UNREACHABLE,
        REFUSED,
        RULES_REFUSED,
        StoreError.code,
        CORRECTIONS_UNREADABLE,
        "model_unavailable",
    }
    return not lacks.isdisjoint(warnings)


class ServingModel:
    def __init__(self, store: ModelStore, refresh_seconds: float, stores: Stores | None = None) -> None:
        self._store = store
        self._refresh_seconds = refresh_seconds
        self._stores = stores
        self._shipped = self._extractor = Extractor(site_profiles=stores)
        self._rules = SiteRules()
        self._release: Release | None = None
        self._warnings: list[str] = []
        self._due = 0.0

    def current(self) -> tuple[Extractor, list[str]]:
        """The last good extractor, and warnings if that may not be the one that `current.json` names."""
        if time.monotonic() >= self._due:
            self._warnings = []
            for refresh, refused in ((self._refresh, REFUSED), (self._refresh_rules, RULES_REFUSED)):
                try:
                    with aws_errors("read the model bucket"):
                        refresh()
                except (CloudError, BundleError, FormatError, OptionError, OSError) as error:
                    self._warnings.append(UNREACHABLE if isinstance(error, CloudError) else refused)
                    logger.warning("%s: %s", self._warnings[-1], error)
                    if isinstance(error, CloudError):
                        break
            self._due = time.monotonic() + self._refresh_seconds
        return with_site_rules(self._extractor, self._rules), self._warnings

    def _refresh_rules(self) -> None:
        self._rules = SiteRules.parse(self._store.bucket.read(SITE_RULES)[0] or b"", SITE_RULES)

    def _refresh(self) -> None:
        current, _ = self._store.current()
        if current is None or current.release is None:
            self._extractor, self._release = self._shipped, None
        elif current.release != self._release:
            try:
                self._load(current.release)
            except BundleError:
                # A function that has just started has no last good bundle yet, so it looks for one.
                if self._release is None:
                    self._load_any(current.earlier)
                raise

    def _load_any(self, releases: list[Release]) -> None:
        for release in releases:
            try:
                return self._load(release)
            except BundleError as error:
                logger.warning("skipping %s: %s", release.model_version, error)

    def _load(self, release: Release) -> None:
        self._extractor, self._release = load_release(self._store, release, self._stores), release
