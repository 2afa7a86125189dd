"""How a task puts its questions to the encoder. Training and use share this, so they cannot drift apart."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from .keys import hashes

SLOTS = 6  # pieces that a row points to: three on each side of the relation that it asks about
HINTS = 8  # named facts that a row may add, such as a distance or the parser's opinion
HINT_BUCKETS = 2048

Row = tuple[Sequence[int], Sequence[str]]  # the pieces and the hints


class Questions(NamedTuple):
    """A question is one or more rows. All the outputs of its rows are its possible answers."""

    pieces: np.ndarray  # for each row, SLOTS places in the text's pieces
    hints: np.ndarray  # for each row, HINTS buckets; 0 is none
    sizes: np.ndarray  # each question's number of rows

    @classmethod
    def of(cls, questions: Iterable[Sequence[Row]]) -> Questions:
        asked = list(questions)
        rows = [row for question in asked for row in question]
        hints = np.zeros((len(rows), HINTS), np.int64)
        given = np.arange(HINTS) < np.array([len(names) for _, names in rows], int)[:, None]
        hints[given] = hashes(name for _, names in rows for name in names) % np.uint64(HINT_BUCKETS - 1) + np.uint64(1)
        pieces = np.array([places for places, _ in rows], np.int64).reshape(len(rows), SLOTS)
        return cls(pieces, hints, np.array([len(question) for question in asked], np.int64))


def bucket(distance: int) -> int:
    """Small numbers as they are, and larger ones ever more roughly."""
    return distance if distance < 5 else 2 + distance.bit_length()
