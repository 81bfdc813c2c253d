"""Read a job's description with HiCE, as contexts of its masked title."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import repeat

import numpy as np
from safetensors.numpy import load_file

from jobnorm.arrays import Floats, Ints
from jobnorm.confidence import Calibration
from jobnorm.encoder import onnx_session
from jobnorm.folder import Folder
from jobnorm.shape import HiceShape
from jobnorm.text import clean, words_only

GRAPH, WEIGHTS, TABLE = "hice.onnx", "hice-weights.safetensors", "hice-table.safetensors"
CALIBRATION = "hice-calibration.json"
FILES = (GRAPH, WEIGHTS, TABLE, CALIBRATION)

MOST_CONTEXTS = 40
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,500}>")


def words_of(description: str, cleaned_title: str = "") -> list[str]:
    """A description's clean words, with its title cut out: G has already had its say on that."""
    text = f" {words_only(clean(_TAG.sub(' ', description)))} "
    return text.replace(f" {words_only(cleaned_title)} ", " ").split()


class Contexts:
    """Cuts words into HiCE's windows. Function words and unknown words are left out."""

    def __init__(self, rows: Mapping[str, int], telling: Floats, reach: int) -> None:
        """`telling` is zero for each row of the table that is not to be read."""
        self._rows, self._telling, self.reach = rows, telling != 0, reach

    def rows(self, words: Sequence[str]) -> Ints:
        rows = np.fromiter(map(self._rows.get, words, repeat(0)), np.int64, len(words))
        telling: Ints = rows[self._telling[rows]]
        return telling

    def windows(self, rows: Ints) -> Ints:
        """[contexts, 2 * reach + 1]. Row 0 is the masked title in the middle, and padding elsewhere."""
        rows = rows[: MOST_CONTEXTS * 2 * self.reach]
        padded = np.concatenate([rows, np.zeros(-len(rows) % (2 * self.reach), np.int64)])
        return np.insert(padded.reshape(-1, 2 * self.reach), self.reach, 0, axis=1)

    def around(self, before: Sequence[str], after: Sequence[str]) -> Ints:
        """[1, 2 * reach + 1]: the context of a word that stood between these."""
        left, right = self.rows(before)[-self.reach :], self.rows(after)[: self.reach]
        return np.pad([[*left, 0, *right]], [(0, 0), (self.reach - len(left), self.reach - len(right))])

    def present(self, windows: Ints) -> Ints:
        present: Ints = windows + (np.arange(windows.shape[1]) == self.reach) > 0
        return present


class Reader:
    """Its vectors join G's two spaces. The longer the occupation part, the more the description says."""

    def __init__(self, folder: Folder, rows: Mapping[str, int]) -> None:
        self.shape = HiceShape(**folder.manifest["hice"])
        self._folder, table = folder, load_file(folder.file(TABLE))
        self._rows, self._scales = table["rows"], table["scales"]
        self.contexts = Contexts(rows, self._scales, self.shape.reach)
        self._session = onnx_session(folder.file(GRAPH))

    @cached_property
    def calibration(self) -> Calibration:
        return Calibration(**self._folder.json(CALIBRATION))

    def __call__(self, description: str, cleaned_title: str) -> Floats | None:
        """None if the description has no word to read."""
        rows = self.contexts.rows(words_of(description, cleaned_title))
        return self.predict(self.contexts.windows(rows)) if len(rows) else None

    def predict(self, windows: Ints) -> Floats:
        """One target at a time, so that a vector does not depend on its batch."""
        inputs = {
            "words": self._rows[windows] * self._scales[windows, None],
            "present": self.contexts.present(windows),
            "slots": np.arange(len(windows))[None],
        }
        vector: Floats = self._session.run(None, inputs)[0][0]
        return vector
