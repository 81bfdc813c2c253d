"""Readers of what training learns from, beside the taxonomy: postings, labelled and unlabelled titles."""

import csv
import gzip
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from jobnorm.errors import JobnormError
from jobnorm.shape import KINDS

WRITTEN = Path(__file__).parent / "written"

_FORMS = "The header must be the first line, with commas in a .csv, or tabs and no quotes in a .tsv."
_CODE = re.compile(r"\d\d-\d{4}(\.\d\d)?")
_BETWEEN_CODES = re.compile(r"[,;|'\"\[\]]")  # A JSON list's brackets too.
_COUNT = re.compile(r"(\d+|\d{1,3}(?:,\d{3})+)(?:\.0)?")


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
                        raise JobnormError(
                            f"{path}: record {number} has {list(record)}, but no {names!r}. {_FORMS}"
                        )
                yield record
    except JobnormError:
        raise
    except (OSError, EOFError, ValueError, TypeError, csv.Error) as error:
        raise JobnormError(f"Cannot read {path} past record {number}: {error}") from error


def codes_in(record: Mapping[str, str], path: Path) -> list[str]:
    """The record's codes or KINDS, the best first."""
    cell = record.get("codes") or record.get("code", "")
    codes = _BETWEEN_CODES.sub(" ", cell).split()
    if not all(code in KINDS or _CODE.fullmatch(code) for code in codes):
        raise JobnormError(
            f"{path}: {record['title'][:60]!r} has the code {cell[:60]!r}, which is not like 15-1252 or "
            "15-1252.00. If a spreadsheet turned codes into dates, format that column as text."
        )
    return codes


def count_in(record: Mapping[str, str], name: str, path: Path) -> float:
    """A blank counts as 1."""
    if not (count := _COUNT.fullmatch(record.get(name, "").strip() or "1")):
        raise JobnormError(
            f"{path}: {record['title'][:60]!r} has {name} {record[name][:60]!r}, not a whole number."
        )
    return max(float(count[1].replace(",", "")), 1)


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
