"""Turn a trained G into a model folder: centroids, occupations, calibration and the index of titles."""

import shutil
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import polars as pl

from jobnorm import Normalizer, centroids, descriptions
from jobnorm.coder import Coder
from jobnorm.confidence import Calibration
from jobnorm.encoder import TABLE, WEIGHTS, WORDS
from jobnorm.folder import Folder, new_model, seal, write_json
from jobnorm.occupations import Occupation, write_occupations
from jobnorm.results import Level
from taxonomy.bls import hierarchy_of, read_structure
from taxonomy.onet import Onet, read_onet
from training import facts
from training.calibrate import calibrate
from training.calibrate_hints import calibrate_hints
from training.credits import credits_of
from training.examples import read_codes, read_examples
from training.inputs import Inputs
from training.lessons import defining, mean_vectors
from training.neighbours import write_neighbours
from training.onnx_export import export_hice, export_onnx
from training.postings import read_postings
from training.recipe import Recipe
from training.sources import codes_in, read_records
from training.student import Student


def export_titled(
    out: Path, trained: Path, examples: Path, pool: Path, inputs: Inputs, recipe: Recipe
) -> None:
    """Write a whole model, but for descriptions, into the folder `model` of `out`."""
    shutil.rmtree(out / "model", ignore_errors=True)  # Of a run that was killed just as it ended.
    onet = read_onet(inputs.onet)
    manifest = _manifest(onet, inputs, recipe)
    with new_model(out / "model", manifest) as draft:
        for name in (WORDS, TABLE, WEIGHTS):
            shutil.copyfile(trained / name, draft / name)
        export_onnx(draft, recipe.shape)
        if recipe.refine and not recipe.refine.plain_centroids:
            shutil.copyfile(trained / centroids.FILE, draft / centroids.FILE)
        else:
            anchors = defining(read_examples(examples))
            vectors, _ = Student.read(trained, recipe.shape).predict(list(anchors.titles))
            centroids.write_centroids(draft, mean_vectors(vectors, anchors, len(onet.names)))
        write_occupations(draft, _occupations(onet, inputs.bls))
        Calibration(recipe.refine.scale if recipe.refine else Calibration.scale).write(draft)

        seal(draft, manifest)
        calibrate(Coder(Folder(draft)), *_unseen(inputs.validation, examples)).write(draft)
        seal(draft, manifest)
        write_neighbours(draft, Normalizer.load(draft), pool)


def finish_model(out: Path, titled: Path, described: Path | None, inputs: Inputs, recipe: Recipe) -> None:
    base = Folder(titled / "model")
    manifest = base.manifest | {"recipe": recipe.model_dump(mode="json", exclude={"shape"})}
    with new_model(out, manifest) as draft:
        base.copy_into(draft)
        if described and recipe.describe:
            shape = recipe.describe.shape(recipe.shape)
            manifest["hice"] = asdict(shape)
            for name in (descriptions.TABLE, descriptions.WEIGHTS):
                shutil.copyfile(described / name, draft / name)
            export_hice(draft, shape)
            seal(draft, manifest)
            calibration = calibrate_hints(Coder(Folder(draft)), read_postings(inputs.postings)[1])
            write_json(draft / descriptions.CALIBRATION, asdict(calibration))


def _manifest(onet: Onet, inputs: Inputs, recipe: Recipe) -> Mapping[str, Any]:
    return {
        "taxonomy": {"name": f"O*NET-SOC {onet.year}", "release": onet.release},
        "shape": asdict(recipe.shape),
        "trained_on": inputs.names(),
        "sources": credits_of(onet, recipe),
    }


def _occupations(onet: Onet, bls: Path) -> list[Occupation]:
    """Names come from the fact packages where they have them, and otherwise from the official files."""
    groups, names = read_structure(bls, 2010 if onet.year == 2010 else 2018), onet.names
    if onet.year != 2010:
        # The employment survey merges a few groups under codes of its own, which the SOC does not have.
        surveyed = facts.soc_groups()
        shared = {code: group for code, group in surveyed.items() if code in groups or not groups}
        groups |= {code: group for code, group in shared.items() if groups.get(code, group) == group}
        listed = facts.occupation_names()
        names = {code: listed.get(code, name) for code, name in names.items()}
    return [
        Occupation(code, name, code[:7], (*hierarchy_of(code[:7], groups), Level("onet", code, name)))
        for code, name in names.items()
    ]


def _unseen(validation: Path | None, examples: Path) -> tuple[list[str], list[set[str]]]:
    """Titles and acceptable groups to calibrate on: the validation file, or else the held-out examples."""
    if validation:
        records = list(read_records(validation, ["title", "codes"]))
        answers = [{code[:7] for code in codes_in(record, validation)} for record in records]
        return [record["title"] for record in records], answers
    held_out, codes = read_examples(examples).filter(pl.col("held_out")), read_codes(examples)
    answers = [{codes[number][:7] for number in numbers} for numbers in held_out["occupations"].to_list()]
    return held_out["title"].to_list(), answers
