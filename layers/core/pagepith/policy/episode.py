"""The decision process itself. Serving and training both step through this."""

from __future__ import annotations

import copy
from math import log1p

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.policy._core import Blocks, describe_edits, describe_selection, find_candidates, relatives
from pagepith.policy.actions import ADD, CANDIDATES, MAX_STEPS, PARENT, STOP, filter_edit, filter_traits
from pagepith.select.scored import ScoredPage
from pagepith.select.site_evidence import SiteEvidence

# A container may be the whole page, and adding it must not bring in the menus.
_LEAST_SCORE_TO_ADD = 0.01

Focus = int | tuple[int, int]
"""A candidate's number, or a container's range of blocks."""


class Episode:
    """A selection being edited. It starts with the focus on the container that holds most of it.

    A block moves at most once, and between edits nothing is in focus twice, so no policy can loop. A step
    replaces arrays and never writes into them, which makes `fork` cheap.
    """

    def __init__(self, page: ScoredPage, site: SiteEvidence | None = None) -> None:
        self.page, self.keep = page, page.keep
        self.steps = 0
        self.done = False
        core = page.core()
        self._blocks = Blocks(page, *core, site.repeated if site else np.zeros_like(page.scores))
        self._movable = np.ones_like(page.keep) if page.pinned is None else ~page.pinned
        history = (log1p(site.pages) / 3, site.quality) if site else (0, 0)
        self._settings = (2 * page.recall - 1, 10 * page.part_weight, *history)
        self._offer_edits()
        self._move_to(core)

    def fork(self) -> Episode:
        return copy.copy(self)

    def state(self) -> Floats:
        progress = (isinstance(self.focus, int), self.steps / MAX_STEPS)
        context = (self.page.page_types, self._selection, (*self._settings, *progress))
        return np.concatenate(
            [*context, self._candidate_slots.ravel(), self._focus_slots.ravel()], dtype="f4"
        )

    def slot_blocks(self) -> Mask:
        """For each of the state's slots, the blocks that its edit would move with all parameters at zero."""
        return np.concatenate([self._candidates, self._focus_blocks])

    def step(self, action: int, parameters: Floats) -> None:
        """An action that `legal` rules out only uses up a step."""
        self.steps += 1
        self.done = action == STOP or self.steps >= MAX_STEPS
        if action == STOP or not self.legal[action]:
            return
        if action < CANDIDATES:
            self._move_to(action)
        elif action < ADD:
            self._move_to(self._relatives[action - PARENT] or self.focus)
        else:
            self._edit(self._focus_blocks[action - ADD], parameters)

    def _edit(self, blocks: Mask, parameters: Floats) -> None:
        moved = filter_edit(blocks, self.page.scores, filter_traits(self.page), self.keep, parameters)
        # No page is ever emptied.
        if (edited := self.keep ^ moved).any():
            self.keep = edited
        # The blocks that the parameters spared have been decided too.
        self._movable = self._movable & ~blocks
        self._offer_edits()
        self._move_to(self.span)

    def _offer_edits(self) -> None:
        self._visited: frozenset[Focus] = frozenset()
        self._selection = describe_selection(self._blocks, self.keep, self.page.keep)
        self._candidates = find_candidates(self._blocks, self.keep, self._movable)
        self._candidate_slots = describe_edits(self._blocks, self.keep, self._candidates)

    def _move_to(self, focus: Focus) -> None:
        self.focus = focus
        self._visited |= {focus}
        if isinstance(focus, int):
            blocks = self._candidates[focus]
            self.span = int(blocks.argmax()), len(blocks) - int(blocks[::-1].argmax())
        else:
            self.span, blocks = focus, np.zeros_like(self.keep)
            within = slice(*focus)
            is_conceivable = self.keep[within] | (self.page.scores[within] > _LEAST_SCORE_TO_ADD)
            blocks[within] = self._movable[within] & is_conceivable
        self._relatives = relatives(self.page, *self.span)
        self._focus_blocks = np.array([blocks & ~self.keep, blocks & self.keep])
        self._focus_slots = describe_edits(self._blocks, self.keep, self._focus_blocks)
        offered = self._candidate_slots[:, 0].tolist()
        self.legal = np.array(
            [
                *(direction != 0 and number not in self._visited for number, direction in enumerate(offered)),
                *(other is not None and other not in self._visited for other in self._relatives),
                *(direction != 0 for direction in self._focus_slots[:, 0].tolist()),
                True,
            ]
        )
