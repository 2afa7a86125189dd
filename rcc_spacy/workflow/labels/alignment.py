"""Lines a labelled text's character offsets up with the words of its parse."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from spacy.strings import StringStore
from spacy.tokens import Doc, DocBin

from ...grammar.sentences import Grammar, Sentence
from ...pipeline.parsed import ParsedText
from .texts import LabelledText


class Answer(NamedTuple):
    """Any of the places is right. A question with several such answers learns their weights as a distribution."""

    places: Sequence[int]  # among the outputs of the question's rows
    weight: float = 1.0


class Example(NamedTuple):
    """What a model is asked about (a Draft, a Boundary or a ClausePair), and the right answers."""

    item: Any
    answers: list[Answer]
    origin: LabelledText
    label: Any = None  # the ClauseLabel, if there is one


@dataclass
class Aligned:
    labels: LabelledText
    text: ParsedText
    token_starts: list[int]
    token_ends: list[int]

    @classmethod
    def from_doc(cls, labels: LabelledText, doc: Doc, grammar: Grammar) -> Aligned:
        starts, lengths = doc.to_array(["IDX", "LENGTH"]).reshape(-1, 2).T
        return cls(labels, ParsedText(grammar.read(doc)), starts.tolist(), (starts + lengths).tolist())

    @classmethod
    def from_shard(cls, texts: Iterable[LabelledText], shard: DocBin, grammar: Grammar) -> Iterator[Aligned]:
        strings = StringStore(shard.strings)
        for labels, rows, spaces, sentences in zip(texts, shard.tokens, shard.spaces, grammar.read_shard(shard)):
            lengths = np.array([len(strings[orth]) for orth in rows[:, 0].tolist()], int)
            ends = (lengths + spaces[:, 0]).cumsum() - spaces[:, 0]
            yield cls(labels, ParsedText(sentences), (ends - lengths).tolist(), ends.tolist())

    def bounds(self, sentence: Sentence, start: int, end: int) -> tuple[int, int]:
        """The characters of the words from `start` up to `end`."""
        return self.token_starts[sentence.tokens[start]], self.token_ends[sentence.last_tokens[end - 1]]
