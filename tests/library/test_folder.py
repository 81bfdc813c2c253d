import json
import re
import shutil

import pytest

from jobnorm import JobnormError, ModelError, Normalizer
from jobnorm.folder import FORMAT, SHIPPED, new_model

FILES = sorted(path.name for path in SHIPPED.iterdir())


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "model")


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_or_missing_file_is_named(copy, name):
    (copy / name).write_bytes((copy / name).read_bytes()[:-5])
    with pytest.raises(ModelError, match=re.escape(name)):
        Normalizer.load(copy)
    (copy / name).unlink()
    with pytest.raises(ModelError, match=re.escape(name)):
        Normalizer.load(copy)


def test_a_newer_format_asks_for_an_upgrade(copy):
    manifest = json.loads((copy / "manifest.json").read_text())
    (copy / "manifest.json").write_text(json.dumps(manifest | {"format": FORMAT + 1}))
    with pytest.raises(ModelError, match=r"manifest\.json.*Upgrade"):
        Normalizer.load(copy)


def test_a_failed_write_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), new_model(tmp_path / "new", {}) as draft:
        (draft / "half").touch()
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == []


def test_a_model_is_never_overwritten(copy):
    with pytest.raises(JobnormError, match="already exists"), new_model(copy, {}):
        pass


def test_the_shipped_model_is_small():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) <= 30e6
