"""The `labels` step, which parses all labelled text, and the way back to what it saved."""

from collections import defaultdict
from dataclasses import asdict
from pathlib import Path

from spacy.tokens import DocBin

from ...grammar.sentences import Grammar
from ..corpus.parse import save_parses
from ..gold.corpora import read_corpora
from ..workspace import Workspace, digest, read_json, write_json
from . import files
from .alignment import Aligned
from .texts import LabelledText

_ENOUGH_TEXTS = 36_000  # to train from nothing: most of those that the shipped models had


def prepare_labels(work: Workspace, gold: Path, labels: Path) -> None:
    annotated = read_corpora(gold)
    files.add_second_readings(labels, annotated)
    raw, missing = files.raw_texts(labels, read_json(work.require(work.labelled_documents, "scan")))
    if missing:
        print(
            f"The corpus lacks the text of {missing:,} of the {missing + len(raw):,} labelled passages, "
            "so training will go on from the shipped models, which learned from them."
        )
    by_source: dict[str, list[LabelledText]] = defaultdict(list)
    for text in (*annotated, *raw, *files.written_texts(labels, files.WRITTEN)):
        by_source[text.source].append(text)
    digests = {}
    for source, texts in by_source.items():
        print(f"{source}: {len(texts):,} labelled texts.", flush=True)
        parses = _parses(work, source)
        save_parses([text.text for text in texts], parses, parses if parses.exists() else None)
        write_json(parses.with_suffix(".json.gz"), [asdict(text) for text in texts])
        digests[source] = digest(parses.with_suffix(".json.gz").read_bytes())
    write_json(work.root / "labels.json", {"sources": digests, "texts": sum(map(len, by_source.values()))})


def has_enough_labels(work: Workspace) -> bool:
    return read_json(work.require(work.root / "labels.json", "labels"))["texts"] >= _ENOUGH_TEXTS


def load_labels(work: Workspace) -> list[Aligned]:
    grammar = Grammar(work.lexicons)
    found: list[Aligned] = []
    for source in read_json(work.require(work.root / "labels.json", "labels"))["sources"]:
        parses = work.require(_parses(work, source), "labels")
        texts = map(LabelledText.from_dict, read_json(parses.with_suffix(".json.gz")))
        found += Aligned.from_shard(texts, DocBin().from_disk(parses), grammar)
    return found


def _parses(work: Workspace, source: str) -> Path:
    return work.parses.path / "labels" / f"{source}.spacy"
