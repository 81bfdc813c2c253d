"""Title cleaning, shared by training and serving.

A clean title is lower-case ASCII words, with a lone comma wherever punctuation set two parts apart:
"Sr. C++ Dev (Remote)" becomes "sr cpp dev , remote". Stored models depend on these rules.
"""

import html
import re
import string
import unicodedata
from collections.abc import Sequence

BREAK = ","

_REWRITES = [  # Each pattern starts with a literal or a set, which lets `re` skip ahead.
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (rb"c\+\+(?:\d\d)?", b" cpp "),
        (rb"#(?<=\b[cf]#)", b"sharp "),
        (rb"\.net\b", b" dotnet "),
        (rb"\.(?<=\b[a-z]\.)(?=[a-z]\b)", b""),  # r.n. is rn
        (rb"&(?:(?<![a-z]&)|(?<=[a-z]{3}&)|(?![a-z]{1,2}\b))", b" and "),  # r&d stays one word
        (rb"-(?:(?<= -)|(?=[ -]))", b","),
        (rb"\$", b" usd "),
        (rb"[0-9](?<!\b9(?=11\b))(?:,?[0-9]){2,}", b"000"),  # Of long numbers, only 911 names work.
    ]
]
_KEPT = (string.ascii_lowercase + string.digits + "&\n").encode()
_PUNCTUATION = bytes(
    byte if byte in _KEPT else ord(BREAK) if byte in b",;:|()[]{}!?@*~" else ord(" ") for byte in range(256)
)
_BREAKS = re.compile(r",[ ,]*")
_TO_ASCII = {
    **dict.fromkeys(map(ord, "–—―•·，、"), ","),
    **dict.fromkeys(map(ord, "’‘´ʼ\u00ad\u200b\u200c\u200d\u2060\ufeff™®©"), ""),
    **dict.fromkeys(map(ord, "€£"), "$"),
    **dict(zip(map(ord, "ßæœøłđı♯"), ["ss", "ae", "oe", "o", "l", "d", "i", "#"], strict=True)),
}
_ACCENTS = re.compile("[\u0300-\u036f]+")
_NOT_ASCII = re.compile("[^\x00-\x7f]+")
_LATIN_LETTERS_OF_A_TITLE = 8
_ENOUGH_LATIN = re.compile(f"(?:[^A-Za-z]*[A-Za-z]){{{_LATIN_LETTERS_OF_A_TITLE}}}")


def clean_many(titles: Sequence[str]) -> list[str]:
    """Clean all titles in a few passes over one joined text."""
    if not titles:
        return []
    text = "\n".join(
        [
            title if title.isascii() and ";" not in title and "\n" not in title else _as_ascii_line(title)
            for title in titles
        ]
    )
    data = text.encode().lower()
    for pattern, replacement in _REWRITES:
        data = pattern.sub(replacement, data)
    text = _BREAKS.sub(" , ", data.translate(_PUNCTUATION, b"'`").decode())
    return [" ".join(line.split()).strip(", ") for line in text.split("\n")]


def clean(title: str) -> str:
    return clean_many([title])[0]


def words_only(cleaned: str) -> str:
    """A clean title without its breaks: the key under which two spellings count as one title."""
    return cleaned.replace(" , ", " ")


def in_another_script(title: str) -> bool:
    """Whether the title is mostly non-Latin letters, with no Latin part long enough to stand alone."""
    if _ENOUGH_LATIN.match(title):
        return False
    letters = [letter for letter in _without_accents(title) if letter.isalpha()]
    latin = sum(letter.isascii() for letter in letters)
    return latin < min(len(letters) - latin, _LATIN_LETTERS_OF_A_TITLE)


def _without_accents(title: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", title.lower().translate(_TO_ASCII)))


def _as_ascii_line(title: str) -> str:
    return _NOT_ASCII.sub(" ", _without_accents(html.unescape(title))).replace("\n", " ")
