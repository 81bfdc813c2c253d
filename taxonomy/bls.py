"""The Bureau of Labor Statistics' files on the Standard Occupational Classification (SOC)."""

from collections.abc import Mapping
from pathlib import Path

from jobnorm.results import Level
from taxonomy.official import find, read_columns, read_rows, require

LEVELS = ("major", "minor", "broad", "detailed")


def read_direct_match(source: Path, year: int = 2018) -> list[tuple[str, str]]:
    """Pairs of 6-digit code and title, from the Direct Match Title File of the 2018 or the 2010 SOC."""
    member = require(source, f"soc {year} direct match", f"soc_{year}_direct_match_title_file")
    rows = read_columns(member, [f"{year} SOC Code", f"{year} SOC Direct Match Title"])
    return [(code, title) for code, title in rows if code and title]


def read_structure(source: Path, year: int = 2018) -> dict[str, Level]:
    """Every SOC group by its code; nothing if `source` has no structure file."""
    member = find(source, f"soc structure {year}")
    return {
        code: Level(level, code, row[len(LEVELS)])
        for row in (read_rows(member) if member else [])
        for level, code in zip(LEVELS, row, strict=False)
        if len(code) == 7 and code[2] == "-"
    }


def hierarchy_of(soc_code: str, groups: Mapping[str, Level]) -> tuple[Level, ...]:
    """The groups above a 6-digit code and the code's own, major group first.

    A parent is the last group of its level at or before the code. Zeroing digits would not do:
    15-1252 is under 15-1200, and 29-1221 under 29-1210.
    """
    before = [groups[code] for code in sorted(groups) if code[:2] == soc_code[:2] and code <= soc_code]
    last = {group.level: group for group in before if group.level != "detailed" or group.code == soc_code}
    return tuple(last[level] for level in LEVELS if level in last)
