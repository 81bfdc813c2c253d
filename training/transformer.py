"""A pretrained sentence transformer, for training only: as a teacher, and for word and title vectors."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from jobnorm.arrays import Floats, Ints
from jobnorm.errors import JobnormError
from training.stages import progress

_TOKENS_A_BATCH = 1024


class Transformer(nn.Module):
    def __init__(self, name: str, device: torch.device, longest: int = 24) -> None:
        from transformers import AutoModel, AutoTokenizer, logging  # Slow, and most stages do without it.

        super().__init__()
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(name)
            self.body = AutoModel.from_pretrained(name, add_pooling_layer=False).to(device)
        except OSError as error:
            raise JobnormError(
                f"Cannot load the recipe's pretrained model {name}. Name a local folder, "
                f'or train without it by setting pretrained = "". The cause: {error}'
            ) from error
        self.size: int = self.body.config.hidden_size
        self.device, self.longest = device, longest

    def forward(self, pieces: Tensor) -> Tensor:  # [texts, pieces], without padding
        return F.normalize(self.body(input_ids=pieces).last_hidden_state.mean(1))

    def split(self, texts: Sequence[str]) -> list[list[int]]:
        pieces: list[list[int]] = []
        for start in range(0, len(texts), 10_000):
            chunk = list(texts[start : start + 10_000])
            pieces += self.tokenizer(chunk, truncation=True, max_length=self.longest)["input_ids"]
        return pieces

    def batches(self, pieces: Sequence[list[int]]) -> Iterator[tuple[Ints, Tensor]]:
        """Texts of equal length, with their numbers, so that nothing is padded."""
        lengths = np.array([len(text) for text in pieces])
        for length in np.unique(lengths):
            numbers = np.flatnonzero(lengths == length)
            for batch in np.array_split(numbers, -(-len(numbers) * length // _TOKENS_A_BATCH)):
                yield batch, torch.tensor([pieces[number] for number in batch], device=self.device)

    @torch.no_grad()
    def embed(self, texts: Sequence[str], label: str) -> Floats:
        self.eval()
        vectors = np.zeros((len(texts), self.size), np.float32)
        for numbers, pieces in progress(list(self.batches(self.split(texts))), label):
            vectors[numbers] = self(pieces).cpu().numpy()
        return vectors
