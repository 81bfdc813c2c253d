"""Teach a model a user's corrected rows."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import polars as pl

from jobnorm import Normalizer
from jobnorm.centroids import write_centroids
from jobnorm.coder import PINS
from jobnorm.errors import needs_extra
from jobnorm.folder import write_json
from jobnorm.text import clean_many, words_only
from training.averages import is_averaged, vectors_of
from training.calibrate import Trials, fit_calibration, labelled_trials
from training.corrections import Correction, read_pins
from training.derive import Draft, derived_model
from training.noise import Noise
from training.sources import read_lists
from training.titles import coded, general_titles, read_titles, write_titles

_FEWEST_TO_HOLD_OUT = 100
_ONE_IN = 5  # Of families of titles, held out of a trial run.
_MOST_HELD_OUT = 1000
_GENERAL_TRIALS = 6000
# In calibration, the old model's beliefs count as this many labelled titles. An averaged one's are guesses.
_TRAINED_BELIEF, _AVERAGED_BELIEF = 2000, 200


class Gain(NamedTuple):
    """Accuracy on corrections that a trial run did not learn."""

    titles: int
    before: float
    after: float


def finetune(base: Normalizer, out: Path, corrections: Sequence[Correction]) -> Gain | None:
    """A trial run without some corrections gives the gain and the calibration. The model then learns all."""
    keys = [family.key for family in base.titles.families([each.title for each in corrections])]
    rehearsed = _rehearsed(base, set(keys))
    learned, held_out = _split(base, corrections, keys)
    with derived_model(base, out, "finetune") as draft:
        trial = _learn(base, draft, learned, rehearsed)
        trials, gain = [_trials_by_belief(base, trial, rehearsed)], None
        if held_out:
            titles, answers = [each.title for each in held_out], [each.groups for each in held_out]
            before, after = (labelled_trials(each.coder, titles, answers) for each in (base, trial))
            trials += after
            gain = Gain(len(titles), float(before[0].right.mean()), float(after[0].right.mean()))
            _learn(base, draft, corrections, rehearsed)
        fit_calibration(base.coder.calibration, *trials).write(draft.path)

        codes = list(base.occupations)
        pins = read_pins(base) | {words_only(each.title): codes[each.occupation] for each in corrections}
        write_json(draft.path / PINS, pins)
        if not is_averaged(base.coder):
            from training.onnx_export import export_onnx

            export_onnx(draft.path, base.coder.encoder.shape)
        _update_titles(base, draft, pins)
    return gain


def _learn(
    base: Normalizer, draft: Draft, corrections: Sequence[Correction], rehearsed: list[str]
) -> Normalizer:
    if is_averaged(base.coder):
        _add_to_averages(base, draft, corrections)
        return draft.load()
    with needs_extra("train", "Finetuning"):
        from training import onnx_export, rehearsal  # noqa: F401  A missing package should stop it now.

    rehearsal.train(base, draft.path, corrections, rehearsed)
    return draft.load("torch")


def _add_to_averages(base: Normalizer, draft: Draft, corrections: Sequence[Correction]) -> None:
    """Each title joins its occupation's sum. One that was pinned to another leaves that one."""
    sums, pins = base.coder.centroids.vectors.copy(), read_pins(base)
    numbers = {code: number for number, code in enumerate(base.occupations)}
    vectors = vectors_of(base.coder, [each.title for each in corrections])
    for each, vector in zip(corrections, vectors, strict=True):
        sums[each.occupation] += vector
        if pin := pins.get(words_only(each.title)):
            sums[numbers[pin]] -= vector
    write_centroids(draft.path, sums)


def _split(
    base: Normalizer, corrections: Sequence[Correction], keys: Sequence[str]
) -> tuple[list[Correction], list[Correction]]:
    """Those to learn in the trial run, and those to hold out: whole families that are new to the model."""
    pins, one_in = read_pins(base), max(_ONE_IN, len(corrections) // _MOST_HELD_OUT)
    learned: list[Correction] = []
    held_out: list[Correction] = []
    for each, key in zip(corrections, keys, strict=True):
        held = zlib.crc32(key.encode()) % one_in == 0 and words_only(each.title) not in pins
        (held_out if held else learned).append(each)
    enough = learned and len(held_out) * _ONE_IN >= _FEWEST_TO_HOLD_OUT
    return (learned, held_out) if enough else (list(corrections), [])


def _rehearsed(base: Normalizer, corrected: set[str]) -> list[str]:
    """General titles, earlier corrections and non-titles, clean and noisy, but for corrected families."""
    declined = clean_many([title for titles in read_lists("declined.tsv").values() for title in titles])
    titles = list(filter(None, [*general_titles(base), *read_pins(base), *declined]))
    families = base.titles.families(titles)
    kept = [title for title, family in zip(titles, families, strict=True) if family.key not in corrected]
    noise = Noise(0, strength=1.5)
    words = [word for title in kept for word in title.split()]
    # Real titles are longer and more mixed than listed ones.
    mixed = [f"{noise.random.choice(words)} {noise(title)} , {noise.random.choice(words)}" for title in kept]
    return clean_many([*map(noise, kept), *mixed])


def _trials_by_belief(base: Normalizer, model: Normalizer, rehearsed: list[str]) -> Trials:
    """No labels of other titles are at hand, but the old model knew the chance of each answer to them."""
    titles = Random(0).sample(rehearsed, min(len(rehearsed), _GENERAL_TRIALS))
    old, new = base.coder(titles, top_k=3), model.coder(titles)
    groups = np.array([each.group for each in base.coder.occupations])
    chances = base.coder.calibration.confidences(old.encoding, old.ranking)
    right = (chances * (groups[old.ranking.occupations] == groups[new.ranking.occupations[:, :1]])).sum(1)
    weight = _AVERAGED_BELIEF if is_averaged(base.coder) else _TRAINED_BELIEF
    return Trials(new.encoding, new.ranking, right, (new.reasons == 0) * weight / len(titles))


def _update_titles(base: Normalizer, draft: Draft, pins: dict[str, str]) -> None:
    """Embed every indexed title afresh. Its code follows the model, unless the two differed before."""
    model = draft.load()
    for name, index in base.titles.indexes.items():
        table = read_titles(index)
        titles, stored = table["title"].to_list(), table["occupation"]
        old, new = coded(base, titles)["occupation"], coded(model, titles)["occupation"]
        pinned = pl.Series([words_only(title) in pins for title in clean_many(titles)])
        occupations = pl.when(pinned | (old == stored)).then(new).fill_null(stored)
        write_titles(draft.path, name, model, table.with_columns(occupation=occupations))
