import pytest

MIMICKING = ["W", "FastText", "Mimick", "Mimick + IM", "GWR", "GWR + IM"]
BASELINES = ["word2vec", "FastText", "Additive", "Additive, no stop words", "nonce2vec", "a la carte"]
HICE = ["HiCE, no spelling", "HiCE", "HiCE, fine-tuned", "HiCE + MAML"]


def worst(rows, names):
    return min(float(cell) for name in names for cell in rows[name].values())


def test_every_method_finds_words_of_one_topic_alike(command):
    rows = command("wordsim")[0]["Pearson"]
    assert list(rows) == MIMICKING
    assert worst(rows, MIMICKING) > 0.7


def test_a_second_run_trains_nothing_and_prints_the_same(command):
    (first, _), (second, log) = command("wordsim"), command("wordsim")
    assert first == second
    assert all(line.endswith("up to date") for line in log.splitlines())


def test_spelling_codes_the_titles_that_w_has_never_seen(command):
    tables, _ = command("titles")
    assert float(tables["Top-1"]["W"]["everyday"]) == 0
    assert worst(tables["Top-1"], MIMICKING[1:]) > 0.5
    assert tables["Top-1 by count"]["Titles"] == {"Under 16": "14", "16+": "13", "1024+": "13"}
    assert tables["Nearest"]["W"]["cto"] == "(no vector)"
    assert len(tables["Nearest"]["GWR + IM"]["cto"].split("; ")) == 4


def test_every_method_puts_a_nonce_near_the_topic_of_its_sentences(command):
    rows = command("chimera")[0]["Spearman"]
    assert list(rows) == [*BASELINES, *HICE, "Oracle"]
    assert worst(rows, rows) > 0.7


def test_guessed_vectors_tag_unknown_words(command):
    rows = command("tagging")[0]["Tagging"]
    assert list(rows) == ["No vector", *BASELINES, *HICE]
    assert worst(rows, ["Additive", "HiCE"]) > 0.9


@pytest.mark.parametrize("experiment", ["wordsim", "titles", "chimera", "tagging"])
def test_a_missing_file_is_named(command, experiment):
    with pytest.raises(SystemExit, match=r"nowhere.* does not exist"):
        command(experiment, data="nowhere")


def test_a_wrong_budget_is_refused(command, toy):
    (toy / "wrong.toml").write_text("seeds = []")
    with pytest.raises(SystemExit, match="seeds"):
        command("wordsim", budget="wrong.toml")
    with pytest.raises(SystemExit, match=r"one of \['paper', 'small'\]"):
        command("wordsim", budget="absent.toml")
