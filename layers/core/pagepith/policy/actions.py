"""The sixteen actions, and the six parameters that say which of a region's blocks an edit moves."""

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.select.scored import ScoredPage

CANDIDATE_NAMES = (
    *("likely_holes", "possible_holes", "short_holes", "opening", "closing", "likely_blocks", "cheap_parts"),
    *("likeliest_run", "doubtful_blocks", "doubtful_run"),
)
"""The first eight would add blocks, and the last two would drop some."""
CANDIDATES = len(CANDIDATE_NAMES)
PARENT, PREVIOUS, NEXT, ADD, DROP, STOP = range(CANDIDATES, CANDIDATES + 6)
ACTION_NAMES = (
    *(f"focus_on_{name}" for name in CANDIDATE_NAMES),
    "parent",
    "previous_sibling",
    "next_sibling",
    "add",
    "drop",
    "stop",
)
ACTIONS = len(ACTION_NAMES)
PARAMETER_NAMES = ("probability_bias", "link_density", "block_length", "headings", "baseline", "gap_filling")
PARAMETERS = len(PARAMETER_NAMES)
MAX_STEPS = 50

# Over 1, so that parameters near zero move the whole region, whatever the scorer said of it.
_REACH = 1.5
_TRAIT_WEIGHT = 4.0


def filter_traits(page: ScoredPage) -> Floats:
    length = np.minimum(np.log1p(page.words) / 5, 1)
    return np.stack([page.column("link_share"), length, page.column("heading"), page.column("baseline")])


def filter_edit(blocks: Mask, scores: Floats, traits: Floats, keep: Mask, parameters: Floats) -> Mask:
    """Those of an edit's blocks that it moves. `traits` has a row from 0 to 1 for each middle parameter.

    A negative bias leaves alone the blocks that the scorer is sure of. Each other parameter, when positive,
    takes its trait as a sign of content: blocks with more of it than the edit's others are added more readily
    and dropped less readily.
    """
    neighbours = np.zeros(len(keep), np.float32)
    neighbours[1:] += keep[:-1]
    neighbours[:-1] += keep[1:]
    signs = (parameters[1:-1] @ traits + parameters[-1] * neighbours / 2)[blocks]
    merit = 2 * scores[blocks] - 1 + _TRAIT_WEIGHT * (signs - signs.mean())
    moved = blocks.copy()
    moved[blocks] = np.where(keep[blocks], -merit, merit) + _REACH * (1 + parameters[0]) > 0
    return moved
