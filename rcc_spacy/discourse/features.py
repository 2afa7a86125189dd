"""The default model's features of a sentence pair."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..grammar.phrases import Phrase
from ..grammar.predicates import is_negative, is_past
from ..grammar.sentences import Sentence
from ..grammar.words import NUMBER, PUNCTUATION
from ..tables.keys import hashes, keys_of, pair_keys
from ..tables.network import Features
from ..tables.vectors import WordVectors
from .patterns import Patterns, Skeleton
from .word_pairs import ContentWords, WordPairs

# A long sentence is read at its two ends only, which bounds the time for a pair.
_END_WORDS, _END_PHRASES = 40, 16
_PATTERN_CAP = 2
DENSE_WIDTH = 601  # each sentence's vector, and their similarity
_SIDES = ("first sentence", "second sentence")
_SIDE_HASHES = hashes(_SIDES)
_DEMONSTRATIVES = frozenset({"此れ", "其れ", "此の", "其の", "こう", "そう", "此処", "其処", "こんな", "そんな"})


def ends_of(sentence: Sentence, start: int = 0) -> list[Phrase]:
    """The first and last phrases from the word `start` on, which is after the connective if there is one."""
    phrases = sentence.phrases
    opening = [phrase for phrase in phrases[:_END_PHRASES] if phrase.start >= start]
    return opening + phrases[max(_END_PHRASES, len(phrases) - _END_PHRASES) :] or phrases[-1:]


class Profile:
    """What one sentence brings to a pair."""

    def __init__(self, sentence: Sentence, start: int = 0) -> None:
        phrases = ends_of(sentence, start)
        words = sentence.words
        start = phrases[0].start
        middle = start + _END_WORDS
        keys = [word.key for word in words[start:middle] + words[max(middle, len(words) - _END_WORDS) :]]
        last, first = phrases[-1], phrases[0]
        self.content = ContentWords(sentence, phrases)
        self.skeleton = Skeleton(sentence, phrases, _PATTERN_CAP)
        self.words = {word.removesuffix("(neg)") for word in self.content.names}
        self.names_and_nouns = {phrase.word.key for phrase in phrases if phrase.is_nominal}
        self.length = (len(words) - start).bit_length()
        self.predicate = last.word.key
        self.opening = first.word.key if first.word.key in _DEMONSTRATIVES else first.word.tag
        self.topic = next((phrase.word.key for phrase in phrases[:4] if phrase.marker.endswith(("は", "も"))), "")
        self.modality = " ".join([word.key for word in last.tail[-3:]])
        self.mood = "".join(
            ("past " if is_past(last) else "", "negative " if is_negative(last) else "", last.kind, " ", keys[-1])
        )
        self.has_number = NUMBER in keys
        tags = [word.tag for word in words[start : start + 3] if word.kind not in PUNCTUATION]
        shapes = [f"{phrase.kind}{phrase.marker}{'、' * phrase.comma}" for phrase in phrases]
        self.cues = [
            *(f"opens with {' '.join(keys[:size])}" for size in (1, 2, 3)),
            *(f"ends with {' '.join(keys[-size:])}" for size in (2, 3, 4, 5, 6)),
            *(f"opens as {' '.join(tags[:size])}" for size in (1, 3)),
            *(f"opens as {' '.join(shapes[:size])}" for size in (1, 2, 3)),
            *(f"has early {key}" for key in keys[1:5]),
            f"has the predicate {self.predicate}",
            f"has the topic {self.topic}",
            f"has the modality {self.modality}",
            f"is {self.mood}",
            f"has under {2**self.length} words",
        ]
        bag = {*keys, *(f"{a} {b}" for a, b in pairwise(keys))}
        self.names = self.cues + [f"has {name}" for name in sorted(bag)]
        self.hashes = hashes(self.names)
        self.values = np.full(len(self.names), min(1, 4 / len(bag) ** 0.5), np.float32)
        self.values[: len(self.cues)] = 1


class Pair:
    def __init__(self, first: Profile, second: Profile) -> None:
        self.profiles = first, second
        self.word_pairs = WordPairs(first.content, second.content)
        self.patterns = Patterns(first.skeleton, second.skeleton)
        self.joint = _joint_names(first, second)
        sides = [pair_keys(side, profile.hashes) for side, profile in zip(_SIDE_HASHES[:, None], self.profiles)]
        self.keys = np.concatenate([self.word_pairs.keys, self.patterns.keys, *sides, keys_of(self.joint)])
        paired = len(self.word_pairs.keys)
        self.values = np.concatenate(
            [
                np.full(paired, min(0.5, 2 / (paired + 1) ** 0.5), np.float32),
                np.full(len(self.patterns.keys), 0.5, np.float32),
                first.values,
                second.values,
                np.ones(len(self.joint), np.float32),
            ]
        )

    def name(self, i: int) -> str:
        """Says in words what `keys[i]` stands for."""
        for source in (self.word_pairs, self.patterns):
            if i < len(source.keys):
                return source.name(i)
            i -= len(source.keys)
        for side, profile in zip(_SIDES, self.profiles):
            if i < len(profile.names):
                return f"{side} {profile.names[i]}"
            i -= len(profile.names)
        return self.joint[i]


def _joint_names(first: Profile, second: Profile) -> list[str]:
    shared = sorted(first.words & second.words)
    tenths = [10 * len(shared) // (len(profile.words) + 1) for profile in (first, second)]
    negated = sum(name not in second.content.names for name in first.content.names if name in second.words)
    negated += sum(name not in first.content.names for name in second.content.names if name in first.words)
    return [
        f"{min(len(shared), 6)} shared words",
        f"tenths of the words shared {tenths[0]} / {tenths[1]}",
        f"{min(len(first.names_and_nouns & second.names_and_nouns), 4)} shared nouns",
        f"a shared word changes polarity: {bool(negated)}",
        f"same predicate: {first.predicate == second.predicate}, {first.mood} / {second.mood}",
        f"same modality: {first.modality == second.modality}",
        f"topic is the same: {first.topic == second.topic}, known: {second.topic in first.names_and_nouns}, "
        f"given: {bool(first.topic)} / {bool(second.topic)}",
        f"modality {first.modality} / {second.modality}",
        f"predicates {first.predicate} / {second.predicate}",
        f"modality {first.modality} / opening {second.opening}",
        f"openings {first.opening} / {second.opening}",
        f"lengths {first.length} / {second.length}",
        f"numbers {first.has_number} / {second.has_number}",
        *(f"shared word {word}" for word in shared[:6]),
    ]


def features(pairs: Sequence[Pair], vectors: WordVectors) -> Features:
    bags = [sorted(profile.words) or [""] for pair in pairs for profile in pair.profiles]
    sizes = np.array([len(bag) for bag in bags])
    summed = np.add.reduceat(vectors(word for bag in bags for word in bag), sizes.cumsum() - sizes)
    summed /= np.linalg.norm(summed, axis=1, keepdims=True) + 1e-6
    similarity = np.einsum("ij,ij->i", summed[::2], summed[1::2])
    return Features(
        np.concatenate([pair.keys for pair in pairs]),
        np.array([len(pair.keys) for pair in pairs]),
        np.column_stack([summed.reshape(len(pairs), -1) * 4, similarity * 4 - 2]),
        np.concatenate([pair.values for pair in pairs]),
    )
