import pytest
import torch

from jobnorm import JobnormError
from training.checkpoint import Checkpoint
from training.examples import gather_examples, read_codes, read_examples
from training.recipe import read_recipe
from training.sources import codes_in, count_in, read_records
from training.stages import Stages


def test_a_stage_runs_again_only_when_its_input_or_settings_change(tmp_path):
    source, runs = tmp_path / "source", []
    for content, setting in [("a", 1), ("a", 1), ("b", 1), ("b", 2), ("a", 1)]:
        source.write_text(content)
        Stages(tmp_path / "work").run(
            "s", lambda _, path, n: runs.append((path.read_text(), n)), source, setting
        )
    assert runs == [("a", 1), ("b", 1), ("b", 2)]


def test_a_checkpoint_restores_the_step_and_the_weights(tmp_path):
    saved, restored = torch.nn.Linear(2, 2), torch.nn.Linear(2, 2)
    Checkpoint(tmp_path / "c.pt", saved).reached(7, force=True)
    assert Checkpoint(tmp_path / "c.pt", restored).step == 7
    assert torch.equal(saved.weight, restored.weight)


@pytest.mark.parametrize(
    ("name", "change", "named"),
    [
        ("best", "seed=1", "default"),
        ("paper", "mimic.round=2", r"mimic\.round"),
        ("paper", "mimic.rounds=0", r"mimic\.rounds"),
        ("paper", "rounds", "TOML"),
    ],
)
def test_a_bad_recipe_names_its_fault(name, change, named):
    with pytest.raises(JobnormError, match=named):
        read_recipe(name, [change])


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("p.csv", b"title\nNurse\n", "description"),
        ("p.jsonl", b"{]", "p.jsonl"),
        ("p.tsv.gz", b"x", "p.tsv.gz"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, name, content, named):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(JobnormError, match=named):
        list(read_records(tmp_path / name, ["title", "description"]))


def test_an_official_code_overrules_a_label(data, tmp_path):
    (tmp_path / "labels.tsv").write_text("title\tcodes\nLAWYERS\t15-1252\n")
    gather_examples(
        tmp_path, data / "taxonomy/onet-29.0", data / "taxonomy/bls", [tmp_path / "labels.tsv"], [], None
    )
    (example,) = read_examples(tmp_path).filter(source="labels").iter_rows(named=True)
    assert [read_codes(tmp_path)[number] for number in example["occupations"]] == ["23-1011.00"]


def test_codes_and_counts_are_read_as_people_write_them(tmp_path):
    record = {"title": "Cook", "codes": "['35-2014.00', '35-2012']", "count": " 1,200"}
    assert codes_in(record, tmp_path) == ["35-2014.00", "35-2012"]
    assert count_in(record, "count", tmp_path) == 1200


def test_a_code_turned_into_a_date_or_an_unclear_count_is_named(tmp_path):
    record = {"title": "Farmer", "code": "Nov-13", "count": "1.200"}
    with pytest.raises(JobnormError, match=r"Farmer.*Nov-13.*dates"):
        codes_in(record, tmp_path)
    with pytest.raises(JobnormError, match=r"Farmer.*1\.200"):
        count_in(record, "count", tmp_path)
