import pytest

from jobnorm.lexicon import Lexicon
from jobnorm.shape import Shape
from jobnorm.tokens import Tokenizer

LEXICON = Lexicon({"engineer": 2000, "engine": 40, "nurse": 500, "purse": 5, "java": 300, "developer": 900})


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("enginer", "engineer"),
        ("engnieer", "engineer"),
        ("engineeeeeer", "engineer"),
        ("engi", "engineer"),
        ("murse", "nurse"),
        ("developper", "developer"),
    ],
)
def test_the_first_guess_is_the_common_near_word(typed, meant):
    rows, weights = LEXICON.guess([typed])
    assert rows[0, 0] == LEXICON.rows[meant]
    assert 0.5 < weights[0, 0] <= weights.sum() <= 1


def test_a_far_word_has_no_guess():
    assert not LEXICON.guess(["plumber", "x"])[1].any()


def test_fused_words_read_as_if_typed_apart():
    fused, apart = (Tokenizer(LEXICON, Shape())([title]) for title in ("javadeveloper", "java developer"))
    assert fused.known[fused.windows].tolist() == apart.known[apart.windows].tolist()
    assert fused.places.tolist() == apart.places.tolist()
