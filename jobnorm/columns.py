"""The columns that coding adds to a table, in a file or on Spark."""

from collections.abc import Iterable

# Each column's name, and the field of `Columns` that fills it.
ADDED = {
    "onet_code": "code",
    "onet_occupation": "occupation",
    "onet_confidence": "confidence",
    "onet_status": "status",
    "onet_reason": "reason",
    "seniority": "seniority",
}


def free_names(wanted: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """The wanted names, with _2, _3, ... after any that is taken or repeated, in whatever case."""
    used = {name.lower() for name in taken}
    numbers: dict[str, int] = {}
    names = []
    for stem in wanted:
        name = stem
        while name.lower() in used:
            numbers[stem] = numbers.get(stem, 1) + 1
            name = f"{stem}_{numbers[stem]}"
        used.add(name.lower())
        names.append(name)
    return names
