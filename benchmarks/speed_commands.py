"""The `jobnorm` command, timed as a whole process."""

import subprocess
import sys
import time
from pathlib import Path
from random import Random
from statistics import median

import numpy as np
import polars as pl
import psutil

DISTINCT = 500_000


def timed(*arguments: object) -> tuple[float, float]:
    """Seconds, and the most memory seen in MB."""
    started, memory = time.perf_counter(), 0
    command = [sys.executable, "-m", "app", *map(str, arguments)]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            memory = max(memory, process.memory_info().rss)
            time.sleep(0.01)
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed.")
    return time.perf_counter() - started, memory / 1e6


def write_rows(path: Path, titles: list[str], rows: int) -> None:
    """An id, a title and a region a row; one title in twenty is distinct, up to DISTINCT."""
    count, random = min(max(rows // 20, 1000), DISTINCT), Random(0)
    distinct = dict.fromkeys(titles[:count])
    while len(distinct) < count:  # There are too few real titles, so some get a requisition number.
        distinct[f"{random.choice(titles)} - Req {random.randrange(10_000)}"] = None
    picks = np.random.default_rng(0).permutation(rows) % count
    columns = {"id": np.arange(rows), "job title": pl.Series(list(distinct)).gather(picks)}
    pl.DataFrame(columns).with_columns(region=pl.lit("NA")).write_csv(path)


def command_rows(titles: list[str], scratch: Path):
    yield (
        "`jobnorm normalize`, start to answer",
        f"{median(timed('normalize', each)[0] for each in titles[:5]):.2f} s",
        "",
    )
    for rows in (1000, 10_000_000, 20_000_000):
        write_rows(scratch / "rows.csv", titles, rows)
        seconds, memory = timed("file", scratch / "rows.csv", "-o", scratch / "coded.csv")
        (scratch / "coded.csv").unlink()
        yield (
            f"`jobnorm file`, {rows:,} rows",
            f"{seconds:.1f} s; {rows / seconds:,.0f} a second; {memory:.0f} MB",
            "",
        )
