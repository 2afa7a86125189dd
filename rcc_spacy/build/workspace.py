"""The work folder: where each step keeps what it made, and what that depends on."""

import gzip
import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..grammar.sentences import LEXICONS
from ..parsing.tokenizer import SPLIT_MODE
from ..tables.files import write_atomically

_PACKAGE = Path(__file__).parent.parent
# Raise this when a change to rcc_spacy/parsing alters parses, so that saved ones are not reused.
_PARSING_VERSION = 1


class BuildError(Exception):
    """Something that the user can put right; the message says how."""


def parser_versions() -> dict[str, str]:
    packages = {name: version(name) for name in ("ja_ginza", "SudachiDict-core")}
    return {**packages, "split_mode": SPLIT_MODE, "parsing": str(_PARSING_VERSION)}


def digest(*contents: bytes) -> str:
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:24]


def write_json(path: Path, value: Any) -> None:
    content = json.dumps(value, ensure_ascii=False, indent=None if path.suffix == ".gz" else 1).encode()
    write_atomically(path, gzip.compress(content, 3, mtime=0) if path.suffix == ".gz" else content)


def read_json(path: Path) -> Any:
    content = path.read_bytes()
    return json.loads(gzip.decompress(content) if path.suffix == ".gz" else content)


@dataclass(frozen=True)
class Workspace:
    """A shard's files are named by its text, in folders named by what else they depend on, so none goes stale."""

    root: Path

    @cached_property
    def corpus(self) -> dict[str, Any]:
        """What the `scan` step found: the files with their shards, the word lists and the problems."""
        return read_json(self.require(self.root / "corpus.json", "scan"))

    @property
    def lexicons(self) -> dict[str, str]:
        return self.corpus["lexicons"]

    @property
    def shards(self) -> list[dict[str, Any]]:
        """Each shard's `id`, `characters` and `source`."""
        return [{**shard, "source": file["source"]} for file in self.corpus["files"] for shard in file["shards"]]

    @property
    def texts(self) -> Path:
        return self.root / "texts"

    @cached_property
    def parses(self) -> Path:
        return self.root / "parses" / digest(json.dumps(parser_versions()).encode())[:8]

    @cached_property
    def pairs(self) -> Path:
        return self.parses / f"pairs-{self._stamp('discourse/connectives.py', 'build/mining.py', lexicon='connectives')}"

    @cached_property
    def clause_counts(self) -> Path:
        code = (f"clauses/{name}.py" for name in ("candidates", "frames", "counting"))
        return self.root / "counts" / f"clauses-{self._stamp('grammar/*.py', *code)}"

    @cached_property
    def discourse_counts(self) -> Path:
        code = (f"discourse/{name}.py" for name in ("patterns", "word_pairs", "features"))
        stamp = self._stamp("grammar/*.py", "tables/keys.py", "build/count.py", *code)
        return self.root / "counts" / f"{self.pairs.name}-{stamp}"

    def part(self, name: str) -> Path:
        """A finished table or model, before `export` gathers them."""
        return self.root / "parts" / f"{name}.npz"

    def require(self, path: Path, step: str) -> Path:
        if not path.exists():
            raise BuildError(f"{path} is missing. Run `spacy project run {step}` first, or `spacy project run all`.")
        return path

    def _stamp(self, *code: str, lexicon: str = "") -> str:
        """Changes with the parser, the grammar's word lists, the given source files and the given word list."""
        sources = [path.read_bytes() for pattern in code for path in sorted(_PACKAGE.glob(pattern))]
        lists = [self.lexicons.get(name, "").encode() for name in (*LEXICONS, lexicon)]
        return digest(self.parses.name.encode(), *lists, *sources)[:8]
