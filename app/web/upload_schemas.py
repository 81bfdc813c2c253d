"""What POST /files takes and answers."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from jobnorm.results import Reason, Seniority, Status

REVIEW_ROWS = 500

Encoding = Literal["utf-8", "utf-16-le", "cp1250", "cp1251", "cp1252", "mac-roman"]


class Upload(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str = Field(
        default="titles.csv", max_length=255, description="Its ending sets the result's format."
    )
    column: str | None = Field(default=None, description="The title column's name or number.")
    sheet: str | None = None
    encoding: Encoding | None = None
    no_header: bool = False
    for_excel: bool = Field(
        default=True, description="CSV and TSV get a byte-order mark, and an apostrophe before formulas."
    )


class Row(BaseModel):
    row: int = Field(description="From 1, not counting the header.")
    title: str
    status: Status
    reason: Reason | None
    code: str | None
    occupation: str | None
    confidence: float | None
    seniority: Seniority | None


class CodedFile(BaseModel):
    column: str
    rows: int
    statuses: dict[Status, int]
    notes: list[str] = Field(description="What was guessed, renamed or left out.")
    review: list[Row] = Field(
        description=f"Up to {REVIEW_ROWS} rows: uncertain, no_match, then matched, the least confident first."
    )
    model: str
    name: str
    content: str = Field(description="The coded file, in base64.")
