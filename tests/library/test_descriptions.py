import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobnorm import Normalizer

NURSING = (
    "Assess patients on a busy medical-surgical unit, give medications and IV therapy, write care plans and "
    "teach families before discharge. A current RN license and BLS card are needed."
)
PAYROLL = (
    "Process biweekly payroll for 900 staff, check timesheets and time cards, enter deductions and "
    "garnishments, correct paycheck errors and prepare W-2 forms."
)
NETWORKS = (
    "Configure and monitor routers, switches and firewalls, administer Windows and Linux servers and Active "
    "Directory, apply patches, run backups and keep the LAN and WAN up."
)
BOILERPLATE = (
    "Northwind has served its neighbours since 1962. We give our people health and dental cover, a pension, "
    "three weeks of vacation and room to grow. We hire without regard to race, creed, sex or age. Send your "
    "application by the end of the month, and we will write to everyone on the shortlist."
)


@pytest.mark.parametrize("title", ["Specialist II", "Associate", "Zorblaxx"])
@pytest.mark.parametrize(
    ("description", "codes"), [(NURSING, "29-1141 29-2061"), (PAYROLL, "43-3051"), (NETWORKS, "15-1244")]
)
def test_a_description_decides_what_the_title_cannot(normalizer, title, description, codes):
    assert normalizer.normalize(title).status != "matched"
    assert normalizer.normalize(title, description).soc_code in codes.split()


def test_duties_are_found_among_boilerplate_and_markup(normalizer):
    page = f"<div class='about'>{BOILERPLATE * 4}</div><ul><li>{PAYROLL}</li></ul>{BOILERPLATE * 2}"
    assert normalizer.normalize("Specialist", page).soc_code == "43-3051"


@pytest.mark.parametrize("title", ["Dental Hygienist", "Electrician", "sr sw developper", "Line Cook"])
def test_boilerplate_leaves_a_clear_title_alone(normalizer, title):
    result = normalizer.normalize(title, BOILERPLATE)
    assert (result.code, result.status) == (normalizer.normalize(title).code, "matched")


def test_boilerplate_does_not_make_a_vague_title_safe_or_nonsense_a_job(normalizer):
    assert normalizer.normalize("Associate", BOILERPLATE).status == "uncertain"
    assert normalizer.normalize("asdfghjkl", BOILERPLATE).status == "no_match"


@pytest.mark.parametrize("description", [None, "", "  ", "the of and", "\U0001f600"])
def test_a_description_with_nothing_to_read_changes_nothing(normalizer, description):
    assert normalizer.normalize("Analyst", description) == normalizer.normalize("Analyst")


def test_an_empty_or_foreign_title_stays_declined(normalizer):
    assert [each.reason for each in normalizer.normalize_many(["", "看護師"], [NURSING] * 2)] == [
        "empty",
        "unsupported_language",
    ]


def test_titles_alone_never_load_the_reader():
    model = Normalizer.load()
    model.normalize_many(["Nurse", "Cook"], [None, ""])
    assert "reader" not in vars(model.coder)


@given(
    st.lists(st.tuples(st.sampled_from(["Specialist", "RN", ""]) | st.text(), st.text() | st.just(PAYROLL)))
)
def test_an_answer_does_not_depend_on_its_batch(normalizer, pairs):
    together = normalizer.normalize_many([title for title, _ in pairs], [text for _, text in pairs])
    assert together == [normalizer.normalize(*pair) for pair in pairs]
