"""Tokenizes as GiNZA does, but faster, and safely for text of any length and layout."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from spacy.attrs import LEMMA, MORPH, NORM, POS, SENT_START, TAG
from spacy.lang.ja import TAG_MAP
from spacy.symbols import SPACE, X
from spacy.tokens import Doc
from spacy.vocab import Vocab

from .layout import LINE_BREAKS, LINES
from .morphemes import Morpheme, morphemes
from .sudachi import SPLIT_MODE, Sudachi, standard_sudachi
from .tokens import HIDDEN_NOTE, PART_NOTE, mark_as_ours, shown_note, whole_note

_COLUMNS = [TAG, LEMMA, NORM, MORPH, POS, SENT_START]
_GAP = re.compile(rf"\s+|\S(?:[^{LINE_BREAKS}]*\S)?")


class Tokenizer:
    """Marks the first word of each passage as a sentence start. A word cut by a hard wrap stays one token."""

    def __init__(
        self, vocab: Vocab, lines: str = "auto", split_mode: str = SPLIT_MODE, user_dictionary: Sequence[str] = ()
    ) -> None:
        for setting, value, choices in (("lines", lines, LINES), ("split_mode", split_mode, ("A", "B", "C"))):
            if value not in choices:
                raise ValueError(f"Unknown {setting} {value!r}. Set `{setting}` to {' or '.join(map(repr, choices))}.")
        self.vocab, self.lines, self.split_mode, self._paths = vocab, lines, split_mode, user_dictionary

    @cached_property
    def _user_dictionaries(self) -> list[bytes]:
        """Read late, since a saved pipeline brings its own copies and the files may be gone."""
        return [Path(path).expanduser().read_bytes() for path in self._paths]

    @cached_property
    def sudachi(self) -> Sudachi:
        return Sudachi(self._user_dictionaries) if self._user_dictionaries else standard_sudachi()

    def _refuse_tokenizer(self, _: Any) -> None:
        raise AttributeError("To use a Sudachi user dictionary, call rcc_spacy.load(user_dictionary=PATH).")

    tokenizer = property(fset=_refuse_tokenizer)  # assigning this is how spaCy's own tokenizer takes a dictionary

    def __call__(self, text: str) -> Doc:
        add_string, add_morph = self.vocab.strings.add, self.vocab.morphology.add
        words: list[str] = []
        spaces: list[bool] = []
        rows: list[tuple[int, ...]] = []
        position = 0

        def add_gap(gap: str) -> None:
            if words and gap[0] == " ":
                spaces[-1], gap = True, gap[1:]
            for word in _GAP.findall(gap):
                words.append(word)
                spaces.append(False)
                key, pos = add_string(word), SPACE if word.isspace() else X
                rows.append((add_string("空白"), key, key, add_morph(HIDDEN_NOTE), pos, 0))

        for (start, end, analysis, opens_passage, _), note in self._tokens(text):
            if start > position:
                add_gap(text[position:start])
            word, position = text[start:end], end
            shown, tag, lemma, norm, morph = analysis
            if note or word != shown:
                morph = f"{morph}|{note or shown_note(analysis)}".lstrip("|")
            pos = TAG_MAP.get(tag, {POS: X})[POS] if note == PART_NOTE else 0  # the parser sees only whole words
            words.append(word)
            spaces.append(False)
            rows.append((add_string(tag), add_string(lemma), add_string(norm), add_morph(morph), pos, opens_passage))
        if position < len(text):
            add_gap(text[position:])
        doc = Doc(self.vocab, words=words, spaces=spaces)
        if rows:
            mark_as_ours(doc.from_array(_COLUMNS, np.array(rows, dtype=np.uint64)))
        return doc

    def _tokens(self, text: str) -> Iterator[tuple[Morpheme, str]]:
        """Each word, or each of its parts with a note."""
        for word in morphemes(text, self.sudachi, self.lines, self.split_mode):
            if word.parts:
                first, *middle, last = word.parts
                yield first._replace(opens_passage=word.opens_passage), PART_NOTE
                yield from ((part, PART_NOTE) for part in middle)
                yield last, whole_note(word.analysis)
            else:
                yield word, ""

    def to_bytes(self, **_: Any) -> bytes:
        return srsly.msgpack_dumps([self.lines, self.split_mode, self._user_dictionaries])

    def from_bytes(self, data: bytes, **_: Any) -> Tokenizer:
        if data:  # release 0.1.0 saved nothing
            self.lines, self.split_mode, self._user_dictionaries = srsly.msgpack_loads(data)
            vars(self).pop("sudachi", None)
        return self

    def to_disk(self, path: str | Path, **_: Any) -> None:
        Path(path).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, **_: Any) -> Tokenizer:
        return self.from_bytes(Path(path).read_bytes()) if Path(path).exists() else self

    def __reduce__(self) -> tuple[Any, ...]:
        return Tokenizer, (self.vocab,), self.to_bytes()

    __setstate__ = from_bytes
