"""Labelled examples from every source, as one table: title, source, kind, occupations, shares, weight."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from jobnorm.shape import KINDS
from jobnorm.text import clean_many, words_only
from taxonomy.bls import read_direct_match
from taxonomy.onet import Onet, read_onet
from training import facts
from training.sources import codes_in, count_in, read_jobs, read_lists, read_records
from training.stages import console

CERTAIN = ("names", "direct")  # Sources whose titles have one official code.
_HELD_OUT = {"alternate": 50, "filings": 8}  # One title in this many. Of filings, only agreed ones count.
_TYPICAL_FILINGS = 150  # Codes with more filed titles than this are weighted down.
_BRACKETED = re.compile(r"(.+?) \((.+)\)")


class Vote(NamedTuple):
    source: str
    title: str
    label: str  # An O*NET-SOC code, a SOC code, or one of KINDS.
    strength: float = 1


def gather_examples(
    out: Path, onet: Path, bls: Path, labels: Sequence[Path], postings: Sequence[Path], written: Path | None
) -> None:
    official = read_onet(onet)
    votes = [*_official_votes(official, bls), *_file_votes(labels, postings)]
    if written:
        for codes, titles, _ in read_jobs(written):
            votes += [vote for title in titles for vote in _ranked("written", title, codes)]
    for kind, titles in read_lists("declined.tsv").items():
        votes += [Vote("declined", title, kind) for title in titles]
    known = {*official.names, *(code[:7] for code in official.names), *KINDS}
    if strays := [vote.label for vote in votes if vote.label not in known and vote.source != "written"]:
        console.print(
            f"Left out {len(strays):,} labels that this taxonomy does not have, such as {strays[0]}."
        )
    _tally(votes, list(official.names)).write_parquet(out / "examples.parquet")
    (out / "codes.txt").write_text("\n".join(official.names))


def read_examples(stage: Path) -> pl.DataFrame:
    return pl.read_parquet(stage / "examples.parquet")


def read_codes(stage: Path) -> list[str]:
    return (stage / "codes.txt").read_text().split()


def _official_votes(onet: Onet, bls: Path) -> Iterator[Vote]:
    """A title that several occupations share leans to the one that employs most people."""
    employed = facts.employment()
    details = Counter(code[:7] for code in onet.names)
    for code, name in onet.names.items():
        yield Vote("names", name, code)
    for code, title in read_direct_match(bls, 2010 if onet.year == 2010 else 2018):
        yield Vote("direct", title, code)
    for source, pairs in [("reported", onet.reported_titles), ("alternate", onet.alternate_titles)]:
        for code, title in pairs:
            strength = (employed.get(code[:7], 20_000) / details[code[:7]] / 100_000) ** 0.5
            parts = _BRACKETED.fullmatch(title)
            yield from (Vote(source, form, code, strength) for form in [title, *_short_forms(parts)])
    yield from (Vote("tasks", " ".join(task.split()[:12]), code) for code, task in onet.tasks)


def _short_forms(parts: re.Match[str] | None) -> Sequence[str]:
    """Both halves of "Chief Executive Officer (CEO)"."""
    return parts.groups() if parts else ()


def _file_votes(labels: Sequence[Path], postings: Sequence[Path]) -> Iterator[Vote]:
    for path in labels:
        for record in read_records(path, ["title", "codes|code"]):
            codes = codes_in(record, path)
            if codes and "employers" in record:
                yield Vote("filings", record["title"], codes[0], count_in(record, "employers", path))
            else:
                yield from _ranked("labels", record["title"], codes)
    for path in postings:
        for record in read_records(path, ["title", "description"]):
            yield from _ranked("postings", record["title"], codes_in(record, path))


def _ranked(source: str, title: str, labels: Sequence[str]) -> list[Vote]:
    return [Vote(source, title, label, 0.5**rank) for rank, label in enumerate(labels)]


def _tally(votes: Sequence[Vote], codes: Sequence[str]) -> pl.DataFrame:
    """One example for each source and clean title, with its votes as shares."""
    numbers = {code[:7]: number for number, code in reversed(list(enumerate(codes)))}
    numbers |= {code: number for number, code in enumerate(codes)}
    tallies: dict[tuple[str, str], Counter[int]] = defaultdict(Counter)
    kinds: dict[str, int] = {}
    for vote, title in zip(votes, clean_many([vote.title for vote in votes]), strict=True):
        if title and vote.label in numbers:
            tallies[vote.source, title][numbers[vote.label]] += vote.strength  # type: ignore[assignment]
        elif title and vote.label in KINDS:
            kinds[words_only(title)] = KINDS.index(vote.label)
            tallies[vote.source, title].update()
    settled = _settle(tallies, codes)
    filed = Counter(
        max(tally, key=tally.__getitem__) for (at, _), tally in tallies.items() if at == "filings"
    )

    rows = []
    for (source, title), tally in tallies.items():
        key, total = words_only(title), sum(tally.values())
        best = (settled.get(key) or tally).most_common(8)
        kind = 0 if key in settled else kinds.get(key, 0)
        weight, agreed = 1.0, source != "filings"
        if source == "filings":
            (code, count), *_ = tally.most_common(1)
            weight = min(1, (_TYPICAL_FILINGS / filed[code]) ** 0.6) * min(total, 16) ** 0.6
            agreed = count >= 2 and count / total > 0.6
        held_out = agreed and source in _HELD_OUT and zlib.crc32(key.encode()) % _HELD_OUT[source] == 0
        shares = [count / sum(count for _, count in best) for _, count in best]
        rows.append((title, source, kind, [code for code, _ in best], shares, weight, held_out))
    columns = ["title", "source", "kind", "occupations", "shares", "weight", "held_out"]
    return pl.DataFrame(dict(zip(columns, zip(*rows, strict=True), strict=True)))


def _settle(tallies: dict[tuple[str, str], Counter[int]], codes: Sequence[str]) -> dict[str, Counter[int]]:
    """The official code of each name and Direct Match title, which overrules every other source.

    BLS gives six digits. Where O*NET lists the title under a detail of that code, the detail stands.
    """
    settled = {}
    for (source, title), tally in tallies.items():
        if source == "direct":
            groups = {codes[number][:7] for number in tally}
            listed = [tallies.get((other, title), Counter()) for other in ("reported", "alternate")]
            details = (Counter({n: each[n] for n in each if codes[n][:7] in groups}) for each in listed)
            settled[words_only(title)] = next(filter(None, details), tally)
    return settled | {words_only(title): tally for (at, title), tally in tallies.items() if at == "names"}
