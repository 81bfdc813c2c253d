"""Readers of what training learns from, beside the taxonomy: postings, labelled and unlabelled titles."""

import csv
import gzip
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from jobnorm.errors import JobnormError

WRITTEN = Path(__file__).parent / "written"


def read_records(path: Path, required: Sequence[str]) -> Iterator[dict[str, str]]:
    """Stream UTF-8 JSON Lines, CSV or unquoted TSV, gzipped or not. "a|b" requires either column."""
    opener = gzip.open if path.suffix == ".gz" else open
    suffix = Path(path.name.removesuffix(".gz")).suffix.lower()
    if suffix not in (".jsonl", ".csv", ".tsv"):
        raise JobnormError(f"{path}: training reads .jsonl, .csv and .tsv files, gzipped or not.")
    number = 0
    try:
        with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
            if suffix == ".jsonl":
                records = (json.loads(line) for line in file if line.strip())
            else:
                tabs = {"delimiter": "\t", "quoting": csv.QUOTE_NONE} if suffix == ".tsv" else {}
                records = (row for row in csv.DictReader(file, **tabs))  # type: ignore[call-overload]
            for number, raw in enumerate(records, 1):
                record = {str(key).strip().lower(): str(value or "") for key, value in dict(raw).items()}
                for names in required:
                    if record.keys().isdisjoint(names.split("|")):
                        raise JobnormError(f"{path}: record {number} has {list(record)}, but no {names!r}.")
                yield record
    except JobnormError:
        raise
    except (OSError, EOFError, ValueError, TypeError, csv.Error) as error:
        raise JobnormError(f"Cannot read {path} past record {number}: {error}") from error


def read_lists(name: str) -> dict[str, list[str]]:
    """A model-written file of two columns: a key, and phrases between bars. Keys may repeat."""
    lists: dict[str, list[str]] = {}
    for record in read_records(WRITTEN / name, []):
        key, phrases = record.values()
        lists.setdefault(key, []).extend(phrases.split("|"))
    return lists


def read_jobs(folder: Path = WRITTEN / "jobs") -> Iterator[tuple[list[str], list[str], str]]:
    """The model-written jobs: acceptable codes, titles that name the job, and its skills."""
    for path in sorted(folder.glob("*.tsv")):
        for job in read_records(path, ["code", "titles", "skills"]):
            yield job["code"].split(","), job["titles"].split("|"), job["skills"]
