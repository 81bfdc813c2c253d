"""Fit the confidence of answers that a description had a part in."""

from collections.abc import Callable, Sequence
from random import Random

import numpy as np

from jobnorm.arrays import Floats
from jobnorm.coder import Coder
from jobnorm.confidence import Calibration
from training.calibrate import Trials, fit_calibration
from training.noise import Noise
from training.postings import Posting, boilerplate

_VAGUE = ("Specialist", "Associate", "Analyst II", "Coordinator", "Team Member", "Consultant", "Officer")
_MINOR = 0.25  # The weight of each kind of trial beside the postings as they are.


def calibrate_hints(coder: Coder, postings: Sequence[Posting]) -> Calibration:
    """Coded postings are tried as they are, under vague and nonsense titles, and with only boilerplate."""
    read = [(each, coder.reader(each.description, each.title)) for each in postings]
    postings, hints = [each for each, hint in read if hint is not None], [h for _, h in read if h is not None]
    random, noise, sentences = Random(0), Noise(0), boilerplate(held_out=True)
    blanks = [coder.reader(" ".join(random.sample(sentences, random.randint(1, 8))), "") for _ in postings]

    def trials(title: Callable[[Posting], str], vectors: Sequence[Floats | None], weight: float) -> Trials:
        kept = {number: vector for number, vector in enumerate(vectors) if vector is not None}
        encoding, ranking = coder.reconsider(coder([title(each) for each in postings]), kept)
        groups = [coder.occupations[number].group for number in ranking.occupations[:, 0]]
        right = [
            group in {code[:7] for code in postings[n].codes} for n, group in zip(kept, groups, strict=True)
        ]
        return Trials(encoding, ranking, np.array(right, float), np.full(len(right), weight))

    return fit_calibration(
        Calibration(coder.calibration.scale),
        trials(lambda each: each.title, hints, 1),
        trials(lambda each: each.title, blanks, _MINOR),
        trials(lambda _: random.choice(_VAGUE), hints, _MINOR),
        trials(lambda _: random.choice(_VAGUE), blanks, _MINOR),
        trials(lambda _: noise.gibberish(), hints, _MINOR),
        trials(lambda _: noise.gibberish(), blanks, _MINOR),
    )
