"""What a bundle needs of the code that serves it: its feature columns, its constants and its rules."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, Self

from pagepith.errors import BundleError
from pagepith.scoring._core import Columns

RULES = (
    "drop_copyright_line",
    "drop_article_comments",
    "keep_attached_tables",
    "keep_captions",
    "drop_repeats",
    "drop_repeats_outside_forums",
    "keep_footnotes",
    "keep_lists_and_tables_whole",
    "keep_section_headings",
)
"""Those of select/rules.py, in the order in which they are applied."""


class ModelColumns(NamedTuple):
    page_type: Columns
    network_blocks: Columns
    network_regions: Columns
    trees: Columns
    """Also the fallback's trees and the adapters."""
    quality: Columns


@dataclass(frozen=True, kw_only=True)
class Spec:
    columns: ModelColumns
    rules: tuple[str, ...]
    settled_log_odds: float
    """The trees are spared the blocks that the network scores no higher: they would only agree."""
    fallback_network_share: float
    """The networks' own share, beside the trees', in the fallback's probabilities."""
    site_repeated: float
    """In log-odds, for text that a site's other pages have too."""
    site_repeated_in_article: float
    """On top of that. Products and manuals share real content between their pages; articles seldom do."""
    site_placed: float
    """For a block where the other pages had their content."""
    sure_log_odds: float = 1e9
    """Nor do they read the blocks that it scores at least this high."""
    # The bundles of earlier releases need these five.
    sure_f1: float = 1
    """A version 1 policy does not run on a page that is expected to score this well."""
    ensemble_blocks: float = 0
    """A page of no more blocks gets all the networks at once. One alone is erratic, and all are cheap."""
    small_page_blocks: float = 1
    small_page_log_odds: float = 0
    """The head start of what the baseline keeps. It fades to nothing at `small_page_blocks`."""
    manual_log_odds: float = 0
    """The head start of every block of a manual, where a lost line costs more than a stray one."""

    @classmethod
    def parse(cls, document: Any) -> Self:
        try:
            columns = ModelColumns(**{model: Columns(names) for model, names in document["columns"].items()})
            spec = cls(**{**document, "columns": columns, "rules": tuple(document["rules"])})
            if not all(map(math.isfinite, spec._constants().values())) or spec.small_page_blocks <= 0:
                raise ValueError("a constant is out of range")
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise BundleError(f"the manifest's `spec` is damaged: {error!r}") from error
        if unknown := [rule for rule in spec.rules if rule not in RULES]:
            raise BundleError(
                f"the bundle asks for the rule {unknown[0]!r}, which this pagepith does not have"
            )
        return spec

    def to_document(self) -> dict[str, Any]:
        columns = {model: list(names.names) for model, names in self.columns._asdict().items()}
        return {**self._constants(), "rules": list(self.rules), "columns": columns}

    def _constants(self) -> Mapping[str, float]:
        return {field.name: getattr(self, field.name) for field in fields(self) if field.type is float}


@cache
def first_spec() -> Spec:
    """That of every bundle of format version 1, which had none of its own."""
    return Spec.parse(json.loads((Path(__file__).parent / "data" / "spec-1.json").read_bytes()))
