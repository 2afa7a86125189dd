"""Measures the rules for links, and fits the encoder's mix and threshold for them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.special import softmax
from sklearn.metrics import precision_recall_curve

from ...discourse.labels import LINK_CLASSES, LINK_LABELS
from ...discourse.links import ALSO_RELATIONS, CLASSES_TO_LABELS, LinkModel
from ...discourse.questions import LINK, LINK_JUDGES
from ...discourse.segments import Segmenter
from ...ml.encoder import Encoder
from ...ml.mixing import Mix
from ...tables.archives import Arrays, group, nest
from ..labels.alignment import Example
from ..labels.discourse_examples import label_of_link
from .learning import fit_mix

_PRIOR_WEIGHT = 5  # examples' worth, by which a rare cue's rate leans toward its label's
_ENOUGH_LINKS = 200  # to choose a threshold by


def link_rates(examples: Iterable[Example]) -> Arrays:
    """How often each cue's link is right, and how often a link between two sentences joins their main clauses."""
    by_cue: dict[tuple[str, str], list[bool]] = defaultdict(list)
    across: dict[tuple[int, int, str], bool] = defaultdict(bool)
    for example in examples:
        pair, label = example.item, label_of_link(example)
        cue = pair.earlier.cue
        if cue and cue.label and pair.earlier.governor == pair.distance:
            by_cue[cue.name, cue.label].append(label == cue.label)
        if pair.sentences_apart == 1 and label in ALSO_RELATIONS:
            across[id(pair.text), pair.later.sentence, label] |= pair.earlier.governor is pair.later.governor is None
    labels = {
        label: _rate([right for (_, own), rights in by_cue.items() if own == label for right in rights], 0.5)
        for label in LINK_LABELS
    }
    cues = {name: _rate(rights, labels[label]) for (name, label), rights in sorted(by_cue.items())}
    return {"cues": cues, "labels": labels, "main_clauses": _rate(list(across.values()), 0.5)}


def _rate(outcomes: Sequence[bool], prior: float) -> float:
    return round((sum(outcomes) + _PRIOR_WEIGHT * prior) / (len(outcomes) + _PRIOR_WEIGHT), 3)


def link_mix(segmenter: Segmenter, encoder: Encoder, tuning: Sequence[Example], start: Arrays | None = None) -> Arrays:
    """With the threshold that gives the best F1."""
    name, answers = f"default.{LINK}", [example.answers for example in tuning]
    kept = group(start or {}, name)
    labels = [label_of_link(example) for example in tuning]
    if len(labels) - labels.count(None) < _ENOUGH_LINKS:
        return nest(**{name: kept or Mix.average(len(LINK_JUDGES), len(LINK_CLASSES))._asdict() | {"threshold": 0.5}})
    opinions = LinkModel(segmenter, {}, encoder).opinions([example.item for example in tuning])
    mix = fit_mix(opinions, np.ones(len(tuning), int), answers, Mix.found_in(start or {}, name))
    scores = softmax(mix(opinions), axis=1) @ CLASSES_TO_LABELS
    wanted = np.array([[label == own for own in LINK_LABELS] for label in labels])
    precision, recall, thresholds = precision_recall_curve(wanted.ravel(), scores.ravel())
    threshold = thresholds[(precision * recall / (precision + recall + 1e-9))[:-1].argmax()]
    return nest(**{name: mix._asdict() | {"threshold": round(float(threshold), 2)}})
