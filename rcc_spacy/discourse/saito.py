"""Saito, Yamamoto and Sekine (2006): relations scored by the frequencies of word pairs and phrasal patterns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from ..grammar.sentences import Sentence
from ..grammar.usual_spellings import in_usual_spellings
from ..ml.keys import Keys, find
from ..tables.archives import Arrays, group
from .features import ends_of
from .inference import Boundary, Inference, strongest, with_connectives
from .labels import LABELS
from .patterns import patterns, skeleton
from .word_pairs import content_words, word_pairs

SOURCES = ("word_pairs", "patterns")
PATTERN_CAP = 4  # phrases from each sentence: at most 209 combinations, at four levels
_MAX_COUNTS = (np.inf, 1000)  # the paper drops patterns seen more often


class Smoothing(NamedTuple):
    # An entry's frequencies are divided by this power of their total. With the paper's 0, the few commonest entries,
    # which say least, make up most of each sum. With 1, each entry has one vote.
    damping: float = 1
    added: float = 5  # to each sum, spread as the relations are in the corpus


def extract(firsts: Sequence[Sentence], seconds: Sequence[Sentence]) -> tuple[Keys, Keys]:
    sides = [[(sentence, ends_of(sentence)) for sentence in side] for side in (firsts, seconds)]
    paired = word_pairs(*([content_words(*item) for item in side] for side in sides))
    return paired, patterns(*([skeleton(*item, PATTERN_CAP) for item in side] for side in sides))


class Frequencies:
    """How often each word pair, or each pattern, joined sentences in each relation."""

    def __init__(self, tables: Arrays, source: str, smoothing: Smoothing) -> None:
        arrays, self.smoothing = group(tables, source), smoothing
        kept = arrays["counts"].sum(axis=1) <= _MAX_COUNTS[SOURCES.index(source)]
        self.keys, self.counts = arrays["keys"][kept], arrays["counts"][kept]
        totals = self.counts.sum(axis=0) + 1
        self.rates = totals / totals.sum()

    def lookup(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The places of the known keys, and their counts."""
        rows, known = find(self.keys, keys)
        return np.flatnonzero(known), self.counts[rows[known]]

    def scores(self, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Scores 1 and 2 of word pairs, which are Scores 3 and 4 of patterns."""
        damping, added = self.smoothing
        summed = counts.sum(axis=1) ** -float(damping) @ counts + added * self.rates
        shares = summed / summed.sum()
        return shares, shares / self.rates


class Saito:
    """The paper's way of combining its scores is lost. We weigh the logs of Scores 2 and 4, and add a bias."""

    def __init__(self, tables: Arrays, model: Arrays, prior: str) -> None:
        self.frequencies = [Frequencies(tables, source, Smoothing(*model["saito.smoothing"])) for source in SOURCES]
        self.weights, self.trust = model["saito.weights"], model["trust"]
        self.bias = model["saito.bias"] + (np.log(model["text_prior"]) if prior == "text" else 0)

    def __call__(self, boundaries: Sequence[Boundary]) -> list[Inference]:
        return with_connectives(boundaries, self._infer_all, self.trust)

    def _infer_all(self, boundaries: Sequence[Boundary]) -> list[Inference]:
        sources = extract([boundary.first for boundary in boundaries], [boundary.second for boundary in boundaries])
        return [self._infer(sources, row) for row in range(len(boundaries))]

    def _infer(self, sources: Sequence[Keys], row: int) -> Inference:
        bounds = [source.rows.searchsorted([row, row + 1]) for source in sources]
        found = [table.lookup(source.keys[a:b]) for table, source, (a, b) in zip(self.frequencies, sources, bounds)]
        adjusted = [table.scores(counts)[1] for table, (_, counts) in zip(self.frequencies, found)]
        scores = softmax(self.weights @ np.log(adjusted) + self.bias)
        label = int(scores.argmax())
        evidence = []
        for table, source, (start, _), (places, counts) in zip(self.frequencies, sources, bounds, found):
            totals = counts.sum(axis=1)
            for i in strongest((counts[:, label] - totals * table.rates[label]) / totals**table.smoothing.damping):
                name = in_usual_spellings(source.name(start + places[i]))
                evidence.append(f"{name}: {LABELS[label]} in {counts[i, label]} of {totals[i]}")
        return Inference(scores, evidence)
