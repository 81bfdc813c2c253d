"""Read a user's table of codes, names and example titles."""

from pathlib import Path

from app.tables.cells import as_text
from app.tables.header import is_named
from app.tables.reading import Reading, open_table
from taxonomy.custom import CODE_NAMES, DESCRIPTION_NAMES, EXAMPLE_NAMES, NAME_NAMES, Entry, gather_entries


def read_entries(
    file: Path,
    code: str | None = None,
    name: str | None = None,
    examples: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> list[Entry]:
    """A column called "title" holds the names, or the examples if another column holds the names."""
    with open_table(file, Reading([code] if code else CODE_NAMES, encoding, sheet=sheet)) as table:
        columns: list[str | None] = [
            table.find(CODE_NAMES, code, "--code-column"),
            named := table.find(NAME_NAMES, name, "--name-column"),
        ]
        others = [column for column in table.columns if column != named]
        usual = [each for each in [*EXAMPLE_NAMES, "title"] if is_named(others, [each])]
        columns.append(table.find(usual, examples, "--examples-column") if usual or examples else None)
        columns.append(table.find(DESCRIPTION_NAMES) if is_named(others, DESCRIPTION_NAMES) else None)
        return gather_entries(
            row
            for frame in table.frames()
            for row in zip(
                *(as_text(frame[each]).fill_null("") if each else [""] * frame.height for each in columns),
                strict=True,
            )
        )
