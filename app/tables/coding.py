"""Coding a whole file: what `jobnorm file` and the web page's upload both do."""

import os
import stat
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from app.tables.answers import Answers
from app.tables.cells import as_text
from app.tables.header import is_named
from app.tables.limits import UNLIMITED, Limits
from app.tables.reading import STDIN, TITLE_NAMES, Reading, Table, open_table
from app.tables.writing import FORMULA, Output, format_of, write
from jobnorm import JobnormError, Normalizer
from jobnorm.columns import ADDED, free_names

_BATCH_ROWS, _BATCH_BYTES = 250_000, 24_000_000
_FORMULA_NOTE = "Excel would take some titles for formulas. For Excel, write .xlsx or pass --for-excel."


@dataclass
class Summary:
    column: str  # The title column.
    added: list[str]  # The added columns' names, in the order of `ADDED`.
    notes: list[str]  # Sentences for the user, about what was guessed, renamed or left out.
    statuses: Counter[str] = field(default_factory=Counter)
    reasons: Counter[str] = field(default_factory=Counter)

    @property
    def rows(self) -> int:
        return self.statuses.total()


def code_file(
    normalizer: Normalizer,
    source: Path,
    target: Path | None,
    *,
    column: str | None = None,
    description_column: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | None = None,
    has_header: bool = True,
    min_confidence: float | None = None,
    for_excel: bool = False,
    limits: Limits = UNLIMITED,
    progress: Callable[[int, int], None] | None = None,
    watch: Callable[[pl.DataFrame], None] | None = None,
) -> Summary:
    """Write the source's rows to `target` with our columns added; without one, as CSV to standard output.

    The source's content tells its format, and the target's name tells its own. `for_excel` gives CSV a
    byte-order mark and an apostrophe before formulas. Pass `limits=UPLOAD` for someone else's file.
    `progress` gets the rows done and the total. `watch` gets each run of answers, in order, as a frame of
    `row` (from 1), `title`, `code`, `occupation`, `confidence`, `status`, `reason` and `seniority`.

    Raises `ColumnError`, `SheetError`, `TooLargeError` or another `JobnormError`, and then writes no file.
    """
    as_csv = format_of(target) in ("csv", "tsv") and not for_excel
    _check_target(source, target)
    answer = Answers(normalizer, min_confidence)
    reading = Reading([column] if column else TITLE_NAMES, encoding, separator, sheet, has_header, limits)
    with open_table(source, reading) as table:
        title = _title_column(table, column, has_header)
        description = description_column and table.find([], description_column, "--description-column")
        summary = _new_summary(table, title, guessed=column is None)

        def coded() -> Iterator[pl.DataFrame]:
            for frame in _batches(table.frames()):
                titles = as_text(frame[title])
                answers = answer(titles, as_text(frame[description]) if description else None)
                if watch:
                    watch(answers.with_columns(title=titles).with_row_index("row", summary.rows + 1))
                _count(summary, answers, formulas=as_csv and titles.str.contains(FORMULA).any())
                answers.columns = summary.added
                yield frame.hstack(answers)
                if progress:
                    progress(summary.rows, table.rows)

        write(Output(table, summary.added, coded(), for_excel), target)
    return summary


def _check_target(source: Path, target: Path | None) -> None:
    """Neither -o nor a shell's redirection may lead back to the input."""
    try:
        read = os.fstat(sys.stdin.fileno()) if source == STDIN else source.stat()
        written = target.stat() if target else os.fstat(sys.stdout.fileno())
    except OSError:
        return
    if os.path.samestat(read, written) and stat.S_ISREG(read.st_mode):
        raise JobnormError("The output would overwrite the input. Choose another name for it.")
    if target and not stat.S_ISREG(written.st_mode):
        raise JobnormError(f"Cannot write {target}: it is not a plain file.")


def _title_column(table: Table, chosen: str | None, has_header: bool) -> str:
    if chosen is None and len(table.columns) == 1 and not has_header:
        return table.columns[0]
    advice = "--column, or pass --no-header if that is a title" if len(table.columns) == 1 else "--column"
    return table.find(TITLE_NAMES, chosen, advice)


def _new_summary(table: Table, title: str, guessed: bool) -> Summary:
    added = free_names(ADDED, table.columns)
    summary = Summary(title, added, list(table.notes))
    if guessed and (
        others := [name for name in table.columns if name != title and is_named([name], TITLE_NAMES)]
    ):
        summary.notes.append(f"If the job titles are in {' or '.join(map(repr, others))}, pass --column.")
    if renamed := [name for name in added if name not in ADDED]:
        summary.notes.append(f"The input already has such columns, so the new ones are {', '.join(renamed)}.")
    return summary


def _count(summary: Summary, answers: pl.DataFrame, formulas: bool) -> None:
    summary.statuses.update(dict(answers["status"].value_counts().iter_rows()))
    summary.reasons.update(dict(answers["reason"].drop_nulls().value_counts().iter_rows()))
    if formulas and _FORMULA_NOTE not in summary.notes:
        summary.notes.append(_FORMULA_NOTE)


def _batches(frames: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Larger frames, since each look-up passes over all the titles that are remembered."""
    waiting: list[pl.DataFrame] = []
    rows, size = 0, 0.0
    for frame in frames:
        if rows >= _BATCH_ROWS or size >= _BATCH_BYTES:
            yield pl.concat(waiting)
            waiting, rows, size = [], 0, 0
        waiting.append(frame)
        rows, size = rows + frame.height, size + frame.estimated_size() + 8 * frame.height * frame.width
    yield pl.concat(waiting)
