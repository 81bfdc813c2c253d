"""Fetch the official files from their publishers."""

import re
from collections.abc import Callable
from pathlib import Path

import httpx

from jobnorm.errors import JobnormError

MAX_DOWNLOAD = 200 << 20

_BLS = "https://www.bls.gov/soc"
_TIMEOUT = 60


def official_urls(release: str, year: int) -> dict[str, str]:
    """By the name to save it under, the address of each file for a model of that O*NET-SOC `year`."""
    if not re.fullmatch(r"\d\d\.\d", release):
        raise JobnormError(f"An O*NET release looks like 31.0, not {release!r}.")
    urls = [
        f"https://www.onetcenter.org/dl_files/database/db_{release.replace('.', '_')}_text.zip",
        f"{_BLS}/2018/soc_2010_to_2018_crosswalk.xlsx",
        f"{_BLS}/ISCO_SOC_Crosswalk.xls",
    ]
    if year != 2010:
        urls.append(f"{_BLS}/2018/soc_2018_direct_match_title_file.xlsx")
    esco = "https://esco.ec.europa.eu/system/files/2023-08/ONET_%28Occupations%29_0_updated.csv"
    return {url.rpartition("/")[2]: url for url in urls} | {"crosswalk_esco_onet.csv": esco}


def download(urls: dict[str, str], folder: Path, contact: str | None, report: Callable[[str], None]) -> None:
    """Save each file that `folder` lacks. Those that fail are named together, after the rest are saved."""
    if contact and not (contact.isascii() and contact.isprintable()):
        raise JobnormError(f"The contact must be a plain e-mail address, not {contact!r}.")
    folder.mkdir(parents=True, exist_ok=True)
    headers, failures = {"User-Agent": f"jobnorm ({contact})" if contact else "jobnorm"}, []
    with httpx.Client(headers=headers, timeout=_TIMEOUT, follow_redirects=True) as client:
        for name, url in urls.items():
            if not (folder / name).exists():
                report(f"Downloading {url}")
                try:
                    _save(client, url, folder / name)
                except (httpx.HTTPError, httpx.InvalidURL, JobnormError) as error:
                    failures.append(f"  {name} from {url}: {error}")
    if failures:
        advice = (
            f"Save them in {folder} with a browser and run this again, or go on without them: "
            f"jobnorm taxonomy import {folder}. BLS refuses most requests that give no --contact."
        )
        raise JobnormError("\n".join(["Could not download:", *failures, advice]))


def _save(client: httpx.Client, url: str, path: Path) -> None:
    partial = path.with_name(f"{path.name}.partial")
    try:
        with client.stream("GET", url) as response, partial.open("wb") as file:
            if not response.is_success:
                raise JobnormError(f"the server answered {response.status_code}")
            if "html" in response.headers.get("content-type", ""):
                raise JobnormError("the server sent a web page")
            for block in response.iter_bytes():
                file.write(block)
                if file.tell() > MAX_DOWNLOAD:
                    raise JobnormError(f"it is larger than {MAX_DOWNLOAD >> 20} MB")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
