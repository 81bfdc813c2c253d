import pytest

from jobnorm import JobnormError
from training.sources import read_jobs

HEADER = ["Job Title", "Job Description"]
PAYROLL = [
    "Run weekly payroll, audit timesheets, enter deductions and garnishments, and reissue lost paychecks.",
    "Answer staff questions on pay stubs, correct time cards, and post payroll adjustments and W-2 forms.",
]
WELDING = [
    "MIG and TIG weld steel and aluminum frames from blueprints, then grind and inspect each weld.",
    "Fit and tack plate, run flux core and stick welds in all positions, and cut metal with a torch.",
]
IN_HOUSE = [
    *(["Vrendolux II", text] for text in PAYROLL),
    ["Plimzarg Operator", WELDING[0]],
    ["Plimzarg Technician", WELDING[1]],
    ["Quorvanth", PAYROLL[0]],
    ["", "A row with no title."],
]


@pytest.fixture(scope="module")
def adapted(derive):
    ordinary = [[titles[0], skills] for _, titles, skills in list(read_jobs())[::100]]
    return derive("adapt", [HEADER, *ordinary, *IN_HOUSE])


def test_an_in_house_title_is_learned_from_two_uses(normalizer, adapted):
    titles = ["Vrendolux II", "Senior VRENDOLUX - Remote"]
    assert "43-3051" not in [each.soc_code for each in normalizer.normalize_many(titles)]
    assert [each.soc_code for each in adapted.normalize_many(titles)] == ["43-3051"] * 2
    assert "vrendolux" in adapted.printed
    assert any("Payroll" in each.title for each in adapted.neighbors("Vrendolux"))


def test_jargon_carries_over_to_new_titles(adapted):
    assert adapted.normalize("Plimzarg Specialist").soc_code == "51-4121"


def test_one_use_teaches_nothing(normalizer, adapted):
    assert adapted.normalize("Quorvanth").code == normalizer.normalize("Quorvanth").code


def test_hice_moves_and_other_titles_stay(normalizer, adapted):
    assert adapted.manifest["files"]["hice.onnx"] != normalizer.manifest["files"]["hice.onnx"]
    assert adapted.normalize("Specialist", WELDING[0]).soc_code == "51-4121"
    titles = ["Dentist", "sr sw developper", "ICU RN"]
    assert adapted.normalize_columns(titles) == normalizer.normalize_columns(titles)


def test_a_second_run_keeps_the_first_one_s_terms(derive, adapted):
    again = derive("adapt", [HEADER, *(["Drubnexol", text] for text in WELDING)], base=adapted)
    assert [each.soc_code for each in again.normalize_many(["Vrendolux", "Drubnexol"])] == [
        "43-3051",
        "51-4121",
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["title", "pay"], ["Cook", "15"]], "--description-column"),
        ([HEADER, ["Cook", ""]], "No row has both"),
    ],
)
def test_a_file_without_descriptions_is_refused(derive, rows, message):
    with pytest.raises(JobnormError, match=message):
        derive("adapt", rows)


def test_a_term_that_looks_foreign_is_learned_too(derive, normalizer):
    title = "Sachbearbeiterin"
    assert normalizer.normalize(title).reason == "unsupported_language"
    model = derive("adapt", [HEADER, *([title, text] for text in WELDING)])
    assert model.normalize(title).soc_code == "51-4121"
