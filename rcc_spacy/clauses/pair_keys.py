"""The key of a count: its noun's row, its predicate's row and its slot, in that order, in 64 bits."""

from typing import Any

import numpy as np

_SLOTS, _PREDICATES = 1 << 3, 1 << 29
SQL = f"(noun_row * {_PREDICATES} + predicate_row) * {_SLOTS} + slot"


def encode(nouns: np.ndarray, predicates: Any, slots: Any) -> np.ndarray:
    return ((nouns.astype(np.int64) * _PREDICATES + predicates) * _SLOTS + slots).astype(np.uint64)


def decode[Numbers: (int, np.ndarray)](keys: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    return keys // (_PREDICATES * _SLOTS), keys // _SLOTS % _PREDICATES, keys % _SLOTS
