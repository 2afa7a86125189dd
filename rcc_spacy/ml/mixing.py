"""Turns several models' logits into one set of probabilities."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..tables.archives import Arrays


class Mix(NamedTuple):
    """A weight for each model and a bias for each output, fitted to labels that none of them trained on."""

    weights: np.ndarray
    bias: np.ndarray

    @classmethod
    def average(cls, models: int, outputs: int) -> Mix:
        return cls(np.full(models, 1 / models), np.zeros(outputs))

    @classmethod
    def found_in(cls, arrays: Arrays, name: str) -> Mix | None:
        """None before the mix is fitted."""
        return cls(arrays[f"{name}.weights"], arrays[f"{name}.bias"]) if f"{name}.weights" in arrays else None

    @classmethod
    def all_in(cls, arrays: Arrays, model: str, tasks: Iterable[str]) -> dict[str, Mix]:
        return {task: mix for task in tasks if (mix := cls.found_in(arrays, f"{model}.{task}"))}

    def __call__(self, opinions: Sequence[np.ndarray]) -> np.ndarray:
        return sum((weight * logits for weight, logits in zip(self.weights, opinions, strict=True)), self.bias)


def grouped_softmax(logits: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """All the outputs of each run of `sizes` rows add up to 1."""
    scores = np.exp(logits - _over_groups(np.maximum, logits, sizes))
    return scores / group_totals(scores, sizes)


def group_totals(scores: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return _over_groups(np.add, scores, sizes)


def _over_groups(operation: np.ufunc, values: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    return np.repeat(operation.reduceat(operation.reduce(values, axis=1), sizes.cumsum() - sizes), sizes)[:, None]
