"""Reads the corpus once and cuts it into shards, so that no later step, and no worker, needs the files."""

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ...discourse.segments import Segmenter
from ...formats.reading import Part, list_files, read_file, read_text
from ...tables.files import write_atomically
from ...tables.store import Tables
from ..check import LEXICONS
from ..workspace import BuildError, Workspace, write_json
from .base import on_base, remove_unused_bases

SHARD_CHARACTERS = 200_000
_MIN_KANA = 0.03  # of a file's characters; Japanese prose has about half
_SHOWN_PER_FILE = 5
_NOT_KANA = re.compile(r"[^ぁ-ヿｦ-ﾟ]+")


def read_lexicons(folder: Path) -> dict[str, str]:
    def refuse(place: str, cause: str) -> None:
        raise BuildError(f"The word list {place} {cause}.")

    lists = {name: read_text(folder / f"{name}.tsv", refuse) for name in LEXICONS}
    lists = {name: "".join(f"{line}\n" for line in text.splitlines()) for name, text in lists.items()}
    Segmenter(lists)  # refuses a wrong connective or cue now, not in a worker
    return lists


def scan(
    paths: list[Path],
    lexicons: dict[str, str],
    work: Workspace,
    encoding: str | None = None,
    labelled: Iterable[str] = (),
    base: Tables | None = None,
) -> None:
    """`labelled` names the documents whose text the `labels` step will want, even if the base counts them."""
    kept = dict.fromkeys(labelled, "")
    problems: list[str] = []
    ours = work.root.resolve()
    found = [path for path in list_files(paths) if ours not in path.resolve().parents]
    files = [file for path in found if (file := _scan_file(path, work, encoding, problems, kept))]
    totals = _totals(files)
    log = work.root / "problems.txt"
    write_atomically(log, "".join(f"{problem}\n" for problem in problems).encode(errors="replace"))
    print(f"Read {totals['characters']:,} characters in {totals['documents']:,} documents from {len(files):,} files.")
    if problems:
        print(f"Left out {len(problems):,} bad lines or files, all listed in {log}.")
    if not files:
        cause = "holds no Japanese text that can be read" if problems else "is empty"
        raise BuildError(f"The corpus {', '.join(map(str, paths))} {cause}. Set --vars.corpus to your Japanese text.")
    new = on_base(work, files, base) if base else {"files": files}
    write_json(work.labelled_documents, kept)
    corpus = {**new, **_totals(new["files"]), "problems": len(problems), "lexicons": lexicons}
    write_json(work.root / "corpus.json", corpus)
    remove_unused_bases(Workspace(work.root))


def _totals(files: list[dict[str, Any]]) -> dict[str, int]:
    return {key: sum(file[key] for file in files) for key in ("documents", "characters")}


def _scan_file(
    path: Path, work: Workspace, encoding: str | None, problems: list[str], kept: dict[str, str]
) -> dict[str, Any] | None:
    earlier = len(problems)

    def report(place: str, cause: str) -> None:
        problems.append(f"{place}: {cause}")
        if len(problems) - earlier <= _SHOWN_PER_FILE:
            print(problems[-1], file=sys.stderr)

    shards: list[dict[str, Any]] = []
    documents = kana = 0
    for parts in _shards(read_file(path, report, encoding)):
        texts = [part.text for part in parts]
        kept.update((part.id, kept[part.id][: part.offset] + part.text) for part in parts if part.id in kept)
        shards.append(work.save_shard(texts))
        documents += sum(part.offset == 0 for part in parts)
        kana += sum(len(_NOT_KANA.sub("", text)) for text in texts)
    characters = sum(shard["characters"] for shard in shards)
    if kana < _MIN_KANA * characters:
        report(str(path), "is not Japanese: it has almost no kana")
        return None
    summary = {"name": path.name, "source": _source(path), "documents": documents, "characters": characters}
    return {**summary, "shards": shards} if shards else None


def _shards(parts: Iterable[Part]) -> Iterator[list[Part]]:
    shard: list[Part] = []
    size = 0
    for part in parts:
        if part.text.strip():
            shard.append(part)
            size += len(part.text)
        if size >= SHARD_CHARACTERS:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard


def _source(path: Path) -> str:
    """The genre that training balances: news-01.txt and news_02.jsonl are both "news"."""
    return re.split(r"[-_.\d]", path.name, maxsplit=1)[0] or "other"
