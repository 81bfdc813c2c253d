"""Score a model on labelled titles: accuracy, calibration, coverage and confusions."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from jobnorm import JobnormError, Normalizer, Result
from jobnorm.arrays import Bools, Floats
from jobnorm.shape import KINDS

THRESHOLDS = (0.0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
_BINS = 10


class Bin(NamedTuple):
    confidence: float
    accuracy: float
    titles: int


class Confusion(NamedTuple):
    wanted: str
    given: str
    titles: int
    example: str


@dataclass(frozen=True)
class Score:
    """Arrays hold one entry for each title that has a code. No answer counts as a wrong one."""

    results: list[Result]
    answers: list[list[str]]
    right: Bools
    right_in_five: Bools
    right_major: Bools
    matched: Bools
    confidences: Floats  # NaN where there is no answer.
    undecidable: list[Result]  # Of the titles that have no code.

    def bins(self) -> list[Bin]:
        """The answered titles, in equal steps of confidence."""
        steps = np.minimum(np.floor(self.confidences * _BINS), _BINS - 1)
        members = [steps == step for step in range(_BINS)]
        return [
            Bin(float(self.confidences[each].mean()), float(self.right[each].mean()), int(each.sum()))
            for each in members
            if each.any()
        ]

    def coverage(self, chosen: Bools) -> tuple[float, float]:
        """The share of titles chosen, and the share of those that are right."""
        return _mean(chosen), _mean(self.right[chosen])

    def confusions(self, count: int) -> list[Confusion]:
        wrong = [
            ((answer[0], _group(result.code, result.soc_code)), result.title)
            for result, answer, right in zip(self.results, self.answers, self.right, strict=True)
            if result.code and not right
        ]
        examples = dict(reversed(wrong))
        commonest = Counter(pair for pair, _ in wrong).most_common(count)
        return [Confusion(*pair, titles, examples[pair]) for pair, titles in commonest]

    def figures(self) -> dict[str, float]:
        """NaN stands for a figure that no title bears on."""
        bins = self.bins()
        error = sum(each.titles * abs(each.confidence - each.accuracy) for each in bins)
        coverage, precision = self.coverage(self.matched)
        return {
            "top_1": _mean(self.right),
            "top_5": _mean(self.right_in_five),
            "major_group": _mean(self.right_major),
            "calibration_error": error / sum(each.titles for each in bins) if bins else np.nan,
            "matched": coverage,
            "matched_precision": precision,
            "undecidable_not_matched": _mean(
                np.array([each.status != "matched" for each in self.undecidable])
            ),
        }


def score(normalizer: Normalizer, titles: Sequence[str], codes: Sequence[str]) -> Score:
    """`codes` holds each title's acceptable codes between commas; blank, or one of KINDS, if it has none."""
    groups = {code: occupation.group for code, occupation in normalizer.occupations.items()}
    majors = {
        each.group: each.hierarchy[0].code for each in normalizer.occupations.values() if each.hierarchy
    }
    answers = [acceptable_groups(cell, groups) for cell in codes]
    _check_known(answers, set(groups.values()))
    everything = list(zip(normalizer.normalize_many(titles, top_k=5), answers, strict=True))
    rows = [(result, answer) for result, answer in everything if answer]
    ranked = [
        (
            [groups[code] for code in (result.code, *(other.code for other in result.alternatives)) if code],
            answer,
        )
        for result, answer in rows
    ]

    def major(group: str) -> str:
        return majors.get(group, group)

    return Score(
        results=[result for result, _ in rows],
        answers=[answer for _, answer in rows],
        right=np.array([not set(given[:1]).isdisjoint(answer) for given, answer in ranked], bool),
        right_in_five=np.array([not set(given).isdisjoint(answer) for given, answer in ranked], bool),
        right_major=np.array(
            [not set(map(major, given[:1])).isdisjoint(map(major, answer)) for given, answer in ranked], bool
        ),
        matched=np.array([result.status == "matched" for result, _ in rows], bool),
        confidences=np.array([result.confidence for result, _ in rows], float),
        undecidable=[result for result, answer in everything if not answer],
    )


def acceptable_groups(cell: str, groups: dict[str, str]) -> list[str]:
    codes = cell.replace(";", ",").split(",")
    return [
        groups.get(code, code.split(".")[0]) for code in map(str.strip, codes) if code and code not in KINDS
    ]


def _check_known(answers: Sequence[list[str]], known: Collection[str]) -> None:
    """A code outside the taxonomy would count as an error of the model's, so name it instead."""
    for row, answer in enumerate(answers, 1):
        if answer and not any(group in known for group in answer):
            raise JobnormError(
                f"Title {row} has the code {answer[0]!r}, which is not in the model's taxonomy. "
                "If it looks like a date, a spreadsheet has changed it: format the column as text."
            )


def _group(code: str, soc_code: str | None) -> str:
    return soc_code or code


def _mean(values: Bools) -> float:
    return float(values.mean()) if len(values) else np.nan
