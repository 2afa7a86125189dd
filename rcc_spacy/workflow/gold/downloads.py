"""Checks what `spacy project assets` downloaded, which never fetches a file twice, and replaces what is bad."""

from pathlib import Path

from weasel.cli.assets import fetch_asset

from ..check import locate
from ..workspace import BuildError
from .archives import training_checksum


def repair_downloads(gold: Path, assets: list[dict[str, str]]) -> None:
    """Only an asset's own `dest` is held to its checksum: any other corpus is the user's."""
    pinned = {Path(asset["dest"]).resolve(): asset for asset in assets if "contents" in asset}
    for name, place in locate(gold).items():
        if place and (asset := pinned.get(place.resolve())) and (fault := _fault(name, place, asset)):
            print(f"{place} {fault}. Fetching it again.", flush=True)
            _replace(name, place, asset)


def _replace(name: str, place: Path, asset: dict[str, str]) -> None:
    new, old = (place.with_name(f"{place.name}.{ending}") for ending in ("new", "bad"))
    new.unlink(missing_ok=True)
    try:
        fetch_asset(Path(), asset["url"], new)
        if fault := _fault(name, new, asset) if new.exists() else "cannot be fetched":
            raise BuildError(
                f"{place} is bad, and {asset['url']} {fault}. "
                f"Try again later, or put the corpus in the folder {place.with_name(name)}, which is used as it is."
            )
        place.replace(old)
        new.replace(place)
        print(f"{place} is now right. The bad file is kept as {old.name}.")
    finally:
        new.unlink(missing_ok=True)


def _fault(name: str, archive: Path, asset: dict[str, str]) -> str | None:
    try:
        is_right = training_checksum(name, archive) == asset["contents"]
    except BuildError:
        return "is cut short, or is not an archive"
    except FileNotFoundError, NotADirectoryError, UnicodeError:
        is_right = False
    return None if is_right else "does not have the contents whose checksum is in project.yml"
