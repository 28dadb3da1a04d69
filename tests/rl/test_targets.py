"""Each algorithm's arithmetic, against numbers worked by hand."""

import math

import numpy as np
import pytest
import torch
from torch import tensor

from pagepith.policy.actions import ACTIONS, ADD, STOP
from pagepith_training.rl.algorithms import dqn, ppo, rainbow, sac, td3
from pagepith_training.rl.networks import RULED_OUT, VIEW_SIZE, dueling
from pagepith_training.rl.replay import Batch, Replay, Trajectory

CPU = torch.device("cpu")
# A step that goes on, with the third action illegal, and one that ends its episode.
BATCH = Batch(*[None] * 9)._replace(
    returns=tensor([1.0, 2.0]), discounts=tensor([0.9, 0.0]), next_legal=tensor([[True, True, False]] * 2)
)


def trajectory(rewards, first_view=0):
    steps = len(rewards)
    views = np.arange(first_view, first_view + steps)[:, None] * np.ones(VIEW_SIZE)
    return Trajectory(
        views, np.ones((steps, ACTIONS), bool), np.zeros(steps), np.zeros((steps, 6)), np.array(rewards)
    )


def test_dueling_centres_the_advantages_of_all_but_stopping():
    values = dueling(tensor([[10.0]]), tensor([[[1.0], [3.0], [50.0]]]))
    assert values[0, :, 0].tolist() == [9, 11, 50]


def test_dqn_values_the_online_choice_by_the_target_network():
    online, target = tensor([[1.0, 2.0, 9.0]] * 2), tensor([[7.0, 5.0, 9.0]] * 2)
    assert dqn.double_q_targets(BATCH, online, target).tolist() == pytest.approx([1 + 0.9 * 5, 2])


def test_td3_takes_the_lower_critic_at_the_preferred_action():
    preferences, twins = tensor([[0.5, -0.5, 1.0]] * 2), tensor([[[4.0, 3.0], [8.0, 8.0], [9.0, 9.0]]] * 2)
    assert td3.clipped_double_targets(BATCH, preferences, twins).tolist() == pytest.approx([1 + 0.9 * 3, 2])


def test_sac_adds_both_entropies_to_the_lower_critic():
    log_choice = torch.full((1, ACTIONS), RULED_OUT)
    log_choice[0, [ADD, STOP]] = tensor([0.25, 0.75]).log()
    twins = torch.zeros(1, ACTIONS, 2)
    twins[0, ADD], twins[0, STOP] = tensor([2.0, 3.0]), tensor([1.5, 1.0])
    value = sac.soft_values(sac.Draw(log_choice, None, tensor([[-2.0, 7.0]])), twins, tensor([0.5, 0.1]))
    expected = 0.25 * (2 + 0.5 * math.log(4) + 0.1 * 2) + 0.75 * (1 + 0.5 * math.log(4 / 3))
    assert value.item() == pytest.approx(expected)


def test_ppo_advantages():
    # The errors are 1 + 0.9 * 1 - 0.5, 0 + 0.9 * 2 - 1 and 3 - 2, and each is carried back at 0.9 * 0.5.
    advantages = ppo.advantages_of(np.array([1.0, 0, 3]), np.array([0.5, 1, 2]), 0.9, 0.5)
    assert advantages.tolist() == pytest.approx([1.4 + 0.45 * 1.25, 0.8 + 0.45, 1])


def test_ppo_clips_gains_and_not_losses():
    loss = ppo.clipped_loss(tensor([1.5, 0.5, 1.5, 0.5]), tensor([1.0, 1.0, -1.0, -1.0]), 0.2)
    assert loss.item() == pytest.approx(-(1.2 + 0.5 - 1.5 - 0.8) / 4)


def test_rainbow_projects_onto_its_atoms():
    probabilities = tensor([[0.2, 0.3, 0.5]] * 3)
    projected = rainbow.project(
        tensor([0.25, 0, 7]), tensor([0.5, 0, 1]), probabilities, tensor([-1.0, 0, 1])
    )
    # The first row's atoms move to -0.25, 0.25 and 0.75.
    expected = [[0.05, 0.15 + 0.225 + 0.125, 0.075 + 0.375], [0, 1, 0], [0, 0, 1]]
    np.testing.assert_allclose(projected, expected, atol=1e-6)


def test_rainbows_layers_are_noisy_only_in_training():
    layer, inputs = rainbow.NoisyLinear(4, 3, 0.5), torch.ones(1, 4)
    assert not torch.equal(layer(inputs), layer(inputs))
    assert torch.equal(layer.eval()(inputs), layer(inputs))


def test_replay_sums_n_steps_within_an_episode_and_wraps_around():
    replay = Replay(capacity=5, gamma=0.5, horizon=2, alpha=0)
    replay.add([trajectory([9, 9, 9]), trajectory([1, 2, 4, 8], first_view=10)])
    _, batch = replay.sample(100, 1, np.random.default_rng(0), CPU)
    following = batch.next_views[:, 0] * (batch.discounts > 0)
    steps = torch.stack([batch.views[:, 0], batch.returns, batch.discounts, following], 1).unique(dim=0)
    assert steps.tolist() == [
        [2, 9, 0, 0],
        [10, 2, 0.25, 12],
        [11, 4, 0.25, 13],
        [12, 8, 0, 0],
        [13, 8, 0, 0],
    ]


def test_replay_draws_by_priority_and_corrects_for_it():
    replay = Replay(capacity=5, gamma=1, horizon=1, alpha=0.5)
    replay.add([trajectory([0, 0])])
    replay.reprioritise(np.array([0, 1]), tensor([0.99, -8.99]))
    rows, batch = replay.sample(2000, 1, np.random.default_rng(0), CPU)
    assert rows.mean() == pytest.approx(0.75, abs=0.03)
    np.testing.assert_allclose(batch.weights, np.where(rows, 1 / 3, 1), rtol=1e-5)
