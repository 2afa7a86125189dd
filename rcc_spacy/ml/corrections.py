"""What `rcc-spacy train` learned from a user's labels: linear models whose logits are added to a model's own."""

from collections.abc import Callable
from itertools import count, takewhile
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from ..tables.archives import Arrays, group, nest
from .keys import find
from .mixing import grouped_softmax
from .network import Features


class Verdicts(NamedTuple):
    """A model's logits for some questions, each of one or more rows."""

    logits: np.ndarray
    sizes: np.ndarray
    rows: Callable[[], Features]  # worked out only if there is a correction to read them

    def inputs(self, keys: np.ndarray) -> csr_array:
        """What a correction reads: a column for each of the model's probabilities, and then one for each key."""
        rows = self.rows()
        columns, known = find(keys, rows.keys)
        values = known * (1.0 if rows.values is None else rows.values)
        sparse = csr_array((values, columns, np.append(0, rows.lengths.cumsum())), (len(self.logits), len(keys)))
        return hstack([csr_array(grouped_softmax(self.logits, self.sizes)), sparse], "csr")


class Correction(NamedTuple):
    keys: np.ndarray  # sorted
    weights: np.ndarray

    def __call__(self, verdicts: Verdicts) -> Verdicts:
        return verdicts._replace(logits=verdicts.logits + verdicts.inputs(self.keys) @ self.weights)


class Corrections:
    """Each run of `train` adds one for a task, which corrects what all the earlier ones left."""

    def __init__(self, arrays: Arrays, model: str) -> None:
        self.arrays, self.model = arrays, model
        own = group(arrays, model)
        self._rounds = {task: _rounds(group(own, task)) for task in {name.partition(".")[0] for name in own}}

    def __call__(self, task: str, verdicts: Verdicts) -> Verdicts:
        for correction in self._rounds.get(task, ()):
            verdicts = correction(verdicts)
        return verdicts

    def next_round(self, task: str, correction: Correction) -> Arrays:
        """The arrays that add the correction."""
        return nest(**{f"{self.model}.{task}.{len(self._rounds.get(task, ()))}": correction._asdict()})


def _rounds(arrays: Arrays) -> list[Correction]:
    return [Correction(**own) for own in takewhile(bool, (group(arrays, str(i)) for i in count()))]


NONE = Corrections({}, "")
