"""Saito, Yamamoto and Sekine's word pairs: one content word from each sentence, with its polarity."""

import numpy as np

from ..grammar.phrases import Phrase
from ..grammar.predicates import is_negative
from ..grammar.sentences import Sentence
from ..grammar.words import ADJECTIVE, NA_ADJECTIVE, VERB, Word
from ..tables.keys import hashes, pair_keys

MAX_WORDS = 24
_NOUN, _VERBAL_NOUN, _VERB, _ADJECTIVE = range(4)
_CLASSES = {VERB: _VERB, ADJECTIVE: _ADJECTIVE, NA_ADJECTIVE: _ADJECTIVE}
_PAIRED = np.eye(4, dtype=bool)
_PAIRED[_VERB, [_VERBAL_NOUN, _ADJECTIVE]] = _PAIRED[[_VERBAL_NOUN, _ADJECTIVE], _VERB] = True


class ContentWords:
    """A sentence's last MAX_WORDS distinct content words; a negated one ends in "(neg)"."""

    def __init__(self, sentence: Sentence, phrases: list[Phrase]) -> None:
        found = {}
        for phrase in phrases:
            mark = "(neg)" if phrase.tail and is_negative(phrase) else ""
            for word in sentence.words[max(phrase.start, phrase.head - 3) : phrase.head + 1]:
                if (word_class := _class_of(word)) is not None:
                    found[word.key + mark] = word_class
        self.names = list(found)[-MAX_WORDS:]
        self.classes = np.array(list(found.values())[-MAX_WORDS:], np.intp)
        self.hashes = hashes(self.names)


class WordPairs:
    def __init__(self, first: ContentWords, second: ContentWords) -> None:
        self.first, self.second = first, second
        self._left, self._right = _PAIRED[first.classes[:, None], second.classes].nonzero()
        self.keys = pair_keys(first.hashes[self._left], second.hashes[self._right])

    def name(self, i: int) -> str:
        return f"word pair {self.first.names[self._left[i]]} / {self.second.names[self._right[i]]}"


def _class_of(word: Word) -> int | None:
    if word.tag.startswith("名詞-普通名詞"):
        return _VERBAL_NOUN if "サ変" in word.tag else _NOUN
    return _CLASSES.get(word.kind)
