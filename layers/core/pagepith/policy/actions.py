"""The sixteen actions, and the six parameters that say which of a region's blocks an edit moves."""

import numpy as np

from pagepith.select.selection import Floats, Mask

CANDIDATES = 10
PARENT, PREVIOUS, NEXT, ADD, DROP, STOP = range(CANDIDATES, CANDIDATES + 6)
ACTION_NAMES = (
    *(f"focus_{number}" for number in range(CANDIDATES)),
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


def passes_filter(scores: Floats, traits: Floats, keep: Mask, adding: bool, parameters: Floats) -> Mask:
    """The blocks that an edit may move. `traits` has a row from -1 to 1 for each of the middle parameters.

    A negative bias leaves alone the blocks that the scorer is sure of. Each other parameter, when positive,
    takes its trait as a sign of content: such blocks are added more readily and dropped less readily.
    """
    neighbours = np.full(len(keep), -1, np.float32)
    neighbours[1:] += keep[:-1]
    neighbours[:-1] += keep[1:]
    merit = 2 * scores - 1 + parameters[1:-1] @ traits + parameters[-1] * neighbours
    return (merit if adding else -merit) + _REACH * (1 + parameters[0]) > 0
