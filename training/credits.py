"""The credit that a model's sources ask for, as its manifest records it."""

from taxonomy.onet import Onet
from training import facts
from training.recipe import Recipe


def credits_of(onet: Onet, recipe: Recipe) -> list[dict[str, str]]:
    database = " ".join(f"O*NET {onet.release} Database".split())
    sources = {
        database: f"Includes information from the {database} by the U.S. Department of Labor, Employment and "
        "Training Administration (USDOL/ETA), used under CC BY 4.0 "
        "(https://creativecommons.org/licenses/by/4.0/). O*NET® is a trademark of USDOL/ETA. The information "
        "has been modified, and USDOL/ETA has not approved, endorsed or tested the changes.",
        "Standard Occupational Classification": "U.S. Bureau of Labor Statistics, public domain.",
        "jobnorm's title lists": "Model-written, MIT.",
    }
    if recipe.pretrained:
        sources[recipe.pretrained] = "Pretrained model, used as a teacher while training."
    sources |= {f"{name} {version}": "PyPI package, MIT." for name, version in facts.installed().items()}
    return [{"name": name, "credit": credit} for name, credit in sources.items()]
