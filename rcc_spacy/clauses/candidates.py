"""Finds the predicates whose form could modify a noun, and the nouns that each could modify."""

from dataclasses import dataclass

from ..grammar.phrases import COPULA, Phrase
from ..grammar.predicates import last_word
from ..grammar.sentences import Sentence
from ..grammar.words import ADJECTIVE, ADVERB, CLOSER, NOUN, STOP, SYMBOL

DIRECT, NO, QUOTED = "direct", "の", "という"
_QUOTING_LINKS = ("という", "と言う", "と云う", "との", "といった", "っていう", "って言う", "とかいう", "というような")
_MAX_HEADS = 5
_MAX_STEPS = 8


@dataclass(slots=True)
class Candidate:
    sentence: Sentence
    predicate: Phrase
    link: str  # DIRECT, QUOTED (来るという噂), or NO where の may be the copula (最大の宗派)
    heads: list[Phrase]  # nearest first

    def parsed_head(self) -> Phrase | None:
        """The head by GiNZA's arc or, where that misses an evident clause, the noun that directly follows."""
        predicate = self.predicate
        if self.link == NO and predicate.kind != ADJECTIVE:
            return None
        if predicate.parent in self.heads and predicate.label in ("acl", "nmod", "amod"):
            return predicate.parent
        nearest = self.heads[0]
        touches = nearest.index == predicate.index + 1 and self.sentence.words[predicate.end - 1].kind != CLOSER
        return nearest if touches and not predicate.comma else None


def find_candidates(sentence: Sentence) -> list[Candidate]:
    found = []
    for phrase in sentence.phrases[:-1]:
        if phrase.tail or phrase.kind != NOUN:
            link = _link(phrase, sentence)
            if link and (heads := _heads(phrase, sentence)):
                found.append(Candidate(sentence, phrase, link, heads))
    return found


def _link(phrase: Phrase, sentence: Sentence) -> str | None:
    if phrase.kind == NOUN:
        return NO if phrase.marker == "の" and _can_be_predicate(phrase) else None
    if not phrase.is_predicate:
        return None
    last = last_word(phrase, sentence.words)
    ending = "".join(word.text for word in phrase.tail)
    if ending.endswith(_QUOTING_LINKS) and not (ending.startswith(_QUOTING_LINKS) and not phrase.word.form):
        return QUOTED
    if ending.startswith(_QUOTING_LINKS) or last.kind in (STOP, SYMBOL):
        return None  # 京都といった町 names; it does not predicate
    if last.kind == CLOSER:
        last = phrase.tail[-1] if phrase.tail else phrase.word
    if last.text == "の":
        return NO if phrase.kind == ADJECTIVE and phrase.marker == "の" and not phrase.word.form else None
    if phrase.word.key == "言う" and phrase.index and sentence.phrases[phrase.index - 1].kind == ADVERB:
        return None  # そういう, こういった
    # Sudachi often confuses the two forms, which differ only for the copula.
    adnominal = last.form == "連体形" or (last.form == "終止形" and last.key not in ("だ", "です"))
    in_compound_particle = phrase.marker.endswith("の")
    return DIRECT if adnominal and not in_compound_particle else None


def _can_be_predicate(phrase: Phrase) -> bool:
    return not phrase.word.tag.startswith(("代名詞", "名詞-固有名詞"))


def _heads(predicate: Phrase, sentence: Sentence) -> list[Phrase]:
    """Arcs do not cross, so the head is the next phrase or one of its ancestors. The parser's choice counts too."""
    heads: list[Phrase] = []
    phrase: Phrase | None = sentence.phrases[predicate.index + 1]
    for _ in range(_MAX_STEPS):
        if phrase is None or len(heads) == _MAX_HEADS:
            break
        if phrase.kind in (NOUN, COPULA):
            heads.append(phrase)
        phrase = phrase.parent
    if predicate.parent and predicate.parent.is_nominal and predicate.parent not in heads:
        heads.append(predicate.parent)
    return sorted(heads, key=lambda head: head.index)
