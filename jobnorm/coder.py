"""From raw titles to ranked occupations, as arrays: clean, encode, search, calibrate."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from jobnorm.arrays import Floats, Ints
from jobnorm.centroids import Centroids, Ranking, read_centroids
from jobnorm.confidence import REASONS, Calibration, declined
from jobnorm.encoder import Encoder, Encoding
from jobnorm.folder import Folder
from jobnorm.limits import MAX_TITLE
from jobnorm.occupations import read_occupations
from jobnorm.text import clean_many, in_another_script, words_only

PINS = "pins.json"  # Optional: `words_only` of a clean title -> the code that it always gets.


@dataclass(frozen=True)
class Coded:
    cleaned: list[str]
    reasons: Ints  # [titles]: into REASONS, 0 where there is an answer
    occupations: Ints  # [titles, top_k]: into the model's occupations
    confidences: Floats  # [titles, top_k]
    encoding: Encoding
    ranking: Ranking


class Coder:
    def __init__(self, folder: Folder, device: str = "cpu") -> None:
        self.encoder = Encoder(folder, device)
        self.occupations = read_occupations(folder)
        self.calibration = Calibration.read(folder)
        groups = [occupation.group for occupation in self.occupations]
        self.centroids = Centroids(read_centroids(folder), groups, self.calibration.scale)
        # Centroids of another taxonomy lie in both of G's spaces at once.
        self._both_spaces = self.centroids.vectors.shape[1] > self.encoder.shape.occupation_size
        numbers = {occupation.code: number for number, occupation in enumerate(self.occupations)}
        pins = folder.json(PINS) if PINS in folder else {}
        self._pins = {title: numbers[code] for title, code in pins.items()}

    def __call__(self, titles: Sequence[str], top_k: int = 1, meaning: bool = False) -> Coded:
        """Code one or more titles. With `meaning`, the encoding has its meaning vectors."""
        cleaned = clean_many([title if len(title) <= MAX_TITLE else "" for title in titles])
        encoding = self.encoder(cleaned, meaning or self._both_spaces)
        vectors = both_spaces(encoding) if self._both_spaces else encoding.occupation
        ranking = self.centroids.rank(vectors, max(top_k, 2))
        reasons = declined(encoding)
        for number, (title, text) in enumerate(zip(titles, cleaned, strict=True)):
            if not (text.islower() and title.isascii()) and (reason := _unreadable(title, text)):
                reasons[number] = REASONS.index(reason)  # type: ignore[arg-type]
        confidences = self.calibration.confidences(encoding, ranking)[:, :top_k]
        coded = Coded(cleaned, reasons, ranking.occupations[:, :top_k].copy(), confidences, encoding, ranking)
        if self._pins:
            self._apply_pins(coded)
        return coded

    def _apply_pins(self, coded: Coded) -> None:
        for number, text in enumerate(coded.cleaned):
            if (pin := self._pins.get(words_only(text))) is not None:
                group, row = self.occupations[pin].group, coded.occupations[number]
                others = [other for other in row.tolist() if self.occupations[other].group != group]
                row[:] = [pin, *others][: len(row)]
                coded.reasons[number], coded.confidences[number], coded.confidences[number, 0] = 0, 0, 1


def both_spaces(encoding: Encoding) -> Floats:
    """Unit rows that join each title's occupation and meaning vectors."""
    assert encoding.meaning is not None
    return np.concatenate([encoding.occupation * 0.6, encoding.meaning * 0.8], axis=1)


def _unreadable(title: str, cleaned: str) -> str | None:
    if len(title) > MAX_TITLE:
        return "too_long"
    if in_another_script(title):
        return "unsupported_language"
    if not cleaned:
        return "empty"
    return None if cleaned.islower() else "unrecognized"
