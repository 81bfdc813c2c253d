"""The pool: real titles, labelled or not, that a teacher labels and that words are counted in."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl
import torch

from jobnorm.text import clean_many, in_another_script
from taxonomy.onet import read_onet
from training.sources import count_in, read_records
from training.transformer import Transformer


def gather_pool(out: Path, onet: Path, files: Sequence[Path]) -> None:
    """Write each distinct clean title with its popularity, the most popular first.

    Popularity adds up over files, and grows with the log of a file's count. Visa filings are too many and
    too alike to count.
    """
    official = read_onet(onet)
    popularity: Counter[str] = Counter()
    for titles, worth in [(official.alternate_titles, 1.2), (official.reported_titles, 1.0)]:
        popularity.update(dict.fromkeys(clean_many([title for _, title in titles]), worth))
    for path in files:
        records = [
            record
            for record in read_records(path, ["title"])
            if "employers" not in record and not in_another_script(record["title"])
        ]
        for title, record in zip(clean_many([each["title"] for each in records]), records, strict=True):
            popularity[title] += 1 + np.log10(count_in(record, "count", path)) / 2
    popularity.pop("", None)
    pool = pl.DataFrame(
        popularity.most_common(), {"title": pl.String, "popularity": pl.Float64}, orient="row"
    )
    pool.write_parquet(out / "pool.parquet")


def read_pool(stage: Path) -> pl.DataFrame:
    return pl.read_parquet(stage / "pool.parquet")


def embed_pool(out: Path, pool: Path, pretrained: str, count: int, device: torch.device) -> None:
    """The pretrained model's vectors for the `count` most popular titles."""
    titles = read_pool(pool)["title"].head(count).to_list()
    np.save(out / "vectors.npy", Transformer(pretrained, device).embed(titles, "Titles").astype(np.float16))
