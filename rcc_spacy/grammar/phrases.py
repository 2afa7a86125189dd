"""Groups a sentence's words into bunsetsu.

GiNZA's own bunsetsu are missing without `bunsetu_recognizer`, go stale when a Doc is edited, and hide the こと of
ことができる inside a verb. So we chunk by part of speech, and ask the parse only where that cannot tell.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .words import (
    ADJECTIVE,
    ADVERB,
    AUXILIARY,
    CLOSER,
    COMMA,
    NA_ADJECTIVE,
    NOUN,
    OPENER,
    PARTICLE,
    PREFIX,
    PUNCTUATION,
    STOP,
    SUFFIX,
    SYMBOL,
    VERB,
    Word,
)

COPULA = "copula"
_NOMINAL = frozenset({NOUN, SUFFIX, NA_ADJECTIVE})
_NEVER_FIRST = frozenset({PARTICLE, AUXILIARY, COMMA, STOP, CLOSER, SYMBOL})
_STANDS_ALONE = frozenset({"obl", "advmod", "nsubj", "obj", "advcl", "dislocated"})
_LIGHT_VERBS = frozenset({"為る", "出来る", "致す", "為さる", "下さる", "頂く", "申し上げる"})
_AFTER_COPULA = frozenset({"有る", "無い", "御座る"})
_TITLES = frozenset({"達", "等", "さん", "氏", "様", "君", "ちゃん", "共", "殿"})
_AFTER_TE = _AFTER_COPULA | {
    *("居る", "おる", "置く", "来る", "行く", "仕舞う", "見る", "見せる", "参る", "いらっしゃる"),
    *("呉れる", "貰う", "頂く", "下さる", "上げる", "遣る", "欲しい"),
}
_NOMINALISER = "助詞-準体助詞"
_AFTER_NOMINALISER = ("が", "を", "は", "も", "や", "と", "より", "には", "にも", "に対", "に比", "に気")
_QUOTING = frozenset({"言う", "云う"})
_LONGEST_COMPOUND_PARTICLE = 5  # words


@dataclass(slots=True, eq=False)
class Phrase:
    """A bunsetsu. Positions count the sentence's words."""

    index: int
    start: int
    end: int
    head: int  # the last noun of a compound, or the word that a predicate is built on
    word: Word  # the word at `head`
    kind: str  # the head's kind, but VERB for 勉強する, ADJECTIVE for 静かな and COPULA for 学生だ
    tail: list[Word]  # what follows the head, without punctuation
    marker: str  # the particles at the end, a compound one by its name
    comma: bool
    compound: bool  # whether a noun or prefix comes before the head
    reach: int  # the first word of the phrase and all that depends on it
    label: str = ""  # of the arc to the parent
    parent: Phrase | None = None  # always to the right
    children: list[Phrase] = field(default_factory=list)

    @property
    def is_nominal(self) -> bool:
        return self.kind in (NOUN, COPULA)

    @property
    def is_predicate(self) -> bool:
        return self.kind in (VERB, ADJECTIVE, COPULA)


def chunk(words: list[Word], heads: list[int], labels: list[str], compounds: Mapping[str, str]) -> list[Phrase]:
    phrases: list[Phrase] = []
    start, resume = 0, 1
    compound: tuple[int, int, str] | None = None
    for i, word in enumerate(words):
        if i < resume:
            continue
        if word.kind in _NEVER_FIRST and word.text != "の":
            if word.text in ("に", "を", "と") and (found := _compound_particle(words, i, compounds)):
                compound, resume = found, found[1]
        # The て of によって links no helper verb.
        elif _opens_phrase(words, labels, i) or (compound and word.kind in (VERB, ADJECTIVE)):
            phrases.append(_phrase(len(phrases), words, start, i, compound))
            start, compound = i, None
    phrases.append(_phrase(len(phrases), words, start, len(words), compound))
    _link(phrases, heads, labels)
    return phrases


def _compound_particle(words: list[Word], start: int, compounds: Mapping[str, str]) -> tuple[int, int, str] | None:
    """The start, end and name of the longest compound particle here."""
    found, text = None, ""
    for end, word in enumerate(words[start : start + _LONGEST_COMPOUND_PARTICLE], start + 1):
        text += word.text
        if text in compounds:
            found = (start, end, compounds[text])
    if found and found[1] < len(words):
        following = words[found[1]]
        # としている and によります。 are the verbs themselves.
        if following.kind in (AUXILIARY, STOP) or following.key in ("居る", "おる", "て"):
            return None
    return found


def _opens_phrase(words: list[Word], labels: list[str], i: int) -> bool:
    word, previous = words[i], words[i - 1]
    kind = word.kind
    if kind == SUFFIX:  # Sudachi takes the 際 of 行く際 for a suffix
        return previous.form == "連体形" or previous.text == "の"
    if word.tag == _NOMINALISER:  # the の of 走るのが is a noun; that of のだ and ので is not
        following = "".join([word.text for word in words[i + 1 : i + 3]])
        return previous.form == "連体形" and following.startswith(_AFTER_NOMINALISER)
    if kind in _NEVER_FIRST or previous.kind in (PREFIX, OPENER):
        return False
    if word.tag.startswith("接尾辞"):
        return False
    if kind in (VERB, ADJECTIVE):
        return not _continues_predicate(words, i)
    if kind in (NOUN, NA_ADJECTIVE, PREFIX):
        if previous.kind in _NOMINAL:
            return labels[i - 1] in _STANDS_ALONE and not (kind == NA_ADJECTIVE and word.key in ("可能", "不可能"))
        return previous.kind != SYMBOL or i < 2 or words[i - 2].kind not in (NOUN, SUFFIX, SYMBOL)
    return True


