"""Time jobnorm and its peers side by side, on distinct real titles, from raw string to result.

python -m benchmarks.speed --data DIR [--only library|service|commands]
"""

import argparse
import time
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.sets import markdown
from benchmarks.speed_commands import command_rows
from benchmarks.speed_service import service_rows
from jobnorm import Normalizer
from training.noise import Noise
from training.sources import read_records

COUNT = 100_000


def seconds(work, argument) -> float:
    started = time.perf_counter()
    result = work(argument)
    elapsed = time.perf_counter() - started
    del result
    return elapsed


def rate(code, titles: list[str]) -> float:
    """Titles a second: the median of five runs, after a short one to warm up."""
    code(titles[:100])
    return len(titles) / median(seconds(code, titles) for _ in range(5))


def milliseconds(code_one, titles: list[str]) -> float:
    return 1000 * median(seconds(code_one, title) for title in titles)


def misspelled(titles: list[str]) -> list[str]:
    noise, results = Noise(0), []
    for title in titles:
        noise.misspell(words := title.split())
        results.append(" ".join(words))
    return results


def code_postings(model: Normalizer, postings: list[dict]):
    return model.normalize_many(*([each[field] for each in postings] for field in ("title", "description")))


def library_rows(model: Normalizer, ours: float, titles: list[str], data: Path, work: Path):
    typos = rate(model.normalize_many, misspelled(titles))
    alone, one = (
        rate(Normalizer.load(threads=1).normalize_many, titles),
        milliseconds(model.normalize, titles[:3000]),
    )
    yield f"`normalize_many`, {len(titles):,} titles", f"{ours:,.0f} a second", ""
    yield "The same, every title misspelled", f"{typos:,.0f} a second", f"{typos / ours:.2f} of that"
    yield "The same, on one thread", f"{alone:,.0f} a second", ""
    yield "One `normalize` call", f"{one:.3f} ms", ""
    postings = [each for path in data.glob("postings/[nu]*") for each in read_records(path, ["title"])]
    described = rate(lambda rows: code_postings(model, rows), Random(0).sample(postings, 3000))
    yield "Postings, with up to 300 words of description", f"{described:,.0f} a second", ""

    from benchmarks.peers import Peers

    peers = Peers(data, work)
    for name, make, count in [
        ("fastText, one thread", peers.fasttext, 20_000),
        ("MiniLM nearest title", peers.minilm, 1000),
        ("TF-IDF nearest title", peers.tfidf, 2000),
    ]:
        code = make()
        theirs, single = rate(code, titles[:count]), milliseconds(code, [[title] for title in titles[:200]])
        beside = f"We are {ours / theirs:.1f} times as fast; on one call, {single / one:.1f} times"
        yield name, f"{theirs:,.0f} a second; one call {single:.3f} ms", beside


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, default=Path("work"), help="Keeps what the peers learn.")
    parser.add_argument("--only", choices=["library", "service", "commands"])
    options = parser.parse_args()
    real = sorted(
        {each["title"] for path in options.data.glob("titles/*") for each in read_records(path, ["title"])}
    )
    Random(0).shuffle(real)
    model, titles = Normalizer.load(), real[:COUNT]
    ours = rate(model.normalize_many, titles)
    with TemporaryDirectory() as scratch:
        parts = {
            "service": service_rows(titles, ours, Path(scratch)),
            "commands": command_rows(real, Path(scratch)),
            "library": library_rows(model, ours, titles, options.data, options.work),
        }
        for name, rows in parts.items():
            if options.only in (None, name):
                print(markdown(["Path", "Measured", "Beside"], list(rows)), flush=True)


if __name__ == "__main__":
    main()
