"""The default model: a network trained on pairs that had a connective, and a second that fits it to running text."""

from collections.abc import Sequence

import numpy as np

from ..tables.network import Features, Network, softmax
from ..tables.store import Arrays, group
from ..tables.vectors import WordVectors
from . import LABELS
from .features import Pair, Profile, features
from .inference import Boundary, Inference, strongest

# The text network has an output for each of these, and a last one for "neither".
MARKED = [LABELS.index("CAUSE_EFFECT"), LABELS.index("CONTRAST")]


def stacked(rows: Features, logits: np.ndarray) -> Features:
    """The text network's input: the same features, and the first network's opinion."""
    return rows._replace(dense=np.hstack([rows.dense, 2 * (logits - logits.mean(axis=1, keepdims=True))]))


def text_scores(logits: np.ndarray, text_logits: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """Cause and contrast get the text network's probabilities, and the other labels share the rest."""
    marked = softmax(text_logits)
    scores = softmax(logits) * prior
    scores[:, MARKED] = 0
    scores *= marked[:, -1:] / scores.sum(axis=1, keepdims=True)
    scores[:, MARKED] = marked[:, :-1]
    return scores


class DefaultModel:
    def __init__(self, arrays: Arrays, vectors: WordVectors, prior: str) -> None:
        self.vectors, self.prior = vectors, arrays["text_prior"]
        self.uniform = Network.from_arrays(group(arrays, "uniform"))
        self.text = Network.from_arrays(group(arrays, "text")) if prior == "text" else None

    def __call__(self, boundaries: Sequence[Boundary]) -> list[Inference]:
        pairs = _pairs(boundaries)
        rows = features(pairs, self.vectors)
        forward = self.uniform.forward(rows)
        if self.text:
            text_forward = self.text.forward(stacked(rows, forward.logits))
            scores = text_scores(forward.logits, text_forward.logits, self.prior)
        else:
            scores = softmax(forward.logits)
        inferences = []
        for i, (pair, label) in enumerate(zip(pairs, scores.argmax(axis=1).tolist())):
            if self.text and label in MARKED:
                weights = self.text.contributions(text_forward, i, MARKED.index(label))
            else:
                weights = self.uniform.contributions(forward, i, label)
            split = len(pair.word_pairs.keys) + len(pair.patterns.keys)
            best = strongest(weights[:split]) + [split + place for place in strongest(weights[split:])]
            inferences.append(Inference(scores[i], [f"{pair.name(place)}: {weights[place]:+.2f}" for place in best]))
        return inferences


def _pairs(boundaries: Sequence[Boundary]) -> list[Pair]:
    """A sentence in running text is in two pairs, and is profiled once."""
    pairs, last, profile = [], None, None
    for boundary in boundaries:
        first = profile if profile and boundary.first is last else Profile(boundary.first)
        profile = Profile(boundary.second, boundary.start)
        last = None if boundary.start else boundary.second
        pairs.append(Pair(first, profile))
    return pairs
