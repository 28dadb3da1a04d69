"""Every algorithm learns by itself, with an untrained forecast and no margin, and serves as it trained."""

import numpy as np
import pytest
import torch

from pagepith.policy.actions import PARAMETER_NAMES
from pagepith.policy.serve import refine
from pagepith.scoring.bundle import Bundle
from pagepith.scoring.spec import first_spec
from pagepith_training.rl.algorithms import AGENTS
from pagepith_training.rl.forecast import Forecast
from pagepith_training.rl.play import mean_score, serve
from pagepith_training.rl.run import Run
from pagepith_training.rl.served import NEVER, ONNX_FILE, WEIGHTS_FILE, load_policy, save_policy, to_onnx
from pagepith_training.rl.split import split_by_site
from pagepith_training.settings import ALGORITHMS, PolicySettings
from tests.rl.tasks import comment_pages, mixed_pages

SPLIT = split_by_site(mixed_pages(12) + comment_pages(12))


def bundle_of(model):
    return Bundle({"policy": model}, "test", first_spec())


@pytest.fixture(scope="module", params=ALGORITHMS)
def policy(request):
    hyperparameters = {
        "batch_size": 32,
        "learning_rate": 0.003,
        "layer_sizes": [24],
        "parameter_penalty": 0.02,
    }
    if request.param != "ppo":
        hyperparameters["updates_per_episode"] = 0.25
    if request.param == "dqn":  # its defaults lean on a trained forecast
        hyperparameters |= {"forecast_anchor": 0.1, "parameter_noise": 0.5, "gamma": 0.95}
    torch.manual_seed(0)
    settings = PolicySettings(algorithm=request.param, episodes=1920, hyperparameters=hyperparameters)
    run = Run(split_by_site(mixed_pages(12)), settings, Forecast())
    run.policy.margin.fill_(-NEVER)
    while not run.finished:
        run.play_round()
    return run.policy


def test_every_algorithm_is_on_offer():
    assert tuple(AGENTS) == ALGORITHMS == tuple(agent.name for agent in AGENTS.values())


def test_it_learns_an_edit_that_needs_the_right_parameters(policy):
    # Dropping the whole region would give 12 / 14.
    tasks = split_by_site(mixed_pages(12)).validation
    assert mean_score(None, tasks) == pytest.approx(16 / 22 + 0.1)
    assert mean_score(policy, tasks) == pytest.approx(1.1)


def test_torch_and_onnx_choose_the_same(policy, tmp_path):
    save_policy(policy, tmp_path)
    bundle, loaded = bundle_of((tmp_path / ONNX_FILE).read_bytes()), load_policy(tmp_path / WEIGHTS_FILE)
    rng = np.random.default_rng(0)
    states = np.stack([task.start.state() for task in SPLIT.training] * 8)
    states *= rng.lognormal(0, 0.2, states.shape).astype(np.float32)
    legal = rng.random((len(states), 16)) < 0.4
    legal[:, -1] = True
    actions, parameters = bundle.outputs("policy", {"state": states, "legal": legal})
    assert len(set(actions)) > 1 and legal[np.arange(len(legal)), actions].all()
    assert parameters.shape == (len(states), len(PARAMETER_NAMES))
    for network in (policy, loaded):
        with torch.no_grad():
            expected = network(*(torch.from_numpy(part).to(network.agent.device) for part in (states, legal)))
        assert actions.tolist() == expected[0].tolist()
        np.testing.assert_allclose(parameters, expected[1].cpu(), atol=1e-4)
    for task, episode in zip(SPLIT.training, serve(policy, SPLIT.training), strict=True):
        keep, steps = refine(task.page.scored, bundle)
        assert (keep == episode.keep).all() and len(steps) == episode.steps


def test_under_the_margin_it_stops_at_once(policy):
    policy.margin.fill_(NEVER)
    page = mixed_pages(1)[0].scored
    keep, steps = refine(page, bundle_of(to_onnx(policy)))
    policy.margin.fill_(-NEVER)
    assert (keep == page.keep).all()
    assert [step.action for step in steps] == ["stop"]
