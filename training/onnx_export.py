"""Export each part of G to ONNX."""

import logging
import warnings
from pathlib import Path

import onnx
import torch
from torch import Tensor

from jobnorm.encoder import WEIGHTS
from jobnorm.shape import Shape
from jobnorm.torch_runner import load_network


def export_onnx(folder: Path, shape: Shape) -> None:
    """Write the ONNX files from the weights in `folder`, as rounded there, so that both runners agree."""
    network, free = load_network(folder / WEIGHTS, shape), torch.export.Dim.DYNAMIC
    rows, grid = {0: free}, {0: free, 1: free}
    pooled = {"pooled": (torch.zeros(5, shape.context_size), rows)}
    samples: dict[str, dict[str, tuple[Tensor, object]]] = {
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
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    for part in shape.parts:
        with warnings.catch_warnings(action="ignore"):  # The exporter warns about its own internals.
            program = torch.onnx.export(
                network.get_submodule(part),
                tuple(sample for sample, _ in samples[part].values()),
                input_names=list(samples[part]),
                dynamic_shapes=[axes for _, axes in samples[part].values()],
                opset_version=18,
                verbose=False,
            )
        assert program is not None
        model = program.model_proto
        graph = model.graph
        for item in [graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer]:
            item.ClearField("metadata_props")  # Stack traces, with the paths of the machine that trained.
        onnx.save(model, folder / f"{part}.onnx")
