"""What either model is asked about a sentence boundary, and what it answers."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ..grammar.sentences import Sentence


class Boundary(NamedTuple):
    first: Sentence
    second: Sentence
    start: int = 0  # the second sentence's first word after an ambiguous connective


class Inference(NamedTuple):
    scores: np.ndarray  # in the order of LABELS
    evidence: list[str]


class RelationModel(Protocol):
    def __call__(self, boundaries: Sequence[Boundary]) -> list[Inference]: ...


def strongest(weights: np.ndarray) -> list[int]:
    """The places of the two greatest positive weights."""
    return [i for i in (-weights).argsort(kind="stable")[:2].tolist() if weights[i] > 0]
