"""Playing a version 1 policy. It edits the scorer's own selection, and only where that is in doubt."""

from dataclasses import replace

import numpy as np

from pagepith.arrays import Mask
from pagepith.options import Options
from pagepith.policy.actions import ACTION_NAMES, CANDIDATES
from pagepith.policy.version_1.episode import Episode
from pagepith.policy.version_1.regions import blocks_in
from pagepith.scoring.bundle import Bundle
from pagepith.select.best_f1 import best_f1
from pagepith.select.scored import ScoredPage
from pagepith.select.selection import Step
from pagepith.select.site_evidence import SiteEvidence

_MOST_BLOCKS = 50_000


def refine(scored: ScoredPage, bundle: Bundle, site: SiteEvidence | None) -> tuple[Mask, tuple[Step, ...]]:
    """No steps, if it does not run. It maximises F1, so it would undo the caller's `recall`."""
    start = replace(scored, keep=best_f1(scored.scores, scored.words))
    is_long = len(scored.keep) > _MOST_BLOCKS
    if scored.recall != Options.recall or is_long or start.expected_f1 >= bundle.spec.sure_f1:
        return scored.keep, ()
    episode = Episode(start, site)
    steps = []
    while not episode.done:
        actions, parameters = bundle.outputs(
            "policy", {"state": episode.state()[None], "legal": episode.legal[None]}
        )
        episode.step(action := int(actions[0]), parameters[0])
        focused = np.flatnonzero(blocks_in(scored, episode.focus))
        name = f"focus_{action}" if action < CANDIDATES else ACTION_NAMES[action]
        steps.append(Step(name, int(focused[0]), int(focused[-1]) + 1))
    return episode.keep, tuple(steps)
