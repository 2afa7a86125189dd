"""The feature networks' inputs: the features of a sentence pair."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..grammar.phrases import Phrase
from ..grammar.predicates import is_negative, is_past
from ..grammar.sentences import Sentence
from ..grammar.usual_spellings import in_usual_spellings
from ..grammar.words import NUMBER, PUNCTUATION
from ..ml.keys import Keys, hashes, keys_of, pair_keys
from ..ml.network import Features, Network
from ..ml.vectors import WordVectors
from .connectives import Cue
from .inference import Boundary, strongest
from .patterns import patterns, skeleton
from .word_pairs import NEGATED, content_words, word_pairs

# A long sentence is read at its two ends only, which bounds the time for a pair.
_END_WORDS, _END_PHRASES = 40, 16
_PATTERN_CAP = 2
DENSE_WIDTH = 601  # each sentence's vector, and their similarity
_SIDES = ("first sentence", "second sentence")
_DEMONSTRATIVES = frozenset({"此れ", "其れ", "此の", "其の", "こう", "そう", "此処", "其処", "こんな", "そんな"})


def after_opening(cue: Cue | None) -> int:
    """The networks learned from sentences whose opening connective was taken out."""
    return cue.end if cue and cue.opens else 0


def ends_of(sentence: Sentence, start: int = 0) -> list[Phrase]:
    """The first and last phrases from the word `start` on, which is after the connective if there is one."""
    phrases = sentence.phrases
    opening = [phrase for phrase in phrases[:_END_PHRASES] if phrase.start >= start]
    return opening + phrases[max(_END_PHRASES, len(phrases) - _END_PHRASES) :] or phrases[-1:]


class Profile:
    """What one sentence brings to a pair."""

    def __init__(self, sentence: Sentence, cue: Cue | None = None) -> None:
        phrases = ends_of(sentence, after_opening(cue))
        words = sentence.words
        start = phrases[0].start
        middle = start + _END_WORDS
        keys = [word.key for word in words[start:middle] + words[max(middle, len(words) - _END_WORDS) :]]
        last, first = phrases[-1], phrases[0]
        self.content = content_words(sentence, phrases)
        self.skeleton = skeleton(sentence, phrases, _PATTERN_CAP)
        self.words = {word.removesuffix(NEGATED) for word in self.content}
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
        shapes = [f"{phrase.kind}{phrase.marker}{'、' * phrase.comma}" for phrase in phrases[:3]]
        cues = [f"opens with {' '.join(keys[:size])}" for size in (1, 2, 3)]
        cues += [f"ends with {' '.join(keys[-size:])}" for size in (2, 3, 4, 5, 6)]
        cues += [f"opens as {' '.join(opening)}" for opening in (tags[:1], tags, shapes[:1], shapes[:2], shapes)]
        cues += [f"has early {key}" for key in keys[1:5]]
        cues += [f"has the predicate {self.predicate}", f"has the topic {self.topic}", f"is {self.mood}"]
        cues += [f"has the modality {self.modality}", f"has under {2**self.length} words"]
        cues += [f"has the connective {cue.text}"] if cue else []
        bag = dict.fromkeys([f"has {key}" for key in keys] + [f"has {a} {b}" for a, b in pairwise(keys)])
        self.names = [*cues, *bag]
        self.hashes = hashes(self.names)
        self.runs = (len(cues), len(bag))


class PairFeatures:
    """The rows that the networks read for a batch of pairs, and the way back from a key to its meaning."""

    def __init__(self, firsts: Sequence[Profile], seconds: Sequence[Profile], vectors: WordVectors) -> None:
        count = len(firsts)
        paired = word_pairs([first.content for first in firsts], [second.content for second in seconds])
        patterned = patterns([first.skeleton for first in firsts], [second.skeleton for second in seconds])
        (first, first_values), (second, second_values) = (_side(*side) for side in zip(_SIDES, (firsts, seconds)))
        joint = [_joint_names(*pair) for pair in zip(firsts, seconds)]
        names = [name for own in joint for name in own]
        both = Keys(np.repeat(np.arange(count), [len(own) for own in joint]), keys_of(names), names.__getitem__)
        self._blocks = paired, patterned, first, second, both
        # A long sentence's many words and word pairs each count for less.
        pair_counts = np.bincount(paired.rows, minlength=count)
        pair_values = np.minimum(0.5, 2 / np.sqrt(pair_counts + 1))[paired.rows]
        values = pair_values, np.full(len(patterned.keys), 0.5), first_values, second_values, np.ones(len(names))
        rows = np.concatenate([block.rows for block in self._blocks])
        self._order = rows.argsort(kind="stable")
        self.papers_keys = pair_counts + np.bincount(patterned.rows, minlength=count)  # how many lead each row
        self.rows = Features(
            np.concatenate([block.keys for block in self._blocks])[self._order],
            np.bincount(rows),
            _meanings(firsts, seconds, vectors),
            np.concatenate(values, dtype=np.float32)[self._order],
        )

    @classmethod
    def of(cls, boundaries: Sequence[Boundary], vectors: WordVectors) -> PairFeatures:
        """A sentence in running text is in two pairs, and is profiled once."""
        seconds = [Profile(boundary.second, boundary.cue) for boundary in boundaries]
        known = {id(boundary.second): profile for boundary, profile in zip(boundaries, seconds) if not boundary.cue}
        firsts = [known.get(id(boundary.first)) or Profile(boundary.first) for boundary in boundaries]
        return cls(firsts, seconds, vectors)

    def evidence(self, network: Network, rows: Features, outputs: np.ndarray) -> list[list[str]]:
        """For each pair, the paper's features and the others that weigh most for its output."""
        weights = network.contributions(network.inputs(rows), outputs)
        ends = rows.lengths.cumsum().tolist()
        found = []
        for start, papers, end in zip([0, *ends], self.papers_keys.tolist(), ends):
            runs = (start, start + papers), (start + papers, end)
            best = [low + place for low, high in runs for place in strongest(weights[low:high])]
            found.append([f"{self.name(place)}: {weights[place]:+.2f}" for place in best])
        return found

    def name(self, place: int) -> str:
        place = int(self._order[place])
        for block in self._blocks:
            if place < len(block.keys):
                break
            place -= len(block.keys)
        return in_usual_spellings(block.name(place))


