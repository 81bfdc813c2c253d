"""Save and restore a training loop's state, so that a killed run goes on where it was."""

import time
from pathlib import Path
from typing import Any, Protocol

import torch

_EVERY = 60  # Seconds.


class Stateful(Protocol):
    def state_dict(self) -> Any: ...
    def load_state_dict(self, state: Any, /) -> Any: ...


class Checkpoint:
    def __init__(self, path: Path, *parts: Stateful) -> None:
        """Restore `parts` from `path` if it exists; `step` is then the first step still to do."""
        self._path, self._parts, self._saved = path, parts, time.monotonic()
        self.step = 0
        if path.exists():
            self.step, states = torch.load(path, map_location="cpu", weights_only=True)
            for part, state in zip(parts, states, strict=True):
                part.load_state_dict(state)

    def reached(self, step: int, force: bool = False) -> None:
        """Note that `step` steps are done, and save if the last save is a while ago."""
        if force or time.monotonic() - self._saved > _EVERY:
            draft = self._path.with_suffix(".draft")
            torch.save((step, [part.state_dict() for part in self._parts]), draft)
            draft.replace(self._path)
            self._saved = time.monotonic()


def set_rates(optimizer: torch.optim.Optimizer, step: int, steps: int) -> None:
    """Warm up over the first twentieth of the steps, then fall in a line to zero."""
    for group in optimizer.param_groups:
        peak = group.setdefault("peak", group["lr"])
        group["lr"] = peak * min((step + 1) / (steps / 20), (steps - step) / (steps * 0.95), 1)
