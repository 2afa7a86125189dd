"""Makes a sentence of an adnominal clause: 父の書いた本 → 父が本を書いた。"""

import re

from spacy.tokens import Span

from ..grammar.brackets import depth_change
from ..grammar.fragments import read_fragment
from ..grammar.phrases import Phrase
from ..grammar.predicates import BARE, TOPIC, role
from ..grammar.sentences import Sentence
from ..grammar.words import ADJECTIVE, AUXILIARY, CLOSER, CONJUNCTION, NOUN, PUNCTUATION, STOP, VERB, Word
from .candidates import QUOTING_LINKS
from .outcomes import PARTICLES

# Where no case can be named, a topic is always grammatical.
_PARTICLES = PARTICLES | {"ga2": "は", "time": "に", "other": "は"}
# What a writer puts before the head: time, then the subject, then the circumstances.
_AFTER_SUBJECT = (BARE, TOPIC, "ga")
_COMES_AFTER = {"ga": (), "ga2": (), "time": (), "other": (), "wo": (*_AFTER_SUBJECT, "de", "kara")}
_LIKENESS = ("ような", "様な", "かのような", "みたいな")
_LINKS = sorted((*QUOTING_LINKS, *_LIKENESS), key=len, reverse=True)
_FINAL_FORMS = {
    "大きな": "大きい",
    "小さな": "小さい",
    "おおきな": "おおきい",
    "ちいさな": "ちいさい",
    "おかしな": "おかしい",
}
_FINAL_FORMS |= {"同じ": "同じだ", "主な": "主だ", "べき": "べきだ", "大いなる": "大きい"}
_FINAL_FORMS |= {"なき": "ない", "無き": "無い", "ざる": "ない"}
_FROM_NOW = re.compile("いま|現在|現代|最近|去年|明日|[今昨].{0,2}|[来先](日|週|月|年|年度)")  # these take no に
_AGENTS = ("名詞-固有名詞", "名詞-普通名詞-一般")
_ADNOMINAL_COPULAS = ("な", "の", "たる", "なる")


def as_sentence(clause: Span, head: Span, gap: str | None) -> str:
    sentence, written = read_fragment(clause)
    if not written:
        return ""
    end = _end_without_link(sentence.words)
    predicate = next(phrase for phrase in reversed(sentence.phrases) if phrase.start < end)
    before = sentence.phrases[: predicate.index]
    start, end = _unquoted(sentence.words, end)
    written[end - 1] = _final_form(sentence.words[end - 1], written[end - 1], predicate)
    subject = _unmarked_subject(sentence, before) if gap != "ga" and predicate.kind in (VERB, ADJECTIVE) else None
    if subject:
        last = subject.end - 1 - subject.comma
        written[last] = "が" if subject.marker else written[last] + "が"
    if gap:
        place = max(start, _place_for(gap, before, predicate, subject))
        written[place] = _with_particle(head, gap) + written[place]
    return "".join(written[start:end]) + "。" * (sentence.words[end - 1].kind != STOP)


def _end_without_link(words: list[Word]) -> int:
    """Before any という or ような. After a noun, ような stays, since it is the predicate: 夢のようだ."""
    endings = {
        "".join(word.text for word in words[start:]): start for start in range(max(1, len(words) - 6), len(words))
    }
    starts = [
        endings[link] for link in _LINKS if link in endings and (link not in _LIKENESS or words[endings[link] - 1].form)
    ]
    return starts[0] if starts else len(words)


def _unquoted(words: list[Word], end: int) -> tuple[int, int]:
    """Without a pair of brackets around the whole."""
    depth = 0
    for i, word in enumerate(words[:end]):
        depth += depth_change(word)
        if not depth:
            return (1, end - 1) if 1 < i == end - 1 and word.kind == CLOSER else (0, end)
    return 0, end


def _final_form(word: Word, written: str, predicate: Phrase) -> str:
    if word.text in _FINAL_FORMS:
        return _FINAL_FORMS[word.text]
    is_copula = word.kind == AUXILIARY and word.form != "終止形" or word.text == "の"  # noqa: RUF021
    if is_copula and word.text in _ADNOMINAL_COPULAS:
        return "だ"
    return written + "だ" * (word is predicate.word and not word.form and word.kind not in PUNCTUATION)  # 危険という噂


def _unmarked_subject(sentence: Sentence, before: list[Phrase]) -> Phrase | None:
    """Only an adnominal clause may mark its subject with の, or not at all (名優演じる刑事)."""
    if not before or any(role(phrase) == "ga" and _is_argument(phrase, before) for phrase in before):
        return None
    for phrase in reversed(before):
        following = sentence.phrases[phrase.index + 1]
        modifies_no_noun = phrase is before[-1] or (not following.is_nominal and _is_argument(phrase, before))
        concedes = phrase.word.text == "もの" and phrase is not before[-1]  # だらけるものの
        if phrase.kind == NOUN and phrase.marker == "の" and modifies_no_noun and not concedes:
            return phrase
    nearest = before[-1]
    if nearest.comma or _has_subject(nearest):  # in 投手が投げ損ねた, the parser takes 投げ for a noun
        return None
    return nearest if role(nearest) == BARE and nearest.word.tag.startswith(_AGENTS) else None


def _has_subject(phrase: Phrase) -> bool:
    return any(role(child) == "ga" for child in phrase.children)


def _is_argument(phrase: Phrase, before: list[Phrase]) -> bool:
    return phrase.parent is None or phrase.parent.index >= len(before)


def _place_for(gap: str, before: list[Phrase], predicate: Phrase, subject: Phrase | None) -> int:
    """The word before which the head goes. It stays out of a subordinate clause that has a subject of its own."""
    place, earlier = 0, _COMES_AFTER.get(gap, _AFTER_SUBJECT)
    for phrase in (phrase for phrase in before if _is_argument(phrase, before)):
        has_own_subject = phrase.is_predicate and phrase.comma and _has_subject(phrase)
        is_amount = role(phrase) == BARE and phrase.index and phrase.index == predicate.index - 1  # 三冊買った
        if (
            (("ga" if phrase is subject else role(phrase)) in earlier and not is_amount)
            or phrase.kind == CONJUNCTION
            or (has_own_subject and gap != "ga2")
        ):
            place = phrase.end
    return place


def _with_particle(head: Span, gap: str) -> str:
    """The head as it can stand without its clause: その日に, それを."""
    noun = "".join(read_fragment(head)[1])
    if gap == "time" and _FROM_NOW.fullmatch(noun):
        return f"{noun}、"
    points_back = gap == "time" and not any(token.tag_ == "名詞-数詞" for token in head)
    return ("それ" if noun == "の" else "その" * points_back + noun) + _PARTICLES[gap]
