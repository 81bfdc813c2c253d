import pytest

from jobnorm.seniority import seniority_of
from jobnorm.text import clean

LEVELS = {
    "intern": ["Senior Marketing Intern", "Intern to the CEO", "Engineering Co-op", "Summer Internship"],
    "junior": ["Jr. Developer", "Entry-Level Accountant"],
    "senior": ["Sr Analyst", "Analyst, Senior", "Senior Assistant to the President", "Senior Art Director"],
    "lead": ["Senior Lead Engineer", "Principal Engineer", "Team Leader", "Lead Cook - Senior Living"],
    "director": ["Senior Director, IT", "Head of Sales", "Executive Director", "Director of Senior Services"],
    "executive": ["Senior Vice-President", "Chief People Officer", "Founder & CEO", "VP and Director of Tax"],
    None: [
        "Manager",
        "Staff Engineer III",
        "Sales Executive",
        "Executive Assistant to the CEO",
        "Secretary to the Vice President",
        "Senior Living Nurse",
        "Junior High Teacher",
        "Lead Abatement Worker",
        "Assistant Principal",
        "Principal, Lincoln Elementary School",
        "Film Director",
        "Internal Auditor",
        "Chief Petty Officer",
    ],
}


@pytest.mark.parametrize(("title", "level"), [(each, level) for level in LEVELS for each in LEVELS[level]])
def test_level(title, level):
    assert seniority_of(clean(title)) == level
