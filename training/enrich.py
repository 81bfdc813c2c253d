"""Add the official files' descriptions, titles and crosswalks to an O*NET model."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jobnorm import JobnormError, Normalizer, details
from jobnorm.folder import write_json
from taxonomy.bls import read_direct_match
from taxonomy.crosswalks import Links, read_crosswalks
from taxonomy.custom import ESCO_CREDIT
from taxonomy.official import find
from taxonomy.onet import Onet, read_onet
from training.credits import credits_of
from training.derive import derived_model
from training.recipe import Recipe

PARTS = ("descriptions", "titles", "soc2018", "soc2010", "isco08", "esco")

_YEARS = {"O*NET-SOC 2019": 2019, "O*NET-SOC 2010": 2010}


def year_of(model: Normalizer) -> int:
    name = model.manifest["taxonomy"]["name"]
    if name not in _YEARS or not model.coder.occupations[0].soc_code:
        raise JobnormError(f"The official files describe O*NET-SOC, but this model codes to {name}.")
    return _YEARS[name]


def import_official(base: Normalizer, out: Path, sources: Sequence[Path]) -> list[str]:
    """Add to what `base` has from earlier imports, and return the PARTS that the new model holds."""
    year = year_of(base)
    with derived_model(base, out, "taxonomy import") as draft:
        texts = base.folder.json(details.FILE) if details.FILE in base.folder else {}
        onets = [read_onet(source) for source in sources if find(source, "occupation data")]
        for onet in onets:
            _add_onet(texts, base, onet)
            draft.credit(credits_of(onet, Recipe(name="import"))[0])
        direct = _direct_titles(sources, 2010 if year == 2010 else 2018)
        for each in base.occupations.values():
            _add_titles(texts, each.code, direct.get(each.code.removesuffix(".00"), []))

        schemes, linked = _schemes_of(base), False
        for source in [*sources, *sources[:-1]]:  # Twice, as one source's crosswalk may need a later one's.
            found = read_crosswalks(source, base.coder.occupations, year, schemes)
            schemes, linked = schemes | found, linked or bool(found)
        if not (onets or direct or linked):
            raise JobnormError(
                f"Found no O*NET database, BLS Direct Match file or usable crosswalk for O*NET-SOC {year} in "
                f"{', '.join(map(str, sources))}. Files must keep their publishers' names."
            )
        if "esco" in schemes:
            draft.credit(ESCO_CREDIT)
        write_json(draft.path / details.FILE, texts)
        if schemes:
            write_json(draft.path / details.CROSSWALKS, _by_code(schemes))
    fields = {field for each in texts.values() for field in each}
    return [part for part in PARTS if part in schemes or {part, part.removesuffix("s")} & fields]


def _add_onet(texts: dict[str, dict[str, Any]], base: Normalizer, onet: Onet) -> None:
    if onet.year != year_of(base):
        raise JobnormError(
            f"This O*NET database is of the {onet.year} taxonomy, but the model codes to O*NET-SOC "
            f"{year_of(base)}. Release 25.1 was the first of the 2019 taxonomy."
        )
    titles: dict[str, list[str]] = {}
    for code, title in [*onet.reported_titles, *onet.alternate_titles]:
        titles.setdefault(code, []).append(title)
    for code in filter(base.occupations.__contains__, onet.names):
        texts.setdefault(code, {})["description"] = onet.descriptions[code]
        _add_titles(texts, code, titles.get(code, []))


def _direct_titles(sources: Sequence[Path], year: int) -> dict[str, list[str]]:
    titles: dict[str, list[str]] = {}
    for source in sources:
        if find(source, f"soc {year} direct match"):
            for code, title in read_direct_match(source, year):
                titles.setdefault(code, []).append(title)
    return titles


def _add_titles(texts: dict[str, dict[str, Any]], code: str, titles: list[str]) -> None:
    if titles:
        entry = texts.setdefault(code, {})
        entry["titles"] = list(dict.fromkeys([*entry.get("titles", []), *titles]))


def _schemes_of(model: Normalizer) -> dict[str, Links]:
    schemes: dict[str, Links] = {}
    for code in model.occupations:
        for scheme, links in model.details(code).get("crosswalks", {}).items():
            schemes.setdefault(scheme, {})[code] = {link.code: link.name for link in links}
    return schemes


def _by_code(schemes: dict[str, Links]) -> dict[str, dict[str, list[tuple[str, str]]]]:
    ordered = [scheme for scheme in PARTS if scheme in schemes]
    codes = schemes[ordered[0]]
    return {code: {scheme: list(schemes[scheme][code].items()) for scheme in ordered} for code in codes}
