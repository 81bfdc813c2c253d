"""The files that a training run reads."""

from dataclasses import dataclass, field
from pathlib import Path

from jobnorm.errors import JobnormError


@dataclass(frozen=True)
class Inputs:
    onet: Path  # The O*NET database, as a zip or a folder.
    bls: Path  # The Direct Match Title File, or a folder that holds it and the structure file.
    postings: list[Path] = field(default_factory=list)  # title, description, and maybe code
    labels: list[Path] = field(default_factory=list)  # title, codes; with `employers`, they are filings
    titles: list[Path] = field(default_factory=list)  # title, and maybe count
    validation: Path | None = None  # title, codes

    def __post_init__(self) -> None:
        for path in self._paths():
            if not path.exists():
                raise JobnormError(f"{path} does not exist.")

    @classmethod
    def in_folder(cls, data: Path) -> "Inputs":
        """Find the files under taxonomy/, postings/, labelled/ and titles/."""
        releases = sorted([*data.glob("taxonomy/onet-[0-9]*"), *data.glob("taxonomy/db_*")])
        if not releases:
            raise JobnormError(
                f"{data / 'taxonomy'} holds no O*NET release, such as onet-29.0 or db_29_0_text.zip."
            )
        labelled = sorted(data.glob("labelled/[!.]*"))
        validation = next((path for path in labelled if path.name.startswith("validation.")), None)
        return cls(
            onet=releases[-1],
            bls=data / "taxonomy" / "bls",
            postings=sorted(data.glob("postings/[!.]*")),
            labels=[path for path in labelled if path != validation],
            titles=sorted(data.glob("titles/[!.]*")),
            validation=validation,
        )

    def names(self) -> list[str]:
        return [path.name for path in self._paths()]

    def _paths(self) -> list[Path]:
        validation = [self.validation] if self.validation else []
        return [self.onet, self.bls, *self.postings, *self.labels, *self.titles, *validation]
