"""Choose the known words, and describe each by what was learned of it without labels."""

from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl
import torch

from jobnorm.encoder import WORDS
from jobnorm.folder import write_json
from jobnorm.genders import SAME_WORD, with_one_ending
from jobnorm.lexicon import Lexicon
from jobnorm.text import BREAK, clean_many
from training.examples import read_examples
from training.mimic import read_word_vectors
from training.pool import read_pool
from training.sources import read_lists
from training.transformer import Transformer

_SPELLED_RIGHT = ("names", "direct", "reported", "alternate", "tasks", "written")
_PHRASES = ("noise.tsv", "abbreviations.tsv", "informal.tsv")
LISTS = (*_PHRASES, "gendered.tsv")  # The written lists that this stage and refinement read.
_TYPO_RARITY = 30  # A word is taken for a typo when a near-spelled word is this many times as common.
_FUSED_BELOW = 10  # A rarer word that splits into two common ones is read as those.


def choose_words(
    out: Path, examples: Path, pool: Path, mimicked: Path, pretrained: str, limit: int, device: torch.device
) -> None:
    table, vectors = read_examples(examples), read_word_vectors(mimicked)
    filed = pl.col("source") == "filings"
    phrases = [phrase for name in _PHRASES for each in read_lists(name).values() for phrase in each] + list(
        SAME_WORD.values()
    )
    trusted = _counted([*table.filter(pl.col("source").is_in(_SPELLED_RIGHT))["title"], *clean_many(phrases)])
    counts = _counted(
        [*read_pool(pool)["title"], *table.filter(~filed, pl.col("source") != "tasks")["title"]]
    )
    counts += Counter(
        {word: (count + 1) // 3 for word, count in _counted(list(table.filter(filed)["title"])).items()}
    )
    transformer = Transformer(pretrained, device) if pretrained else None
    dictionary = transformer.tokenizer.get_vocab().keys() if transformer else set()
    counts.update({*trusted, *(vectors.keys() & dictionary)})
    counts.update(word for word in vectors if word in counts and word.isalpha())
    del counts[BREAK]

    common = Lexicon({word: count for word, count in counts.items() if count >= _TYPO_RARITY})
    doubtful = [word for word in counts if len(word) > 4 and word not in trusted and word not in dictionary]
    rivals = np.array(list(common.counts.values()))[common.guess(doubtful)[0][:, 0]]
    typos = {
        word for word, rival in zip(doubtful, rivals, strict=True) if rival >= _TYPO_RARITY * counts[word]
    }
    fused = {
        word
        for word in doubtful
        if counts[word] < _FUSED_BELOW and min(map(len, common.unfuse(word) or [""])) > 3
    }
    ranked = sorted(
        counts.keys() - typos - fused, key=lambda word: (-counts[word], word not in trusted, word)
    )
    lexicon = Lexicon({word: counts[word] for word in ranked[:limit] if counts[word] > 1 or word in trusted})

    nothing = np.zeros_like(next(iter(vectors.values())))
    features = [np.array([vectors.get(word, nothing) for word in lexicon.rows])]
    if transformer:
        embedded = transformer.embed(list(lexicon.rows), "Words")
        features.append((embedded - embedded.mean(0)) * 1.5)
    write_json(out / WORDS, lexicon.counts)
    np.save(out / "features.npy", np.concatenate(features, axis=1) * 4)


def _counted(titles: list[str]) -> Counter[str]:
    """Both spellings of "salesperson" count: G reads one, and a typo is guessed from the other."""
    text = " ".join([*titles, ""])
    return Counter(text.split()) | Counter(with_one_ending(text).split())
