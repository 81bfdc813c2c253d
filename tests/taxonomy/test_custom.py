import pytest

from jobnorm import JobnormError
from taxonomy.custom import Entry, gather_entries


def test_examples_come_from_cells_and_rows_alike():
    rows = [
        ("007", "Spies", "Agent, Secret | Mole\nSleeper;Mole", ""),
        ("", "", "", ""),
        ("8", "Cooks", "", ""),
        ("007", "", "Spook", "They spy."),
    ]
    assert gather_entries(rows) == [
        Entry("007", "Spies", ["Agent, Secret", "Mole", "Sleeper", "Spook"], "They spy."),
        Entry("8", "Cooks"),
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("1", "Bakers", "", ""), "two names: 'Cooks' and 'Bakers'"),
        (("", "Bakers", "", ""), "'Bakers' has no code"),
        (("2", "", "Baker", ""), "'2' has no name"),
        (("1", "Cooks", "Chef", ""), "at least two codes"),
    ],
)
def test_faults_are_named(row, message):
    with pytest.raises(JobnormError, match=message):
        gather_entries([("1", "Cooks", "", ""), row])
