"""Run G over clean titles: its ONNX export on the CPU, or the torch module on another device."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

import numpy as np
import onnxruntime
from safetensors.numpy import load_file

from jobnorm.arrays import Floats, Ints, softmax, unit
from jobnorm.errors import needs_extra
from jobnorm.folder import Folder
from jobnorm.lexicon import read_lexicon
from jobnorm.shape import KINDS, Shape
from jobnorm.tokens import Tokenizer, Tokens

HeadName = Literal["occupation", "meaning"]

WORDS, TABLE, WEIGHTS = "words.json", "table.safetensors", "weights.safetensors"

_WORDS_IN_CACHE = 512  # Pooling this many words at a time keeps its arrays in a core's cache.


class Runner(Protocol):
    def __call__(
        self, tokens: Tokens, known: Floats, guessed: Floats, heads: Sequence[HeadName]
    ) -> list[Floats]: ...


@dataclass(frozen=True)
class Encoding:
    occupation: Floats  # [titles, occupation_size], unit rows
    kinds: Floats  # [titles, KINDS], probabilities
    meaning: Floats | None  # [titles, meaning_size], unit rows
    lengths: Ints
    unknown: Floats

    def __getitem__(self, rows: Ints) -> "Encoding":
        meaning = None if self.meaning is None else self.meaning[rows]
        return Encoding(
            self.occupation[rows], self.kinds[rows], meaning, self.lengths[rows], self.unknown[rows]
        )


class Encoder:
    def __init__(self, folder: Folder, device: str = "cpu") -> None:
        """`device` is "cpu" for onnxruntime, or a torch device; "torch" is torch on the CPU."""
        self.shape = Shape(**folder.manifest["shape"])
        self.tokenizer = Tokenizer(read_lexicon(folder.file(WORDS)), self.shape)
        table = load_file(folder.file(TABLE))
        self._rows, self._scales = table["rows"], table["scales"]
        self._run: Runner
        if device == "cpu":
            self._run = OnnxRunner(folder, self.shape)
        else:
            with needs_extra("gpu", f"The device {device}"):
                from jobnorm.torch_runner import TorchRunner
            self._run = TorchRunner(folder.file(WEIGHTS), self.shape, device)

    def __call__(self, titles: Sequence[str], meaning: bool = False) -> Encoding:
        """Encode one or more clean titles."""
        tokens = self.tokenizer(titles)
        heads: list[HeadName] = ["occupation", "meaning"] if meaning else ["occupation"]
        outputs = self._run(tokens, *self.look_up(tokens), heads)
        if self.shape.composes:
            vectors, kinds = outputs[0][:, : -len(KINDS)], softmax(outputs[0][:, -len(KINDS) :])
        else:
            vectors, kinds = outputs[0], np.eye(len(KINDS), dtype=np.float32)[[0] * len(titles)]
        return Encoding(
            unit(vectors), kinds, unit(outputs[1]) if meaning else None, tokens.lengths, tokens.unknown
        )

    def look_up(self, tokens: Tokens) -> tuple[Floats, Floats]:
        """The table's vectors for the known words, and for each unknown word its guesses' weighted sum."""
        known = self._rows[tokens.known] * self._scales[tokens.known, None]
        weights = tokens.weights * self._scales[tokens.guesses]
        return known, (self._rows[tokens.guesses] * weights[:, :, None]).sum(1)


def onnx_session(path: Path) -> Any:
    """Callers bring the threads, and memory goes back after each run."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


class OnnxRunner:
    """Steps through the exported parts of G as `Network.forward` does."""

    def __init__(self, folder: Folder, shape: Shape) -> None:
        self._composes = shape.composes
        self._parts = {part: onnx_session(folder.file(f"{part}.onnx")) for part in shape.parts}

    def __call__(
        self, tokens: Tokens, known: Floats, guessed: Floats, heads: Sequence[HeadName]
    ) -> list[Floats]:
        if len(guessed):
            letters = tokens.letters.astype(np.int64)
            spelled = [self._step("spell", letters=letters[block, :width]) for block, width in tokens.blocks]
            guessed = guessed + np.concatenate(spelled) * tokens.spelling_shares
        words = np.concatenate([known, guessed])
        if not self._composes:
            return [words[tokens.windows[:, 1]][tokens.order]] * len(heads)

        projected, pooled, start = self._step("project", words=words), [], 0
        for count, length in tokens.groups:
            end, step = start + count * length, max(_WORDS_IN_CACHE // length, 1) * length
            for first in range(start, end, step):
                span = slice(first, min(first + step, end))
                windows = tokens.windows[span].reshape(-1, length, 3)
                places = tokens.places[span].reshape(-1, length)
                pooled.append(self._step("pool", projected=projected, windows=windows, places=places))
            start = end
        titles = np.concatenate(pooled)
        return [self._step(head, pooled=titles)[tokens.order] for head in heads]

    def _step(self, part: str, **inputs: Floats | Ints) -> Floats:
        output: Floats = self._parts[part].run(None, inputs)[0]
        return output
