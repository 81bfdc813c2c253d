"""The sizes of the encoder G, as a recipe sets them and a model records them."""

from dataclasses import dataclass

# What G takes a text to be, in the order of its outputs.
KINDS = ("job", "vague", "none", "foreign", "gibberish")


@dataclass(frozen=True)
class Shape:
    letters: int = 24  # Read of each word.
    letter_size: int = 16
    filters: tuple[tuple[int, int], ...] = ((5, 192),)  # Pairs of width and count.
    word_size: int = 192
    context_size: int = 384  # 0: no composer. The CNN reads the whole title as one word, as published.
    hidden_size: int = 384
    occupation_size: int = 128
    meaning_size: int = 128

    @property
    def composes(self) -> bool:
        return self.context_size > 0

    @property
    def parts(self) -> tuple[str, ...]:
        """The modules of G, each of which is exported as one ONNX file."""
        return ("spell", "project", "pool", "occupation", "meaning") if self.composes else ("spell",)


@dataclass(frozen=True)
class HiceShape:
    word_size: int  # Of the frozen word vectors.
    spelling_size: int  # Of the character CNN's vector; 0 for none.
    out_size: int
    size: int = 100
    heads: int = 10
    context_layers: int = 2
    aggregator_layers: int = 2
    reach: int = 12  # Words on each side of the masked one.
