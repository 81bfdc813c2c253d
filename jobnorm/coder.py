"""From raw titles to ranked occupations, as arrays: clean, encode, search, calibrate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jobnorm.arrays import Floats, Ints
from jobnorm.centroids import Centroids, Ranking, read_centroids
from jobnorm.confidence import REASONS, Calibration, declined
from jobnorm.descriptions import GRAPH, Reader
from jobnorm.encoder import Encoder, Encoding
from jobnorm.folder import Folder
from jobnorm.fusion import fused
from jobnorm.limits import MAX_DESCRIPTION, MAX_TITLE
from jobnorm.occupations import read_occupations
from jobnorm.terms import NAMES, Terms
from jobnorm.text import clean_many, in_another_script, words_only

PINS = "pins.json"  # Optional: `words_only` of a clean title -> the code that it always gets.

# A title that is declined for one of these reasons still gets an answer if its description is sure enough.
_OPEN = [REASONS.index(reason) for reason in (None, "not_an_occupation", "unrecognized")]
RESCUE_FROM = 0.4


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
        self._folder, self._reads = folder, GRAPH in folder
        self.terms = Terms(folder, self.encoder.tokenizer.lexicon) if NAMES in folder else None

    @cached_property
    def reader(self) -> Reader:
        """Loaded for the first description."""
        return Reader(self._folder, self.encoder.tokenizer.lexicon.rows)

    def __call__(
        self, titles: Sequence[str], top_k: int = 1, meaning: bool = False, descriptions: Sequence[str] = ()
    ) -> Coded:
        """Code one or more titles. With `meaning`, the encoding has its meaning vectors."""
        cleaned = clean_many([title if len(title) <= MAX_TITLE else "" for title in titles])
        encoding = self.encoder(cleaned, meaning or self._both_spaces)
        vectors = both_spaces(encoding) if self._both_spaces else encoding.occupation
        ranking = self.centroids.rank(vectors, max(top_k, 2))
        reasons = declined(encoding)
        for number, (title, text) in enumerate(zip(titles, cleaned, strict=True)):
            if not (text.islower() and title.isascii()) and (reason := _unreadable(title, text)):
                reasons[number] = REASONS.index(reason)
        confidences = self.calibration.confidences(encoding, ranking)[:, :top_k]
        coded = Coded(cleaned, reasons, ranking.occupations[:, :top_k].copy(), confidences, encoding, ranking)
        if (self.terms or any(descriptions)) and (hints := self._hints(coded, descriptions)):
            self._apply_hints(coded, hints)
        if self._pins:
            self._apply_pins(coded)
        for number, description in enumerate(descriptions):
            if len(description) > MAX_DESCRIPTION:
                reasons[number] = REASONS.index("too_long")
        return coded

    def reconsider(self, coded: Coded, hints: Mapping[int, Floats]) -> tuple[Encoding, Ranking]:
        """The titles with these numbers, each seen together with its vector from HiCE."""
        rows = np.array(list(hints))
        encoding = fused(coded.encoding[rows], coded.confidences[rows, 0], np.array(list(hints.values())))
        return encoding, self.centroids.rank(encoding.occupation, coded.ranking.shares.shape[1])

    def _hints(self, coded: Coded, descriptions: Sequence[str]) -> dict[int, Floats]:
        hints = dict(self.terms(coded.cleaned)) if self.terms else {}  # Even if a term looks foreign.
        for number, description in enumerate(descriptions if self._reads else ()):
            if 0 < len(description) <= MAX_DESCRIPTION and (
                coded.reasons[number] in _OPEN or number in hints
            ):
                hint = self.reader(description, coded.cleaned[number])
                if hint is not None:
                    hints[number] = (hints.get(number, hint) + hint) / 2
        return hints

    def _apply_hints(self, coded: Coded, hints: Mapping[int, Floats]) -> None:
        encoding, ranking = self.reconsider(coded, hints)
        rows, top_k = np.array(list(hints)), coded.occupations.shape[1]
        confidences = self.reader.calibration.confidences(encoding, ranking)[:, :top_k]
        coded.occupations[rows], coded.confidences[rows] = ranking.occupations[:, :top_k], confidences
        coded.reasons[rows[confidences[:, 0] >= RESCUE_FROM]] = 0
        if coded.encoding.meaning is not None:
            coded.encoding.meaning[rows] = encoding.meaning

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
