from random import Random

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from jobnorm.lexicon import Lexicon
from jobnorm.network import Network
from training.corpus import CORPUS, insert_title, token_text, write_corpus
from training.mimic import mimic
from training.recipe import read_recipe
from training.skipgram import SkipGram
from training.student import Student


class Watched(SkipGram):
    """Keeps W as each round found it and left it."""

    def train(self):
        before = self.vectors.copy()
        super().train()
        self.history.append((before, self.vectors.copy()))


@pytest.fixture
def start(data, recipe, tmp_path):
    def start(*changes):
        settings = read_recipe(str(recipe), changes)
        write_corpus(tmp_path, data / "taxonomy/onet-29.0", [], None, settings.corpus, 1)
        torch.manual_seed(1)
        student = Student(Network(settings.shape), Lexicon({}))
        skipgram = Watched(tmp_path / CORPUS, settings.shape.occupation_size, settings.mimic, 1)
        skipgram.history = []
        return student, skipgram, mimic(student, skipgram, settings.mimic, 1)

    return start


def test_each_round_restarts_w_from_g(start):
    student, skipgram, rounds = start("mimic.rounds=3", "mimic.near=0", "mimic.stable=0")
    texts = [token_text(token) for token in skipgram.tokens]
    after_each_round = [student.predict(texts, raw=True)[0] for _ in rounds]
    assert len(after_each_round) == 3
    for g, (_, left), (found, _) in zip(
        after_each_round, skipgram.history, skipgram.history[1:], strict=False
    ):
        centre = left.mean(0)
        assert np.allclose((found - centre) / np.linalg.norm(left - centre, axis=1)[:, None], g, atol=1e-3)
        assert not np.allclose(found, left, atol=1e-2)


def test_g_comes_nearer_to_w_and_the_same_seed_repeats(start):
    first, second = (list(start("mimic.rounds=3")[2]) for _ in range(2))
    assert first[-1].distance < first[0].distance
    assert first == second


@pytest.mark.parametrize("rule", ["mimic.near=100", "mimic.stable=100"])
def test_either_stopping_rule_ends_the_rounds(start, rule):
    assert len(list(start("mimic.rounds=4", rule)[2])) == 1


@given(st.lists(st.sampled_from("abc"), min_size=1, max_size=60), st.integers())
def test_a_title_enters_once_in_five_words_and_leaves_them_in_order(words, seed):
    line = insert_title("#t", words, 5, Random(seed))
    assert [word for word in line if word != "#t"] == words
    assert line.count("#t") == max(1, round(len(words) / 5))
