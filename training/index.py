"""Give a model an index of a user's own titles."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from jobnorm import JobnormError, Normalizer
from jobnorm.titles import OWN
from training.derive import derived_model
from training.titles import coded, write_titles


class Indexed(NamedTuple):
    distinct: int  # Titles as typed.
    unmatched: int  # Of those, the ones that are `no_match`, and so left out.
    indexed: int  # What is left once variants are merged.


def index_titles(base: Normalizer, out: Path, titles: Sequence[str], counts: Sequence[int]) -> Indexed:
    """The new index replaces any own index that `base` has."""
    table = (
        pl.DataFrame({"title": titles, "count": counts}, {"title": pl.String, "count": pl.Int64})
        .with_columns(pl.col("title").str.replace_all(r"\s+", " ").str.strip_chars())
        .filter(pl.col("title") != "")
        .group_by("title", maintain_order=True)
        .sum()
    )
    with derived_model(base, out, "index") as draft:
        jobs = coded(base, table["title"].to_list()).with_columns(table["count"]).drop_nulls()
        if jobs.is_empty():
            raise JobnormError(
                f"None of the {len(table):,} distinct titles names a job. Is the column right?"
            )
        return Indexed(len(table), len(table) - len(jobs), write_titles(draft.path, OWN, base, jobs))
