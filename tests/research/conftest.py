"""A toy language of four topics. A topic's words share a stem and keep each other's company."""

import gzip
import json
import lzma
from itertools import combinations
from random import Random

import pytest
import torch

from benchmarks.sets import SETS
from research import wordsim
from research.__main__ import main
from research.budget import read_budget
from research.run import Run
from training.stages import Stages

CODES = {"law": "23-1011.00", "code": "15-1252.00", "cook": "35-2014.00", "truck": "53-3032.00"}
WORDS = {stem: [stem + first + last for first in "aeiou" for last in "bdgkmnpr"] for stem in CODES}
WORDS["law"][:2] = ["alligator", "rattlesnake"]  # The real words of Chimera's first ten trials.
BUDGET = """
seeds = [1]
wikipedia = { share = 1, mimic = MIMIC, mimick_size = 16, mimick_epochs = 4, buckets = 2000 }
jobs = { share = 0.9, mimic = MIMIC, mimick_size = 16, mimick_epochs = 4, buckets = 2000 }
hice = { steps = 40, batch = 8, rate = 3e-3, shots = 3, layers = 1 }
adaptation = { steps = 2, rate = 5e-4, min_count = 2 }
tagging = { steps = 40, size = 8, batch = 8, rate = 3e-2 }
""".replace(
    "MIMIC", "{ rounds = 2, skipgram_epochs = 3, epochs = 2, min_count = 2, batch = 32, workers = 1 }"
)


def write(path, rows, separator="\t"):
    path.parent.mkdir(parents=True, exist_ok=True)
    opener = {".gz": gzip.open, ".xz": lzma.open}.get(path.suffix, open)
    with opener(path, "wt", encoding="utf-8") as file:
        file.writelines(separator.join(map(str, row)) + "\n" for row in rows)


def write_research(folder, random):
    stems = list(CODES)

    def talk(stem, length):
        return random.choices(WORDS[stem], k=length)

    write(folder / "wikipedia-17m.txt.xz", [talk(stem, 20) for stem in stems * 200], " ")
    some = [(stem, word) for stem in stems for word in WORDS[stem][2:6]]
    pairs = [(first, second, int(one == other)) for (one, first), (other, second) in combinations(some, 2)]
    for name in wordsim.SETS.values():
        write(folder / f"wordsim/{name}.tsv", [*pairs, ("Unheard", "of", 0)])
    probes = ",".join([WORDS["law"][5], WORDS["cook"][5], "unheard"])
    for shots in (2, 4, 6):
        sentences = [" ".join([*talk("law", 4), "___", *talk("law", 4)]) for _ in range(shots * 10)]
        trials = [(n + 1, " @@ ".join(sentences[n::10]), probes, "5,1,3") for n in range(10)]
        write(folder / f"chimera/data.l{shots}.txt", trials)
    for name, prefix in [
        ("wnut17/{}.conll.gz", "B-"),
        ("jnlpba/{}.iob2.gz", "B-"),
        ("twitter-pos/{}.tsv.gz", ""),
    ]:
        for split in ("train", "test"):
            rows = []
            for number, stem in enumerate(stems * 5):
                rows += [(word, prefix + stem) for word in [*talk(stem, 4), f"{stem}{split}é{number}"]]
                rows += [("42!", "O"), ("", "") if number % 2 else ()]
            write(folder / name.format(split), rows)


def write_jobs(folder, random):
    titles = [(code, f"{word} worker") for stem, code in CODES.items() for word in WORDS[stem][2:22]]
    occupations = [(code, f"{stem} staff", " ".join(WORDS[stem])) for stem, code in CODES.items()]
    onet, key = folder / "taxonomy/onet-29.0", "O*NET-SOC Code"
    write(onet / "Occupation Data.txt", [(key, "Title", "Description"), *occupations])
    write(onet / "Alternate Titles.txt", [(key, "Alternate Title"), *titles[::2]])
    direct = [("2018 SOC Code", "2018 SOC Direct Match Title"), *((c[:7], title) for c, title in titles[::2])]
    write(folder / "taxonomy/bls/soc_2018_direct_match_title_file.csv", direct, ",")
    stems = {code: stem for stem, code in CODES.items()}
    postings = [
        {"title": title, "description": " ".join(random.choices(WORDS[stems[code]], k=40))}
        for code, title in titles[::2] * 6
    ]
    write(folder / "postings/postings.jsonl", [[json.dumps(each)] for each in postings])
    unseen = [(title, code[:7], [1, 16, 5000][n % 3]) for n, (code, title) in enumerate(titles[1::2])]
    for name in SETS:
        write(folder / f"eval/{name}.tsv", [("title", "codes", "count"), *unseen])


@pytest.fixture(scope="package")
def toy(tmp_path_factory):
    folder, threads = tmp_path_factory.mktemp("research"), torch.get_num_threads()
    write_research(folder / "data/research", Random(1))
    write_jobs(folder / "data", Random(1))
    (folder / "toy.toml").write_text(BUDGET)
    torch.set_num_threads(1)
    yield folder
    torch.set_num_threads(threads)


@pytest.fixture(scope="package")
def run(toy):
    return Run(toy / "data", Stages(toy / "work"), read_budget(str(toy / "toy.toml")), 1)


@pytest.fixture
def command(toy, capsys):
    """Run an experiment, and return its tables as {title: {row: {column: cell}}}, with its log."""

    def command(experiment, data="data", budget="toy.toml"):
        main([experiment, f"--data={toy / data}", f"--work={toy / 'work'}", f"--budget={toy / budget}"])
        printed, tables = capsys.readouterr(), {}
        for table in printed.out.split("\n\n"):
            (title, *columns), _, *rows = (line.strip("| ").split(" | ") for line in table.splitlines())
            tables[title] = {name: dict(zip(columns, cells, strict=True)) for name, *cells in rows}
        return tables, printed.err

    return command
