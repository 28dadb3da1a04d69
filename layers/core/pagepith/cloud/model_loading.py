"""An extractor for a bundle that the service did not ship, tested on a page before use."""

import tempfile
from pathlib import Path

from pagepith import Extractor, Options
from pagepith.cloud.model_store import ModelStore, Release
from pagepith.errors import BundleError
from pagepith.extractor import Stores

_TRIAL_PAGE = (
    "<title>Trial</title><nav><a href=/>Home</a></nav><h1>Trial</h1>" + "<p>A page to try it on.</p>" * 3
)


def load_extractor(folder: Path, stores: Stores | None = None) -> Extractor:
    """A bundle with the right hashes can still be unable to run, so try it on a page first."""
    try:
        trial = Extractor(folder)
        trial.extract(_TRIAL_PAGE, options=Options(fallback=True, quality_threshold=1.0))
    except BundleError:
        raise
    except Exception as error:  # onnxruntime's errors have no common base
        raise BundleError(f"the bundle fails on a trial page: {error}") from error
    return Extractor(folder, site_profiles=stores) if stores else trial


def load_release(store: ModelStore, release: Release, stores: Stores | None = None) -> Extractor:
    with tempfile.TemporaryDirectory() as scratch:
        store.download(release, Path(scratch, "bundle"))
        return load_extractor(Path(scratch, "bundle"), stores)
