"""Saito, Yamamoto and Sekine's phrasal patterns: three or more bunsetsu of a sentence pair, at four levels."""

from functools import cache
from itertools import product

import numpy as np

from ..grammar.phrases import Phrase
from ..grammar.sentences import Sentence
from ..grammar.words import ADJECTIVE, ADVERB, AUXILIARY, NA_ADJECTIVE, NOUN, PARTICLE, STOP, VERB, Word
from ..tables.keys import hashes, pair_keys

LEVELS = "ABCD"
_COORDINATING = ("と", "や", "とか", "")


class Skeleton:
    """A sentence's first and last phrases that may be in a pattern, at most `cap` of them, at each level."""

    def __init__(self, sentence: Sentence, phrases: list[Phrase], cap: int) -> None:
        kept = [phrase for phrase in _undeleted(phrases) if phrase.tail or phrase.marker or _stands(phrase, sentence)]
        if len(kept) > cap:
            kept = [kept[0], *kept[len(kept) - cap + 1 :]]
        self.texts = [_levels(phrase, sentence) for phrase in kept] + [("",) * len(LEVELS)] * (cap - len(kept))
        self.members, weights = _subsets(cap)
        flat = [text for levels in self.texts for text in levels]
        # By subset and level: its hash, and whether each of its phrases has something left.
        self.hashes = weights @ hashes(flat).reshape(cap, -1)
        self.whole = ~(self.members @ np.array([not text for text in flat]).reshape(cap, -1))

    def name(self, subset: int, level: int) -> str:
        return " … ".join(levels[level] for levels, member in zip(self.texts, self.members[subset]) if member)


class Patterns:
    def __init__(self, first: Skeleton, second: Skeleton) -> None:
        self.first, self.second = first, second
        self._places = (first.whole[:, None] & second.whole & _long_enough(len(first.texts))).nonzero()
        left, right, level = self._places
        keys = pair_keys(first.hashes[left, level], second.hashes[right, level])
        self.keys, self._firsts = np.unique(keys, return_index=True)  # levels often coincide

    def name(self, i: int) -> str:
        left, right, level = (axis[self._firsts[i]] for axis in self._places)
        return f"pattern {self.first.name(left, level)} / {self.second.name(right, level)}"


def _undeleted(phrases: list[Phrase]) -> list[Phrase]:
    """Without の-modifiers, conjuncts before the last, and all that depends on either."""
    deleted = set()
    for phrase in reversed(phrases):
        parent = phrase.parent
        joins_nouns = phrase.kind == NOUN and parent is not None and parent.is_nominal and phrase.label == "nmod"
        if phrase.marker == "の" or parent in deleted or (joins_nouns and phrase.marker in _COORDINATING):
            deleted.add(phrase)
    return [phrase for phrase in phrases if phrase not in deleted]


def _stands(phrase: Phrase, sentence: Sentence) -> bool:
    return phrase.kind == ADVERB or sentence.words[phrase.end - 1].kind == STOP


def _levels(phrase: Phrase, sentence: Sentence) -> tuple[str, ...]:
    ending = "".join([word.text for word in phrase.tail[-6:] if word.kind in (PARTICLE, AUXILIARY)]) or phrase.marker
    if sentence.words[phrase.end - 1].kind == STOP:
        ending += sentence.words[phrase.end - 1].text
    shown = _levels_that_show(phrase.word)
    return (phrase.word.key + ending,) * shown + (ending,) * (len(LEVELS) - shown)


def _levels_that_show(word: Word) -> int:
    """No level has a common noun. B drops verbal and proper nouns, C verbs and adjectives, D the rest."""
    if "サ変" in word.tag or "固有名詞" in word.tag:
        return 1
    if word.tag.startswith(("名詞-普通名詞", "接尾辞-名詞的")):
        return 0
    return 2 if word.kind in (VERB, ADJECTIVE, NA_ADJECTIVE) else 3


@cache
def _subsets(cap: int) -> tuple[np.ndarray, np.ndarray]:
    """Each non-empty subset's members, and the factors by which their hashes add up to its own, in order."""
    members = np.array(list(product((False, True), repeat=cap))[1:])
    return members, hashes(map(str, range(cap + 1)))[members.cumsum(axis=1)] * members


@cache
def _long_enough(cap: int) -> np.ndarray:
    sizes = _subsets(cap)[0].sum(axis=1)
    return (sizes[:, None] + sizes >= 3)[:, :, None]
