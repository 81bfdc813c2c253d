from jobnorm.occupations import Occupation
from taxonomy.crosswalks import read_crosswalks
from taxonomy.custom import ESCO_URI

TABLES = {
    "soc_2010_to_2018_crosswalk": [
        ["2010 SOC Code", "2010 SOC Title", "2018 SOC Code", "2018 SOC Title"],
        ["15-1132", "Application Developers (#)", "15-1252", "Software Developers (##)"],
        ["15-1132", "Application Developers (#)", "15-1253", "Testers (##)"],
    ],
    "2010_to_2019_Crosswalk": [
        [f"O*NET-SOC {year} {field}" for year in (2010, 2019) for field in ("Code", "Title")],
        ["15-1132.00", "Application Developers", "15-1252.00", "Software Developers"],
    ],
    "ONET_(Occupations)_0_updated": [
        ["O*NET Id", "ESCO or ISCO URI", "ESCO or ISCO Title", "Type of Match"],
        ["15-1252.00", f"{ESCO_URI}a", "software developer", "exactMatch"],
    ],
}


def test_a_2010_model_is_linked_forwards(save):
    developers = Occupation("15-1132.00", "Application Developers", "15-1132")
    found = read_crosswalks(save(TABLES, "xlsx"), [developers], 2010, {})
    assert {scheme: links[developers.code] for scheme, links in found.items()} == {
        "soc2010": {"15-1132": "Application Developers"},
        "soc2018": {"15-1252": "Software Developers", "15-1253": "Testers"},
        "esco": {f"{ESCO_URI}a": "software developer"},
    }
