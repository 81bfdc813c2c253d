"""Other ways to code a title, each from raw strings to codes. What they learn is kept in the work folder."""

from pathlib import Path

import faiss
import numpy as np
import polars as pl
import torch

from jobnorm.text import clean_many, words_only
from training import facts
from training.examples import gather_examples, read_codes, read_examples
from training.inputs import Inputs
from training.lessons import Lessons
from training.recipe import read_recipe
from training.sources import WRITTEN
from training.stages import Stages
from training.transformer import Transformer

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


class Peers:
    def __init__(self, data: Path, work: Path) -> None:
        inputs, self._run = Inputs.in_folder(data), Stages(work).run
        files = inputs.onet, inputs.bls, inputs.labels, inputs.postings, WRITTEN / "jobs"
        reading = [WRITTEN / "declined.tsv", facts.installed()]
        self._examples = self._run("examples", gather_examples, *files, reading=reading)
        self._codes = np.array(read_codes(self._examples))
        official = (
            read_examples(self._examples)
            .filter(pl.col("source").is_in(["names", "direct", "reported", "alternate"]))
            .unique("title", keep="first", maintain_order=True)
        )
        self._titles = official["title"].to_list()
        self._title_codes = self._codes[official["occupations"].list.first().to_numpy()]

    def fasttext(self):
        """Supervised, on the examples that our model learns from. It predicts on one thread."""
        import fasttext

        model = fasttext.load_model(str(self._run("fasttext", _train_fasttext, self._examples) / "model.bin"))

        def code(titles):
            labels, _ = model.predict([words_only(title) for title in clean_many(titles)], k=3)
            return [best[0].removeprefix("__label__") if best else "" for best in labels]

        return code

    def minilm(self):
        """The nearest official title."""
        transformer = Transformer(MINILM, torch.device("cpu"))
        index = faiss.IndexFlatIP(transformer.size)
        index.add(np.load(self._run("minilm", _embed, self._titles) / "vectors.npy"))

        def code(titles):
            return self._title_codes[index.search(transformer.embed(titles, "MiniLM"), 1)[1][:, 0]].tolist()

        code.embed = lambda titles: transformer.embed(titles, "MiniLM")
        return code

    def tfidf(self):
        """The nearest official title by character n-grams."""
        from sklearn.feature_extraction.text import TfidfVectorizer

        vectorizer = TfidfVectorizer(
            analyzer="char_wb", ngram_range=(3, 4), sublinear_tf=True, dtype=np.float32
        )
        official = vectorizer.fit_transform(self._titles).T.tocsr()

        def code(titles):
            asked = vectorizer.transform(clean_many(titles))
            nearest = [
                (asked[at : at + 256] @ official).toarray().argmax(1) for at in range(0, len(titles), 256)
            ]
            return self._title_codes[np.concatenate(nearest)].tolist()

        return code


def _train_fasttext(out: Path, examples: Path) -> None:
    import fasttext

    random, codes = np.random.default_rng(1), read_codes(examples)
    lessons = Lessons.of(read_examples(examples), read_recipe("default").refine.weights)
    lessons = lessons[lessons.shares[:, 0] > 0]
    lessons = lessons[lessons.draw(1, random)]
    lines = (
        f"__label__{codes[occupation][:7]} {words_only(title)}\n"
        for occupation, title in zip(lessons.occupations[:, 0], lessons.titles, strict=True)
    )
    (out / "train.txt").write_text("".join(lines))
    settings = {"dim": 100, "minn": 3, "maxn": 5, "wordNgrams": 2, "epoch": 6, "lr": 1.0, "bucket": 1_000_000}
    fasttext.train_supervised(str(out / "train.txt"), thread=1, verbose=0, **settings).save_model(
        str(out / "model.bin")
    )


def _embed(out: Path, titles: list[str]) -> None:
    np.save(out / "vectors.npy", Transformer(MINILM, torch.device("cpu")).embed(titles, "MiniLM"))
