"""Run G through torch, for GPUs."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file

from jobnorm.arrays import Floats
from jobnorm.errors import JobnormError
from jobnorm.network import Network
from jobnorm.shape import Shape
from jobnorm.tokens import Tokens


def torch_device(name: str) -> torch.device:
    """The device for "cuda", "cuda:1", "auto", or "cpu" and "torch", which both mean the CPU."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name in ("cpu", "torch"):
        return torch.device("cpu")
    kind, _, number = name.partition(":")
    if kind != "cuda" or not (number or "0").isdecimal():
        raise JobnormError(f"Unknown device {name!r}: use auto, cpu, cuda or cuda:N.")
    if int(number or 0) >= torch.cuda.device_count():
        raise JobnormError(f"The device {name} was asked for, but torch finds no such CUDA GPU.")
    return torch.device(name)


def load_network(weights: Path, shape: Shape) -> Network:
    network = Network(shape)
    network.load_state_dict(load_file(weights))
    return network.eval()


class TorchRunner:
    def __init__(self, weights: Path, shape: Shape, device: str) -> None:
        self._device = torch_device(device)
        self._network = load_network(weights, shape).to(self._device)

    @torch.inference_mode()
    def __call__(self, tokens: Tokens, known: Floats, guessed: Floats, heads: Sequence[str]) -> list[Floats]:
        vectors = (torch.as_tensor(array, device=self._device) for array in (known, guessed))
        pooled = self._network(tokens, *vectors)
        if not self._network.shape.composes:
            return [pooled.cpu().numpy()] * len(heads)
        return [self._network.get_submodule(head)(pooled).cpu().numpy() for head in heads]
