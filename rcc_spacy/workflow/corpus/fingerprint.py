"""A compact record of the text that tables count, so that a build on top of them does not count it again.

A whole text (a document, or a part of a long one) is known by its hash. Text that was cut up, joined or added to is
known by its sentences, of which each build leaves a Bloom filter. A large build's filter has few bits for each, and
often errs on one, so only a run of known sentences too long to be chance is believed.

Saved fingerprints depend on how the keys and places are computed: do not change that.
"""

import hashlib
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ...parsing.characters import mask_characters
from ...parsing.markup import mask_markup
from ...parsing.wraps import CLOSERS
from ...tables.archives import Arrays, group, nest
from ...tables.store import Tables

PART = "counted_text"
FILTER_BITS = 6_000_000  # in all, if that gives a sentence between the least and the most
_LEAST_BITS, _MOST_BITS = 2.5, 40
_TEXT_BITS = 44
_EVIDENCE = 24  # bits: new text passes for a known run once in 16 million sentences
_STOCK_PHRASE = 20  # characters; new text that shares less than this with old text is still new

_SENTENCE = re.compile(rf"[^。．｡！？\n\r\f]+[。．｡！？]*[{CLOSERS}]*")
_NOT_WORDS = re.compile(r"\W+")


class _Sentence(NamedTuple):
    start: int
    end: int
    key: int


@dataclass(frozen=True)
class _BloomFilter:
    bits: np.ndarray  # packed
    probes: int

    @classmethod
    def of(cls, keys: np.ndarray) -> _BloomFilter:
        each = min(max(FILTER_BITS / len(keys), _LEAST_BITS), _MOST_BITS)
        bits, probes = np.zeros(8 * max(round(each * len(keys) / 8), 128), bool), round(each * math.log(2))
        for probe in range(probes):
            bits[_places(keys, probe, len(bits))] = True
        return cls(np.packbits(bits, bitorder="little"), probes)

    @cached_property
    def run(self) -> int:
        """How many different sentences in a row it must hold to be believed."""
        return math.ceil(_EVIDENCE / (-self.probes * math.log2(np.bitwise_count(self.bits).mean() / 8)))

    def known(self, keys: np.ndarray) -> np.ndarray:
        held = np.arange(len(keys))
        for probe in range(self.probes):
            places = _places(keys[held], probe, 8 * len(self.bits))
            held = held[self.bits[places // 8] >> places % 8 & 1 == 1]
        known = np.zeros(len(keys), bool)
        for run in np.split(held, np.flatnonzero(np.diff(held) > 1) + 1):
            known[run] = len(set(keys[run].tolist())) >= self.run
        return known


@dataclass(frozen=True)
class Fingerprint:
    texts: np.ndarray  # sorted keys
    filters: list[_BloomFilter]
    files: list[dict[str, Any]]  # counted by tables that had no fingerprint, so known only by name and size

    @classmethod
    def of(cls, tables: Tables | None) -> Fingerprint:
        if not tables or f"{PART}.npz" not in tables.parts:
            return cls(np.zeros(0, np.uint64), [], tables.about["corpus"]["files"] if tables else [])
        arrays = tables.arrays(PART)
        filters = [_BloomFilter(*own) for own in zip(group(arrays, "filters").values(), arrays["probes"])]
        return cls(arrays["text_gaps"].cumsum(), filters, arrays["files"])

    def to_arrays(self) -> Arrays:
        gaps = np.diff(self.texts, prepend=np.uint64(0))  # they compress better than the keys
        filters = nest(filters={str(i): own.bits for i, own in enumerate(self.filters)})
        return {"text_gaps": gaps, **filters, "probes": [own.probes for own in self.filters], "files": self.files}

    def extended(self, whole: Iterable[str], new: Iterable[str]) -> Fingerprint:
        """With a corpus's texts, and the pieces of them that were new."""
        keys = np.unique(np.fromiter((own.key for text in new for own in _sentences(text)), np.uint64))
        filters = [*self.filters, _BloomFilter.of(keys)] if len(keys) else self.filters
        return Fingerprint(np.union1d(self.texts, _text_keys(whole)), filters, self.files)

    def new_pieces(self, texts: Sequence[str]) -> list[list[str]]:
        """What is not counted of each text. Pieces stay apart, since they do not follow from each other."""
        keys = _text_keys(texts)
        is_counted = (self.texts.searchsorted(keys, "right") > self.texts.searchsorted(keys)).tolist()
        sentences = [[] if counted else _sentences(text) for text, counted in zip(texts, is_counted)]
        keys = np.array([sentence.key for own in sentences for sentence in own], np.uint64)
        known = np.zeros(len(keys), bool)
        for bloom in self.filters:
            known |= bloom.known(keys)
        by_text = np.split(known, np.cumsum([len(own) for own in sentences]))
        return [list(_pieces(*own)) for own in zip(texts, sentences, by_text)]


def _pieces(text: str, sentences: list[_Sentence], known: np.ndarray) -> Iterator[str]:
    start, has_new = 0, False
    for is_known, pairs in groupby(zip(known.tolist(), sentences), lambda pair: pair[0]):
        run = [sentence for _, sentence in pairs]
        if is_known and (run[0] is sentences[0] or sum(own.end - own.start for own in run) >= _STOCK_PHRASE):
            if has_new:
                yield text[start : run[0].start]
            start, has_new = run[-1].end, False
        else:
            has_new = True
    if has_new:
        yield text[start:]


def _sentences(text: str) -> list[_Sentence]:
    """Roughly: a line break ends one too. None is in a block of code, so no cut will be."""
    matches = _SENTENCE.finditer(mask_markup(mask_characters(text)))
    return [_Sentence(*match.span(), _key(words)) for match in matches if (words := _NOT_WORDS.sub("", match[0]))]


def _text_keys(texts: Iterable[str]) -> np.ndarray:
    return np.fromiter((_key("".join(text.split())) >> 64 - _TEXT_BITS for text in texts), np.uint64)


def _key(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest(), "little")


def _places(keys: np.ndarray, probe: int, size: int) -> np.ndarray:
    """By SplitMix64, so that a key's probes are independent even in a small filter."""
    mixed = keys + np.uint64(probe * 0x9E3779B97F4A7C15 % 2**64)
    mixed = (mixed ^ mixed >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> 27) * np.uint64(0x94D049BB133111EB)
    return (mixed ^ mixed >> 31) % size
