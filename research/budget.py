"""A budget: every setting of the four experiments, read from TOML."""

import tomllib
from pathlib import Path
from typing import Annotated

from pydantic import Field, PositiveFloat, PositiveInt, ValidationError

from jobnorm.errors import JobnormError
from training.recipe import Corpus, Mimic, Section

RECIPES = Path(__file__).parent / "recipes"


class Mimicking(Section):
    """One pass gets the epochs of all the rounds at once, and FastText gets those of W."""

    share: Annotated[float, Field(gt=0, le=1)]  # Of the corpus's lines, drawn at random.
    mimic: Mimic
    mimick_size: PositiveInt  # The BiLSTM's hidden size, in each direction.
    mimick_epochs: PositiveInt  # In each round. GWR's are mimic.epochs.
    gwr_rate: PositiveFloat = 1e-2  # Mimick's is mimic.rate.
    buckets: PositiveInt = 2_000_000  # FastText's n-gram vectors.


class Episodes(Section):
    steps: PositiveInt
    batch: PositiveInt
    rate: PositiveFloat
    shots: PositiveInt  # A word has from 1 to this many contexts.
    layers: PositiveInt  # Of the context encoder, and of the aggregator.
    min_count: PositiveInt = 17


class Adaptation(Section):
    steps: PositiveInt
    rate: PositiveFloat
    min_count: PositiveInt = 5  # In the new corpus.


class Tagging(Section):
    steps: PositiveInt
    size: PositiveInt  # The BiLSTM's hidden size, in each direction.
    batch: PositiveInt = 32
    rate: PositiveFloat = 5e-3


class Budget(Section):
    seeds: Annotated[tuple[int, ...], Field(min_length=1)]
    bfloat16: bool = False  # For mimicking. Faster only where the processor has it.
    wikipedia: Mimicking  # Its W and FastText also serve HiCE's tables.
    jobs: Mimicking
    insertion: Corpus = Corpus()
    hice: Episodes
    adaptation: Adaptation
    tagging: Tagging


def read_budget(name: str) -> Budget:
    built_in = {path.stem: path for path in RECIPES.glob("*.toml")}
    try:
        return Budget.model_validate(tomllib.loads(built_in.get(name, Path(name)).read_text("utf-8")))
    except OSError as error:
        raise JobnormError(f"No budget {name}: name a TOML file or one of {sorted(built_in)}.") from error
    except (tomllib.TOMLDecodeError, ValidationError) as error:
        raise JobnormError(f"The budget {name} is not valid: {error}") from error
