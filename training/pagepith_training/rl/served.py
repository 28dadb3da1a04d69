"""The policy as it is served, and its two files: ONNX to run, and safetensors to train on from."""

import copy
import io
import warnings
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

from pagepith.errors import BundleError, OptionError
from pagepith.policy.actions import ACTIONS, CANDIDATES, STOP
from pagepith.policy.state import EDITED_COLUMN, STATE_SIZE, STATE_VERSION
from pagepith_training.rl.agent import Agent
from pagepith_training.rl.algorithms import make_agent
from pagepith_training.rl.forecast import Forecast
from pagepith_training.rl.networks import by_action, for_action, only_legal
from pagepith_training.rl.tensors import load_tensors, save_tensors, write_atomically

ONNX_FILE, WEIGHTS_FILE = "policy.onnx", "policy.safetensors"
NEVER = 1e6
"""A margin that no forecast clears."""
# On held-out sites, edits after the first mostly give its gain back, so they must clear more margins.
_LATER_MARGINS = 4
_KIND = "policy"
_OPSET = 17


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
        edited = (states[:, EDITED_COLUMN, None] > 0).float()
        clear = views[:, STATE_SIZE:] > self.margin * (1 + _LATER_MARGINS * edited)
        # With no clear edit in sight there is no reason to look around, either.
        worth_moving = clear.float().amax(1, keepdim=True).expand(-1, STOP - CANDIDATES - 2) > 0
        allowed = by_action(clear, worth_moving, legal[:, STOP:])
        actions = only_legal(preferences, legal & allowed).argmax(1)
        return actions, for_action(parameters, actions)


def to_onnx(policy: Policy) -> bytes:
    example = torch.zeros(2, STATE_SIZE), torch.ones(2, ACTIONS, dtype=torch.bool)
    names = ["state", "legal", "action", "parameters"]
    on_cpu = policy if policy.agent.device.type == "cpu" else copy.deepcopy(policy).cpu()
    file = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but its successor needs another large package.
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            on_cpu,
            example,
            file,  # type: ignore[arg-type]
            input_names=names[:2],
            output_names=names[2:],
            dynamic_axes={name: {0: "batch"} for name in names},
            opset_version=_OPSET,
            dynamo=False,
        )
    model = onnx.load_from_string(file.getvalue())
    onnx.helper.set_model_props(model, {"algorithm": policy.agent.name, "state_version": str(STATE_VERSION)})
    return bytes(model.SerializeToString())


def save_policy(policy: Policy, directory: Path) -> None:
    header = {"algorithm": policy.agent.name, "hyperparameters": policy.agent.config.model_dump()}
    save_tensors(directory / WEIGHTS_FILE, _KIND, policy.state_dict(), header)
    write_atomically(directory / ONNX_FILE, to_onnx(policy))


def load_policy(path: Path) -> Policy:
    tensors, header = load_tensors(path, _KIND)
    try:
        policy = Policy(Forecast(), make_agent(header["algorithm"], header["hyperparameters"]), NEVER)
        policy.load_state_dict(tensors)
    except (KeyError, RuntimeError, OptionError) as error:
        raise BundleError(f"{path} does not hold a policy's weights: {error}") from error
    return policy
