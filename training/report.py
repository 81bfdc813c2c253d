"""A score as tables, and as one HTML page with a reliability plot."""

import math
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from jobnorm import Normalizer
from training.scoring import THRESHOLDS, Bin, Score

_NAMES = {
    "top_1": "Top-1",
    "top_5": "Top-5",
    "major_group": "Major group",
    "calibration_error": "Expected calibration error",
    "matched": "Share matched",
    "matched_precision": "Right when matched",
    "undecidable_not_matched": "Titles without a code that are not matched",
}
_STYLE = """body{font:15px system-ui;max-width:60em;margin:2em auto;padding:0 1em}
td,th{text-align:left;padding:.2em 1.2em .2em 0;border-bottom:1px solid #ddd}
table{border-collapse:collapse}"""


class Table(NamedTuple):
    title: str
    header: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]


def tables(score: Score, normalizer: Normalizer) -> list[Table]:
    names = {each.group: each.name for each in reversed(normalizer.occupations.values())}
    figures = [
        (_NAMES[name], _shown(value)) for name, value in score.figures().items() if not math.isnan(value)
    ]
    coverage = [
        (f"{line:.2f}", *map(_shown, score.coverage(score.confidences >= line))) for line in THRESHOLDS
    ]
    confusions = [
        (str(count), f"{wanted} {names.get(wanted, '')}", f"{given} {names[given]}", example)
        for wanted, given, count, example in score.confusions(10)
    ]
    titles = len(score.results) + len(score.undecidable)
    found = [
        Table(f"Model {normalizer.model} on {titles:,} titles", ("Figure", "Value"), figures),
        Table("Coverage against precision", ("Confidence from", "Coverage", "Precision"), coverage),
        Table("Commonest confusions", ("Titles", "Labelled", "Answered", "Example"), confusions),
    ]
    return [table for table in found if table.rows] if score.results else found[:1]


def html_report(score: Score, normalizer: Normalizer) -> str:
    def row(cells: tuple[str, ...], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    sections = [
        f"<h2>{escape(title)}</h2>"
        f"<table>{row(header, 'th')}{''.join(row(each, 'td') for each in rows)}</table>"
        for title, header, rows in tables(score, normalizer)
    ]
    sections.insert(1, f"<h2>Reliability</h2>{reliability_plot(score.bins())}")
    head = f'<meta charset="utf-8"><title>jobnorm evaluation</title><style>{_STYLE}</style>'
    return f'<!doctype html><html lang="en">{head}<h1>jobnorm evaluation</h1>{"".join(sections)}</html>\n'


def reliability_plot(bins: list[Bin]) -> str:
    """Accuracy against confidence, as SVG. An honest model's dots lie on the diagonal."""
    points = [(50 + 300 * each.confidence, 320 - 300 * each.accuracy) for each in bins]
    most = max((each.titles for each in bins), default=1)
    marks = [
        f'<path d="M50 {320 - 30 * step}h300M{50 + 30 * step} 20v300" stroke="#e4e4e4"/>'
        f'<text x="44" y="{324 - 30 * step}" text-anchor="end">{step / 10}</text>'
        f'<text x="{50 + 30 * step}" y="338" text-anchor="middle">{step / 10}</text>'
        for step in range(0, 11, 2)
    ]
    dots = [
        f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{3 + 8 * (each.titles / most) ** 0.5:.1f}" fill="#1f6feb">'
        f"<title>{each.titles} titles</title></circle>"
        for (x, y), each in zip(points, bins, strict=True)
    ]
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" width="380" height="365" font-size="12" role="img" '
        f'aria-label="Accuracy against confidence">{"".join(marks)}'
        '<path d="M50 320L350 20" stroke="#888" stroke-dasharray="4"/>'
        f'<polyline points="{" ".join(f"{x:.0f},{y:.0f}" for x, y in points)}" fill="none" stroke="#1f6feb"/>'
        f'{"".join(dots)}<text x="200" y="358" text-anchor="middle">Confidence</text>'
        '<text transform="translate(12 170) rotate(-90)" text-anchor="middle">Share right</text></svg>'
    )


def _shown(value: float) -> str:
    return "-" if math.isnan(value) else f"{value:.3f}"
