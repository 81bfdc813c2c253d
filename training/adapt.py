"""Adapt a model to a company's unlabelled postings, and learn its in-house titles and jargon from them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np
import torch
from safetensors.numpy import save_file

from jobnorm import JobnormError, Normalizer, descriptions, terms
from jobnorm.arrays import Floats, Ints
from jobnorm.coder import RESCUE_FROM, Coder
from jobnorm.descriptions import MOST_CONTEXTS
from jobnorm.folder import write_json
from jobnorm.limits import MAX_DESCRIPTION
from jobnorm.tokens import SURE_GUESS
from training.corrections import readable
from training.derive import Draft, derived_model
from training.describe import Describer, PostingEpisodes
from training.episodes import adapt_by_maml, train_on_episodes
from training.onnx_export import export_hice
from training.postings import Posting, written_postings
from training.recipe import Describe
from training.stages import progress

Method = Literal["maml", "finetune", "none"]

FEWEST_USES = 2
_FEWEST_TO_ADAPT = 20  # Postings whose title is `matched`.
_MOST_STEPS, _RATE, _EPISODES = 100, 2e-4, Describe(batch=32)
_SHORTEST_JARGON = 4
_CHUNK = 2048


class Learned(NamedTuple):
    term: str
    uses: int
    code: str
    confidence: float


def gather_postings(titles: Sequence[str], texts: Sequence[str]) -> list[Posting]:
    """The distinct rows that have a readable title and a description within the limit."""
    rows = dict.fromkeys(zip(readable(titles), texts, strict=True))
    postings = [Posting(title, text) for title, text in rows if title and 0 < len(text) <= MAX_DESCRIPTION]
    if not postings:
        raise JobnormError("No row has both a readable title and a description.")
    return postings


def adapt(base: Normalizer, out: Path, postings: Sequence[Posting], method: Method = "maml") -> list[Learned]:
    """Terms that `base` had learned stay, unless these postings use them too."""
    if descriptions.GRAPH not in base.folder:
        raise JobnormError("This model does not read descriptions, so it cannot adapt. Use the shipped one.")
    with derived_model(base, out, "adapt") as draft:
        draft.remove(*terms.FILES)
        clear = [each for each, status in zip(postings, _statuses(base, postings), strict=True) if status]
        if method != "none" and len(clear) >= _FEWEST_TO_ADAPT:
            _adapt_hice(base, draft, clear, method)
        model = draft.load()
        vectors, learned = dict(base.coder.terms.vectors if base.coder.terms else {}), []
        for term, vector, summary in _learn_terms(model, postings):
            vectors[term] = vector
            learned.append(summary)
        if vectors:
            write_json(draft.path / terms.NAMES, list(vectors))
            save_file({"vectors": np.array(list(vectors.values()))}, draft.path / terms.VECTORS)
    return sorted(learned, key=lambda each: (-each.uses, each.term))


def _statuses(model: Normalizer, postings: Sequence[Posting]) -> list[bool]:
    return [each == "matched" for each in model.normalize_columns([each.title for each in postings]).status]


def _adapt_hice(base: Normalizer, draft: Draft, clear: Sequence[Posting], method: Method) -> None:
    """Titles that the model is sure of label their own descriptions. The word vectors stay frozen."""
    with torch.random.fork_rng([]):
        model = Describer.read(base.folder, base.coder.encoder.tokenizer.lexicon.rows)
    model.table.requires_grad_(False)
    theirs, steps = PostingEpisodes(model, base.coder, clear, _EPISODES), min(len(clear) // 4, _MOST_STEPS)
    if method == "maml":
        general = PostingEpisodes(model, base.coder, list(written_postings()), _EPISODES)
        adapt_by_maml(model.hice, general, theirs, steps, _RATE, 0)
    else:
        train_on_episodes(model.hice, theirs, steps, _RATE, 0)
    model.write(draft.path)
    export_hice(draft.path, model.hice.shape)


def _learn_terms(model: Normalizer, postings: Sequence[Posting]) -> Iterator[tuple[str, Floats, Learned]]:
    """The terms that are sure enough to be answered, and that change what the model says of them."""
    coder, uses = model.coder, _uses(model, postings)
    names = [name for name, windows in uses.items() if len(windows) >= FEWEST_USES]
    for start in progress(range(0, len(names), _CHUNK), "Terms"):
        chunk = names[start : start + _CHUNK]
        hints = {at: coder.reader.predict(_spread(uses[name])) for at, name in enumerate(chunk)}
        alone = coder([text for _, text in chunk])
        encoding, ranking = coder.reconsider(alone, hints)
        confidences = coder.reader.calibration.confidences(encoding, ranking)[:, 0]
        for at, (term, text) in enumerate(chunk):
            old, new = (coder.occupations[each.occupations[at, 0]] for each in (alone, ranking))
            sure = not alone.reasons[at] and alone.confidences[at, 0] >= coder.calibration.threshold
            if confidences[at] >= RESCUE_FROM and not (sure and old.group == new.group):
                yield term, hints[at], Learned(text, len(uses[term, text]), new.code, float(confidences[at]))


def _uses(model: Normalizer, postings: Sequence[Posting]) -> dict[tuple[str, str], list[Ints]]:
    """By term and its plain text: its contexts in each posting that uses it."""
    contexts, families = model.coder.reader.contexts, model.titles.families([each.title for each in postings])
    texts = [each.words for each in postings]
    jargon = _jargon(model.coder, {word for each in postings for word in each.title.split()}.union(*texts))
    uses, plainest = defaultdict(list), dict[str, str]()
    for each, family in sorted(zip(postings, families, strict=True), key=lambda pair: len(pair[0].title)):
        plainest.setdefault(family.key, each.title)
    for posting, words, family in zip(postings, texts, families, strict=True):
        if not len(windows := contexts.windows(contexts.rows(words))):
            continue
        uses[terms.title_term(family), plainest[family.key]].append(windows)
        titled = jargon.intersection(posting.title.split())
        for word in titled:
            uses[word, word].append(windows)
        for word in jargon.intersection(words) - titled:
            spot = words.index(word)
            uses[word, word].append(contexts.around(words[:spot], words[spot + 1 :]))
    return uses


def _jargon(coder: Coder, words: set[str]) -> set[str]:
    """Words that are neither known, nor slips for known ones, nor two of them run together."""
    lexicon = coder.encoder.tokenizer.lexicon
    new = [word for word in words - lexicon.rows.keys() if word.isalpha() and len(word) >= _SHORTEST_JARGON]
    slips = lexicon.guess(new)[1].sum(1) >= SURE_GUESS if new else []
    return {word for word, slip in zip(new, slips, strict=True) if not slip and not lexicon.unfuse(word)}


def _spread(uses: Sequence[Ints]) -> Ints:
    """As many contexts as HiCE reads, taken evenly from all uses."""
    windows = np.concatenate(uses)
    return windows[:: -(-len(windows) // MOST_CONTEXTS)]
