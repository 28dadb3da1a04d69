"""Playing many episodes side by side, so that one call of a network serves them all."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from pagepith.policy.episode import Episode
from pagepith.policy.serve import policy_version, refine
from pagepith.scoring.bundle import Bundle
from pagepith.scoring.spec import first_spec
from pagepith_training.rl.agent import Agent
from pagepith_training.rl.environment import ExtractionEnv, Task
from pagepith_training.rl.networks import REWARD_SCALE
from pagepith_training.rl.replay import Trajectory
from pagepith_training.rl.served import Policy


def _stacked(rows: Sequence[np.ndarray], agent: Agent) -> Tensor:
    return torch.from_numpy(np.array(rows)).to(agent.device)


@torch.no_grad()
def explore(
    agent: Agent, view: Callable[[Tensor], Tensor], envs: Sequence[ExtractionEnv], tasks: Sequence[int]
) -> list[Trajectory]:
    """One exploring episode on each of the numbered tasks."""
    running = {number: envs[number].reset(options={"task": task}) for number, task in enumerate(tasks)}
    steps: list[list[tuple]] = [[] for _ in tasks]
    while running:
        views = view(_stacked([state for state, _ in running.values()], agent))
        legal = _stacked([info["action_mask"] for _, info in running.values()], agent)
        columns = (tensor.cpu().numpy() for tensor in (views, legal, *agent.explore(views, legal)))
        for number, *row in zip(list(running), *columns, strict=True):
            state, reward, done, _, info = envs[number].step((row[2], row[3]))
            steps[number].append((*row, reward * REWARD_SCALE))
            if done:
                del running[number]
            else:
                running[number] = state, info
    return [Trajectory(*map(np.array, zip(*episode, strict=True))) for episode in steps]


@torch.no_grad()
def serve(policy: Policy, tasks: Sequence[Task]) -> list[Episode]:
    """Each task played to its end as the served policy plays it."""
    episodes = [task.start.fork() for task in tasks]
    while running := [episode for episode in episodes if not episode.done]:
        states = _stacked([episode.state() for episode in running], policy.agent)
        actions, parameters = policy(states, _stacked([episode.legal for episode in running], policy.agent))
        for episode, action, values in zip(running, actions.tolist(), parameters.cpu().numpy(), strict=True):
            episode.step(action, values)
    return episodes


def scores(policy: Policy | None, tasks: Sequence[Task]) -> np.ndarray:
    """Each task's score after the policy's edits, or as the scorer left it."""
    episodes = serve(policy, tasks) if policy else [task.start for task in tasks]
    return np.array([task.score(episode) for task, episode in zip(tasks, episodes, strict=True)])


def exported_scores(path: Path, tasks: Sequence[Task]) -> np.ndarray:
    """The same for a policy's ONNX file, of any version."""
    bundle = Bundle({"policy": path.read_bytes()}, path.name, first_spec())
    if policy_version(bundle) is None:
        return scores(None, tasks)
    return np.array([task.objective(refine(task.page.scored, bundle, task.page.memory)[0]) for task in tasks])


def mean_score(policy: Policy | None, tasks: Sequence[Task]) -> float:
    return float(np.average(scores(policy, tasks), weights=[task.page.weight for task in tasks]))
