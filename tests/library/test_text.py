import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobnorm.text import clean, clean_many, in_another_script

TEXT = st.text(st.characters() | st.sampled_from(list("c+#.&;-$,\n 90net")), max_size=30)


@pytest.mark.parametrize(
    ("title", "cleaned"),
    [
        ("Sr. C++ Dev (Remote)", "sr cpp dev , remote"),
        ("ASP.NET/C# programmer", "asp dotnet csharp programmer"),
        ("R.N. - ICU $10,000", "rn , icu usd 000"),
        ("Food &amp; Beverage", "food and beverage"),
        ("R&D; FP&A", "r&d , fp&a"),
        ("911 Dispatcher #04412", "911 dispatcher 000"),
        ("🚚 CDL-A Driver’s Helper 🚚", "cdl a drivers helper"),
        ("Ｃａｆé\u00a0Bar\u200bista", "cafe barista"),
        ("---", ""),
    ],
)
def test_clean(title, cleaned):
    assert clean(title) == cleaned


@given(st.lists(TEXT, max_size=5))
def test_a_title_is_cleaned_alike_alone_and_among_others(titles):
    assert clean_many(titles) == [clean(title) for title in titles]


@given(TEXT)
def test_a_clean_title_is_words_with_lone_breaks(title):
    assert re.fullmatch(r"([a-z0-9&]+( (, )?[a-z0-9&]+)*)?", clean(title))


@pytest.mark.parametrize(
    ("title", "foreign"),
    [
        ("Бухгалтер", True),
        ("PHP разработчик", True),
        ("Ingénieur", False),
        ("Accountant 経理スタッフ募集中です", False),
    ],
)
def test_other_scripts(title, foreign):
    assert in_another_script(title) is foreign
