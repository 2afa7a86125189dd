"""What the encoder learns from: a text's pieces, the questions about it, and their right answers."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...clauses.model import OUTPUTS as CLAUSE_OUTPUTS
from ...clauses.questions import QUESTIONS
from ...discourse.labels import LINK_CLASSES, SENSES
from ...discourse.questions import LINK, READER, RELATION, link_question, relation_question
from ...ml.pieces import Vocabulary, framed, windows
from ...ml.questions import Questions, Row
from ...pipeline.parsed import ParsedText
from ..labels.alignment import Answer, Example
from ..labels.discourse_examples import judge_of
from ..labels.files import RAW

OUTPUTS = {**CLAUSE_OUTPUTS, RELATION: len(SENSES), LINK: len(LINK_CLASSES)}


class Lesson(NamedTuple):
    questions: Questions
    answers: Sequence[Sequence[Answer]]  # of each question
    lean: np.ndarray | None = None  # added to every row's logits in training, so that the model need not learn it


class Exercise(NamedTuple):
    source: str
    ids: np.ndarray
    starts: list[int]
    lessons: dict[str, Lesson]  # by task

    def frames(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """The same windows as in use: each one's pieces, and the places of those that are kept."""
        return [framed(self.ids, window) for window in windows(self.starts)]


def exercises(examples: Mapping[str, Iterable[Example]], vocabulary: Vocabulary) -> list[Exercise]:
    """One for each text, with the lessons of all tasks."""
    by_text: dict[ParsedText, dict[str, list[Example]]] = defaultdict(lambda: defaultdict(list))
    for task, own in examples.items():
        for example in own:
            by_text[example.item.text][task].append(example)
    leans = _written_leans([example for tasks in by_text.values() for example in tasks.get(RELATION, ())])
    found = []
    for text, tasks in by_text.items():
        spelling, source = text.spell(vocabulary), next(iter(tasks.values()))[0].origin.source
        lessons = {
            task: Lesson(
                Questions.of(_question(task, example) for example in own),
                [example.answers for example in own],
                leans.get(source) if task == RELATION else None,
            )
            for task, own in tasks.items()
        }
        found.append(Exercise(source, spelling.ids, spelling.starts, lessons))
    return found


def _question(task: str, example: Example) -> list[Row]:
    if task == RELATION:
        return relation_question(example.item.text.spelling, example.item.sentence, judge_of(example.origin))
    return link_question(example.item, judge_of(example.origin)) if task == LINK else QUESTIONS[task](example.item)


def _written_leans(examples: Sequence[Example]) -> dict[str, np.ndarray]:
    """Passages written for the rare relations must not make those seem common in running text."""
    counts: dict[str, np.ndarray] = defaultdict(lambda: np.ones(len(SENSES)))
    for example in examples:
        if judge_of(example.origin) == READER:
            source = example.origin.source
            counts[RAW if source.startswith(RAW) else source][example.answers[0].places[0]] += 1
    running = counts[RAW]
    return {source: np.log(own / running) for source, own in counts.items()}
