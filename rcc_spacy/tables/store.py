"""A folder of tables: a manifest, word lists and NumPy archives. Loading one runs no code."""

import hashlib
import io
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import srsly

from .files import write_atomically

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
SHIPPED = Path(__file__).parent.parent / "data"
_FIX = (
    "Set the component's `path` to a folder that `spacy project run all` built, or build or copy it again. "
    "If these are the shipped tables, reinstall rcc_spacy."
)

Arrays = dict[str, Any]  # NumPy arrays, and plain values that JSON can hold


class TablesError(ValueError):
    """Tables that are missing, damaged or from a newer release."""


@dataclass(frozen=True)
class Tables:
    about: dict[str, Any]  # the corpus, its counts, and the versions that parsed it
    parts: dict[str, bytes]  # by file name

    @classmethod
    def from_disk(cls, folder: Path, names: Iterable[str] | None = None) -> "Tables":
        return cls._read(str(folder), lambda file: (folder / file).read_bytes(), names)

    @classmethod
    def from_bytes(cls, data: bytes, names: Iterable[str] | None = None) -> "Tables":
        try:
            files = dict(srsly.msgpack_loads(data))
        except (ValueError, TypeError) as error:
            raise TablesError(f"The tables in these bytes are damaged ({error}). Save the pipeline again.") from None
        return cls._read("these bytes", files.__getitem__, names)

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

    def arrays(self, name: str) -> Arrays:
        return unpack(self.parts[f"{name}.npz"])

    def lexicons(self) -> dict[str, str]:
        return {name[:-4]: content.decode() for name, content in self.parts.items() if name.endswith(".tsv")}

    def manifest(self) -> dict[str, Any]:
        files = {name: _file_name(name, content) for name, content in self.parts.items()}
        return {"format_version": FORMAT_VERSION, "files": files, "about": self.about}

    def _files(self) -> dict[str, bytes]:
        manifest = self.manifest()
        encoded = json.dumps(manifest, ensure_ascii=False, indent=1).encode() + b"\n"
        return {file: self.parts[name] for name, file in manifest["files"].items()} | {MANIFEST: encoded}

    @classmethod
    def _read(cls, where: str, read: Callable[[str], bytes], names: Iterable[str] | None) -> "Tables":
        try:
            manifest = json.loads(read(MANIFEST))
            if manifest["format_version"] > FORMAT_VERSION:
                raise TablesError(
                    f"The tables in {where} have format version {manifest['format_version']}, and this release "
                    f"reads up to {FORMAT_VERSION}. Upgrade rcc_spacy."
                )
            files = {name: Path(manifest["files"][name]).name for name in names or manifest["files"]}
            tables = cls(manifest["about"], {name: read(file) for name, file in files.items()})
        except TablesError:
            raise
        except OSError as error:
            raise TablesError(f"The tables in {where} are missing or unreadable: {error}. {_FIX}") from None
        except (ValueError, KeyError, TypeError) as error:
            raise TablesError(f"The tables in {where} have a damaged {MANIFEST} ({error!r}). {_FIX}") from None
        for name, file in files.items():
            if _file_name(name, tables.parts[name]) != file:
                raise TablesError(f"{file} in {where} is damaged: its checksum does not match. {_FIX}")
        return tables


def _file_name(name: str, content: bytes) -> str:
    path = Path(name)
    return f"{path.stem}-{hashlib.sha256(content).hexdigest()[:12]}{path.suffix}"


def pack(values: Mapping[str, Any]) -> bytes:
    """An .npz archive, with whatever is not an array as JSON in the entry "plain"."""
    arrays = {name: value for name, value in values.items() if isinstance(value, np.ndarray)}
    plain = json.dumps({name: value for name, value in values.items() if name not in arrays}, ensure_ascii=False)
    buffer = io.BytesIO()
    np.savez_compressed(buffer, plain=np.frombuffer(plain.encode(), np.uint8), allow_pickle=False, **arrays)
    return buffer.getvalue()


def unpack(content: bytes) -> Arrays:
    with np.load(io.BytesIO(content), allow_pickle=False) as archive:
        values = dict(archive)
    plain = json.loads(values.pop("plain").tobytes())
    return values | plain


def nest(**groups: Mapping[str, Any]) -> Arrays:
    """Several models' arrays in one archive, as "group.name"."""
    return {f"{group}.{name}": value for group, values in groups.items() for name, value in values.items()}


def group(values: Mapping[str, Any], name: str) -> Arrays:
    return {key.removeprefix(f"{name}."): value for key, value in values.items() if key.startswith(f"{name}.")}
