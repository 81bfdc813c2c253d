"""The O*NET database, of the 2019 or the 2010 taxonomy: text, Excel or CSV, as a zip or a folder."""

import re
from dataclasses import dataclass
from pathlib import Path

from taxonomy.official import Member, decode, find, read_columns, require

_CODE = r"O\*NET-SOC Code"


@dataclass(frozen=True)
class Onet:
    release: str  # "29.0", or "" where the files do not say.
    names: dict[str, str]
    descriptions: dict[str, str]
    alternate_titles: list[tuple[str, str]]  # Pairs of code and text, as are the next two.
    reported_titles: list[tuple[str, str]]
    tasks: list[tuple[str, str]]

    @property
    def year(self) -> int:
        """Software Developers got the code 15-1252 in the 2019 taxonomy, and had 15-1132 before."""
        return 2010 if "15-1132.00" in self.names else 2019


def read_onet(source: Path) -> Onet:
    """Only Occupation Data is required. Alternate Titles is called Job Titles from release 30.3."""
    member = require(source, "occupation data", "O*NET Occupation Data")
    occupations = [row for row in read_columns(member, [_CODE, "Title", "Description"]) if row[0]]
    names = {code: name for code, name, _ in occupations}

    def pairs(file: str, column: str) -> list[tuple[str, str]]:
        found = find(source, file)
        rows = read_columns(found, [_CODE, column]) if found else []
        return [(code, text) for code, text in rows if code in names and text]

    return Onet(
        release=_release(source, member),
        names=names,
        descriptions={code: description for code, _, description in occupations},
        alternate_titles=pairs("(alternate|job) titles", "Alternate Title|Job Title"),
        reported_titles=pairs("sample of reported titles", "Reported Job Title"),
        tasks=pairs("task statements", "Task"),
    )


def _release(source: Path, member: Member) -> str:
    notice = find(source, "read ?me")
    text = f"{decode(notice.read()) if notice else ''} {member}"
    found = re.search(r"(?:O\*NET |db_)(\d\d)[._](\d)", text)
    return ".".join(found.groups()) if found else ""
