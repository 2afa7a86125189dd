"""What both components read off a Doc. The first to run leaves it for the second, so the encoder runs once."""

import threading
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Protocol
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc

from ..grammar.sentences import COLUMNS, Grammar, Sentence
from ..ml.encoder import Encoder
from ..ml.pieces import Spelling, Vocabulary
from ..ml.questions import Questions, Row


class ParsedText:
    """A text's sentences and, once a model has asked for them, its pieces and their vectors."""

    spelling: Spelling
    vectors: np.ndarray

    def __init__(self, sentences: list[Sentence]) -> None:
        self.sentences = sentences
        self.encoder: Encoder | None = None

    def spell(self, vocabulary: Vocabulary) -> Spelling:
        self.spelling = vocabulary.spell([[word.text for word in sentence.words] for sentence in self.sentences])
        return self.spelling


class AboutText(Protocol):
    @property
    def text(self) -> ParsedText: ...


def consult[Item: AboutText](
    encoder: Encoder, threads: int, task: str, items: Sequence[Item], rows: Callable[[Item], list[Row]]
) -> np.ndarray:
    """The encoder's logits for each row of each item. A text is encoded when the first question is put about it."""
    unread = [text for text in dict.fromkeys(item.text for item in items) if text.encoder is not encoder]
    for text, vectors in zip(unread, encoder.read([text.spell(encoder.vocabulary) for text in unread], threads)):
        text.encoder, text.vectors = encoder, vectors
    by_text = groupby(items, lambda item: item.text)
    return np.concatenate([encoder.ask(task, text.vectors, Questions.of(map(rows, own))) for text, own in by_text])


class _LastBatch(threading.local):
    def __init__(self) -> None:
        self.texts: WeakKeyDictionary[Doc, tuple[object, ParsedText]] = WeakKeyDictionary()


_last_batch = _LastBatch()


def read_docs(docs: Sequence[Doc], grammar: Grammar) -> list[ParsedText]:
    """Only a thread's last batch is kept, and only until it is used again, so memory stays flat."""
    left, _last_batch.texts = _last_batch.texts, WeakKeyDictionary()
    texts = []
    for doc in docs:
        state = grammar.spellings, grammar.compound_particles, doc.to_array(COLUMNS).tobytes()
        earlier, text = left.get(doc, (None, None))
        if text is None or earlier != state:
            text = ParsedText(grammar.read(doc))
            _last_batch.texts[doc] = state, text
        texts.append(text)
    return texts
