"""A folder of tables: a manifest, word lists, NumPy archives and the encoder. Loading one runs no code."""

import hashlib
import json
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import srsly

from . import format1
from .archives import Arrays, unpack
from .files import write_atomically

FORMAT_VERSION = 2
MANIFEST = "manifest.json"
SHIPPED = Path(__file__).parent.parent / "data"
_EVERYTHING = ("",)
_FIX = (
    "Set the component's `path` to a folder that `spacy project run all` built, or build or copy it again. "
    "If these are the shipped tables, reinstall rcc_spacy."
)


class TablesError(ValueError):
    """Tables that are missing, damaged or from a newer release."""


@dataclass(frozen=True)
class Tables:
    about: dict[str, Any]  # the corpus, its counts, and the versions that parsed it
    parts: dict[str, bytes]  # by file name
    models: dict[str, Any] = field(default_factory=dict)  # each one's `architecture` and `training` settings

    @classmethod
    def from_disk(cls, folder: Path, wanted: tuple[str, ...] = _EVERYTHING) -> Tables:
        """Reads the parts whose names begin with one of `wanted`."""
        return cls._read(str(folder), lambda file: (folder / file).read_bytes(), wanted)

    @classmethod
    def from_bytes(cls, data: bytes, wanted: tuple[str, ...] = _EVERYTHING) -> Tables:
        try:
            files = dict(srsly.msgpack_loads(data))
        except (ValueError, TypeError) as error:
            raise TablesError(f"The tables in these bytes are damaged ({error}). Save the pipeline again.") from None
        return cls._read("these bytes", files.__getitem__, wanted)

    @classmethod
    def from_format_1(cls, about: dict[str, Any], parts: dict[str, bytes]) -> Tables:
        return cls(about, *format1.migrate(parts, lambda names: cls.from_disk(SHIPPED, names).parts))

    def to_disk(self, folder: Path) -> None:
        """A part's file is named by its content and the manifest comes last, so old tables stay whole until then."""
        files = self._files()
        for file, content in files.items():
            write_atomically(folder / file, content)
        for name in map(Path, self.parts):
            for old in folder.glob(f"{name.stem}-{'[0-9a-f]' * 12}{name.suffix}"):
                if old.name not in files:
                    old.unlink()

    def to_bytes(self) -> bytes:
        return srsly.msgpack_dumps(self._files())

    def part(self, name: str) -> bytes:
        if name not in self.parts:
            raise TablesError(f"These tables lack {name}; they were saved by another component or `model`. {_FIX}")
        return self.parts[name]

    def arrays(self, name: str) -> Arrays:
        return unpack(self.part(f"{name}.npz"))

    def lexicons(self) -> dict[str, str]:
        return {name[:-4]: content.decode() for name, content in self.parts.items() if name.endswith(".tsv")}

    def check_architecture(self, model: str, known: Collection[str]) -> str:
        """An architecture's name changes with its features, since weights mean nothing with any others."""
        name = self.models.get(model, {}).get("architecture")
        if name not in known:
            raise TablesError(
                f"These tables' {model} model is {name}, and this release runs {' and '.join(known)}. "
                "Upgrade rcc_spacy, or build the tables again."
            )
        return name

    def manifest(self) -> dict[str, Any]:
        files = {name: _file_name(name, content) for name, content in self.parts.items()}
        return {"format_version": FORMAT_VERSION, "files": files, "models": self.models, "about": self.about}

    def _files(self) -> dict[str, bytes]:
        manifest = self.manifest()
        encoded = json.dumps(manifest, ensure_ascii=False, indent=1).encode() + b"\n"
        return {file: self.parts[name] for name, file in manifest["files"].items()} | {MANIFEST: encoded}

    @classmethod
    def _read(cls, where: str, read: Callable[[str], bytes], wanted: tuple[str, ...]) -> Tables:
        try:
            manifest = json.loads(read(MANIFEST))
            version = manifest["format_version"]
            if version > FORMAT_VERSION:
                raise TablesError(
                    f"The tables in {where} have format version {version}, and this release "
                    f"reads up to {FORMAT_VERSION}. Upgrade rcc_spacy."
                )
            files = {name: Path(file).name for name, file in manifest["files"].items() if name.startswith(wanted)}
            about, models = manifest["about"], manifest["models"] if version > 1 else {}
            parts = {name: read(file) for name, file in files.items()}
        except TablesError:
            raise
        except OSError as error:
            raise TablesError(f"The tables in {where} are missing or unreadable: {error}. {_FIX}") from None
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise TablesError(f"The tables in {where} have a damaged {MANIFEST} ({error!r}). {_FIX}") from None
        for name, file in files.items():
            if _file_name(name, parts[name]) != file:
                raise TablesError(f"{file} in {where} is damaged: its checksum does not match. {_FIX}")
        return cls.from_format_1(about, parts) if version == 1 else cls(about, parts, models)


def _file_name(name: str, content: bytes) -> str:
    path = Path(name)
    return f"{path.stem}-{hashlib.sha256(content).hexdigest()[:12]}{path.suffix}"
