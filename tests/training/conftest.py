"""A small world to train in: eight occupations, with the model-written titles as their official ones."""

import json
from collections import defaultdict
from random import Random

import pytest

from training.sources import read_jobs

NAMES = {
    "13-2011.00": "Accountants and Auditors",
    "15-1252.00": "Software Developers",
    "23-1011.00": "Lawyers",
    "29-1141.00": "Registered Nurses",
    "29-1141.03": "Critical Care Nurses",
    "35-3031.00": "Waiters and Waitresses",
    "47-2111.00": "Electricians",
    "53-3032.00": "Heavy and Tractor-Trailer Truck Drivers",
}
RECIPE = """
pretrained = {pretrained}
written_jobs = false
shape = {{ filters = [[3, 48]], word_size = 32, context_size = 48, hidden_size = 32, occupation_size = 24, meaning_size = 24 }}
mimic = {{ rounds = 2, skipgram_epochs = 2, epochs = 3, min_count = 2, batch = 64, workers = 1 }}
describe = {{ steps = 120, batch = 32, word_size = 16, size = 16, rate = 5e-3 }}
teacher = {{ epochs = 2, rate = 2e-3 }}
refine = {{ epochs = 8, distil_epochs = 8, batch = 64, weights = {{ declined = 0.05, labels = 3 }} }}
"""  # noqa: E501


def write_table(path, header, rows, separator="\t"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(separator.join(row) + "\n" for row in [header, *rows]), encoding="utf-8")


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    folder, titles, skills = tmp_path_factory.mktemp("data"), [], defaultdict(list)
    for codes, names, keywords in read_jobs():
        if codes[0] in NAMES:
            titles += [(codes[0], name) for name in names if "," not in name]
            skills[codes[0]].append(keywords)
    Random(1).shuffle(titles)
    code, onet = "O*NET-SOC Code", folder / "taxonomy/onet-29.0"
    occupations = [(each, name, skills[each][0]) for each, name in NAMES.items()]
    write_table(onet / "Occupation Data.txt", [code, "Title", "Description"], occupations)
    write_table(onet / "Alternate Titles.txt", [code, "Alternate Title"], titles[::2])
    tasks = [(each, task) for each in NAMES for task in skills[each]]
    write_table(onet / "Task Statements.txt", [code, "Task"], tasks)
    write_table(
        folder / "taxonomy/bls/soc_2018_direct_match_title_file.csv",
        ["2018 SOC Code", "2018 SOC Direct Match Title"],
        [(each[:7], title) for each, title in titles[::4]],
        ",",
    )
    write_table(
        folder / "labelled/labels.tsv",
        ["codes", "title"],
        [row for n, row in enumerate(titles) if n % 8 != 1],
    )
    write_table(folder / "labelled/validation.tsv", ["codes", "title"], titles[1::8])
    write_table(folder / "titles/titles.tsv", ["title"], [[f"Senior {title}"] for _, title in titles[::2]])
    (folder / "postings").mkdir()
    postings = [
        {"title": title, "description": " ".join(skills[each][:3]), "code": each}
        for each, title in titles[::2]
    ]
    (folder / "postings/postings.jsonl").write_text("\n".join(map(json.dumps, postings)))
    return folder


@pytest.fixture(scope="session")
def recipe(data, tmp_path_factory):
    """Its teacher is a real BERT, one layer deep and untrained, so that nothing is downloaded."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("recipe")
    words = sorted(set((data / "labelled/labels.tsv").read_text().lower().split()))
    vocabulary = {
        word: number for number, word in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words])
    }
    BertTokenizer(vocab=vocabulary).save_pretrained(folder / "bert")
    torch.manual_seed(1)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(vocabulary), **sizes)).save_pretrained(folder / "bert")
    (folder / "tiny.toml").write_text(RECIPE.format(pretrained=json.dumps(str(folder / "bert"))))
    return folder / "tiny.toml"
