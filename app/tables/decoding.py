"""Turning a text file's bytes into text."""

import codecs
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from charset_normalizer import from_bytes

from jobnorm.errors import JobnormError

# What spreadsheets save, in order of preference. A few accents cannot tell one code page from another.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
_ADVICE = "Name its encoding with --encoding (such as cp1250 or mac-roman), or save it as UTF-8."
_GARBLED = 0.2
_BLOCK = 1 << 20


def encoding_of(path: Path, chosen: str | None) -> tuple[str, list[str]]:
    """The file's encoding, and a note for the user if that is a guess."""
    if chosen:
        return chosen, []
    # No threshold, or valid UTF-8 that is full of symbols would lose to a code page.
    matches = from_bytes(
        _sample(path), threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    )
    match = min(matches, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if match is None or (match.encoding == "cp1252" and match.chaos > _GARBLED):
        raise JobnormError(f"The file is not UTF-8, UTF-16 or Windows-1252 text. {_ADVICE}")
    if match.encoding == "cp1252" and (word := re.search(r"\w{0,15}[^\0-\x7f]\w{0,15}", str(match))):
        return match.encoding, [f"Read as Windows-1252. If {word[0]!r} looks wrong, pass --encoding."]
    return match.encoding, []


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    """The file past any byte-order mark, with its line ends as they are."""
    try:
        name = codecs.lookup(encoding).name
        text = path.open(encoding="utf-8-sig" if name == "utf-8" else name, newline="")
    except LookupError as error:
        raise JobnormError(f"{encoding!r} is not a text encoding. Try utf-8, cp1252 or utf-16.") from error
    with text:
        try:
            yield text
        except UnicodeError as error:
            raise JobnormError(f"Part of the file is not {name} text. {_ADVICE}") from error


def _sample(path: Path) -> bytes:
    """The first block that is not plain ASCII, however late it comes, cut between two characters."""
    with path.open("rb") as file:
        while (block := file.read(_BLOCK)) and block.isascii():
            pass
        if block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
            return block[:4]
        return block + re.split(rb"[^\x80-\xbf]", file.read(3))[0]
