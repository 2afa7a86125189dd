"""Sudachi's words for a text of any length and layout, with their places in it."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from .characters import MARKS
from .layout import Passage, passages
from .sudachi import SPLIT_MODE, Sudachi
from .tokens import Analysis


class Morpheme(NamedTuple):
    start: int
    end: int
    analysis: Analysis
    opens_passage: bool
    parts: list[Morpheme]  # if the split mode cuts it


def morphemes(text: str, sudachi: Sudachi, lines: str = "auto", split_mode: str = SPLIT_MODE) -> Iterator[Morpheme]:
    for passage in passages(text, lines):
        yield from _placed(sudachi(passage.text), passage, text, split_mode)


def _placed(words: Any, passage: Passage, text: str, split_mode: str) -> list[Morpheme]:
    found: list[Morpheme] = []
    for word in words:
        first, end = word.begin(), word.end()
        surface = passage.text[first:end]
        if surface in ("", " "):  # a character that normalises to several (…) leaves empty words behind it
            continue
        tag, inflection = _describe(word.part_of_speech())
        reading = word.reading_form().replace("=", "_").replace("|", "_")
        morph = f"{inflection}Reading={reading}" if reading else inflection[:-1]
        analysis = Analysis(surface, tag, word.dictionary_form() or surface, word.normalized_form(), morph)
        parts = [] if split_mode == SPLIT_MODE else _placed(word.split(split_mode), passage, text, SPLIT_MODE)
        marks: Any = MARKS.match(text, passage.offsets[end - 1] + 1)
        found.append(Morpheme(passage.offsets[first], marks.end(), analysis, not found, parts if parts[1:] else []))
    return found


@cache  # the dictionary has some 1,500 of these
def _describe(part_of_speech: tuple[str, ...]) -> tuple[str, str]:
    """spaCy's tag for a Sudachi part of speech, and the start of its morphological features."""
    tag = "-".join(part for part in part_of_speech[:4] if part != "*")
    inflection = ";".join(part for part in part_of_speech[4:] if part != "*")
    return tag, f"Inflection={inflection}|" if inflection else ""
