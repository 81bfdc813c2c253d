"""How a model folder stores trained arrays: tables in 8 bits, and networks in 16."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file
from safetensors.torch import save_file as save_tensors
from torch import nn

from jobnorm.arrays import Floats


def store_table(table: Floats, path: Path) -> None:
    scales = abs(table).max(1) / 127
    rows = np.rint(table / np.maximum(scales, 1e-12)[:, None]).astype(np.int8)
    save_file({"rows": rows, "scales": scales}, path)


def load_table(path: Path) -> Floats:
    stored = load_file(path)
    table: Floats = stored["rows"] * stored["scales"][:, None]
    return table


def store_weights(network: nn.Module, path: Path) -> None:
    save_tensors({name: value.half() for name, value in network.state_dict().items()}, path)
