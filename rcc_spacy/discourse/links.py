"""Finds the links between clauses, by the encoder or by rule, and keeps them in step with the sentences' relations."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax, softmax
from spacy.util import minibatch

from ..ml.corrections import NONE, Corrections, Verdicts
from ..ml.encoder import Encoder
from ..ml.mixing import Mix
from ..ml.network import Features
from ..ml.questions import Row
from ..pipeline.parsed import ParsedText, consult
from ..tables.archives import Arrays
from .inference import Inference
from .labels import CAUSE_EFFECT, CONTRAST, LINK_CLASSES, LINK_LABELS
from .questions import LINK, LINK_JUDGES, ClausePair, clause_pairs, link_question
from .segments import Segment, Segmenter

_BATCH = 2048  # pairs; bounds the memory for a long Doc
ALSO_RELATIONS = (CAUSE_EFFECT, CONTRAST)
CLASSES_TO_LABELS = np.array([[label == own for label in LINK_LABELS] for own, _ in LINK_CLASSES], float)


class Link(NamedTuple):
    source: Segment
    target: Segment
    label: str
    score: float
    evidence: list[str]

    @property
    def later_sentence(self) -> int:
        return max(self.source.sentence, self.target.sentence)


Relations = Mapping[int, Inference]  # by the number of their second sentence


def marked_pairs(text: ParsedText, segments: Sequence[Segment]) -> Iterator[ClausePair]:
    """Each clause with a cue, and the clause that the parser attaches it to."""
    for i, segment in enumerate(segments):
        if segment.cue and segment.cue.label and segment.governor:
            yield ClausePair(text, segment, segments[i + segment.governor], segment.governor)


class LinkRules:
    """The links that a cue marks, and one between the main clauses for each cause or contrast between sentences."""

    def __init__(self, segmenter: Segmenter, rates: Arrays) -> None:
        self.segmenter, self.rates = segmenter, rates

    def __call__(self, text: ParsedText, relations: Relations) -> list[Link]:
        segments, links = self.segmenter(text), []
        for _, source, target, _ in marked_pairs(text, segments):
            assert source.cue and source.cue.label
            label = source.cue.label
            score = self.rates["cues"].get(source.cue.name, self.rates["labels"][label])
            links.append(Link(source, target, label, score, [f"the lexicon lists {source.cue.text} under {label}"]))
        main = {segment.sentence: segment for segment in segments}
        for number, relation in relations.items():
            if relation.label in ALSO_RELATIONS:
                score = relation.scores.max() * self.rates["main_clauses"]
                links.append(_across(main[number - 1], main[number], relation, score))
        return links


class LinkModel:
    def __init__(
        self, segmenter: Segmenter, arrays: Arrays, encoder: Encoder, threads: int = 1, corrections: Corrections = NONE
    ) -> None:
        self.segmenter, self.encoder, self.threads, self.corrections = segmenter, encoder, threads, corrections
        self.mixes, self.threshold = Mix.all_in(arrays, "default", [LINK]), arrays.get(f"default.{LINK}.threshold")

    def __call__(self, text: ParsedText, relations: Relations) -> list[Link]:
        pairs = list(clause_pairs(text, self.segmenter(text)))
        if not pairs:
            return []
        logits = np.concatenate([self.verdicts(batch).logits for batch in minibatch(pairs, _BATCH)])
        links = []
        for row, place, score in self.choose(pairs, logits, {i: relation.label for i, relation in relations.items()}):
            (_, earlier, later, _), (label, is_backward) = pairs[row], LINK_CLASSES[place]
            assert label
            if pairs[row].sentences_apart == 1 and label in ALSO_RELATIONS:
                links.append(_across(earlier, later, relations[later.sentence], score))
            else:
                source, target = (later, earlier) if is_backward else (earlier, later)
                links.append(Link(source, target, label, score, []))
        return links

    def choose(
        self, pairs: Sequence[ClausePair], logits: np.ndarray, relations: Mapping[int, str]
    ) -> Iterator[tuple[int, int, float]]:
        """The row, class and score of each link. Neighbours have a cause or a contrast just where their relation is."""
        classes = softmax(logits, axis=1)
        scores = classes @ CLASSES_TO_LABELS
        is_likely = (scores >= self.threshold) & (scores == scores.max(axis=1, keepdims=True))
        neighbours = defaultdict(list)
        for row, pair in enumerate(pairs):
            if pair.sentences_apart == 1:
                neighbours[pair.sentence].append(row)
        for number, rows in neighbours.items():
            for label, column in zip(ALSO_RELATIONS, map(LINK_LABELS.index, ALSO_RELATIONS)):
                if label != relations.get(number):
                    is_likely[rows, column] = False
                elif not is_likely[rows, column].any():
                    is_likely[rows[scores[rows, column].argmax()], column] = True
        for row, column in np.argwhere(is_likely).tolist():
            yield row, int((classes[row] * CLASSES_TO_LABELS[:, column]).argmax()), float(scores[row, column])

    def verdicts(self, pairs: Sequence[ClausePair]) -> Verdicts:
        logits, sizes = self.mixes[LINK](self.opinions(pairs)), np.ones(len(pairs), int)
        return self.corrections(LINK, Verdicts(logits, sizes, lambda: Features.named([*map(_names, pairs)])))

    def opinions(self, pairs: Sequence[ClausePair]) -> list[np.ndarray]:
        rows = log_softmax(consult(self.encoder, self.threads, LINK, pairs, _questions), axis=1)
        return list(rows.reshape(len(pairs), len(LINK_JUDGES), -1).swapaxes(0, 1))


def _questions(pair: ClausePair) -> list[Row]:
    return [row for judge in LINK_JUDGES for row in link_question(pair, judge)]


def _names(pair: ClausePair) -> list[str]:
    """What a user's correction can depend on: how each clause ends, and how the two stand to each other."""
    earlier, later = pair.earlier, pair.later
    place = f"{pair.sentences_apart} {earlier.governor == pair.distance} {earlier.governor is later.governor is None}"
    first, second = (pair.text.sentences[segment.sentence].words for segment in (earlier, later))
    return [
        place,
        f"{place} cue {earlier.cue and earlier.cue.name}",
        f"{place} ending {first[earlier.end - 1].key}",
        f"{place} predicate {first[earlier.predicate].key}",
        f"{place} later opening {second[later.start].key}",
        f"{place} later ending {second[later.end - 1].key}",
    ]


def _across(earlier: Segment, later: Segment, relation: Inference, score: float) -> Link:
    source, target = (later, earlier) if relation.is_reason and relation.label == CAUSE_EFFECT else (earlier, later)
    evidence = [f"the relation of their sentences is {relation.label} ({relation.scores.max():.2f})"]
    return Link(source, target, relation.label, float(score), evidence)
