"""What G's meaning head learns: for each title, a vector near those of jobs that take the same skills."""

from pathlib import Path

import numpy as np
import polars as pl
import torch

from jobnorm.arrays import Floats, softmax, unit
from jobnorm.shape import Shape
from jobnorm.text import clean_many
from taxonomy.onet import read_onet
from training.examples import read_codes, read_examples
from training.pool import read_pool
from training.sources import read_jobs
from training.student import Student
from training.transformer import Transformer

_CHUNK = 4096

# A title is likened to the model-written jobs by its wording and by the teacher's logit for the job's code.
_BY_WORDING, _BY_TEACHER = 10, 0.75
_LABEL_SURENESS = 0.8  # The cosine that a model-written title is taken to have to its own centroid.
_WORDING, _OCCUPATION = 0.6, 0.5  # Their weights in a meaning, beside 1 for the skills of like jobs.
_WHITENING = 0.25


def describe_jobs(out: Path, onet: Path, written: Path, pretrained: str, device: torch.device) -> None:
    """The pretrained model's vectors for occupations, and for the model-written jobs' titles and skills."""
    transformer, official = Transformer(pretrained, device, longest=64), read_onet(onet)
    jobs = list(read_jobs(written))
    occupations = [f"{name}. {official.descriptions[code]}" for code, name in official.names.items()]
    np.savez(
        out / "jobs.npz",
        occupations=transformer.embed(occupations, "Occupations"),
        skills=transformer.embed([skills for _, _, skills in jobs], "Skills"),
        titles=transformer.embed(clean_many([title for _, titles, _ in jobs for title in titles]), "Jobs"),
    )


def blend_meanings(
    out: Path, described: Path, embedded: Path, labelled: Path, pool: Path, examples: Path, size: int
) -> None:
    """A title's meaning blends the skills of like jobs, its own wording, and its likely occupations."""
    jobs, numbers = list(read_jobs()), {code: number for number, code in enumerate(read_codes(examples))}
    with np.load(described / "jobs.npz") as stored:
        occupations, skills, written = (
            _centred(stored["occupations"]),
            _centred(stored["skills"]),
            stored["titles"],
        )
    with np.load(labelled / "labels.npz") as stored:
        teacher, centroids = stored["vectors"], stored["centroids"]
    owners = np.arange(len(jobs)).repeat([len(titles) for _, titles, _ in jobs])
    job_codes = np.array([numbers.get(codes[0], -1) for codes, _, _ in jobs])
    known, pooled = job_codes[owners] >= 0, np.load(embedded / "vectors.npy")

    job_wordings = np.zeros_like(skills)
    np.add.at(job_wordings, owners, unit(written - written.mean(0)))
    job_wordings, skills = unit(job_wordings)[job_codes >= 0], skills[job_codes >= 0]
    names = np.array(clean_many([title for _, titles, _ in jobs for title in titles]))[known]
    wordings = unit(np.concatenate([pooled, written[known]]) - written.mean(0))
    placed = np.concatenate(
        [teacher[: len(pooled)], unit(centroids)[job_codes[owners][known]] * _LABEL_SURENESS]
    )

    blends = np.empty_like(wordings)
    for start in range(0, len(blends), _CHUNK):
        chunk = slice(start, start + _CHUNK)
        logits = placed[chunk] @ centroids.T
        likeness = (
            _BY_WORDING * wordings[chunk] @ job_wordings.T
            + _BY_TEACHER * logits[:, job_codes[job_codes >= 0]]
        )
        blends[chunk] = unit(softmax(likeness) @ skills) + _WORDING * wordings[chunk]
        blends[chunk] += _OCCUPATION * unit(softmax(logits * 0.6) @ occupations)
    titles = [*read_pool(pool)["title"].head(len(pooled)), *names]
    _write(out, titles, _reduced(_centred(blends), size))


def read_meanings(stage: Path) -> dict[str, Floats]:
    titles = (stage / "titles.txt").read_text().split("\n")
    return dict(zip(titles, np.load(stage / "meanings.npy"), strict=True))


def keep_meanings(out: Path, mimicked: Path, examples: Path, shape: Shape) -> None:
    """With no pretrained model, the meaning head keeps to what mimicking taught it."""
    titles = read_examples(examples).filter(pl.col("source") != "tasks")["title"].unique().sort().to_list()
    _write(out, titles, Student.read(mimicked, shape).predict(titles)[0])


def _centred(vectors: Floats) -> Floats:
    return unit(vectors - vectors.mean(0))


def _reduced(vectors: Floats, size: int) -> Floats:
    """Keep the strongest directions, and even them out a little."""
    variances, directions = np.linalg.eigh(vectors.T @ vectors)
    return unit(vectors @ directions[:, -size:] / variances[-size:] ** (_WHITENING / 2))


def _write(out: Path, titles: list[str], vectors: Floats) -> None:
    (out / "titles.txt").write_text("\n".join(titles))
    np.save(out / "meanings.npy", vectors)
