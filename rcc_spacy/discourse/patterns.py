"""Saito, Yamamoto and Sekine's phrasal patterns: three or more bunsetsu of a sentence pair, at four levels."""

from collections.abc import Sequence
from functools import cache
from itertools import compress, product

import numpy as np

from ..grammar.phrases import Phrase
from ..grammar.sentences import Sentence
from ..grammar.words import ADJECTIVE, ADVERB, AUXILIARY, NA_ADJECTIVE, NOUN, PARTICLE, STOP, VERB, Word
from ..ml.keys import KEY_BITS, Keys, hashes, pair_keys

LEVELS = "ABCD"
_COORDINATING = ("と", "や", "とか", "")
_BLANK = hashes([""])

Skeleton = list[tuple[str, ...]]  # each phrase at each level


def skeleton(sentence: Sentence, phrases: list[Phrase], cap: int) -> Skeleton:
    """The first and the last phrases that may be in a pattern, `cap` in all; blanks make up the number."""
    kept = [phrase for phrase in _undeleted(phrases) if phrase.tail or phrase.marker or _stands(phrase, sentence)]
    if len(kept) > cap:
        kept = [kept[0], *kept[len(kept) - cap + 1 :]]
    return [_levels(phrase, sentence) for phrase in kept] + [("",) * len(LEVELS)] * (cap - len(kept))


def patterns(firsts: Sequence[Skeleton], seconds: Sequence[Skeleton]) -> Keys:
    """A row for each pair of sentences."""
    count, cap = len(firsts), len(firsts[0])
    members, weights = _subsets(cap)
    texts = [text for side in (*firsts, *seconds) for levels in side for text in levels]
    hashed = hashes(texts).reshape(2, count, cap, len(LEVELS))
    # By row, subset and level: its hash, and whether each of its phrases has something left.
    first_hashes, second_hashes = weights @ hashed
    first_whole, second_whole = ~(members @ (hashed == _BLANK))
    both_whole = first_whole[:, :, None] & second_whole[:, None]  # by row, the two subsets and level
    rows, left, right, level = (both_whole & _long_enough(cap)).nonzero()
    keys = pair_keys(first_hashes[rows, left, level], second_hashes[rows, right, level])
    row_and_key = rows << KEY_BITS | keys.view(np.int64)
    distinct = np.unique(row_and_key, return_index=True)[1]  # levels often coincide

    def name(i: int) -> str:
        i = int(distinct[i])
        sides = (compress(side[rows[i]], members[subset[i]]) for side, subset in ((firsts, left), (seconds, right)))
        return "pattern " + " / ".join(" … ".join(levels[level[i]] for levels in side) for side in sides)

    return Keys(rows[distinct], keys[distinct], name)


def _undeleted(phrases: list[Phrase]) -> list[Phrase]:
    """Without の-modifiers, conjuncts before the last, and all that depends on either."""
    deleted = set()
    for phrase in reversed(phrases):
        parent = phrase.parent
        joins_nouns = phrase.label == "nmod" and phrase.kind == NOUN and parent is not None and parent.is_nominal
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
