"""A selection being edited by a version 1 policy."""

from __future__ import annotations

import numpy as np

from pagepith.arrays import Floats
from pagepith.policy.actions import (
    ACTIONS,
    ADD,
    CANDIDATES,
    DROP,
    MAX_STEPS,
    PARENT,
    STOP,
    filter_edit,
    filter_traits,
)
from pagepith.policy.version_1.regions import Region, blocks_in, find_candidates, relatives
from pagepith.policy.version_1.state import Describer, join_state
from pagepith.select.scored import ScoredPage
from pagepith.select.site_evidence import SiteEvidence

_ADD_AND_DROP = np.array([True, False])


class Episode:
    """A selection being edited. It starts as the scorer's, with the focus on the container that holds it.

    A block moves at most once, and between edits no region is visited twice, so no policy can go in circles.
    """

    def __init__(self, page: ScoredPage, site: SiteEvidence | None = None) -> None:
        self.page = page
        self.keep = page.keep
        self.steps = 0
        self.done = False
        core = Region(*page.core())
        self._describer = Describer(page, core, site)
        found = find_candidates(page)
        self._regions = found.regions
        self._adding = np.zeros(CANDIDATES, bool)
        self._adding[: len(found.regions)] = found.adding
        self._candidate_blocks = np.zeros((CANDIDATES, len(page.keep)), bool)
        self._candidate_blocks[: len(found.regions)] = found.blocks
        self._tried: frozenset[tuple[Region, int]] = frozenset()
        self._describe_selection()
        self._move_to(core)

    def state(self) -> Floats:
        return join_state(self._context, self._candidate_slots, self._focus_slots, self.steps)

    def step(self, action: int, parameters: Floats) -> None:
        """An action that `legal` rules out only uses up a step."""
        self.steps += 1
        self.done = action == STOP or self.steps >= MAX_STEPS
        if action == STOP or not self.legal[action]:
            return
        if action < CANDIDATES:
            self._move_to(self._regions[action])
        elif action < ADD:
            self._move_to(self._relatives[action - PARENT] or self.focus)
        else:
            self._edit(action, parameters)

    def _edit(self, action: int, parameters: Floats) -> None:
        blocks = self._focus_blocks[action - ADD]
        moved = filter_edit(blocks, self.page.scores, filter_traits(self.page), self.keep, parameters)
        # No page is ever emptied.
        if (edited := self.keep ^ moved).any():
            self.keep = edited
            self._candidate_blocks = self._candidate_blocks & ~moved
        self._tried |= {(self.focus, action)}
        self._describe_selection()
        self._move_to(self.focus)

    def _describe_selection(self) -> None:
        self._visited: frozenset[Region] = frozenset()
        self._kept_words = float(self.page.words @ self.keep)
        self._movable = np.stack([~(self.keep | self.page.keep), self.keep & self.page.keep])
        self._context = self._describer.context(self.keep)
        slots = self._describer.slots(self._candidate_blocks, self._adding, self._kept_words)
        for index, region in enumerate(self._regions):
            if (region, ADD if self._adding[index] else DROP) in self._tried:
                slots[index] = 0
        self._candidate_slots = slots

    def _move_to(self, region: Region) -> None:
        self.focus = region
        self._visited |= {region}
        self._relatives = relatives(self.page, region)
        self._focus_blocks = self._movable & blocks_in(self.page, region)
        self._focus_slots = self._describer.slots(self._focus_blocks, _ADD_AND_DROP, self._kept_words)

        legal = np.zeros(ACTIONS, bool)
        legal[: len(self._regions)] = [candidate not in self._visited for candidate in self._regions]
        legal[:CANDIDATES] &= self._candidate_slots[:, 0] != 0
        legal[PARENT:ADD] = [other is not None and other not in self._visited for other in self._relatives]
        for slot, action in enumerate((ADD, DROP)):
            legal[action] = self._focus_slots[slot, 0] != 0 and (region, action) not in self._tried
        legal[STOP] = True
        self.legal = legal
