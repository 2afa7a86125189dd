"""GiNZA's word vectors, which the default models were trained with."""

from collections.abc import Iterable
from functools import cache

import numpy as np
import spacy
from spacy.strings import hash_string
from spacy.vocab import Vocab

_SHAPE = (20000, 300)


class WordVectors:
    def __init__(self, vocab: Vocab | None = None) -> None:
        """Uses the vocabulary's if they are GiNZA's, and else reads them from the ja_ginza package."""
        ours = vocab is not None and vocab.vectors.shape == _SHAPE and hash_string("秋刀魚") in vocab.vectors
        vectors = (vocab if ours and vocab is not None else _ginza_vocab()).vectors
        self._rows, self._data = vectors.key2row, np.asarray(vectors.data)

    def __call__(self, words: Iterable[str]) -> np.ndarray:
        """Unit vectors, and zeros for an unknown word."""
        rows = np.array([self._rows.get(hash_string(word), -1) for word in words], np.intp)
        vectors = self._data[rows]
        vectors *= ((rows >= 0) / np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + 1e-9))[:, None]
        return vectors


@cache
def _ginza_vocab() -> Vocab:
    return spacy.load("ja_ginza", exclude=spacy.info("ja_ginza")["components"]).vocab  # type: ignore[index]
