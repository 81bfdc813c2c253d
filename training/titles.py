"""Write an index of titles into a draft model, from a table of title, occupation and count."""

from collections.abc import Sequence
from pathlib import Path

import faiss
import numpy as np
import polars as pl

from jobnorm import Normalizer
from jobnorm.text import clean_many
from jobnorm.titles import GENERAL, ROW, TitleIndex, family_number, files_of
from training.stages import progress

FLAT_TITLES = 50_000  # A larger index is split into lists,
_SEARCHED_TITLES = 120_000  # of which a search reads about this many titles.

_CHUNK = 50_000
_SAMPLES_A_LIST = 40
_BITS = faiss.ScalarQuantizer.QT_8bit
_CROWDED_BITS = faiss.ScalarQuantizer.QT_fp16  # Among so many titles, 8 bits would mix up the nearest.


def coded(normalizer: Normalizer, titles: Sequence[str]) -> pl.DataFrame:
    """Each title with the model's occupation (null for none) and whether that is `matched`."""
    numbers = {code: number for number, code in enumerate(normalizer.occupations)}
    codes, statuses = [], []
    for start in progress(range(0, len(titles), _CHUNK), "Coding"):
        columns = normalizer.normalize_columns(titles[start : start + _CHUNK])
        codes += columns.code
        statuses += columns.status
    return pl.DataFrame(
        {
            "title": pl.Series(titles, dtype=pl.String),
            "occupation": pl.Series([numbers.get(code or "") for code in codes], dtype=pl.Int32),
            "matched": pl.Series(statuses, dtype=pl.String) == "matched",
        }
    )


def with_families(normalizer: Normalizer, table: pl.DataFrame) -> pl.DataFrame:
    """Add the fields of each title's `Family`."""
    families = normalizer.titles.families(clean_many(table["title"].to_list()))
    fields = {"key": pl.String, "trimmed": pl.Boolean, "respelled": pl.Boolean}
    return table.hstack(pl.DataFrame(list(map(tuple, families)), fields, orient="row"))


def read_titles(index: TitleIndex) -> pl.DataFrame:
    numbers = {name: np.ascontiguousarray(index.rows[name]) for name in ("occupation", "count")}
    return pl.DataFrame({"title": index.titles(np.arange(len(index.rows))), **numbers})


def write_titles(draft: Path, name: str, normalizer: Normalizer, table: pl.DataFrame) -> int:
    """Index one title for each family in each occupation, with the family's count, and say how many.

    That title is the plainest, then one in mixed case, then the most common, then the first.
    """
    title = pl.col("title")
    mixed = (title != title.str.to_uppercase()) & (title != title.str.to_lowercase())
    heads = (
        with_families(normalizer, table)
        .sort(~pl.col("trimmed"), ~pl.col("respelled"), mixed, "count", descending=True, maintain_order=True)
        .group_by("occupation", "key", maintain_order=True)
        .agg(pl.col("title", "respelled").first(), pl.col("count").sum())
        .sort("occupation", "count", descending=[False, True], maintain_order=True)
    )
    titles, rows = heads["title"].to_list(), np.zeros(len(heads), ROW)
    sizes = heads["title"].str.len_bytes().to_numpy().astype(np.int64)
    rows["size"], rows["start"] = sizes, (sizes + 1).cumsum() - sizes - 1
    for field in ("occupation", "count", "respelled"):
        rows[field] = heads[field]
    rows["family"] = [family_number(key) for key in heads["key"]]
    text_file, rows_file, vectors_file = (draft / file for file in files_of(name))
    text_file.write_bytes("\n".join([*titles, ""]).encode())
    np.save(rows_file, rows)
    faiss.write_index(_index_of(normalizer, titles), str(vectors_file))
    return len(titles)


def _index_of(normalizer: Normalizer, titles: list[str]) -> faiss.Index:
    size = normalizer.coder.encoder.shape.meaning_size
    if len(titles) <= FLAT_TITLES:
        vectors = normalizer.embed(titles)
        flat = faiss.IndexScalarQuantizer(size, _BITS, faiss.METRIC_INNER_PRODUCT)
        flat.train(vectors)
        flat.add(vectors)
        return flat

    lists = int(2 * len(titles) ** 0.5)
    index = faiss.IndexIVFScalarQuantizer(
        faiss.IndexFlatIP(size), size, lists, _CROWDED_BITS, faiss.METRIC_INNER_PRODUCT
    )
    index.nprobe = min(max(lists * _SEARCHED_TITLES // len(titles), lists // 50), lists // 2)
    index.cp.min_points_per_centroid = 1  # FAISS would warn of a small sample.
    index.make_direct_map()  # Canonical titles are read by their row.
    sample = normalizer.embed(titles[:: max(len(titles) // (lists * _SAMPLES_A_LIST), 1)])
    faiss.omp_set_num_threads(normalizer.threads)
    index.train(sample)
    for start in progress(range(0, len(titles), _CHUNK), "Indexing"):
        index.add(normalizer.embed(titles[start : start + _CHUNK]))
    return index


def general_titles(normalizer: Normalizer) -> list[str]:
    """The model's general list, clean."""
    return clean_many(read_titles(normalizer.titles.indexes[GENERAL])["title"].to_list())
