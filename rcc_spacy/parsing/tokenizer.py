"""Tokenizes as GiNZA does, but faster, and safely for text of any length and layout."""

from functools import cache
from typing import Any

import numpy as np
from spacy.attrs import LEMMA, MORPH, NORM, POS, SENT_START, TAG
from spacy.lang.ja import try_sudachi_import
from spacy.symbols import SPACE
from spacy.tokens import Doc
from spacy.util import DummyTokenizer
from spacy.vocab import Vocab

from .layout import passages

SPLIT_MODE = "C"
_COLUMNS = [TAG, LEMMA, NORM, MORPH, POS, SENT_START]


class Tokenizer(DummyTokenizer):
    """Marks the first word of each passage as a sentence start. A word cut by a hard wrap stays one token."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab
        self.sudachi = try_sudachi_import(SPLIT_MODE)

    def __reduce__(self) -> tuple[Any, ...]:
        return Tokenizer, (self.vocab,)

    def __call__(self, text: str) -> Doc:
        add_string, add_morph = self.vocab.strings.add, self.vocab.morphology.add
        words: list[str] = []
        spaces: list[bool] = []
        rows: list[tuple[int, ...]] = []
        position = 0

        def add_gap(gap: str) -> None:
            if words and gap[0] == " ":
                spaces[-1], gap = True, gap[1:]
            if gap:
                words.append(gap)
                spaces.append(False)
                rows.append((add_string("空白"), add_string(gap), add_string(gap), add_morph(""), SPACE, 0))

        for passage in passages(text):
            offsets, opens_passage = passage.offsets, True
            for morpheme in self.sudachi.tokenize(passage.text):
                first, last = morpheme.begin(), morpheme.end() - 1
                if last < first or passage.text[first] == " " and first == last:  # noqa: RUF021
                    continue  # a space, or the empty rest of a character that normalises to several (…)
                start, end = offsets[first], offsets[last] + 1
                if start > position:
                    add_gap(text[position:start])
                word = text[start:end]
                tag, inflection = _describe(morpheme.part_of_speech())
                reading = morpheme.reading_form().replace("=", "_").replace("|", "_")
                morph = f"{inflection}Reading={reading}" if reading else inflection[:-1]
                lemma, norm = morpheme.dictionary_form() or word, morpheme.normalized_form()
                words.append(word)
                spaces.append(False)
                rows.append((add_string(tag), add_string(lemma), add_string(norm), add_morph(morph), 0, opens_passage))
                position, opens_passage = end, False
        if position < len(text):
            add_gap(text[position:])
        doc = Doc(self.vocab, words=words, spaces=spaces)
        return doc.from_array(_COLUMNS, np.array(rows, dtype=np.uint64)) if rows else doc


@cache  # the dictionary has some 1,500 of these
def _describe(part_of_speech: tuple[str, ...]) -> tuple[str, str]:
    """spaCy's tag for a Sudachi part of speech, and the start of its morphological features."""
    tag = "-".join(part for part in part_of_speech[:4] if part != "*")
    inflection = ";".join(part for part in part_of_speech[4:] if part != "*")
    return tag, f"Inflection={inflection}|" if inflection else ""
