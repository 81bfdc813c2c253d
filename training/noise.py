"""The ways that people and systems disfigure a title without changing the job."""

import string
from collections.abc import Callable
from random import Random

from jobnorm.text import BREAK, clean_many
from training.sources import read_lists

Words = list[str]

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_NEXT_KEYS = {
    key: "".join(other[max(at - 1, 0) : at + 2] for other in _KEYBOARD[max(number - 1, 0) : number + 2])
    for number, row in enumerate(_KEYBOARD)
    for at, key in enumerate(row)
}
_NO_VOWELS = str.maketrans("", "", "aeiou")
_PHRASE_KINDS = ("place", "place", "pay", "shift", "shift", "hype", "employer")
_LONGEST = 24  # Words. Only noise makes longer titles.


class Noise:
    """Takes and gives clean titles, but for words put in capitals to hide them from the table."""

    def __init__(self, seed: int | str, strength: float = 1) -> None:
        self.random = Random(seed)
        self._phrases = {kind: _split(phrases) for kind, phrases in read_lists("noise.tsv").items()}
        abbreviations = read_lists("abbreviations.tsv")
        self._short = dict(
            zip(clean_many(list(abbreviations)), map(_split, abbreviations.values()), strict=True)
        )
        self._genders: dict[str, Words] = {}
        for one, others in read_lists("gendered.tsv").items():
            for other in others:
                self._genders.setdefault(one, []).append(other)
                self._genders.setdefault(other, []).append(one)
        changes: list[tuple[float, Callable[[Words], None]]] = [
            (0.05, self._reorder),
            (0.08, self._abbreviate),
            (0.04, self._shorten),
            (0.02, self._pluralise),
            (0.06, self._add_level),
            (0.04, self._add_grade),
            (0.10, self._add_phrases),
            (0.06, self._drop_breaks),
            (0.20, self.misspell),
            (0.01, self._fuse),
            (0.01, self._cut_off),
            (0.10, self._hide),
        ]
        self._changes = [(chance * strength, change) for chance, change in changes]

    def __call__(self, title: str) -> str:
        words, roll = title.split(), self.random.random
        if not self._genders.keys().isdisjoint(words) and roll() < 0.3:
            words = " ".join(self.random.choice(self._genders.get(word, [word])) for word in words).split()
        for chance, change in self._changes:
            if roll() < chance:
                change(words)
        return " ".join(words[:_LONGEST]).strip(", ") or title

    def misspell(self, words: Words) -> None:
        spots = [spot for spot, word in enumerate(words) if len(word) > 3]
        for spot in self.random.sample(spots, min(len(spots), self.random.choice((1, 2, 2)))):
            words[spot] = self._typo(words[spot])
            if self.random.random() < 0.1:
                words[spot] = self._typo(words[spot])

    def gibberish(self) -> str:
        """Random letters, or fingers dragged over a keyboard."""
        choice, words = self.random.choice, []
        for _ in range(choice((1, 1, 2, 2, 3))):
            length, row = self.random.randint(4, 11), choice(_KEYBOARD)
            letters = choice((string.ascii_lowercase, string.ascii_lowercase + "12345", row, None, None))
            run = (choice((row, row[::-1], string.ascii_lowercase)) * 3)[self.random.randrange(4) :]
            words.append("".join(self.random.choices(letters, k=length)) if letters else run[:length])
        return " ".join(words)

    def _typo(self, word: str) -> str:
        at = self.random.randrange(self.random.random() < 0.7, len(word))
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        other = self.random.choice(self.random.choice((_NEXT_KEYS.get(letter, "e"), string.ascii_lowercase)))
        edits = (
            tail,
            tail,
            tail[:1] + letter + tail[1:],
            letter * 2 + tail,
            letter + other + tail,
            other + tail,
        )
        return head + self.random.choice(edits)

    def _reorder(self, words: Words) -> None:
        """ "Registered Nurse" to "Nurse, Registered"; "Director of Sales" to "Director, Sales"; and back."""
        joints = [spot for spot, word in enumerate(words[1:-1], 1) if word in (BREAK, "of")]
        if len(joints) == 1 and len(words) <= 5:
            head, tail = words[: joints[0]], words[joints[0] + 1 :]
            words[:] = self.random.choice(([*tail, *head], [*head, BREAK, *tail]))
        elif not joints and 1 < len(words) <= 4 and words[-1].isalpha() and len(words[-1]) > 3:
            words[:] = [words[-1], *self.random.choice(([BREAK], [BREAK], [])), *words[:-1]]

    def _abbreviate(self, words: Words) -> None:
        for size in (3, 2, 1):
            for at in reversed(range(len(words) - size + 1)):
                short = self._short.get(" ".join(words[at : at + size]))
                if short and len(words) > 1 and self.random.random() < 0.6:
                    words[at : at + size] = self.random.choice(short)

    def _shorten(self, words: Words) -> None:
        """As payroll systems do: drop a word's vowels, or its end."""
        for spot, word in enumerate(words):
            if len(word) > 6 and len(words) > 1 and self.random.random() < 0.5:
                bare = word[0] + word[1:].translate(_NO_VOWELS)
                words[spot] = self.random.choice((bare, word))[: self.random.randint(4, 7)]

    def _pluralise(self, words: Words) -> None:
        words[-1] = words[-1].removesuffix("s") if words[-1].endswith(("ers", "ts")) else words[-1] + "s"

    def _add_level(self, words: Words) -> None:
        words[:0] = self.random.choice(self._phrases["level"])

    def _add_grade(self, words: Words) -> None:
        words += self.random.choice(self._phrases["grade"])

    def _add_phrases(self, words: Words) -> None:
        for _ in range(self.random.choice((1, 1, 1, 2, 3))):
            phrase = self.random.choice(self._phrases[self.random.choice(_PHRASE_KINDS)])
            joint = [BREAK] if self.random.random() < 0.7 else []
            words[:] = [*words, *joint, *phrase] if self.random.random() < 0.7 else [*phrase, *joint, *words]

    def _drop_breaks(self, words: Words) -> None:
        words[:] = [word for word in words if word != BREAK]

    def _fuse(self, words: Words) -> None:
        at = self.random.randrange(len(words))
        if BREAK not in words[at : at + 2]:
            words[at : at + 2] = ["".join(words[at : at + 2])]

    def _cut_off(self, words: Words) -> None:
        words[:] = " ".join(words)[: self.random.randint(25, 35)].split()

    def _hide(self, words: Words) -> None:
        at = self.random.randrange(len(words))
        words[at] = words[at].upper()


def _split(phrases: list[str]) -> list[Words]:
    return [phrase.split() for phrase in clean_many(phrases) if phrase]