def _side(side: str, profiles: Sequence[Profile]) -> tuple[Keys, np.ndarray]:
    """One sentence's own keys in each pair, and their values."""
    runs = np.array([profile.runs for profile in profiles])
    sizes = runs.sum(axis=1)
    rows, starts = np.repeat(np.arange(len(profiles)), sizes), sizes.cumsum() - sizes
    keys = pair_keys(hashes([side]), np.concatenate([profile.hashes for profile in profiles]))
    values = np.column_stack([np.ones(len(runs)), np.minimum(1, 4 / np.sqrt(runs[:, 1]))])

    def name(i: int) -> str:
        row = int(rows[i])
        return f"{side} {profiles[row].names[i - starts[row]]}"

    return Keys(rows, keys, name), np.repeat(values, runs.ravel())


def _joint_names(first: Profile, second: Profile) -> list[str]:
    shared = sorted(first.words & second.words)
    tenths = [10 * len(shared) // (len(profile.words) + 1) for profile in (first, second)]
    negated = any((word in first.content) != (word in second.content) for word in shared)
    return [
        f"{min(len(shared), 6)} shared words",
        f"tenths of the words shared {tenths[0]} / {tenths[1]}",
        f"{min(len(first.names_and_nouns & second.names_and_nouns), 4)} shared nouns",
        f"a shared word changes polarity: {negated}",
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


def _meanings(firsts: Sequence[Profile], seconds: Sequence[Profile], vectors: WordVectors) -> np.ndarray:
    means = vectors.means([sorted(profile.words) for profile in (*firsts, *seconds)])
    first, second = means[: len(firsts)], means[len(firsts) :]
    return np.column_stack([first * 4, second * 4, np.einsum("ij,ij->i", first, second) * 4 - 2])