def _continues_predicate(words: list[Word], i: int) -> bool:
    word, previous = words[i], words[i - 1]
    helper = word.tag.endswith("非自立可能")
    if previous.kind == PARTICLE:
        if previous.text in ("は", "も") and i > 1:  # ではない, てはいない, かもしれない
            before = words[i - 2]
            return (helper and before.text in ("で", "て")) or (before.text == "か" and word.key == "知れる")
        if previous.text == "ば":  # なければならない
            return i > 1 and words[i - 2].key in ("ない", "無い", "ず") and word.key in ("成る", "行く", "いける")
        if word.key in _QUOTING and previous.text in ("と", "って", "とか"):
            return _ends_in_quoting_link(words, i)
        return word.key in _AFTER_TE and previous.tag == "助詞-接続助詞" and previous.text in ("て", "で")
    if previous.kind in (VERB, AUXILIARY, ADJECTIVE) and previous.form == "連用形":
        if previous.kind == ADJECTIVE or previous.key == "だ":
            return word.key in _AFTER_COPULA and previous.text != "に"
        return helper or (previous.kind == VERB and word.kind == VERB)
    return word.key in _LIGHT_VERBS and previous.kind in (NOUN, SUFFIX, NA_ADJECTIVE, ADVERB, CLOSER)


def _ends_in_quoting_link(words: list[Word], i: int) -> bool:
    """Whether the いう here is that of という or といった, not the verb "say"."""
    if words[i].text in ("いう", "言う", "云う"):
        return i + 1 < len(words) and words[i + 1].kind != STOP
    return words[i].text == "いっ" and i + 2 < len(words) and words[i + 1].text == "た" and words[i + 2].kind != STOP


def _phrase(index: int, words: list[Word], start: int, end: int, compound: tuple[int, int, str] | None) -> Phrase:
    head = _head(words, start, end)
    word = words[head]
    tail = [w for w in words[head + 1 : compound[0] if compound else end] if w.kind not in PUNCTUATION]
    kind = NOUN if word.kind == SUFFIX or word.tag == _NOMINALISER else word.kind
    while tail and tail[0].kind == SUFFIX:
        del tail[0]
    if tail and tail[0].kind == VERB and kind in (NOUN, NA_ADJECTIVE, ADVERB):
        kind = VERB
    elif kind == NA_ADJECTIVE:
        kind = NOUN if tail and tail[0].text in ("が", "を") else ADJECTIVE
    elif kind == NOUN and tail:
        if tail[0].kind == ADJECTIVE or tail[0].text in ("な", "なる") and "形状詞可能" in word.tag:  # noqa: RUF021
            kind = ADJECTIVE
        elif any(w.kind == AUXILIARY and w.text not in ("に", "の") for w in tail) or tail[-1].key in _AFTER_COPULA:
            kind = COPULA
    if compound:
        marker = compound[2] + "".join(w.text for w in words[compound[1] : end] if w.kind == PARTICLE)
        marker += "の" if words[compound[1] - 1].text[-1] in "るのす" else ""
    else:
        marker = ""
        for w in reversed(tail):
            if w.kind != PARTICLE and w.text not in ("に", "の") and w.key not in _QUOTING:
                break
            marker = w.text + marker
    comma = words[end - 1].kind == COMMA
    is_compound = head > start and words[head - 1].kind not in PUNCTUATION
    return Phrase(index, start, end, head, word, kind, tail, marker, comma, is_compound, start)


def _head(words: list[Word], start: int, end: int) -> int:
    head = start
    while head < end - 1 and (words[head].kind in PUNCTUATION or words[head].kind == PREFIX):
        head += 1
    for i in range(head + 1, end):
        word = words[i]
        if word.kind in (NOUN, NA_ADJECTIVE) or (word.kind == SUFFIX and word.key not in _TITLES):
            head = i
        elif word.kind in (PARTICLE, AUXILIARY):
            break
    return head


def _link(phrases: list[Phrase], heads: list[int], labels: list[str]) -> None:
    owners = [phrase for phrase in phrases for _ in range(phrase.start, phrase.end)]
    for phrase in phrases[:-1]:
        end = phrase.end
        leaving = phrase.head
        if heads[leaving] < end:
            leaving = next((i for i in range(end - 1, phrase.start - 1, -1) if heads[i] >= end), -1)
        # With no arc to the right, the phrase is in an idiom that GiNZA heads on its first word.
        phrase.parent, phrase.label = (owners[heads[leaving]], labels[leaving]) if leaving >= 0 else (owners[end], "")
        phrase.parent.children.append(phrase)
        phrase.parent.reach = min(phrase.parent.reach, phrase.reach)
