"""The methods of iterative mimicking as job-title coders, and their nearest neighbours."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.sets import SETS, read_set
from jobnorm.arrays import Bools, Floats, unit
from jobnorm.text import clean_many
from research import corpora
from research.mimicking import Embed, train_methods
from research.run import Run, Table
from training.corpus import title_token, token_text
from training.examples import gather_examples, read_codes, read_examples
from training.inputs import Inputs
from training.lessons import defining, mean_vectors
from training.sources import read_records

QUERIES = ("cto", "waitress", "sofftware engineeeeeer")

_BANDS = [16 * 2**step for step in range(7)]  # The least count of each band but the first.
_NEIGHBOURS = 4


def tables(run: Run) -> list[Table]:
    counted = read_records(run.file("eval/everyday.tsv"), ["count"])
    bands = np.digitize([int(record["count"]) for record in counted], _BANDS)
    sets = {name: read_set(run.data, name) for name in SETS}
    inputs = Inputs.in_folder(run.data)
    examples = run.stages.run("examples", gather_examples, inputs.onet, inputs.bls, [], [], None)
    space, methods = train_methods(run, corpora.jobs(run), run.budget.jobs)

    coders = {name: Coder(embed, examples) for name, embed in methods.items()}
    right = {name: {each: coder.right(*sets[each]) for each in SETS} for name, coder in coders.items()}
    top = {name: [float(hits.mean()) for hits in found.values()] for name, found in right.items()}
    known = [token for token in space.tokens if token.startswith("#")]
    near = {name: neighbours(methods[name], known, QUERIES) for name in ("W", "GWR", "GWR + IM")}
    return [Table("Top-1", SETS, top), _by_band(right, bands.tolist()), Table("Nearest", QUERIES, near)]


class Coder:
    """An occupation is the mean of its defining titles, and a title goes to the nearest."""

    def __init__(self, embed: Embed, examples: Path) -> None:
        self._embed, self._codes = embed, read_codes(examples)
        anchors = defining(read_examples(examples))
        self._centroids = unit(mean_vectors(self._vectors(list(anchors.titles)), anchors, len(self._codes)))

    def right(self, titles: Sequence[str], codes: Sequence[str]) -> Bools:
        """At six digits. A title with no vector has no answer, which is wrong."""
        vectors = self._vectors(clean_many(titles))
        answers = (self._codes[number][:7] for number in (vectors @ self._centroids.T).argmax(1))
        hits = [answer in cell.split(",") for answer, cell in zip(answers, codes, strict=True)]
        right: Bools = np.array(hits) & vectors.any(1)
        return right

    def _vectors(self, cleaned: Sequence[str]) -> Floats:
        return self._embed([title_token(title) for title in cleaned])


def neighbours(embed: Embed, known: Sequence[str], queries: Sequence[str]) -> list[str]:
    """For each query, the nearest other titles among `known`, as one text."""
    vectors, cells = embed(known), []
    for token in map(title_token, queries):
        query = embed([token])[0]
        ranked = (known[number] for number in np.argsort(-vectors @ query)[: _NEIGHBOURS + 1])
        nearest = [token_text(other) for other in ranked if other != token][:_NEIGHBOURS]
        cells.append("; ".join(nearest) if query.any() else "(no vector)")
    return cells


def _by_band(right: dict[str, dict[str, Bools]], bands: Sequence[int]) -> Table:
    filled = sorted(set(bands))
    labels = [f"{_BANDS[band - 1]}+" if band else f"Under {_BANDS[0]}" for band in filled]
    members = [np.equal(bands, band) for band in filled]
    rows = {name: [float(hits["everyday"][each].mean()) for each in members] for name, hits in right.items()}
    return Table("Top-1 by count", labels, {"Titles": [f"{each.sum():,}" for each in members], **rows})
