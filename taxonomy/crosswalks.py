"""The official crosswalks from O*NET-SOC to SOC 2018, SOC 2010, ISCO-08 and ESCO."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from jobnorm.occupations import Occupation
from taxonomy.custom import ESCO_URI
from taxonomy.official import find, read_columns

Links = dict[str, dict[str, str]]  # From a code to the codes and names that it leads to.

_CLOSENESS = ["exactMatch", "closeMatch", "narrowMatch", "broadMatch"]
_TO_2019 = ["2010 Code", "2019 Code", "2019 Title"]
_FOOTNOTE = re.compile(r"\s*\(#+\)$")


def read_crosswalks(
    source: Path, occupations: Sequence[Occupation], year: int, known: Mapping[str, Links]
) -> dict[str, Links]:
    """By scheme, the links that the files in `source` give each occupation of the O*NET-SOC of that `year`.

    ISCO-08 is reached by way of SOC 2010, which may be `known` from earlier files.
    """
    own, other = (2010, 2018) if year == 2010 else (2018, 2010)
    found: dict[str, Links] = {}

    def add(scheme: str, links: Links, steps: Callable[[Occupation], Iterable[str]]) -> None:
        if links:
            found[scheme] = {
                each.code: {code: name for step in steps(each) for code, name in links.get(step, {}).items()}
                for each in occupations
            }

    columns = [f"{own} SOC Code", f"{other} SOC Code", f"{other} SOC Title"]
    add(f"soc{other}", _links(_rows(source, "soc 2010 to 2018", columns)), lambda each: [each.group])

    schemes = {**known, **found, f"soc{own}": {each.code: _own_group(each) for each in occupations}}
    if "soc2010" in schemes:
        rows = _rows(source, "isco.* soc", ["2010 SOC Code", "ISCO-08 Code", "ISCO-08 Title EN"])
        add("isco08", _links(rows), lambda each: schemes["soc2010"][each.code])

    if year != 2010:
        add("esco", _esco(source), lambda each: [each.code])
    elif newer := _rows(source, "2010 to 2019", [rf"O\*NET-SOC {part}" for part in _TO_2019]):
        successors = _links(newer)
        add("esco", _esco(source), lambda each: successors.get(each.code, ()))

    has_own = find(source, "2019 to soc")  # It says nothing that the model's own codes do not.
    return {f"soc{own}": schemes[f"soc{own}"]} | found if found or has_own else {}


def _own_group(occupation: Occupation) -> dict[str, str]:
    names = {level.code: level.name for level in occupation.hierarchy}
    return {occupation.group: names.get(occupation.group, occupation.name)}


def _esco(source: Path) -> Links:
    """The closest matches first. The file's few links to ISCO groups are left out."""
    columns = [r"O\*NET Id", "ESCO or ISCO URI", "ESCO or ISCO Title", "Type of Match"]
    rows = [
        row for row in _rows(source, ".*esco.* o ?net|onet (28)?occupations", columns) if ESCO_URI in row[1]
    ]
    return _links(sorted(rows, key=lambda row: [*_CLOSENESS, row[3]].index(row[3])))


def _rows(source: Path, name: str, columns: Sequence[str]) -> list[tuple[str, ...]]:
    member = find(source, name)
    return read_columns(member, columns) if member else []


def _links(rows: Iterable[tuple[str, ...]]) -> Links:
    links: Links = {}
    for start, code, name, *_ in rows:
        if start and code:
            links.setdefault(start, {})[code] = _FOOTNOTE.sub("", name)
    return links
