"""Train HiCE to place a title from its description alone."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file as load_tensors
from torch import Tensor, nn
from torch.nn import functional as F

from jobnorm import descriptions
from jobnorm.arrays import Floats, Ints, softmax, unit
from jobnorm.coder import Coder
from jobnorm.descriptions import Contexts, words_of
from jobnorm.folder import Folder
from jobnorm.hice import Hice
from jobnorm.shape import HiceShape
from taxonomy.onet import read_onet
from training.episodes import train_on_episodes
from training.lessons import LABELS
from training.postings import Posting, boilerplate, official_postings, read_postings, written_postings
from training.recipe import Describe
from training.storing import load_table, store_table, store_weights

_CHUNK = 4096
_PADDED, _ALL_BOILERPLATE = 0.3, 0.05  # The chances that an episode gains boilerplate, or is nothing else.
_STRAY = 0.15
_FUNCTION_WORDS = (
    "a about all also an and any are as at be been but by can for from has have he her his if in into is it "
    "its may must no not of on or other our per she shall should such than that the their them these they "
    "this those to under up us was we when where which while who will with within would you your"
)


class Describer(nn.Module):
    """HiCE with its table of word vectors, in the form that training changes."""

    def __init__(self, shape: HiceShape, table: Floats, rows: Mapping[str, int]) -> None:
        super().__init__()
        self.hice = Hice(shape)
        self.table = nn.Embedding(len(table), shape.word_size, 0, _weight=torch.tensor(table))
        self.contexts = Contexts(rows, abs(table).max(1), shape.reach)

    @classmethod
    def read(cls, folder: Folder, rows: Mapping[str, int]) -> "Describer":
        table = load_table(folder.file(descriptions.TABLE))
        describer = cls(HiceShape(**folder.manifest["hice"]), table, rows)
        describer.hice.load_state_dict(load_tensors(folder.file(descriptions.WEIGHTS)))
        return describer

    def write(self, folder: Path) -> None:
        store_table(self.table.weight.detach().cpu().numpy(), folder / descriptions.TABLE)
        store_weights(self.hice, folder / descriptions.WEIGHTS)

    def forward(self, targets: Sequence[Ints]) -> Tensor:
        """One vector for each target's windows."""
        windows, counts = np.concatenate(targets), np.array([len(each) for each in targets])[:, None]
        places = np.arange(counts.max())
        slots = np.where(places < counts, counts.cumsum(0) - counts + places, -1)
        arrays = windows, self.contexts.present(windows), slots
        rows, present, numbers = (torch.as_tensor(each, device=self.table.weight.device) for each in arrays)
        predicted: Tensor = self.hice(self.table(rows), present, numbers)
        return predicted


class PostingEpisodes:
    """An episode shows some contexts of a posting, and asks for its title's occupation and meaning."""

    def __init__(
        self, model: Describer, coder: Coder, postings: Sequence[Posting], settings: Describe
    ) -> None:
        self._model, self._settings, device = model, settings, model.table.weight.device
        rows = [model.contexts.rows(each.words) for each in postings]
        postings = [each for each, words in zip(postings, rows, strict=True) if len(words)]
        self._rows = [words for words in rows if len(words)]
        self._boilerplate = [model.contexts.rows(words_of(sentence)) for sentence in boilerplate()]
        chunks = [_wanted(coder, postings[at : at + _CHUNK]) for at in range(0, len(postings), _CHUNK)]
        weights, *wanted = map(np.concatenate, zip(*chunks, strict=True))
        self._chances = weights / weights.sum()
        self._wanted = [torch.as_tensor(array, device=device) for array in wanted]
        self._centroids = torch.as_tensor(unit(coder.centroids.vectors) * coder.calibration.scale).to(device)

    def __call__(self, random: np.random.Generator) -> Tensor:
        chosen = random.choice(len(self._rows), self._settings.batch, p=self._chances)
        blank = random.random(len(chosen)) < _ALL_BOILERPLATE
        shown = [self._windows(number, empty, random) for number, empty in zip(chosen, blank, strict=True)]
        placed, meant = self._model(shown).tensor_split([self._centroids.shape[1]], 1)
        occupations, shares, meanings = (array[chosen] for array in self._wanted)
        errors = -((placed @ self._centroids.T).log_softmax(1).gather(1, occupations) * shares).sum(1)
        errors = errors + 2 * (1 - F.cosine_similarity(meant, meanings))
        # Boilerplate must come to the zero vector, which leaves the title's own answer as it is.
        silence = 10 * placed.square().sum(1)
        return torch.where(torch.as_tensor(blank, device=errors.device), silence, errors).mean()

    def _windows(self, number: int, blank: bool, random: np.random.Generator) -> Ints:
        contexts, rows = self._model.contexts, self._rows[number]
        length = 2 * contexts.reach * int(random.integers(1, self._settings.contexts + 1))
        start = random.integers(max(len(rows) - length, 0) + 1)
        rows = rows[start : start + length]
        if blank or random.random() < _PADDED:
            padding = self._padding(random)
            rows = padding if blank else np.insert(padding, random.integers(len(padding) + 1), rows)
        kept = rows[random.random(len(rows)) >= self._settings.word_dropout]
        return contexts.windows(kept if len(kept) else self._rows[number])

    def _padding(self, random: np.random.Generator) -> Ints:
        """Boilerplate, with stray words from postings, so that unseen wording is not taken for duties."""
        sentences = random.integers(len(self._boilerplate), size=int(2 ** random.uniform(0, 5)))
        rows = np.concatenate([self._boilerplate[each] for each in sentences])
        strays = np.flatnonzero(random.random(len(rows)) < _STRAY)
        for spot, other in zip(
            strays, random.integers(len(self._rows), size=len(strays)).tolist(), strict=True
        ):
            rows[spot] = self._rows[other][random.integers(len(self._rows[other]))]
        return rows


