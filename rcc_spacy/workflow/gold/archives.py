"""Opens an annotated corpus, whether a folder or an archive, and sums up what training reads of it."""

import hashlib
import json
import lzma
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from gzip import BadGzipFile
from pathlib import Path
from tempfile import TemporaryDirectory

from ..workspace import BuildError
from . import crowd, keyaki, kyoto


@contextmanager
def unpacked(place: Path) -> Iterator[Path]:
    if place.is_dir():
        yield place
        return
    with TemporaryDirectory() as folder:
        try:
            with tarfile.open(place) as archive:
                archive.extractall(folder, filter="data")
        except tarfile.TarError, EOFError, BadGzipFile, zlib.error, lzma.LZMAError:
            raise BuildError(f"{place} is cut short, or is not an archive.") from None
        yield next(filter(Path.is_dir, Path(folder).iterdir()), Path(folder))


def training_checksum(name: str, place: Path) -> str:
    """The same for any packing of a commit, and for any subset that has all its training documents."""
    with unpacked(place) as folder:
        files = (keyaki if name == "KeyakiTreebank" else kyoto).training_files(folder)
        documents = {path.name: path.read_text("utf-8").split() for path in files}
        if name == "KWDLC":
            documents |= {key: " ".join(lines).split() for key, lines in crowd.training_documents(folder).items()}
    checksum = hashlib.sha256()
    for document in sorted(documents.items()):
        checksum.update(json.dumps(document).encode())
    return checksum.hexdigest()
