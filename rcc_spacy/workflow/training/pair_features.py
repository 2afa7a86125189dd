"""The mined sentence pairs' features, as the count step saved them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...discourse.features import DENSE_WIDTH
from ...discourse.saito import SOURCES
from ...ml.network import Features
from ..labels.texts import TEST, TRAINING, TUNING, split_of

MAX_PAIRS = 400_000  # about 4 GB in training; a larger corpus is sampled, shard by shard
_COLUMNS = {
    "keys": "u8",
    "lengths": "i8",
    "dense": "f2",
    "values": "f4",
    "labels": "u1",
    "ambiguous": "?",
    "documents": "i8",
}


def is_in(split: str, documents: np.ndarray) -> np.ndarray:
    return np.array([split_of(document) == split for document in documents.tolist()], bool)


@dataclass
class Mined:
    features: Features
    labels: np.ndarray
    sources: np.ndarray
    training: np.ndarray
    tuning: np.ndarray  # this and `test` leave out ambiguous connectives
    test: np.ndarray

    @classmethod
    def load(cls, files: list[tuple[Path, str]]) -> Mined:
        columns = {name: [np.zeros(0, kind)] for name, kind in _COLUMNS.items()}
        columns["dense"] = [np.zeros((0, DENSE_WIDTH), np.float16)]
        sources: list[str] = []
        for file, source in files:
            with np.load(file) as shard:
                if len(shard["labels"]) and len(sources) < MAX_PAIRS:
                    sources += [source] * len(shard["labels"])
                    for name, column in columns.items():
                        column.append(shard[name])
        keys, lengths, dense, values, labels, ambiguous, documents = (
            np.concatenate(columns.pop(name)) for name in list(columns)
        )
        sets = is_in(TRAINING, documents), is_in(TUNING, documents) & ~ambiguous, is_in(TEST, documents) & ~ambiguous
        return cls(Features(keys, lengths, dense, values), labels.astype(int), np.array(sources), *sets)

    def rows(self, chosen: np.ndarray) -> Features:
        keys, lengths, dense, values = self.features
        of_keys = np.repeat(chosen, lengths)
        return Features(keys[of_keys], lengths[chosen], dense[chosen], None if values is None else values[of_keys])


def held_out_keys(files: list[tuple[Path, str]], split: str) -> Iterator[tuple[int, list[np.ndarray]]]:
    """Each tuning or test pair's label, and its keys from each of saito2006's sources."""
    for file, _ in files:
        with np.load(file) as shard:
            chosen = is_in(split, shard["documents"]) & ~shard["ambiguous"]
            if chosen.any():
                labels = shard["labels"].tolist()
                keys = [np.split(shard[source], shard[f"{source}_lengths"].cumsum()) for source in SOURCES]
                yield from ((labels[i], [own[i] for own in keys]) for i in np.flatnonzero(chosen))
