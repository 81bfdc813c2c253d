"""Turn a model to another taxonomy by averaging its example titles. G is not trained."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import polars as pl

from jobnorm import JobnormError, Normalizer, descriptions, details, terms
from jobnorm.centroids import write_centroids
from jobnorm.coder import PINS
from jobnorm.confidence import Calibration
from jobnorm.folder import write_json
from jobnorm.occupations import Occupation, write_occupations
from jobnorm.results import Level
from jobnorm.text import words_only
from taxonomy.custom import ESCO_CREDIT, Entry, is_esco
from training.averages import HeldOut, unrelated_trials, vectors_of
from training.calibrate import fit_calibration, labelled_trials
from training.corrections import occupations_of, read_pins, readable
from training.derive import Draft, derived_model
from training.titles import coded, general_titles, read_titles, with_families, write_titles

FEWEST_EXAMPLES, FEWEST_LABELLED = 20, 50

_NAME_WEIGHT = 2
_MOST_COSINES = 15_000_000  # Held-out examples times occupations.
_MOST_TRIALS = 5000


class Labelled(NamedTuple):
    """Real titles with cells of acceptable codes: an empty one if the taxonomy does not cover the title."""

    titles: Sequence[str]
    codes: Sequence[str]


class Built(NamedTuple):
    examples: int  # Distinct ones, beside the names.
    accuracy: float | None  # On the labelled titles, or else on held-out examples. None if those are too few.


def build_taxonomy(
    base: Normalizer, out: Path, name: str, entries: Sequence[Entry], labelled: Labelled | None = None
) -> Built:
    members = _members(base, entries)
    examples = members.filter(~pl.col("named"))
    with derived_model(base, out, "taxonomy build") as draft:
        # Centroids are stored as sums, so that finetuning can add titles to them.
        vectors = vectors_of(base.coder, members["title"].to_list())
        vectors[members["named"].to_numpy()] *= _NAME_WEIGHT
        sums = np.zeros((len(entries), vectors.shape[1]), np.float32)
        np.add.at(sums, members["occupation"].to_numpy(), vectors)
        write_centroids(draft.path, sums)
        _describe(draft, name, entries)

        enough = len(examples) >= FEWEST_EXAMPLES
        tried = examples if enough else members
        tried = tried.sample(min(len(tried), _MOST_TRIALS, _MOST_COSINES // len(entries)), seed=0)
        held_out = HeldOut(base.coder, sums, tried["title"].to_list(), tried["occupation"].to_numpy())
        Calibration(held_out.scale() if enough else Calibration.scale).write(draft.path)
        accuracy: float | None
        if labelled:
            calibration, accuracy = _calibrate_on_labelled(draft.load(), labelled)
        else:
            calibration, accuracy = _calibrate_on_examples(draft.load(), held_out, enough)
        calibration.write(draft.path)

        model = draft.load()
        for index_name, index in base.titles.indexes.items():
            table = read_titles(index)
            recoded = coded(model, table["title"].to_list()).with_columns(table["count"])
            write_titles(draft.path, index_name, base, recoded.drop_nulls())
    return Built(len(examples), accuracy)


def general_sample(model: Normalizer) -> list[str]:
    titles = general_titles(model)
    return Random(0).sample(titles, min(len(titles), _MOST_TRIALS))


def _members(base: Normalizer, entries: Sequence[Entry]) -> pl.DataFrame:
    """Clean titles by occupation. Variants count once, or a held-out example would leave its twin behind."""
    rows = [
        (title, number, spot == 0)
        for number, entry in enumerate(entries)
        for spot, title in enumerate(readable([entry.name, *entry.examples]))
        if title
    ]
    if unread := set(range(len(entries))) - {number for _, number, _ in rows}:
        raise JobnormError(f"The code {entries[min(unread)].code!r} has no name or example in Latin letters.")
    table = with_families(base, pl.DataFrame(rows, ["title", "occupation", "named"], orient="row"))
    return table.unique(["occupation", "key"], keep="first", maintain_order=True)


def _describe(draft: Draft, name: str, entries: Sequence[Entry]) -> None:
    draft.manifest["taxonomy"] = {"name": name, "release": ""}
    draft.manifest.pop("hice", None)  # Its confidence holds for the trained centroids only.
    draft.remove(details.CROSSWALKS, *descriptions.FILES, *terms.FILES)
    if is_esco(entries):
        draft.credit(ESCO_CREDIT)
    levels = [Level("occupation", entry.code, entry.name) for entry in entries]
    write_occupations(draft.path, [Occupation(level.code, level.name, None, (level,)) for level in levels])
    texts = {
        each.code: {"description": each.description or None, "titles": each.examples} for each in entries
    }
    write_json(draft.path / details.FILE, texts)
    # ESCO's other labels are often only related titles, so they do not settle a code.
    pins = {} if is_esco(entries) else _sole_codes([(entry.code, entry.examples) for entry in entries])
    write_json(draft.path / PINS, pins | _sole_codes([(entry.code, [entry.name]) for entry in entries]))


def _sole_codes(lists: Sequence[tuple[str, list[str]]]) -> dict[str, str]:
    """Pins for the titles that are listed under one code only."""
    codes: dict[str, set[str]] = {}
    for code, titles in lists:
        for title in filter(None, readable(titles)):
            codes.setdefault(words_only(title), set()).add(code)
    return {title: min(found) for title, found in codes.items() if len(found) == 1}


def _calibrate_on_examples(
    model: Normalizer, held_out: HeldOut, enough: bool
) -> tuple[Calibration, float | None]:
    start = model.coder.calibration
    present, gone = held_out.trials(start.scale)
    unrelated = unrelated_trials(
        model.coder, general_sample(model), max(len(gone.right) / 2, FEWEST_LABELLED)
    )
    if enough:
        return fit_calibration(start, present, gone, unrelated), held_out.accuracy
    # Nothing shows how often it is right, so even a title close to a name gets even odds, and none is safe.
    even = present._replace(right=np.full(len(present.right), 0.5))
    even = even._replace(weights=even.weights * FEWEST_LABELLED / len(even.right))
    return replace(fit_calibration(start, even, unrelated), threshold=1.0), None


def _calibrate_on_labelled(model: Normalizer, labelled: Labelled) -> tuple[Calibration, float]:
    pins, occupations = read_pins(model), model.coder.occupations
    rows = zip(readable(labelled.titles), occupations_of(model, *labelled), strict=True)
    answers = {title: {occupations[number].code for number in row} for title, row in rows}
    titles = [title for title in answers if title and words_only(title) not in pins]
    if len(titles) < FEWEST_LABELLED:
        raise JobnormError(
            f"Calibration needs {FEWEST_LABELLED} distinct labelled titles that are not the taxonomy's own "
            f"names or examples, and there are {len(titles)}."
        )
    titles = Random(0).sample(titles, min(len(titles), 4 * _MOST_TRIALS))
    plain, misspelled = labelled_trials(model.coder, titles, [answers[title] for title in titles])
    unrelated = unrelated_trials(model.coder, general_sample(model), FEWEST_LABELLED / 5)
    return fit_calibration(model.coder.calibration, plain, misspelled, unrelated), float(plain.right.mean())
