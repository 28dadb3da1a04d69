"""Playing an exported policy on a scored page."""

from __future__ import annotations

import numpy as np

from pagepith.arrays import Mask
from pagepith.policy.actions import ACTION_NAMES
from pagepith.policy.episode import Episode
from pagepith.policy.regions import blocks_in
from pagepith.scoring.bundle import Bundle
from pagepith.select.scored import ScoredPage
from pagepith.select.selection import Step
from pagepith.select.site_evidence import SiteEvidence

IDLE = "idle"
"""The ONNX property of a policy that training did not accept. It would never edit, so it is not run."""


def has_policy(bundle: Bundle) -> bool:
    return "policy" in bundle and IDLE not in bundle.session("policy").get_modelmeta().custom_metadata_map


def refine(
    scored: ScoredPage, bundle: Bundle, site: SiteEvidence | None = None
) -> tuple[Mask, tuple[Step, ...]]:
    """The selection after the policy's edits, and the steps that it took."""
    if not len(scored.keep):
        return scored.keep, ()
    episode = Episode(scored, site)
    steps = []
    while not episode.done:
        actions, parameters = bundle.outputs(
            "policy", {"state": episode.state()[None], "legal": episode.legal[None]}
        )
        episode.step(int(actions[0]), parameters[0])
        focused = np.flatnonzero(blocks_in(scored, episode.focus))
        steps.append(Step(ACTION_NAMES[actions[0]], int(focused[0]), int(focused[-1]) + 1))
    return episode.keep, tuple(steps)
