"""Fit confidence, and the line between `matched` and `uncertain`, on titles that G has not learned."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from jobnorm.arrays import Floats
from jobnorm.centroids import Ranking
from jobnorm.coder import Coder
from jobnorm.confidence import FEATURES, Calibration, features
from jobnorm.encoder import Encoding
from jobnorm.text import clean_many
from training.noise import Noise

PRECISION = 0.955  # Wanted of `matched` here, to keep the promise of 0.95 on other titles.
_LOWEST_THRESHOLD = 0.7
_TYPO_WEIGHT = 0.25
_NEWTON_STEPS = 100

# How firmly each weight, then the bias, is held to its start. Cosines vary little, so need a large weight.
_PENALTIES = np.array([*(0.02 if name == "cosine" else 1 for name in FEATURES), 0.01])


class Trials(NamedTuple):
    """Titles as a model ranked them, and how that turned out."""

    encoding: Encoding
    ranking: Ranking
    right: Floats  # [titles]: whether the best group was acceptable, or the chance that it was
    weights: Floats  # [titles]


def calibrate(coder: Coder, titles: Sequence[str], answers: Sequence[Collection[str]]) -> Calibration:
    """`answers` holds each title's acceptable groups: none for a title that should not be matched."""
    return fit_calibration(coder.calibration, *labelled_trials(coder, titles, answers))


def labelled_trials(
    coder: Coder, titles: Sequence[str], answers: Sequence[Collection[str]]
) -> tuple[Trials, Trials]:
    """Trials of the titles and, with a small part, of misspelled copies: these show what unknown words do."""
    noise, misspelled = Noise(0), []
    for title in clean_many(titles):
        noise.misspell(words := title.split())
        misspelled.append(" ".join(words))

    def trials(texts: Sequence[str], weight: float) -> Trials:
        coded = coder(texts)
        groups = [coder.occupations[number].group for number in coded.ranking.occupations[:, 0]]
        right = np.array([group in wanted for group, wanted in zip(groups, answers, strict=True)], float)
        return Trials(coded.encoding, coded.ranking, right, (coded.reasons == 0) * weight)

    return trials(titles, 1.0), trials(misspelled, _TYPO_WEIGHT)


def fit_calibration(start: Calibration, typical: Trials, *others: Trials) -> Calibration:
    """Fit the weights on all trials, and the line on the `typical` ones. Few trials leave it near `start`."""
    trials = (typical, *others)
    *weights, bias = _logistic_regression(
        np.concatenate([features(each.encoding, each.ranking) for each in trials]),
        np.concatenate([each.right for each in trials]),
        np.concatenate([each.weights for each in trials]),
        np.array([*start.weights, start.bias]),
    ).tolist()
    calibration = replace(start, weights=tuple(weights), bias=bias)

    # The lowest line above which the mean confidence reaches PRECISION. It is steadier than counting hits.
    confidences = calibration.confidences(typical.encoding, typical.ranking)[typical.weights > 0, 0]
    descending = np.sort(confidences)[::-1]
    safe = descending[descending.cumsum() >= PRECISION * np.arange(1, len(descending) + 1)]
    line = safe[-1] if len(safe) else PRECISION
    return replace(calibration, threshold=round(float(np.clip(line, _LOWEST_THRESHOLD, PRECISION)), 2))


def _logistic_regression(found: Floats, right: Floats, weights: Floats, start: Floats) -> Floats:
    """Newton's method, with steps halved until the loss falls. The last coefficient is the bias."""
    # One right and one wrong answer at the mean keep the fit modest on a handful of titles.
    found = np.concatenate([found, [found.mean(0)] * 2])
    right, weights = np.append(right, [1, 0]), np.append(weights, [1, 1])
    inputs = np.column_stack([found, np.ones(len(found))])

    def loss(coefficients: Floats) -> float:
        logits = inputs @ coefficients
        penalty = _PENALTIES @ (coefficients - start) ** 2 / 2
        return float(weights @ (np.logaddexp(0, logits) - right * logits) + penalty)

    fitted = start
    for _ in range(_NEWTON_STEPS):
        chances = np.exp(-np.logaddexp(0, -inputs @ fitted))
        slope = inputs.T @ (weights * (chances - right)) + _PENALTIES * (fitted - start)
        curvature = (inputs.T * (weights * chances * (1 - chances))) @ inputs + np.diag(_PENALTIES)
        step = np.linalg.solve(curvature, slope)
        while loss(fitted - step) > loss(fitted):
            step /= 2
        fitted = fitted - step
        if abs(step).max() < 1e-6:
            break
    return fitted
