"""The answer that a model's records give to each question, which is not always its likeliest output."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from ...clauses.outcomes import GAPS
from ...clauses.questions import HEAD, OUTCOME
from ...discourse.labels import LABEL_OF_SENSE
from ...discourse.links import ALSO_RELATIONS, LinkModel
from ...discourse.questions import RELATION
from ...ml.corrections import Verdicts
from ...ml.mixing import grouped_softmax
from ..labels.alignment import Example
from ..labels.discourse_examples import label_of_link


def grouped_choices(task: str, verdicts: Verdicts, _: Sequence[Example]) -> list[int]:
    """The likeliest output of the likeliest group: a clause or none, inner or outer, a label in either direction."""
    choices = []
    for own in np.split(grouped_softmax(verdicts.logits, verdicts.sizes), verdicts.sizes.cumsum()[:-1]):
        chances, places = own.ravel(), np.arange(own.size)
        by_task: dict[str, np.ndarray] = {HEAD: places > 0, OUTCOME: places >= len(GAPS), RELATION: LABEL_OF_SENSE}
        groups = by_task.get(task, places)
        choices.append(int((chances * (groups == np.bincount(groups, chances).argmax())).argmax()))
    return choices


def link_choices(model: LinkModel, verdicts: Verdicts, examples: Sequence[Example]) -> list[int]:
    """Two neighbouring sentences are given the relation that the user's links across them have."""
    choices = [0] * len(examples)
    for _, group in groupby(range(len(examples)), lambda i: examples[i].item.text):
        rows = list(group)
        across = ((examples[i].item, label_of_link(examples[i])) for i in rows if examples[i].item.sentences_apart == 1)
        labels = {pair.sentence: label for pair, label in across if label and label in ALSO_RELATIONS}
        for row, place, _ in model.choose([examples[i].item for i in rows], verdicts.logits[rows], labels):
            choices[rows[row]] = place
    return choices
