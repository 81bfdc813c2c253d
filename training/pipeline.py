"""The stages of training, in order."""

from pathlib import Path

import torch

from jobnorm.folder import require_free
from training import facts
from training.corpus import write_corpus
from training.distil import run_distillation
from training.examples import gather_examples
from training.export import export_model
from training.inputs import Inputs
from training.meanings import blend_meanings, describe_jobs, keep_meanings
from training.mimic import run_mimicking
from training.pool import embed_pool, gather_pool
from training.recipe import Recipe, Refine
from training.refine import run_refinement
from training.sources import WRITTEN, read_records
from training.stages import Stages, console
from training.teacher import label_pool, train_teacher
from training.vocabulary import choose_words


def train(recipe: Recipe, inputs: Inputs, out: Path, work: Path, device: torch.device) -> None:
    """Build a model in the new folder `out`. The stages keep their files in `work`, for reruns to share."""
    require_free(out)
    if inputs.validation:  # Only the last step reads it, so find its faults first.
        list(read_records(inputs.validation, ["title", "codes"]))
    if missing := facts.PACKAGES.keys() - facts.installed().keys():
        console.print(f"Without {', '.join(sorted(missing))}: see docs/training.md for what they add.")
    run = Stages(work).run
    jobs = WRITTEN / "jobs" if recipe.written_jobs else None
    sources = inputs.onet, inputs.bls, inputs.labels, inputs.postings, jobs
    examples = run(
        "examples", gather_examples, *sources, reading=[WRITTEN / "declined.tsv", facts.installed()]
    )
    pool = run("pool", gather_pool, inputs.onet, [*inputs.labels, *inputs.titles])
    corpus = run("corpus", write_corpus, inputs.onet, inputs.postings, jobs, recipe.corpus, recipe.seed)
    trained = run("mimic", run_mimicking, corpus, recipe.shape, recipe.mimic, recipe.seed, device)
    if recipe.refine:
        settings = recipe.refine.model_copy(
            update={"hold_out": recipe.refine.hold_out or not inputs.validation}
        )
        trained = _refined(Stages(work), recipe, settings, inputs, trained, examples, pool, device)
    export_model(out, trained, examples, pool, inputs, recipe)


def _refined(
    stages: Stages,
    recipe: Recipe,
    settings: Refine,
    inputs: Inputs,
    mimicked: Path,
    examples: Path,
    pool: Path,
    device: torch.device,
) -> Path:
    run, pretrained, shape = stages.run, recipe.pretrained, recipe.shape
    counted = examples, pool, mimicked, pretrained, settings.known_words, device
    words = run("vocabulary", choose_words, *counted, reading=sorted(WRITTEN.glob("*.tsv")))
    common = shape, settings, recipe.seed, device
    if not pretrained:
        meanings = run("meanings", keep_meanings, mimicked, examples, shape)
        return run("refine", run_refinement, mimicked, words, examples, meanings, *common)

    teacher = run("teacher", train_teacher, examples, pretrained, recipe.teacher, recipe.seed, device)
    labels = run("pool-labels", label_pool, teacher, examples, pool, pretrained, device)
    vectors = run("pool-vectors", embed_pool, pool, pretrained, recipe.teacher.embedded_titles, device)
    jobs = run("jobs", describe_jobs, inputs.onet, WRITTEN / "jobs", pretrained, device)
    meanings = run("meanings", blend_meanings, jobs, vectors, labels, pool, examples, shape.meaning_size)
    refined = run("refine", run_refinement, mimicked, words, examples, meanings, *common)
    if not settings.distil_epochs:
        return refined
    return run("distil", run_distillation, refined, words, examples, pool, labels, meanings, *common)