def run_describing(
    out: Path,
    titled: Path,
    vocabulary: Path,
    onet: Path,
    files: Sequence[Path],
    settings: Describe,
    seed: int,
    device: torch.device,
) -> None:
    """`titled` holds a finished model of titles, which labels the postings that have no code."""
    torch.manual_seed(seed)
    coder = Coder(Folder(titled / "model"))
    postings = [*read_postings(files)[0], *official_postings(read_onet(onet), settings.official_weight)]
    postings += written_postings()
    table = _first_table(coder, np.load(vocabulary / "features.npy"), settings.word_size)
    model = Describer(settings.shape(coder.encoder.shape), table, coder.encoder.tokenizer.lexicon.rows)
    episodes = PostingEpisodes(model.to(device), coder, postings, settings)
    train_on_episodes(model, episodes, settings.steps, settings.rate, seed, out)
    model.write(out)


def _first_table(coder: Coder, features: Floats, size: int) -> Floats:
    """The main directions of all that is known of each word. Words that are not to be read are zero."""
    rows = coder.encoder.tokenizer.lexicon.rows
    encoding = coder.encoder(list(rows), meaning=True)
    assert encoding.meaning is not None
    known = np.concatenate([unit(features) * 1.5, encoding.occupation, encoding.meaning], axis=1)
    known -= known.mean(0)
    variances, directions = np.linalg.eigh(known.T @ known)
    table: Floats = unit(known @ directions[:, -size:] / variances[-size:] ** 0.25) * size**0.5 / 4
    silent = set(_FUNCTION_WORDS.split())
    table[[row for word, row in rows.items() if word in silent or not word.strip("0123456789")]] = 0
    return table


def _wanted(coder: Coder, postings: Sequence[Posting]) -> tuple[Floats, Ints, Floats, Floats]:
    """Per posting: its weight, its occupations with their shares, and its title's meaning."""
    coded = coder([each.title for each in postings], meaning=True)
    assert coded.encoding.meaning is not None
    chances = softmax(coded.encoding.occupation @ unit(coder.centroids.vectors).T * coder.calibration.scale)
    sureness = coded.confidences[:, 0] * (coded.reasons == 0)
    numbers = {each.code: number for number, each in enumerate(coder.occupations)}
    for row, posting in enumerate(postings):
        if given := [numbers[code] for each in posting.codes if (code := f"{each}.00"[:10]) in numbers]:
            chances[row], sureness[row] = 0, 1
            chances[row, given] = 0.5 ** np.arange(len(given))
    shares, occupations = (each.numpy() for each in torch.from_numpy(chances).topk(LABELS))
    weights = sureness * [each.weight for each in postings] + 1e-9
    return weights, occupations, shares / shares.sum(1, keepdims=True), coded.encoding.meaning
