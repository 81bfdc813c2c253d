"""Fit confidence, and the line between `matched` and `uncertain`, on titles that G has not learned."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from jobnorm.coder import Coder
from jobnorm.confidence import Calibration, features
from jobnorm.text import clean_many
from training.noise import Noise

PRECISION = 0.96  # Wanted of `matched` here, to keep the promise of 0.95 on other titles.
_LOWEST_THRESHOLD = 0.7
_TYPO_WEIGHT = 0.25


def calibrate(coder: Coder, titles: Sequence[str], answers: Sequence[Collection[str]]) -> Calibration:
    """`answers` holds each title's acceptable groups: none for a title that should not be matched.

    Misspelled copies take a small part, or nothing would show what an unknown word does to the odds.
    """
    noise, misspelled = Noise(0), []
    for title in clean_many(titles):
        noise.misspell(words := title.split())
        misspelled.append(" ".join(words))
    coded = coder([*titles, *misspelled])
    groups = [coder.occupations[number].group for number in coded.occupations[:, 0]]
    right = np.array([group in wanted for group, wanted in zip(groups, [*answers, *answers], strict=True)])
    is_plain, answered = np.arange(len(right)) < len(titles), coded.reasons == 0

    # One right and one wrong answer at the mean keep the fit defined, and modest, on a handful of titles.
    found = features(coded.encoding, coded.ranking)
    fitted = LogisticRegression(max_iter=1000).fit(
        np.concatenate([found[answered], [found.mean(0)] * 2]),
        [*right[answered], True, False],
        [*np.where(is_plain, 1, _TYPO_WEIGHT)[answered], 1, 1],
    )
    weights, bias = tuple(fitted.coef_[0].tolist()), float(fitted.intercept_[0])
    calibration = replace(coder.calibration, weights=weights, bias=bias)

    # The lowest line above which the mean confidence reaches PRECISION. It is steadier than counting hits.
    confidences = calibration.confidences(coded.encoding, coded.ranking)[is_plain & answered, 0]
    descending = np.sort(confidences)[::-1]
    safe = descending[descending.cumsum() >= PRECISION * np.arange(1, len(descending) + 1)]
    line = safe[-1] if len(safe) else PRECISION
    return replace(calibration, threshold=round(float(np.clip(line, _LOWEST_THRESHOLD, PRECISION)), 2))
