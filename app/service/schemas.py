"""What the service takes and answers."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Discriminator, Field, GetPydanticSchema, Tag
from pydantic_core import core_schema

from jobnorm import Neighbor, Result
from jobnorm.limits import MAX_DESCRIPTION, MAX_K, MAX_TITLE
from jobnorm.results import Include, Level, Link

MAX_BATCH = 10_000

Title = Annotated[str, Field(description=f"Over {MAX_TITLE} characters, the result is `too_long`.")]
Description = Annotated[
    str, Field(description=f"Over {MAX_DESCRIPTION:,} characters, the result is `too_long`.")
]
Count = Annotated[int, Field(ge=1, le=MAX_K)]
Id = Annotated[
    str | int | float,
    GetPydanticSchema(  # One error for the whole union.
        lambda source, handler: core_schema.custom_error_schema(
            handler(source), "id_type", custom_error_message="Input should be a string or a number"
        )
    ),
]


class Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class Options(Body):
    top_k: Count = Field(default=3, description="The answer and its alternatives together.")
    min_confidence: float | None = Field(
        default=None, ge=0, le=1, description="Replaces the model's line between `matched` and `uncertain`."
    )
    include: list[Include] = Field(default_factory=list, fail_fast=True, description="Opt-in fields.")

    def arguments(self) -> tuple[int, tuple[Include, ...], float | None]:
        """As `normalize_many` takes them, after the titles and descriptions."""
        return self.top_k, tuple(dict.fromkeys(self.include)), self.min_confidence


class Single(Options):
    title: Title
    description: Description | None = None


class Item(Body):
    title: Title | None = None
    description: Description | None = None
    id: Id | None = Field(default=None, description="Echoed in the result.")


def _kind(entry: object) -> str:
    return "<item>" if isinstance(entry, dict) else "<text>"


Entry = Annotated[
    Annotated[Title | None, Tag("<text>")] | Annotated[Item, Tag("<item>")], Discriminator(_kind)
]


class Batch(Options):
    titles: list[Entry] = Field(max_length=MAX_BATCH, fail_fast=True)


class NeighborsQuery(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: Title = Field(examples=["waitress"])
    k: Count = 10


@dataclass
class BatchResult(Result):
    id: str | int | float | None = None


class BatchAnswer(BaseModel):
    results: list[BatchResult]


class NeighborsAnswer(BaseModel):
    title: str
    neighbors: list[Neighbor]
    model: str


class OccupationName(BaseModel):
    code: str
    soc_code: str | None
    occupation: str


class OccupationList(BaseModel):
    occupations: list[OccupationName]
    model: str


class OccupationDetails(OccupationName):
    """The optional fields come with a model into which the official files were imported."""

    hierarchy: list[Level]
    description: str | None = None
    titles: list[str] | None = None
    crosswalks: dict[str, list[Link]] | None = None
    model: str


class Health(BaseModel):
    status: str = Field(examples=["ok"])
    model: str


class Error(BaseModel):
    detail: str = Field(examples=["top_k: Input should be less than or equal to 100."])


Manifest = dict[str, Any]
