"""The decision process as a Gymnasium environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from pagepith.arrays import Floats
from pagepith.policy.actions import ACTIONS, CANDIDATES, PARAMETERS, STOP
from pagepith.policy.episode import Episode
from pagepith.policy.state import STATE_SIZE
from pagepith_training.rl.pages import EpisodePage
from pagepith_training.rl.rewards import STEP_COST, objective_of

Action = tuple[int, Floats]
_STATE_BOUND = 5.0


class Task:
    """A page with everything worked out that its episodes share."""

    def __init__(self, page: EpisodePage) -> None:
        self.page = page
        self.start = Episode(page.scored, page.memory)
        self.objective = objective_of(page)
        self.start_score = self.score(self.start)

    def score(self, episode: Episode) -> float:
        return float(self.objective(episode.keep))

    def slot_gains(self, episode: Episode) -> Floats:
        """What each slot's edit would do to the score. Unlike a real step, this tries all twelve."""
        text, wholeness = self.slot_gains_by_term(episode)
        return text + self.page.scored.part_weight * wholeness

    def slot_gains_by_term(self, episode: Episode) -> Floats:
        keeps = np.vstack([episode.keep, episode.keep ^ episode.slot_blocks()])
        terms = np.array([self.objective.text(keeps), self.objective.wholeness(keeps)], np.float32)
        return terms[:, 1:] - terms[:, :1]


class ExtractionEnv(gymnasium.Env[Floats, Any]):
    """An action is a number and six parameters. `info["action_mask"]` has the actions that do something.

    `reset(options={"task": n})` plays that task instead of a random one. With `shaping` set to the agent's
    gamma, the reward also has a potential-based term, the best gain on offer in the focus. That credits a
    good move of the focus at once, and leaves the best policy as it was.
    """

    def __init__(self, tasks: Sequence[Task], shaping: float | None = None) -> None:
        self.tasks, self.shaping = tasks, shaping
        self.observation_space = spaces.Box(-_STATE_BOUND, _STATE_BOUND, (STATE_SIZE,), np.float32)
        self.action_space = spaces.Tuple(
            [spaces.Discrete(ACTIONS), spaces.Box(-1, 1, (PARAMETERS,), np.float32)]
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        index = options["task"] if options and "task" in options else self.np_random.integers(len(self.tasks))
        self.task = self.tasks[int(index)]
        self.episode = self.task.start.fork()
        self._score = self.task.start_score
        self._potential = self._best_gain_in_focus()
        return self._observe()

    def step(self, action: Action) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        choice, episode = int(action[0]), self.episode
        before = episode.keep
        episode.step(choice, action[1].clip(-1, 1))
        reward = 0.0 if choice == STOP else -STEP_COST
        if episode.keep is not before:
            score = self.task.score(episode)
            reward += score - self._score
            self._score = score
        if self.shaping is not None:
            potential = self._best_gain_in_focus()
            reward += self.shaping * potential - self._potential
            self._potential = potential
        state, info = self._observe()
        # The clock is part of the state, so running out of steps is an ending like any other.
        return state, reward, episode.done, False, info

    def _observe(self) -> tuple[Floats, dict[str, Any]]:
        return self.episode.state(), {"action_mask": self.episode.legal.copy()}

    def _best_gain_in_focus(self) -> float:
        if self.shaping is None or self.episode.done:
            return 0.0
        return max(0.0, float(self.task.slot_gains(self.episode)[CANDIDATES:].max()))
