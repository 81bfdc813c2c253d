"""A company's in-house titles and jargon, each with the vector that HiCE made of its uses."""

from collections.abc import Iterator, Sequence

import numpy as np
from safetensors.numpy import load_file

from jobnorm import variants
from jobnorm.arrays import Floats
from jobnorm.folder import Folder
from jobnorm.lexicon import Lexicon

NAMES, VECTORS = "terms.json", "terms.safetensors"
FILES = (NAMES, VECTORS)


def title_term(family: variants.Family) -> str:
    """Marked as in the corpus, so that a one-word title and a word are different terms."""
    return f"#{family.key}"


class Terms:
    def __init__(self, folder: Folder, lexicon: Lexicon) -> None:
        self.vectors = dict(zip(folder.json(NAMES), load_file(folder.file(VECTORS))["vectors"], strict=True))
        self._families = variants.Variants(lexicon, **folder.json(variants.FILE))

    def __call__(self, cleaned: Sequence[str]) -> Iterator[tuple[int, Floats]]:
        """The number and vector of each title that was learned whole, or else holds learned words."""
        for number, (title, family) in enumerate(zip(cleaned, self._families(cleaned), strict=True)):
            terms = [title_term(family)] if title_term(family) in self.vectors else title.split()
            if found := [self.vectors[term] for term in terms if term in self.vectors]:
                yield number, np.mean(found, axis=0)
