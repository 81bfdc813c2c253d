"""What HiCE learns from: descriptions, each with its title's code and meaning."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from jobnorm.descriptions import words_of
from jobnorm.text import clean
from taxonomy.onet import Onet
from training.sources import codes_in, read_jobs, read_lists, read_records

FEWEST_HELD_OUT, _MOST_HELD_OUT = 20, 1000
_CODED_ONE_IN, _BOILERPLATE_ONE_IN = 10, 8


class Posting(NamedTuple):
    title: str  # Clean.
    description: str
    codes: Sequence[str] = ()  # Without any, the title's own answer stands in.
    weight: float = 1

    @property
    def words(self) -> list[str]:
        return words_of(self.description, self.title)


def read_postings(paths: Sequence[Path]) -> tuple[list[Posting], list[Posting]]:
    """Postings to learn from, and coded ones to calibrate on. The two share no title.

    written/postings.tsv has model-labelled codes for some public postings, by the checksum of their text.
    Those are held out if they are present, and otherwise a share of the postings that carry a `code`.
    """
    labels, postings, labelled = read_lists("postings.tsv"), [], []
    for path in paths:
        for record in read_records(path, ["title", "description"]):
            title, description = record["title"], record["description"]
            posting = Posting(clean(title), description, codes_in(record, path))
            checksum = zlib.crc32(f"{title}\n{description}".encode(errors="replace"))
            if codes := labels.get(f"{checksum:08x}"):
                labelled.append(posting._replace(codes=codes))
            elif posting.title:
                postings.append(posting)
    coded = [each for each in postings if each.codes][::_CODED_ONE_IN][:_MOST_HELD_OUT]
    held_out = labelled if len(labelled) >= FEWEST_HELD_OUT else coded
    unseen, uses = {each.title for each in held_out}, Counter(each.title for each in postings)
    learned = [each for each in postings if each.title not in unseen]
    return [each._replace(weight=uses[each.title] ** -0.5) for each in learned], held_out


def official_postings(onet: Onet, weight: float) -> Iterator[Posting]:
    """Each occupation's name, with its description and tasks."""
    tasks = defaultdict(list)
    for code, task in onet.tasks:
        tasks[code].append(task)
    for code, name in onet.names.items():
        text = " ".join([onet.descriptions[code], *tasks[code]])
        yield Posting(clean(name), text, [code], weight if tasks[code] else weight / 4)


def written_postings() -> Iterator[Posting]:
    """Each model-written job's first title, with its skills."""
    return (Posting(clean(titles[0]), skills, codes) for codes, titles, skills in read_jobs())


def boilerplate(held_out: bool = False) -> list[str]:
    """Model-written sentences that any posting might hold: those to learn from, or those to calibrate on."""
    sentences = [sentence for each in read_lists("boilerplate.tsv").values() for sentence in each]
    return [each for number, each in enumerate(sentences) if (number % _BOILERPLATE_ONE_IN == 0) == held_out]
