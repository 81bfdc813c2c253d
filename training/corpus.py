"""The corpus for SkipGram: each title, as one token, inserted at random places in its description."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from jobnorm.errors import JobnormError
from jobnorm.text import clean_many, words_only
from taxonomy.onet import Onet, read_onet
from training.recipe import Corpus
from training.sources import read_jobs, read_records
from training.stages import progress

CORPUS = "corpus.txt"

Pairs = Iterator[tuple[str, str]]


def title_token(cleaned: str) -> str:
    return "#" + words_only(cleaned).replace(" ", "_")


def token_text(token: str) -> str:
    """What G reads for a token of W: a word, or a title's words."""
    return token.removeprefix("#").replace("_", " ")


def insert_title(token: str, words: Sequence[str], words_per_insertion: float, random: Random) -> list[str]:
    count = max(1, round(len(words) / words_per_insertion))
    spots, rest = set(random.sample(range(len(words) + count), count)), iter(words)
    return [token if spot in spots else next(rest) for spot in range(len(words) + count)]


def write_corpus(
    out: Path, onet: Path, postings: Sequence[Path], written: Path | None, settings: Corpus, seed: int
) -> None:
    """Stream every source at once, so that SkipGram's falling rate favours none of them."""
    random = Random(seed)
    streams = [_onet_pairs(read_onet(onet), settings.onet_words, random), *map(_posting_pairs, postings)]
    if written:
        streams.append((title, skills) for _, titles, skills in read_jobs(written) for title in titles)
    lines = 0
    with (out / CORPUS).open("w", encoding="ascii") as corpus:
        for pair in progress(_interleaved(streams, random), "Corpus"):
            title, description = clean_many(pair)
            if title and description:
                words = words_only(description).split()
                line = insert_title(title_token(title), words, settings.words_per_insertion, random)
                lines += corpus.write(" ".join(line) + "\n") > 0
    if not lines:
        raise JobnormError("There is no title with a description to train on.")


def _posting_pairs(path: Path) -> Pairs:
    return ((each["title"], each["description"]) for each in read_records(path, ["title", "description"]))


def _onet_pairs(onet: Onet, length: int, random: Random) -> Pairs:
    """Every title with its occupation's description, and tasks drawn at random up to `length` words."""
    tasks = defaultdict(list)
    for code, task in onet.tasks:
        tasks[code].append(task)
    titles = [*onet.names.items(), *onet.reported_titles, *onet.alternate_titles]
    for code, title in random.sample(titles, len(titles)):
        description = onet.descriptions[code].split()[: length * 2 // 3 if tasks[code] else length]
        drawn = " ".join(random.sample(tasks[code], len(tasks[code]))).split()
        yield title, " ".join([*description, *drawn][:length])


def _interleaved(streams: list[Pairs], random: Random) -> Pairs:
    while streams:
        stream = random.choice(streams)
        if pair := next(stream, None):
            yield pair
        else:
            streams.remove(stream)
