"""A recipe: every setting of a training run, read from TOML."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import (
    BaseModel,
    ConfigDict,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from jobnorm.errors import JobnormError
from jobnorm.shape import HiceShape, Shape

RECIPES = Path(__file__).parent / "recipes"


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Corpus(Section):
    words_per_insertion: PositiveFloat = 5  # A title enters its description once for this many words.
    onet_words: PositiveInt = 60  # Of an occupation's description and tasks, for each of its titles.


class Mimic(Section):
    rounds: PositiveInt = 5
    skipgram_epochs: PositiveInt = 2  # In each round, as are G's.
    epochs: NonNegativeInt = 20
    window: PositiveInt = 5
    min_count: PositiveInt = 9
    batch: PositiveInt = 256
    rate: PositiveFloat = 2e-3
    near: NonNegativeFloat = 0.01  # Stop when G's mean squared distance to W falls below this,
    stable: NonNegativeFloat = 0.001  # or when a round moves G by less than this.
    workers: PositiveInt = 2  # gensim's threads. Only 1 is exactly repeatable.


class Teacher(Section):
    epochs: PositiveFloat = 1
    rate: PositiveFloat = 2e-4
    weights: dict[str, NonNegativeFloat] = {}  # As for refinement.
    embedded_titles: PositiveInt = 150_000  # The most popular titles get a target for their meaning.


class Refine(Section):
    epochs: PositiveFloat = 4  # On labels alone.
    distil_epochs: NonNegativeFloat = 0  # Then on labels and on the pool, as labelled by teacher and G.
    batch: PositiveInt = 1024
    rate: PositiveFloat = 4e-3
    table_rate: PositiveFloat = 1e-2
    decay: NonNegativeFloat = 0.05
    dropout: NonNegativeFloat = 0.1
    scale: PositiveFloat = 18  # Turns cosines into logits.
    noise: NonNegativeFloat = 1  # Multiplies the chance of each kind of noise.
    meaning_weight: NonNegativeFloat = 2
    teacher_share: NonNegativeFloat = 0.5  # The teacher's part in the pool's labels; G has the rest.
    known_words: PositiveInt = 32_000
    weights: dict[str, NonNegativeFloat] = {}  # By source: how often an epoch shows each example. Default 1.
    hold_out: bool = False  # Keep the held-out examples out even when there is a validation file.
    plain_centroids: bool = False  # Export the means of official titles in place of the refined centroids.


class Describe(Section):
    steps: PositiveInt = 2500
    batch: PositiveInt = 128
    rate: PositiveFloat = 3e-3
    word_size: PositiveInt = 128
    size: PositiveInt = 128
    heads: PositiveInt = 4
    context_layers: NonNegativeInt = 1
    aggregator_layers: NonNegativeInt = 1
    contexts: PositiveInt = 8  # An episode shows from one to this many.
    word_dropout: NonNegativeFloat = 0.25
    official_weight: NonNegativeFloat = 8  # An occupation's own description counts as this many postings.

    def shape(self, encoder: Shape) -> HiceShape:
        """G spells the title, and its vector is added when a title is coded."""
        layers = self.context_layers, self.aggregator_layers
        out_size = encoder.occupation_size + encoder.meaning_size
        return HiceShape(self.word_size, 0, out_size, self.size, self.heads, *layers)


class Recipe(Section):
    name: str
    seed: int = 1
    pretrained: str = ""  # A sentence transformer, by name or folder. Without one there is no teacher.
    written_jobs: bool = True  # Learn from the model-written titles and their skills.
    shape: Shape = Shape()
    corpus: Corpus = Corpus()
    mimic: Mimic = Mimic()
    teacher: Teacher = Teacher()
    refine: Refine | None = None
    describe: Describe | None = None

    @model_validator(mode="after")
    def _sizes_fit(self) -> "Recipe":
        sizes = {self.shape.occupation_size, self.shape.meaning_size}
        if len(sizes if self.shape.composes else sizes | {self.shape.word_size}) > 1:
            raise ValueError("G mimics one W, so its outputs must be of one size")
        if self.refine and not self.shape.composes:
            raise ValueError("refinement needs a composer: set shape.context_size")
        if self.describe and (not self.refine or self.describe.size % self.describe.heads):
            raise ValueError("descriptions need refinement, and a size that their heads divide")
        return self


def read_recipe(name: str, changes: Sequence[str] = ()) -> Recipe:
    """Read a built-in recipe or a TOML file. Each change is a TOML line, such as "refine.epochs = 2"."""
    built_in = {path.stem: path for path in RECIPES.glob("*.toml")}
    path = built_in.get(name, Path(name))
    try:
        settings = {"name": path.stem} | tomllib.loads(path.read_text(encoding="utf-8-sig"))
        for change in changes:
            settings = _merged(settings, tomllib.loads(change))
        return Recipe.model_validate(settings)
    except OSError as error:
        raise JobnormError(f"No recipe {name}: name a TOML file or one of {sorted(built_in)}.") from error
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise JobnormError(f"The recipe {path}, or a change to it, is not TOML: {error}") from error
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise JobnormError(f"The recipe {path} is not valid. {'; '.join(faults)}") from error


def _merged(settings: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return settings | {
        key: _merged(settings.get(key, {}), value) if isinstance(value, dict) else value
        for key, value in changes.items()
    }
