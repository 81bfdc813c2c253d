import numpy as np

from jobnorm.confidence import Calibration
from training.calibrate import Trials, fit_calibration
from training.titles import general_titles


def test_the_fit_recovers_the_chances_that_outcomes_were_drawn_from(normalizer):
    coded = normalizer.coder(general_titles(normalizer)[::3])
    truth = normalizer.coder.calibration
    chances = truth.confidences(coded.encoding, coded.ranking)[:, 0]
    right = (np.random.default_rng(0).random(len(chances)) < chances).astype(float)
    trials = Trials(coded.encoding, coded.ranking, right, np.ones(len(right)))
    fitted = fit_calibration(Calibration(truth.scale), trials)
    assert abs(fitted.confidences(coded.encoding, coded.ranking)[:, 0] - chances).mean() < 0.02
