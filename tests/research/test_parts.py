import numpy as np
import pytest
import torch

from research import chimera, corpora
from research.budget import read_budget
from research.contexts import PADDING, UNKNOWN, Text, within
from research.mimicking import in_one_pass, train_methods
from research.run import Run, Table, over_seeds
from research.spaces import Space
from research.spellers import Speller
from training.checkpoint import Checkpoint
from training.stages import Stages

SPACE = Space(["a", "b", "c"], np.eye(3, dtype=np.float32), np.eye(3, dtype=np.float32))


def test_the_papers_one_pass_gets_the_epochs_of_all_its_rounds():
    plan = in_one_pass(read_budget("paper").wikipedia.mimic)
    assert (plan.rounds, plan.skipgram_epochs, plan.epochs) == (1, 10, 100)


def test_the_small_budget_gives_mimick_and_gwr_the_same_epochs():
    small = read_budget("small")
    assert all(each.mimick_epochs == each.mimic.epochs for each in (small.wikipedia, small.jobs))


def test_a_killed_run_goes_on_from_its_last_round(run, tmp_path, monkeypatch, capsys):
    fresh, reached = Run(run.data, Stages(tmp_path), run.budget, 1), Checkpoint.reached

    def killed(self, step, force):
        reached(self, step, force)
        if list(tmp_path.glob("gwr-im-*")):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Checkpoint, "reached", killed)
        train_methods(fresh, corpora.wikipedia(fresh), run.budget.wikipedia)
    capsys.readouterr()
    train_methods(fresh, corpora.wikipedia(fresh), run.budget.wikipedia)
    rounds = [line[:7] for line in capsys.readouterr().err.splitlines() if line.startswith("Round")]
    assert rounds == ["Round 2"]


@pytest.mark.parametrize("mimick_size", [None, 8])
def test_a_speller_reads_each_word_as_typed_and_whatever_its_batch(mimick_size):
    torch.manual_seed(1)
    speller = Speller(mimick_size, bfloat16=False)
    together, _ = speller.predict(["man", "woman", "a much longer title"])
    assert np.allclose(together[0], speller.predict(["man"])[0][0], atol=1e-5)
    assert not np.allclose(together[0], together[1], atol=1e-3)


@pytest.mark.parametrize("mimick_size", [None, 8])
def test_bfloat16_only_rounds_a_spellers_vectors(mimick_size):
    exact, rounded = Speller(mimick_size, bfloat16=False), Speller(mimick_size, bfloat16=True)
    rounded.load_state_dict(exact.state_dict())
    assert np.allclose(exact.predict(["nurse"])[0], rounded.predict(["nurse"])[0], atol=0.02)


def test_a_context_hides_its_word_everywhere_and_ends_with_its_line():
    text = Text([["c"], ["b", "a", "new", "a"], ["c"]], SPACE)
    contexts = within(text.contexts(text.numbers["a"], 5, np.random.default_rng(1)), 2)
    assert contexts.tolist() == [[PADDING, 1, *[UNKNOWN] * 3], [*[UNKNOWN] * 3, PADDING, PADDING]]
    assert text.frequent(2).tolist() == [0, 2]


def test_a_nonce_has_no_spelling_and_is_found_when_glued_to_a_word(tmp_path):
    (tmp_path / "trials.txt").write_text("1\ta___b @@ c ___ \ta,b\t1,2\n")
    word = chimera.nonce(chimera.read_trials(tmp_path / "trials.txt")[0], SPACE)
    assert word.spelling == ""
    assert within(word.contexts, 1).tolist() == [[0, UNKNOWN, 1], [2, UNKNOWN, PADDING]]


@pytest.mark.parametrize(("vector", "wanted"), [([3, 2, 1], 1), ([1, 2, 30], -1), ([0, 0, 0], 0)])
def test_chimera_ranks_the_probes_that_w_knows(vector, wanted):
    trial = chimera.Trial(1, [], ["a", "new", "b", "c"], np.array([7, 1, 5, 2]))
    assert chimera.spearman(np.array([vector]), [trial], SPACE) == pytest.approx(wanted)


def test_seeds_are_averaged():
    tables = [Table("T", ["x", "y"], {"row": cells}) for cells in ([0.25, "first"], [0.75, "second"])]
    assert over_seeds(tables).splitlines()[-1] == "| row | .500 | first |"
