"""Every method in the tables of Hu et al. 2019, trained on Wikipedia."""

from collections.abc import Sequence
from pathlib import Path

import torch

from research import corpora, spaces
from research.baselines import Baselines
from research.contexts import Method, Text
from research.guesser import Guesser
from research.run import Run
from research.spaces import Space, Subwords
from training.corpus import CORPUS
from training.episodes import adapt_by_maml, train_on_episodes

_WEIGHTS = "weights.pt"


class FewShot:
    def __init__(self, run: Run) -> None:
        self._run, budget, corpus = run, run.budget, corpora.wikipedia(run)
        table, subwords = (
            stage(run, corpus, budget.wikipedia) for stage in (spaces.skipgram, spaces.fasttext)
        )
        self.space = Space.read(table)
        with (corpus / CORPUS).open() as lines:
            self._source = Text(map(str.split, lines), self.space)
        self._baselines = Baselines(
            self.space, Subwords(subwords), self._source, budget.hice.min_count, run.seed
        )
        self.origin = [table, subwords, budget.hice, run.seed]  # What the methods depend on.
        self._unspelled, self._spelled = (
            run.stages.run("hice", self._train, spells, reading=self.origin) for spells in (False, True)
        )

    def methods(self, lines: Sequence[Sequence[str]]) -> dict[str, Method]:
        """`lines` is the new corpus, unlabelled, that two of the methods adapt to."""
        reading = [self._spelled, self._run.budget.adaptation]
        tuned, adapted = (
            self._run.stages.run(name, self._adapt, lines, name == "maml", reading=reading)
            for name in ("fine-tune", "maml")
        )
        return self._baselines.methods() | {
            "HiCE, no spelling": self._guesser(False, self._unspelled).guess,
            "HiCE": self._guesser(True, self._spelled).guess,
            "HiCE, fine-tuned": self._guesser(True, tuned).guess,
            "HiCE + MAML": self._guesser(True, adapted).guess,
        }

    def _guesser(self, spells: bool, stage: Path | None = None) -> Guesser:
        torch.manual_seed(self._run.seed)
        guesser = Guesser(self.space, self._run.budget.hice, spells)
        if stage:
            guesser.load_state_dict(torch.load(stage / _WEIGHTS, weights_only=True))
        return guesser

    def _train(self, out: Path, spells: bool) -> None:
        guesser, settings = self._guesser(spells), self._run.budget.hice
        episodes = guesser.episodes(self._source, settings.min_count)
        train_on_episodes(guesser, episodes, settings.steps, settings.rate, self._run.seed, out)
        torch.save(guesser.state_dict(), out / _WEIGHTS)

    def _adapt(self, out: Path, lines: Sequence[Sequence[str]], by_maml: bool) -> None:
        guesser, settings = self._guesser(True, self._spelled), self._run.budget.adaptation
        target = guesser.episodes(Text(lines, self.space), settings.min_count)
        if by_maml:
            source = guesser.episodes(self._source, self._run.budget.hice.min_count)
            adapt_by_maml(guesser, source, target, settings.steps, settings.rate, self._run.seed)
        else:
            train_on_episodes(guesser, target, settings.steps, settings.rate, self._run.seed, out)
        torch.save(guesser.state_dict(), out / _WEIGHTS)
