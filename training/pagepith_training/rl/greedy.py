"""A rule over the policy's own edits that needs no learning, to report the policy beside."""

import numpy as np

from pagepith.arrays import Mask
from pagepith.policy.actions import ADD, CANDIDATES, DROP, PARAMETERS
from pagepith.policy.episode import Episode
from pagepith.policy.state import CONTEXT_SIZE, SLOT_COLUMNS, SLOTS
from pagepith.select.scored import ScoredPage

_F_CHANGE, _WHOLE_CHANGE = SLOT_COLUMNS.index("f_change"), SLOT_COLUMNS.index("whole_change")


def greedy_edits(page: ScoredPage, margin: float = 0.0) -> Mask:
    """Makes the edit on offer of which the scorer expects most, for as long as that is over the margin."""
    episode, unfiltered = Episode(page), np.zeros(PARAMETERS, np.float32)
    while not episode.done:
        slots = episode.state()[CONTEXT_SIZE:].reshape(SLOTS, -1)
        gains = slots[:, _F_CHANGE] + page.part_weight * slots[:, _WHOLE_CHANGE]
        if gains[best := int(gains.argmax())] <= margin:
            break
        if best < CANDIDATES:
            episode.step(best, unfiltered)
        episode.step(ADD if slots[best, 0] > 0 else DROP, unfiltered)
    return episode.keep
