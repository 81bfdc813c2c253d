"""The general list of titles, which a model offers as neighbours and canonical titles."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from jobnorm import Normalizer, variants
from jobnorm.folder import write_json
from jobnorm.text import clean_many
from jobnorm.titles import GENERAL
from training import facts
from training.pool import read_pool
from training.sources import read_jobs, read_lists
from training.titles import coded, with_families, write_titles

_MOST_TITLES = 30_000
_RECOGNISED = 2  # The popularity of a title that two sources hold.
_TIDY = r"^[A-Z][A-Za-z'&/-]+( [A-Za-z'&/-]{2,}){0,4}$"
_INVERTED = (
    r"^(Manager|Director|Supervisor|Coordinator|Specialist|Analyst|Engineer|Technician|VP|Vice President) "
)
_UNFIT = r"(?i)\b(ninja|wizard|guru|rock ?star|superstar|hero|jedi|principle|waiter waitress|host hostess)\b"
_ASIDES = ("place", "pay", "shift", "hype", "grade")


def write_neighbours(draft: Path, normalizer: Normalizer, pool: Path) -> None:
    """Add the list to the draft that `normalizer` was loaded from, once its confidence is calibrated.

    The pool only says which titles are common. None of its own titles is taken.
    """
    lexicon = normalizer.coder.encoder.tokenizer.lexicon
    short_forms, asides = _short_forms(lexicon.counts), _asides()
    write_json(draft / variants.FILE, {"short_forms": short_forms, "asides": asides})
    normalizer.titles.families = variants.Variants(lexicon, short_forms, asides)
    written = with_families(normalizer, _written(normalizer))
    listed = _listed(normalizer, pool).join(written, "key", "anti", maintain_order="left")
    table = pl.concat([part.select("title", "occupation") for part in (written, listed)]).head(_MOST_TITLES)
    table = table.filter(~pl.col("title").str.contains(_UNFIT)).with_columns(count=0)
    write_titles(draft, GENERAL, normalizer, table)


def _written(normalizer: Normalizer) -> pl.DataFrame:
    """Of several written codes the model chooses. It stands in, if sure, where its taxonomy has none."""
    numbers = {code: number for number, code in enumerate(normalizer.occupations)}
    choices: dict[str, list[int]] = {}
    for codes, titles, _ in read_jobs():
        for title in titles:
            choices.setdefault(title, []).extend(numbers[code] for code in codes if code in numbers)
    answers = coded(normalizer, list(choices))
    occupations = [
        answer if answer in choices[title] else next(iter(choices[title]), answer if matched else None)
        for title, answer, matched in answers.rows()
    ]
    return answers.with_columns(occupation=pl.Series(occupations, dtype=pl.Int32)).drop_nulls()


def _listed(normalizer: Normalizer, pool: Path) -> pl.DataFrame:
    """The listed titles that are tidy, common and surely coded, the most common first."""
    title, listed = pl.col("title"), facts.listed_titles()
    table = (
        pl.DataFrame({"title": listed, "clean": clean_many(listed)}, {"title": pl.String, "clean": pl.String})
        .filter(title.str.contains(_TIDY), ~title.str.contains(_INVERTED) | title.str.contains(" of "))
        .join(read_pool(pool), left_on="clean", right_on="title")
        .filter(pl.col("popularity") >= _RECOGNISED)
        .sort("popularity", "title", descending=[True, False])
    )
    answers = with_families(normalizer, coded(normalizer, table["title"].to_list()))
    return answers.filter("matched", ~pl.col("trimmed")).unique("key", keep="first", maintain_order=True)


def _short_forms(counts: Mapping[str, int]) -> dict[str, str]:
    """For each one-word abbreviation, the phrase with the most common words that it stands for."""
    pairs = [
        (min(counts.get(word, 0) for word in phrase.split()), short, phrase)
        for written, forms in read_lists("abbreviations.tsv").items()
        for phrase, *shorts in [clean_many([written, *forms])]
        for short in shorts
        if short.isalpha()
    ]
    phrases = {phrase for _, _, phrase in pairs}
    return {short: phrase for _, short, phrase in sorted(pairs) if short not in phrases}


def _asides() -> list[str]:
    lists = read_lists("noise.tsv")
    phrases = clean_many([phrase for kind in _ASIDES for phrase in lists[kind]])
    return sorted({part for phrase in phrases for part in phrase.split(" , ")})
