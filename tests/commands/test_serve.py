import os
import shutil
import subprocess
import sys
from importlib.metadata import version

import pytest

from app.cli import COMMANDS
from jobnorm.folder import SHIPPED, Folder, new_model


def jobnorm(*args, **env):
    command = [sys.executable, "-m", "app", *map(str, args)]
    return subprocess.run(command, env=os.environ | env, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_damaged_model_stops_the_start_with_its_message(tmp_path, workers):
    model = shutil.copytree(SHIPPED, tmp_path / "model")
    (model / "occupations.json").write_text("[]")
    run = jobnorm("serve", "--port", 0, "--workers", workers, JOBNORM_MODEL=str(model))
    assert run.returncode == 1
    assert run.stderr.splitlines()[-1].startswith(
        f"Error: The model is damaged: {model / 'occupations.json'}"
    )
    assert "Traceback" not in run.stderr


def test_workers_that_cannot_load_are_not_restarted(tmp_path):
    shipped = Folder(SHIPPED)
    with new_model(tmp_path / "model", shipped.manifest) as draft:
        shipped.copy_into(draft, leaving=["words.json"])
    run = jobnorm("serve", "--port", 0, "--workers", 2, "--model", tmp_path / "model")
    assert run.returncode == 1
    assert run.stderr.endswith("lists no words.json.\n")


@pytest.mark.parametrize(("name", "value"), [("JOBNORM_WORKERS", "many"), ("JOBNORM_API_KEY", "")])
def test_a_bad_setting_is_named(name, value):
    run = jobnorm("serve", "--port", 0, **{name: value})
    assert (run.returncode, len(run.stderr.splitlines())) == (1, 1)
    assert name in run.stderr


def test_a_flag_wins_over_the_environment(serve):
    served = serve("--no-access-log", env={"JOBNORM_ACCESS_LOG": "true", "JOBNORM_PORT": "not a port"})
    assert served.stop() == 0
    assert "/health" not in served.log.read_text()


def test_the_service_starts_without_heavy_packages():
    script = "import sys, app.cli, app.service.server, app.service.application; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"polars", "torch", "gensim", "sklearn", "training"}.intersection(modules)


def test_version_and_help():
    assert jobnorm("--version").stdout == f"jobnorm {version('jobnorm')}\n"
    assert set(COMMANDS) <= set(jobnorm("--help").stdout.split())
