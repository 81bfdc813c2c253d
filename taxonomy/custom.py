"""Any other taxonomy, from rows of code, name and example titles. ESCO's occupations_en.csv is one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from jobnorm.errors import JobnormError

# The usual names of each column, the likeliest first. ESCO also has a `code`, but only its URIs are stable.
CODE_NAMES = ["conceptUri", "code", "id", "occupation code", "job code", "category code"]
NAME_NAMES = ["name", "preferredLabel", "occupation name", "occupation", "category", "label", "title"]
EXAMPLE_NAMES = ["examples", "example titles", "example", "example title", "altLabels", "titles", "job title"]
DESCRIPTION_NAMES = ["description", "definition"]

ESCO_URI = "http://data.europa.eu/esco/occupation/"
ESCO_CREDIT = {
    "name": "ESCO",
    "credit": "Uses the ESCO classification of the European Commission, in a modified form.",
}


@dataclass
class Entry:
    code: str
    name: str
    examples: list[str] = field(default_factory=list)
    description: str = ""


def gather_entries(rows: Iterable[tuple[str, str, str, str]]) -> list[Entry]:
    """From cells of code, name, examples and description. A code may have many rows, and be named in one.

    A cell holds its examples between bars, semicolons or line breaks: titles themselves may hold commas.
    """
    entries: dict[str, Entry] = {}
    for row in rows:
        code, name, examples, description = (cell.strip() for cell in row)
        if not code:
            if name or examples:
                raise JobnormError(f"The row of {(name or examples)[:60]!r} has no code.")
            continue
        entry = entries.setdefault(code, Entry(code, name))
        entry.name, entry.description = entry.name or name, entry.description or description
        if name and name != entry.name:
            raise JobnormError(f"The code {code!r} has two names: {entry.name!r} and {name!r}.")
        entry.examples += filter(None, map(str.strip, re.split(r"[|;\r\n]", examples)))
    for entry in entries.values():
        if not entry.name:
            raise JobnormError(f"The code {entry.code!r} has no name.")
        entry.examples = list(dict.fromkeys(entry.examples))
    if len(entries) < 2:
        raise JobnormError(f"A taxonomy needs at least two codes, and this one has {len(entries)}.")
    return list(entries.values())


def is_esco(entries: Iterable[Entry]) -> bool:
    return all(entry.code.startswith(ESCO_URI) for entry in entries)
