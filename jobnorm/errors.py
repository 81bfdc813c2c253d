"""Errors that a user can act on."""

from collections.abc import Iterator
from contextlib import contextmanager


class JobnormError(ValueError):
    """Bad input or set-up. The message names the cause and is fit to show as it is."""


class ModelError(JobnormError):
    """A model folder is missing, damaged or of a newer format."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Wrap imports of optional packages, so that a missing one names its install command."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise JobnormError(
            f"{purpose} needs the package {error.name}. In a clone of jobnorm, run: pip install '.[{extra}]'"
        ) from error
