"""The pages that a job trains on, from its input channels."""

import json
from dataclasses import replace
from pathlib import Path

from pagepith.errors import DataError
from pagepith.evaluation.corpus import CorpusPage, read_corpus

HOLDOUT_VERSION = 1


def training_pages(channels: Path, model_label_weight: float) -> list[CorpusPage]:
    """None from the gate's sites. For one URL, a correction outranks the corpus, and both a model's label."""
    held_out = _held_out_sites(channels / "holdout" / "holdout.json")
    pages: list[CorpusPage] = []
    for channel, weight in (("corrections", 1.0), ("corpus", 1.0), ("model-labelled", model_label_weight)):
        if weight and (channel == "corpus" or (channels / channel / "html").is_dir()):
            taken = {page.url for page in pages}
            found = read_corpus(channels / channel)
            pages += [
                replace(p, weight=weight) for p in found if p.site not in held_out and p.url not in taken
            ]
    return pages


def _held_out_sites(path: Path) -> set[str]:
    try:
        document = json.loads(path.read_bytes())
        version, sites = document["schema_version"], set(document["sites"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise DataError(f"cannot read the gate's sites from {path}: {error!r}") from error
    if version != HOLDOUT_VERSION:
        raise DataError(f"{path} has schema version {version}; this pagepith reads {HOLDOUT_VERSION}")
    return sites
