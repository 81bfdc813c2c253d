"""An uploaded file's coded copy, with its summary and the rows that most need a look."""

from base64 import b64encode
from pathlib import Path, PureWindowsPath

import polars as pl
from fastapi import HTTPException, Response

from app.service.answers import json_response
from app.tables.coding import code_file
from app.tables.excel import SheetError
from app.tables.limits import UPLOAD, TooLargeError
from app.tables.reading import ColumnError
from app.tables.writing import format_of
from app.web.upload_schemas import REVIEW_ROWS, Upload
from jobnorm import JobnormError, Normalizer
from jobnorm.limits import MAX_TITLE

_URGENCY = pl.Enum(["uncertain", "no_match", "matched"])
_NEAREST_FORMAT = {".xlsm": "xlsx", ".json": "jsonl"}


class Review:
    """Keeps the most doubtful of the answers that it is shown."""

    def __init__(self) -> None:
        self.rows = pl.DataFrame()

    def watch(self, answers: pl.DataFrame) -> None:
        answers = answers.with_columns(pl.col("title").fill_null("").str.head(MAX_TITLE))
        order = pl.col("status").cast(_URGENCY), "confidence", pl.col("title") == "", "row"
        self.rows = pl.concat([self.rows, answers], how="diagonal").sort(*order).head(REVIEW_ROWS)


def coded_response(normalizer: Normalizer, source: Path, upload: Upload) -> Response:
    try:
        return json_response(_coded(normalizer, source, upload))
    except ColumnError as error:
        return json_response({"detail": str(error), "choices": {"column": error.columns}}, 422)
    except SheetError as error:
        return json_response({"detail": str(error), "choices": {"sheet": error.sheets}}, 422)
    except TooLargeError as error:
        raise HTTPException(413, f"{error} The command `jobnorm file` has no such limit.") from error


def _coded(normalizer: Normalizer, source: Path, upload: Upload) -> dict[str, object]:
    stem, ending = _result_name(upload.name)
    target, review = source.with_name(f"coded{ending}"), Review()
    summary = code_file(
        normalizer,
        source,
        target,
        column=upload.column,
        sheet=upload.sheet,
        encoding=upload.encoding,
        has_header=not upload.no_header,
        for_excel=upload.for_excel,
        limits=UPLOAD,
        watch=review.watch,
    )
    return {
        "column": summary.column,
        "rows": summary.rows,
        "statuses": {status: summary.statuses[status] for status in _URGENCY.categories},
        "notes": summary.notes,
        "review": review.rows.to_dicts(),
        "model": normalizer.model,
        "name": f"{stem}-coded{ending}",
        "content": b64encode(target.read_bytes()),
    }


def _result_name(name: str) -> tuple[str, str]:
    """The stem and ending of the result: the upload's own format where we write it, or else CSV."""
    packed = name.lower().endswith(".gz")
    path = PureWindowsPath(name[:-3] if packed else name)  # It splits at either kind of slash.
    try:
        kind = format_of(Path(path.name))
    except JobnormError:
        kind = _NEAREST_FORMAT.get(path.suffix.lower(), "csv")
    return path.stem, f".{kind}.gz" if packed else f".{kind}"
