"""What a new bundle's models read, and which constants and rules serve them."""

from collections.abc import Mapping
from typing import Any

from pagepith.scoring.bundle import FORMAT_VERSION
from pagepith.scoring.features import FEATURE_VERSION
from pagepith.scoring.spec import RULES, Spec, first_spec

_BLOCK_ECHOES = ("block.echo", "block.in_lead")
_REGION_ECHOES = ("echo", "in_lead", "kin")
_LOSSES = ("hole_words", "hole_prose", "largest_hole", "prose_before", "prose_after")
_LOST_PARTS = ("main_dropped", "description_dropped", "structured_dropped")
_ADDED_COLUMNS = {
    "network_blocks": _BLOCK_ECHOES,
    "network_regions": [f"region.{name}" for name in _REGION_ECHOES],
    "trees": [
        *_BLOCK_ECHOES,
        *("next.echo", "previous.echo"),
        *(f"{level}.{name}" for level in ("region", "parent", "grandparent") for name in _REGION_ECHOES),
    ],
    "quality": [
        *(f"selection.{name}" for name in (*_LOSSES, *_LOST_PARTS)),
        *("kept.echo", "kept.in_lead", "kept.past_other_h1", "kept.in_other_article"),
    ],
}
_RETIRED_RULES = ("drop_repeats",)


def training_spec() -> Spec:
    document = first_spec().to_document()
    for model, names in _ADDED_COLUMNS.items():
        document["columns"][model] += names
    rules = [rule for rule in RULES if rule not in _RETIRED_RULES]
    # Spliced pages do not yet teach all that the prior does for pages of a few blocks.
    constants = {"small_page_log_odds": 2, "ensemble_blocks": 150, "manual_log_odds": 1}
    return Spec.parse(document | constants | {"rules": rules})


def requirements(inherited: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """The part of a manifest that says what its models need. Inherited models need what they always did."""
    if inherited is not None:
        return {
            key: inherited[key] for key in ("format_version", "feature_version", "spec") if key in inherited
        }
    spec = training_spec().to_document()
    return {"format_version": FORMAT_VERSION, "feature_version": FEATURE_VERSION, "spec": spec}
