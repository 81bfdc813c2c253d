import gc
import random
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobnorm import JobnormError, Normalizer
from training.noise import Noise
from training.sources import read_jobs


@pytest.fixture(scope="module")
def titles():
    noise = Noise(1, strength=2)
    written = [title.lower() for _, titles, _ in read_jobs() for title in titles]
    return [noise(title) for title in random.Random(1).sample(written, 5000)]


def test_a_title_gets_the_same_answer_alone_and_in_any_batch(normalizer, titles):
    together = normalizer.normalize_many(titles)
    assert normalizer.normalize_many(titles[::-1])[::-1] == together
    assert [normalizer.normalize(title) for title in titles[:500]] == together[:500]


def test_top_k_changes_nothing_but_the_alternatives(normalizer, titles):
    few, many = (normalizer.normalize_many(titles[:300], top_k=top_k) for top_k in (1, 100))
    assert [(each.code, each.confidence) for each in few] == [(each.code, each.confidence) for each in many]


def test_columns_hold_the_same_answers(normalizer, titles):
    columns, results = normalizer.normalize_columns(titles), normalizer.normalize_many(titles)
    for field in ("code", "occupation", "confidence", "status", "reason", "seniority"):
        assert getattr(columns, field) == [getattr(result, field) for result in results]


def test_the_onnx_export_agrees_with_torch(normalizer, titles):
    on_torch = Normalizer.load(device="torch")
    assert (on_torch.embed(titles) * normalizer.embed(titles)).sum(1).min() > 0.999
    # The export multiplies in 8 bits, so a near tie may fall the other way.
    exact, rounded = on_torch.normalize_many(titles), normalizer.normalize_many(titles)
    changed = [
        (one, other) for one, other in zip(exact, rounded, strict=True) if one.soc_code != other.soc_code
    ]
    assert len(changed) < len(titles) / 50
    assert all(one.code == other.alternatives[0].code for one, other in changed if one.status == "matched")


@given(st.text(max_size=40) | st.sampled_from(["IT Manager", "nurse\0", "\ud800"]), st.integers(1, 100))
def test_any_text_gets_a_well_formed_answer(normalizer, title, top_k):
    result = normalizer.normalize(title, top_k=top_k)
    assert result.title == title
    if result.status == "no_match":
        assert result.reason
        assert (result.code, result.soc_code, result.confidence, result.alternatives) == (
            None,
            None,
            None,
            [],
        )
    else:
        ranked = [result, *result.alternatives]
        confidences = [each.confidence for each in ranked]
        assert len({each.code[:7] for each in ranked}) == top_k
        assert confidences == sorted(confidences, reverse=True)
        assert 0 <= confidences[-1] <= confidences[0] <= 1


def test_missing_cells_are_empty_titles(normalizer):
    assert [each.reason for each in normalizer.normalize_many([None, float("nan"), " "])] == ["empty"] * 3
    assert normalizer.normalize_many([]) == []


def test_limits(normalizer):
    assert normalizer.normalize("nurse".ljust(512)).code
    assert normalizer.normalize("nurse".ljust(513)).reason == "too_long"
    assert normalizer.normalize("nurse", description="x" * 50_001).reason == "too_long"


def test_min_confidence_moves_the_line(normalizer):
    confidence = normalizer.normalize("Data Analyst").confidence
    assert normalizer.normalize("Data Analyst", min_confidence=confidence).status == "matched"
    assert normalizer.normalize("Data Analyst", min_confidence=confidence + 1e-4).status == "uncertain"


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"top_k": 0}, "top_k"),
        ({"min_confidence": float("nan")}, "min_confidence"),
        ({"include": ["salary"]}, "salary"),
        ({"descriptions": ["a", "b"]}, "2 descriptions"),
    ],
)
def test_bad_arguments_are_named(normalizer, arguments, named):
    with pytest.raises(JobnormError, match=named):
        normalizer.normalize_many(["nurse"], **arguments)


def test_hierarchy_runs_from_the_major_group_down(normalizer):
    hierarchy = normalizer.normalize("Pediatrician", include=["hierarchy"]).hierarchy
    assert [level.code for level in hierarchy[:4]] == ["29-0000", "29-1000", "29-1210", "29-1221"]


def test_embeddings_are_unit_rows(normalizer):
    vectors = normalizer.embed(["waitress", "restaurant server", "actuary", None])
    assert vectors.dtype == np.float32
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3


def test_the_library_imports_neither_torch_nor_the_other_packages():
    program = "import sys, jobnorm; jobnorm.Normalizer.load().neighbors('rn'); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", program], check=True, capture_output=True, text=True)
    assert {"torch", "gensim", "app", "training", "taxonomy"}.isdisjoint(modules.stdout.split())


def test_a_large_call_leaves_garbage_collection_on():
    Normalizer.load(threads=2).normalize_many(["Cook"] * 3000)
    assert gc.isenabled()
