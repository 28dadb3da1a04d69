"""The policy as it is served, and its two files: ONNX to run, and safetensors to train on from."""

import copy
from pathlib import Path

import torch
from torch import Tensor, nn

from pagepith.errors import BundleError, OptionError
from pagepith.files import write_atomically
from pagepith.policy.actions import ACTIONS, CANDIDATES, STOP
from pagepith.policy.serve import IDLE
from pagepith.policy.state import SLOT_COLUMNS, STATE_SIZE, STATE_VERSION
from pagepith_training.export import torch_to_onnx
from pagepith_training.rl.agent import Agent
from pagepith_training.rl.algorithms import make_agent
from pagepith_training.rl.forecast import Forecast
from pagepith_training.rl.networks import by_action, for_action, only_legal, split_state
from pagepith_training.rl.tensors import load_tensors, save_tensors

ONNX_FILE, WEIGHTS_FILE = "policy.onnx", "policy.safetensors"
NEVER = 1e6
"""A margin that no forecast clears."""
# The larger an edit, the more its forecast errs. Of several edits, the one that errs upwards is chosen.
_MARGIN_BY_SIZE = 0.3
_KIND = "policy"


class Policy(nn.Module):
    """States and their legal actions in, an action and its parameters out, for any algorithm."""

    margin: Tensor

    def __init__(self, forecast: Forecast, agent: Agent, margin: float) -> None:
        super().__init__()
        self.forecast, self.agent = forecast, agent
        self.register_buffer("margin", torch.tensor(margin))
        self.to(agent.device).eval()

    def forward(self, states: Tensor, legal: Tensor) -> tuple[Tensor, Tensor]:
        views = self.forecast(states)
        preferences, parameters = self.agent(views)
        sizes = split_state(states)[1][:, :, SLOT_COLUMNS.index("size")]
        clear = views[:, STATE_SIZE:] > self.margin + _MARGIN_BY_SIZE * sizes
        # With no clear edit in sight there is no reason to look around, either.
        worth_moving = clear.float().amax(1, keepdim=True).expand(-1, STOP - CANDIDATES - 2) > 0
        allowed = by_action(clear, worth_moving, legal[:, STOP:])
        actions = only_legal(preferences, legal & allowed).argmax(1)
        return actions, for_action(parameters, actions)


def to_onnx(policy: Policy) -> bytes:
    inputs = {"state": torch.zeros(2, STATE_SIZE), "legal": torch.ones(2, ACTIONS, dtype=torch.bool)}
    outputs = ["action", "parameters"]
    on_cpu = policy if policy.agent.device.type == "cpu" else copy.deepcopy(policy).cpu()
    properties = {"algorithm": policy.agent.name, "state_version": str(STATE_VERSION)}
    if policy.margin >= NEVER:
        properties[IDLE] = "true"
    return torch_to_onnx(on_cpu, inputs, outputs, dict.fromkeys([*inputs, *outputs], "batch"), properties)


def save_policy(policy: Policy, directory: Path) -> None:
    header = {"algorithm": policy.agent.name, "hyperparameters": policy.agent.config.model_dump()}
    save_tensors(directory / WEIGHTS_FILE, _KIND, policy.state_dict(), header)
    write_atomically(directory / ONNX_FILE, to_onnx(policy))


def load_policy(path: Path) -> Policy | None:
    """None for a version 1 policy, which read another state. It serves, but cannot be trained on."""
    tensors, header = load_tensors(path, _KIND)
    if header["state_version"] == 1:
        return None
    try:
        policy = Policy(Forecast(), make_agent(header["algorithm"], header["hyperparameters"]), NEVER)
        policy.load_state_dict(tensors)
    except (KeyError, RuntimeError, OptionError) as error:
        raise BundleError(f"{path} does not hold a policy's weights: {error}") from error
    return policy
