"""Export each part of G, and HiCE, to ONNX."""

import logging
import warnings
from pathlib import Path

import onnx
import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from jobnorm import descriptions
from jobnorm.encoder import WEIGHTS
from jobnorm.hice import Hice
from jobnorm.shape import HiceShape, Shape
from jobnorm.torch_runner import load_network
from training.quantise import quantise

Samples = dict[str, tuple[Tensor, object]]  # By input: an example, and its free axes.

_IN_8_BITS = ("project", "occupation")  # The two that take most of the time.


def export_onnx(folder: Path, shape: Shape) -> None:
    """Write the ONNX files from the weights in `folder`, as rounded there."""
    network, free = load_network(folder / WEIGHTS, shape), torch.export.Dim.DYNAMIC
    rows, grid = {0: free}, {0: free, 1: free}
    pooled: Samples = {"pooled": (torch.zeros(5, shape.context_size), rows)}
    samples: dict[str, Samples] = {
        "spell": {"letters": (torch.ones(5, 7).long(), grid)},
        "project": {"words": (torch.zeros(5, shape.word_size), rows)},
        "pool": {
            "projected": (torch.zeros(9, shape.context_size), rows),
            "windows": (torch.ones(5, 7, 3).long(), grid),
            "places": (torch.ones(5, 7).long(), grid),
        },
        "occupation": pooled,
        "meaning": pooled,
    }
    for part in shape.parts:
        _export(network.get_submodule(part), samples[part], folder / f"{part}.onnx", part in _IN_8_BITS)


def export_hice(folder: Path, shape: HiceShape) -> None:
    """For one target at a time."""
    hice, free, width = Hice(shape).eval(), torch.export.Dim.DYNAMIC, 2 * shape.reach + 1
    hice.load_state_dict(load_file(folder / descriptions.WEIGHTS))
    samples: Samples = {
        "words": (torch.zeros(5, width, shape.word_size), {0: free}),
        "present": (torch.ones(5, width).bool(), {0: free}),
        "slots": (torch.arange(5)[None], {1: free}),
    }
    _export(hice, samples, folder / descriptions.GRAPH)


def _export(module: nn.Module, samples: Samples, path: Path, in_8_bits: bool = False) -> None:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):  # The exporter warns about its own internals.
        program = torch.onnx.export(
            module,
            tuple(sample for sample, _ in samples.values()),
            input_names=list(samples),
            dynamic_shapes=[axes for _, axes in samples.values()],
            opset_version=18,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    if in_8_bits:
        quantise(model)
    graph = model.graph
    for item in [graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer]:
        item.ClearField("metadata_props")  # Stack traces, with the paths of the machine that trained.
    onnx.save(model, path)
