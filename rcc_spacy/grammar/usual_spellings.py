"""The statistics count する under Sudachi's normalised form, 為る. People are shown the spelling that they know."""

import re
from functools import cache
from pathlib import Path

from . import lexicons

_KEY_AND_ENDING = re.compile(r"[^\s!-~]+")


def usual_spelling(key: str) -> str:
    """Of a noun's key, or a predicate's with its する, だ or voice: 為る+れる gives する+れる."""
    word, plus, voice = key.partition("+")
    for ending in ("", "する", "だ"):
        if word.endswith(ending) and (usual := _listed().get(word.removesuffix(ending))):
            return usual + ending + plus + voice
    return key


def in_usual_spellings(feature: str) -> str:
    """Of a feature's name, in which a key may have its particles joined on: "pattern 其れは / 為るた。"."""
    return _KEY_AND_ENDING.sub(lambda match: _with_ending(match[0]), feature)


def _with_ending(text: str) -> str:
    for end in range(len(text), 0, -1):
        if usual := _listed().get(text[:end]):
            return usual + text[end:]
        if not "、" <= text[end - 1] <= "ん":  # no ending has anything but hiragana and stops
            break
    return text


@cache
def _listed() -> dict[str, str]:
    return lexicons.mapping(Path(__file__).with_suffix(".tsv").read_text("utf-8"))
