"""Train tiny models with the real command, and use them."""

import json
import os
import subprocess
import sys
import time

import httpx
import numpy as np
import pytest

from jobnorm import Normalizer
from jobnorm.descriptions import words_of

ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1"}  # On tiny batches, more only wait for each other.
EASY = {
    "Sr. Backend Developer": "15-1252",
    "staff acountant": "13-2011",
    "Travel Nurse - Nights": "29-1141",
    "Corporate Attorney": "23-1011",
    "OTR Truck Driver": "53-3032",
}


def command(*arguments):
    return [sys.executable, "-m", "app", *map(str, arguments)]


def run(*arguments):
    return subprocess.run(command(*arguments), capture_output=True, text=True, check=False, env=ONE_THREAD)


@pytest.fixture(scope="module")
def trained(data, recipe, tmp_path_factory):
    """The first run is killed while it mimics; the second finishes."""
    folder = tmp_path_factory.mktemp("trained")
    arguments = [
        "train",
        "--recipe",
        recipe,
        "--data",
        data,
        "--work",
        folder / "work",
        "--out",
        folder / "model",
    ]
    with subprocess.Popen(command(*arguments), stderr=subprocess.DEVNULL, env=ONE_THREAD) as first:
        while first.poll() is None and not list(folder.glob("work/mimic-*/checkpoint.pt")):
            time.sleep(0.01)
        first.kill()
    assert not (folder / "model").exists()
    second = run(*arguments)
    assert second.returncode == 0, second.stderr
    return folder / "model", second.stderr, arguments


def test_a_killed_run_resumes_and_goes_through_every_stage(trained):
    _, log, _ = trained
    assert "corpus: up to date" in log
    assert "Round 1" not in log
    for stage in ("vocabulary", "teacher", "pool-labels", "meanings", "refine", "distil", "describe"):
        assert f"{stage}: done" in log


def test_a_finished_model_is_left_alone(trained):
    model, _, arguments = trained
    before = Normalizer.load(model).model
    assert "already exists" in run(*arguments).stderr
    assert Normalizer.load(model).model == before


def test_the_trained_model_answers_over_http(trained, serve):
    with httpx.Client(base_url=serve("--model", trained[0]).url, trust_env=False) as client:
        assert {
            title: client.post("/normalize", json={"title": title}).json()["soc_code"] for title in EASY
        } == EASY
        assert (
            len(client.get("/neighbors", params={"title": "Tax Accountant", "k": 3}).json()["neighbors"]) == 3
        )
        assert client.get("/model").json()["recipe"]["name"] == "tiny"


def test_the_export_agrees_with_torch(trained):
    titles = [*EASY, "x", "qwxzkj " * 30]
    exported, original = (Normalizer.load(trained[0], device).embed(titles) for device in ("cpu", "torch"))
    assert (exported * original).sum(1).min() > 0.999  # The export multiplies in 8 bits.


def test_the_trained_model_reads_descriptions_as_torch_does(trained):
    from training.describe import Describer

    model, skills = Normalizer.load(trained[0]), "Wiring, conduit, circuit breakers, panels and voltage. " * 9
    reader, centroids = model.coder.reader, model.coder.centroids.vectors
    nearest = (centroids @ reader(skills, "")[: centroids.shape[1]]).argmax()
    assert model.coder.occupations[nearest].soc_code == "47-2111"
    windows = reader.contexts.windows(reader.contexts.rows(words_of(skills)))
    original = Describer.read(model.folder, model.coder.encoder.tokenizer.lexicon.rows)(
        [windows[:1], windows]
    )
    assert np.allclose(reader.predict(windows), original[1].detach(), atol=1e-4)


def test_the_model_holds_no_path_of_the_code_that_trained_it(trained):
    assert not any(b"network.py" in path.read_bytes() for path in trained[0].iterdir())


@pytest.mark.parametrize(
    ("name", "changes", "accuracy"),
    [
        (
            "paper",
            ["mimic.rounds=2", "mimic.epochs=8", "mimic.batch=64", "shape.filters=[[2,24],[4,48]]"],
            0.5,
        ),
        (None, ['pretrained=""'], 0.7),
    ],
)
def test_the_official_files_are_enough(data, recipe, tmp_path, name, changes, accuracy):
    official = ["--onet", data / "taxonomy/onet-29.0", "--bls", data / "taxonomy/bls"]
    settings = [part for change in changes for part in ("--set", change)]
    done = run(
        "train", "--recipe", name or recipe, *official, *settings, "--work", tmp_path, "--out", tmp_path / "m"
    )
    assert done.returncode == 0, done.stderr
    figures = run("evaluate", data / "labelled/validation.tsv", "--model", tmp_path / "m", "--json").stdout
    assert json.loads(figures)["top_1"] > accuracy
