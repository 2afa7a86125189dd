"""All tasks' examples from labelled texts."""

from collections.abc import Iterable, Mapping, Sequence

from ...clauses.nouns import Nouns
from ...discourse.questions import LINK, RELATION
from ...discourse.segments import Segmenter
from .alignment import Aligned, Example
from .clause_examples import clause_examples
from .discourse_examples import boundary_examples, link_examples


def all_examples(texts: Sequence[Aligned], lexicons: Mapping[str, str]) -> dict[str, list[Example]]:
    segmenter = Segmenter(lexicons)
    return clause_examples(texts, Nouns(lexicons).formal) | {
        RELATION: list(boundary_examples(texts, segmenter.connectives)),
        LINK: list(link_examples(texts, segmenter)),
    }


def in_split(texts: Iterable[Aligned], split: str) -> list[Aligned]:
    return [text for text in texts if text.labels.split == split]
