"""Torch modules and LightGBM trees as ONNX files."""

import io
import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

if TYPE_CHECKING:
    import lightgbm

_OPSET, _ML_OPSET, _IR_VERSION = 17, 5, 10
_LARGE_TENSOR_BYTES = 100_000


class _Positional(torch.nn.Module):
    def __init__(self, module: torch.nn.Module, names: list[str]) -> None:
        super().__init__()
        self.module, self.names = module, names

    def forward(self, *tensors: torch.Tensor) -> torch.Tensor:
        return self.module(dict(zip(self.names, tensors, strict=True)))


def module_to_onnx(
    module: torch.nn.Module, example: Mapping[str, np.ndarray], properties: Mapping[str, str] | None = None
) -> bytes:
    """Export a module that takes a dictionary of tensors, each of any length."""
    inputs = {name: torch.tensor(array) for name, array in example.items()}
    lengths = {name: f"{name}_length" for name in inputs}
    return torch_to_onnx(
        _Positional(module.cpu(), list(inputs)).eval(), inputs, ["output"], lengths, properties
    )


def torch_to_onnx(
    module: torch.nn.Module,
    inputs: Mapping[str, torch.Tensor],
    outputs: Sequence[str],
    lengths: Mapping[str, str],
    properties: Mapping[str, str] | None = None,
) -> bytes:
    """`inputs` are examples, in the module's order. `lengths` names each first axis that may vary."""
    file = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but its successor needs another large package.
        warnings.simplefilter("ignore", DeprecationWarning)
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: {0: length} for name, length in lengths.items()},
            opset_version=_OPSET,
            dynamo=False,
        )
    model = onnx.load_from_string(file.getvalue())
    helper.set_model_props(model, dict(properties or {}))
    return bytes(model.SerializeToString())


def with_half_precision(exported: bytes) -> bytes:
    """Large weights are stored in 16 bits, and widened again when the model is opened."""
    model = onnx.load_from_string(exported)
    for tensor in model.graph.initializer:
        if tensor.data_type == TensorProto.FLOAT and len(tensor.raw_data) >= _LARGE_TENSOR_BYTES:
            name, half = tensor.name, numpy_helper.to_array(tensor).astype(np.float16)
            tensor.CopyFrom(numpy_helper.from_array(half, f"{name}.half"))
            model.graph.node.insert(0, helper.make_node("Cast", [tensor.name], [name], to=TensorProto.FLOAT))
    return bytes(model.SerializeToString())


def trees_to_onnx(booster: "lightgbm.Booster") -> bytes:
    """A model from `features` to the trees' raw score. Inputs must hold no NaN."""
    splits: list[list[float]] = []
    leaves: list[float] = []

    def add(node: dict[str, Any]) -> tuple[int, int]:
        """Whether the node is a leaf, and its number among its kind."""
        if "leaf_value" in node:
            leaves.append(node["leaf_value"])
            return 1, len(leaves) - 1
        number = len(splits)
        splits.append([])
        splits[number] = [
            node.get("split_feature", 0),
            _rounded_down(node.get("threshold", 0.0)),
            *add(node["left_child"]),
            *add(node["right_child"]),
        ]
        return 0, number

    trees = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    # ONNX has no tree without a split.
    roots = [add({"left_child": t, "right_child": t} if "leaf_value" in t else t)[1] for t in trees]
    feature, threshold, *branches = zip(*splits, strict=True)
    node = helper.make_node(
        "TreeEnsemble",
        ["features"],
        ["output"],
        domain="ai.onnx.ml",
        n_targets=1,
        tree_roots=roots,
        nodes_modes=numpy_helper.from_array(np.zeros(len(splits), np.uint8)),
        nodes_featureids=feature,
        nodes_splits=numpy_helper.from_array(np.array(threshold, np.float32)),
        nodes_trueleafs=branches[0],
        nodes_truenodeids=branches[1],
        nodes_falseleafs=branches[2],
        nodes_falsenodeids=branches[3],
        leaf_targetids=[0] * len(leaves),
        leaf_weights=numpy_helper.from_array(np.array(leaves, np.float32)),
    )
    graph = helper.make_graph(
        [node],
        "trees",
        [helper.make_tensor_value_info("features", TensorProto.FLOAT, ["rows", booster.num_feature()])],
        [helper.make_tensor_value_info("output", TensorProto.FLOAT, ["rows", 1])],
    )
    opsets = [helper.make_opsetid("", _OPSET), helper.make_opsetid("ai.onnx.ml", _ML_OPSET)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
    onnx.checker.check_model(model)
    return bytes(model.SerializeToString())


def _rounded_down(threshold: float) -> float:
    """The largest float32 at or under the threshold, which sends every float32 the same way."""
    single = np.float32(threshold)
    return float(single if float(single) <= threshold else np.nextafter(single, np.float32(-np.inf)))
