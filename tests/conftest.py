import pytest
from hypothesis import settings

from jobnorm import Normalizer

pytest_plugins = ["servers"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def normalizer():
    return Normalizer.load()
