"""`jobnorm normalize`"""

from typing import Annotated, cast

import typer

from app.commands.options import DeviceOption, JsonOption, ModelOption
from app.commands.terminal import print_table
from jobnorm import Normalizer, Result
from jobnorm.results import Include


def command(
    titles: Annotated[list[str], typer.Argument(metavar="TITLE...", help="Job titles, each in quotes.")],
    as_json: JsonOption = False,
    description: Annotated[str | None, typer.Option(help="The job's description, for every title.")] = None,
    top_k: Annotated[
        int | None, typer.Option(help="Occupations to give a title.", show_default="1 in a table, 3 in JSON")
    ] = None,
    min_confidence: Annotated[
        float | None, typer.Option(help="The line between matched and uncertain.", show_default="the model's")
    ] = None,
    include: Annotated[
        list[str] | None,
        typer.Option(help="Add canonical_title, hierarchy or crosswalks. Repeatable; implies --json."),
    ] = None,
    model: ModelOption = None,
    device: DeviceOption = "auto",
) -> None:
    """Code job titles to their occupations."""
    from app.service.answers import result_fields, to_json

    wanted = cast(list[Include], include or [])
    as_json = as_json or bool(wanted)
    if top_k is None:
        top_k = 3 if as_json else 1
    normalizer = Normalizer.load(model, device)
    results = normalizer.normalize_many(titles, [description] * len(titles), top_k, wanted, min_confidence)
    if as_json:
        for result in results:
            typer.echo(to_json(result_fields(result, wanted)))
    else:
        headings = "Title", "Code", "Occupation", "Confidence", "Status", "Seniority"
        print_table(headings, (row for result in results for row in _rows(result)))


def _rows(result: Result) -> list[tuple[str | float | None, ...]]:
    status = f"{result.status} ({result.reason})" if result.reason else result.status
    best = result.title, result.code, result.occupation, result.confidence, status, result.seniority
    return [best, *((None, other.code, other.occupation, other.confidence) for other in result.alternatives)]
