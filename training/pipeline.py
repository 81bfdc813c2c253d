"""The stages of training, in order."""

from pathlib import Path

import torch

from jobnorm.folder import require_free
from training import facts
from training.corpus import write_corpus
from training.describe import run_describing
from training.distil import run_distillation
from training.examples import gather_examples
from training.export import export_titled, finish_model
from training.inputs import Inputs
from training.meanings import blend_meanings, describe_jobs, keep_meanings
from training.mimic import run_mimicking
from training.pool import embed_pool, gather_pool
from training.postings import FEWEST_HELD_OUT, read_postings
from training.recipe import Recipe, Refine
from training.refine import run_refinement
from training.sources import WRITTEN, codes_in, read_records
from training.stages import Stages, console
from training.teacher import label_pool, train_teacher
from training.vocabulary import LISTS, choose_words


def train(recipe: Recipe, inputs: Inputs, out: Path, work: Path, device: torch.device) -> None:
    """Build a model in the new folder `out`. The stages keep their files in `work`, for reruns to share."""
    require_free(out)
    if inputs.validation:  # Only the last steps read it, so find its faults first.
        for record in read_records(inputs.validation, ["title", "codes"]):
            codes_in(record, inputs.validation)
    if missing := facts.PACKAGES.keys() - facts.installed().keys():
        console.print(f"Without {', '.join(sorted(missing))}: see docs/training.md for what they add.")
    if recipe.describe and len(read_postings(inputs.postings)[1]) < FEWEST_HELD_OUT:
        console.print("Too few postings have a code to calibrate on: the model will ignore descriptions.")
        recipe = recipe.model_copy(update={"describe": None})

    run, jobs = Stages(work).run, WRITTEN / "jobs" if recipe.written_jobs else None
    sources = inputs.onet, inputs.bls, inputs.labels, inputs.postings, jobs
    examples = run(
        "examples", gather_examples, *sources, reading=[WRITTEN / "declined.tsv", facts.installed()]
    )
    pool = run("pool", gather_pool, inputs.onet, [*inputs.labels, *inputs.titles])
    corpus = run("corpus", write_corpus, inputs.onet, inputs.postings, jobs, recipe.corpus, recipe.seed)
    trained = run("mimic", run_mimicking, corpus, recipe.shape, recipe.mimic, recipe.seed, device)
    if settings := recipe.refine:
        counted = examples, pool, trained, recipe.pretrained, settings.known_words, device
        words = run("vocabulary", choose_words, *counted, reading=[WRITTEN / name for name in LISTS])
        settings = settings.model_copy(update={"hold_out": settings.hold_out or not inputs.validation})
        trained = _refined(
            Stages(work), recipe, settings, inputs.onet, trained, words, examples, pool, device
        )

    of_titles, checked = recipe.model_copy(update={"describe": None}), [inputs.validation, WRITTEN]
    titled = run("export", export_titled, trained, examples, pool, inputs, of_titles, reading=checked)
    described = None
    if recipe.describe:
        taught = titled, words, inputs.onet, inputs.postings, recipe.describe, recipe.seed, device
        described = run("describe", run_describing, *taught)
    finish_model(out, titled, described, inputs, recipe)


def _refined(
    stages: Stages,
    recipe: Recipe,
    settings: Refine,
    onet: Path,
    mimicked: Path,
    words: Path,
    examples: Path,
    pool: Path,
    device: torch.device,
) -> Path:
    run, pretrained, shape = stages.run, recipe.pretrained, recipe.shape
    # What only a later stage reads must not make an earlier one run again.
    distilling = settings.model_copy(update={"plain_centroids": False})
    refining = distilling.model_copy(update={"distil_epochs": 0})
    if not pretrained:
        meanings = run("meanings", keep_meanings, mimicked, examples, shape)
    else:
        teacher = run("teacher", train_teacher, examples, pretrained, recipe.teacher, recipe.seed, device)
        labels = run("pool-labels", label_pool, teacher, examples, pool, pretrained, device)
        vectors = run("pool-vectors", embed_pool, pool, pretrained, recipe.teacher.embedded_titles, device)
        jobs = run("jobs", describe_jobs, onet, WRITTEN / "jobs", pretrained, device)
        meanings = run("meanings", blend_meanings, jobs, vectors, labels, pool, examples, shape.meaning_size)
    taught = mimicked, words, examples, meanings, shape, refining, recipe.seed, device
    refined = run("refine", run_refinement, *taught)
    if not (pretrained and settings.distil_epochs):
        return refined
    pooled = refined, words, examples, pool, labels, meanings, shape, distilling, recipe.seed, device
    return run("distil", run_distillation, *pooled)
