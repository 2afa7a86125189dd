"""Cuts a sentence into the clauses that a link can join. An adnominal clause stays with its noun."""

from collections.abc import Mapping
from typing import NamedTuple

from ..grammar.phrases import Phrase
from ..grammar.predicates import FINITE
from ..grammar.sentences import Sentence
from ..grammar.words import ADJECTIVE, CLOSER, COMMA, NOUN, OPENER, PARTICLE, PUNCTUATION, STOP
from ..pipeline.parsed import ParsedText
from .connectives import Connectives
from .link_cues import LinkCue, LinkCues

_TAKE_A_COMPLEMENT = frozenset(
    {"成る", "為る", "見える", "思う", "思える", "感ずる", "言う"}
)  # 走るようになる, 高くする
_ADVERBIAL_MARKERS = ("", "に", "は", "には", "で", "では", "でも", "も", "にも")
_ARGUMENT_MARKERS = ("が", "を", "は", "に", "と")


class Segment(NamedTuple):
    """Positions count the sentence's words."""

    sentence: int  # its number in the text
    start: int
    end: int  # before any comma or full stop
    last: Phrase
    predicate: int
    cue: LinkCue | None
    governor: int | None  # how many segments on the parser attaches it; None for a sentence's last


class Segmenter:
    def __init__(self, lexicons: Mapping[str, str], extra_connectives: Mapping[str, str | None] | None = None) -> None:
        self.connectives = Connectives(lexicons["connectives"], extra_connectives)
        self.cues = LinkCues(lexicons["link_cues"])

    def __call__(self, text: ParsedText) -> list[Segment]:
        segments: list[Segment] = []
        for number, sentence in enumerate(text.sentences):
            opening = self.connectives.opening(sentence.words, text.sentences[number - 1].words if number else [])
            segments += _segments_of(sentence, number, self.cues, opening.end if opening else 0)
        return segments


def _segments_of(sentence: Sentence, number: int, cues: LinkCues, connective_end: int) -> list[Segment]:
    words, phrases = sentence.words, sentence.phrases
    found: list[tuple[Phrase, int, LinkCue | None]] = []
    for phrase in phrases:
        end = phrase.end
        while end - 1 > phrase.start and words[end - 1].kind in (COMMA, STOP):
            end -= 1
        if phrase is phrases[-1]:
            found.append((phrase, end, None))
        elif end <= connective_end:  # 言い換えれば and これを受けて only look like clauses
            continue
        elif phrase.is_predicate or phrase.comma or (phrase.start and words[phrase.start - 1].form):
            cue = cues.ending_at(words, end)
            # The だから that opens a sentence, and the ても of においても, follow no predicate.
            if cue and cue.start > phrase.start and (not phrase.is_predicate or cue.start <= phrase.head):
                cue = None
            if _ends_a_clause(phrase, sentence, end, cue):
                # A cue of several phrases (ことが原因で) takes in any cut inside it.
                while cue and found and found[-1][1] > cue.start:
                    found.pop()
                found.append((phrase, end, cue))
    owners = {phrase.index: i for i, (phrase, _, _) in enumerate(found)}
    segments, start = [], 0
    for i, (phrase, end, cue) in enumerate(found):
        while start < end - 1 and words[start].kind in PUNCTUATION and words[start].kind != OPENER:
            start += 1
        above = phrase.parent
        while above and above.index not in owners:
            above = above.parent
        governor = owners[above.index] - i if above else None
        segments.append(Segment(number, start, end, phrase, _predicate(phrase, sentence, cue), cue, governor))
        start = phrase.end
    return segments


def _ends_a_clause(phrase: Phrase, sentence: Sentence, end: int, cue: LinkCue | None) -> bool:
    words, following = sentence.words, sentence.phrases[phrase.index + 1]
    last = words[end - 1]
    if last.kind == CLOSER or words[phrase.end - 1].kind == STOP or (phrase.marker.endswith("の") and not cue):
        return False
    is_complement = not phrase.comma and following.word.key in _TAKE_A_COMPLEMENT
    if cue and cue.text == "と":  # or else it quotes
        return phrase.comma or last.tag == "助詞-接続助詞"
    if cue:
        return not (is_complement and cue.text.startswith("よう"))
    if phrase.is_predicate:
        if phrase.kind == ADJECTIVE and last.form == "連用形" and not phrase.comma and last.text != "で":
            return last.text != "に" and not is_complement and any(child.marker == "が" for child in phrase.children)
        goes_on = last.tag == "助詞-接続助詞" or last.form in ("連用形", "仮定形") or last.key in ("ず", "たり")
        return goes_on or (last.kind == PARTICLE and (words[end - 2].key in ("ず", "て") or phrase.comma))
    if phrase.kind != NOUN:
        return False
    if phrase.start and words[phrase.start - 1].form in FINITE and "副詞可能" in phrase.word.tag:  # 着いたとき
        return phrase.marker in _ADVERBIAL_MARKERS
    # The copula's で, and a verb without its する: 学生で、 発表、
    is_predicate = phrase.marker == "で" or (not phrase.marker and "サ変" in phrase.word.tag)
    return phrase.comma and is_predicate and any(child.marker in _ARGUMENT_MARKERS for child in phrase.children)


def _predicate(last: Phrase, sentence: Sentence, cue: LinkCue | None) -> int:
    """The word that the clause's predicate is built on, which is before a cue such as ために."""
    phrase = last
    while cue and phrase.index and phrase.start >= cue.start:
        phrase = sentence.phrases[phrase.index - 1]
    return phrase.head
