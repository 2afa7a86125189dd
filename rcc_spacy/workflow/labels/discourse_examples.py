"""From labelled boundaries and links to examples."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ...discourse.connectives import Connectives
from ...discourse.inference import boundaries_of
from ...discourse.labels import CONTRAST, LINK_CLASSES, SENSES
from ...discourse.questions import CROWD, READER, clause_pairs
from ...discourse.segments import Segmenter
from .. import gold
from .alignment import Aligned, Answer, Example
from .texts import LabelledText, LinkLabel

_UNASKED = 0.3  # the weight of "no link" at a place that the labeller was not shown as a clause's end


def judge_of(labels: LabelledText) -> str:
    return CROWD if labels.source == gold.CROWD else READER


def label_of_link(example: Example) -> str | None:
    """The one with the most weight."""
    return LINK_CLASSES[max(example.answers, key=lambda answer: answer.weight).places[0]][0]


def boundary_examples(texts: Iterable[Aligned], connectives: Connectives) -> Iterator[Example]:
    for text in texts:
        answers: dict[int, list[Answer]] = defaultdict(list)
        for label in text.labels.boundaries:
            answers[text.labels.edge(label.at)].append(
                Answer([SENSES.index(sense) for sense in label.senses], label.weight)
            )
        for boundary in boundaries_of(text.text, connectives) if answers else ():
            if own := answers.get(text.labels.edge(text.bounds(boundary.second, 0, 1)[0])):
                yield Example(boundary, own, text.labels)


def link_examples(texts: Iterable[Aligned], segmenter: Segmenter) -> Iterator[Example]:
    for text in texts:
        if text.labels.ends:
            yield from _link_examples(text, segmenter)


def _link_examples(text: Aligned, segmenter: Segmenter) -> Iterator[Example]:
    labels, segments = text.labels, segmenter(text.text)
    ends = [text.labels.edge(text.bounds(text.text.sentences[s.sentence], s.start, s.end)[1]) for s in segments]
    numbers = {id(segment): i for i, segment in enumerate(segments)}

    def holding(offset: int) -> int:
        return bisect_left(ends, text.labels.edge(offset))

    asked, is_directed = set(map(holding, labels.ends)), judge_of(labels) != CROWD
    answers: dict[tuple[int, int], list[Answer]] = defaultdict(list)
    for link in labels.links:
        source, target = holding(link.source), holding(link.target)
        answers[min(source, target), max(source, target)].append(_answer(link, source > target, is_directed))
    for pair in clause_pairs(text.text, segments):
        places = numbers[id(pair.earlier)], numbers[id(pair.later)]
        # The crowd's clauses are longer than ours, and it was never asked about the inside of one.
        is_inside = not is_directed and not asked.intersection(range(*places))
        # Nor does a labeller's silence speak against a cue that was not shown as a clause's end.
        is_unseen_cue = pair.earlier.cue and pair.earlier.cue.label and places[0] not in asked
        if not is_inside and not is_unseen_cue:
            no_link = Answer([0], 1.0 if asked.issuperset(places) else _UNASKED)
            yield Example(pair, answers.get(places, [no_link]), labels)


def _answer(link: LinkLabel, is_backward: bool, is_directed: bool) -> Answer:
    either_way = not is_directed or link.label in (None, CONTRAST)
    fitting = [label == link.label and (either_way or backward == is_backward) for label, backward in LINK_CLASSES]
    return Answer([i for i, fits in enumerate(fitting) if fits], link.weight)
