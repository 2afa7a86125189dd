"""Tells the line breaks that only wrap a sentence from those that end one.

Most wraps show in the words: they cut one, or leave a particle hanging. A line that could be complete is judged by
its neighbours: it is wrapped if they are, and it is as wide as they are.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from statistics import median

from .sudachi import standard_sudachi

CLOSERS = "」』）)】〕》〉”’\"'｣"
_STOP = re.compile(r"[。．｡！？]|(?<=[ぁ-ヿ一-鿿])[.!?]")
_ENDS_SENTENCE = re.compile(rf"(?:[。．｡！？!?]|[ぁ-ヿ一-鿿]\.)[{CLOSERS}]*$")
_HEADING = re.compile(
    r"第[\d一二三四五六七八九十]+[章節部](?:\s|$)|【[^】]*】$"
    r"|(?:はじめに|始めに|初めに|おわりに|終わりに|最後に|まとめ|.{1,20}(?:について|とは))$"
)
_CANNOT_OPEN = re.compile(r"[、，。．をんっゃゅょッャュョー々」』）)]")
_CANNOT_CLOSE = "、，､,「『（("
# Sudachi reads these as particles, but they open sentences.
CONNECTIVE = re.compile(
    r"でも|では|で[、，]|が[、，]|だ(?:が|から|けど|って|とし|った[らと])|です(?:が|から|ので|けど|けれど)|であ[るれ]|なの[でに]"
    r"|なら|けど|けれど|とは[い言]え|と[い言]う(?:の[はも]|こと[はで]|わけで|か)|とす[るれ]|となると|にもかかわらず"
)
FINAL = re.compile(
    "(?:[でま]す|[でま]した|ません|[でま]しょう|[でま]すか|[^ん]だ|[ねよぞ]|[でま]しょうか|ください|下さい)$"
)
_FORMAL_NOUN = re.compile("(?:こと|もの|わけ|はず|よう|ため|つもり)[がはをにでなだともの、]|[方際][がはにの]|場合")
_BOUND = ("助詞", "助動詞", "接尾辞")
_CONTEXT = 12  # characters on either side of a break that Sudachi reads
_NEIGHBOURS = 8  # lines on either side
_WIDEST_PAGE = 100  # columns


class Edge(Enum):
    """What the words at a line break say of it."""

    STOP = auto()  # final punctuation
    FINAL = auto()  # a form that ends sentences and little else: です, だ, ね
    EITHER = auto()  # a noun, or a form that may end a sentence or modify a noun
    LOOSE = auto()  # ends a sentence only in a headline or a note
    OPEN = auto()  # no sentence ends or starts like this


@dataclass(eq=False)
class Line:
    text: str  # without its marker
    margin: str  # all that comes before the text
    marker: str  # a bullet, number or #
    following: Line | None = None  # unless the paragraph ends here

    @cached_property
    def width(self) -> int:
        """Columns on a page: two for a Japanese character, which takes three bytes, and one for ASCII."""
        whole = self.margin + self.text
        return (len(whole.encode(errors="replace")) + len(whole)) // 2

    @property
    def may_be_wrapped(self) -> bool:
        return self.following is not None and not self.following.marker and not self.marker.startswith("#")

    @cached_property
    def edge(self) -> Edge:
        if self.following is None:
            return Edge.STOP
        return _edge(self.text[-_CONTEXT:], self.following.marker + self.following.text[:_CONTEXT])

    def is_as_wide_as(self, other: Line) -> bool:
        """Programs wrap by columns or by characters, and let a comma or two hang over."""
        return abs(self.width - other.width) <= 2 or len(self.margin + self.text) == len(other.margin + other.text)


def is_wrapped(lines: list[Line], i: int) -> bool:
    """Whether the sentence at the end of a line goes on in the next."""
    line, following = lines[i], lines[i].following
    if following is None or line.marker.startswith("#"):
        return False
    if line.edge is Edge.STOP and line.text.count("「") <= line.text.count("」"):
        return False
    if line.edge is Edge.OPEN and not following.marker:
        return True
    nearby = [other for other in lines[max(i - _NEIGHBOURS, 0) : i + _NEIGHBOURS + 1] if other is not line]
    unstopped = [other for other in nearby if other.edge is not Edge.STOP and other.may_be_wrapped]
    wrapped = [other for other in unstopped if other.edge in (Edge.OPEN, Edge.LOOSE)]
    if len(wrapped) < len(unstopped) / 3:
        wrapped = []
    page = _page_width(wrapped)
    if page and line.is_as_wide_as(page):
        # A bullet that lands at the start of a line, as in ジョン・スミス, is wrapped like anything else.
        return not following.marker or (not line.marker and line.edge is not Edge.STOP and not _is_listed(following))
    if following.marker or line.edge in (Edge.STOP, Edge.FINAL):
        return False
    wants_more = line.edge is Edge.LOOSE and line.text[-1] in "をがはの"
    if not (wants_more or _reaches_stop(following)):
        return False
    # Latin words are not cut, so a line is also full if the next word would not have fitted.
    reach = line.width + len(re.match("[!-~]*", following.text)[0])  # type: ignore[index]
    # A headline comes after a finished sentence, and holds none.
    in_prose = bool(_STOP.search(line.text)) or (lines[i - 1] in wrapped and lines[i - 1].following is line)
    if page:
        return reach >= (0.5 if in_prose else 0.9 if line.edge is Edge.EITHER else 0.7) * page.width
    if line.width > _WIDEST_PAGE:
        return wants_more or line.is_as_wide_as(following)
    if _HEADING.match(line.text) and (line.width < 0.9 * following.width or not "ぁ" <= line.text[-1] <= "ん"):
        return False
    if line.edge is Edge.LOOSE:
        return reach >= 0.6 * following.width or (line.text[-1] not in "へも" and following.width <= _WIDEST_PAGE)
    if wrapped and (in_prose or len(wrapped) >= len(unstopped) / 2):
        widest = median(sorted(other.width for other in nearby)[-3:])
        return reach >= (0.4 if in_prose else 0.5 if len(nearby) < 3 else 0.7) * widest
    return _is_lone_wrap(line, following, unstopped)


def _page_width(wrapped: list[Line]) -> Line | None:
    """A line as wide as the page, if most wrapped lines agree on that."""
    if len(wrapped) < 2:
        return None
    agreeing = {line: sum(map(line.is_as_wide_as, wrapped)) for line in wrapped}
    usual = max(wrapped, key=lambda line: (agreeing[line], line.width))
    return usual if agreeing[usual] > 0.65 * len(wrapped) else None


def _is_lone_wrap(line: Line, following: Line, unstopped: list[Line]) -> bool:
    """With no wraps nearby to go by, a wrapped line is as long as the next and does not look like a headline."""
    if not all(map(line.is_as_wide_as, unstopped)):
        return False
    if line.width < 0.9 * following.width and len(line.text) < len(following.text):
        return False
    # The sentence under a headline mostly has a topic of its own; the rest of a wrapped one mostly has none.
    return bool(_STOP.search(line.text)) or line.width >= 60 or not (unstopped or line.marker or "は" in following.text)


def _is_listed(line: Line) -> bool:
    return line.following is not None and bool(line.following.marker)


def _reaches_stop(line: Line | None) -> bool:
    """Lines that never reach a full stop are a list, verse or chat, whatever their lengths."""
    for _ in range(3 * _NEIGHBOURS):
        if line is None or line.marker:
            return False
        if _STOP.search(line.text):
            return True
        line = line.following
    return False


def _edge(before: str, after: str) -> Edge:
    if _CANNOT_OPEN.match(after) or before[-1] in _CANNOT_CLOSE:
        return Edge.OPEN
    if _ENDS_SENTENCE.search(before):
        return Edge.OPEN if before[-1] in CLOSERS and re.match("と(?!ころ|て|に|も|り)|って", after) else Edge.STOP
    sudachi = standard_sudachi()
    last, first = list(sudachi(before, "A"))[-1], next(iter(sudachi(after, "A")))
    across = next(word for word in sudachi(before + after, "A") if word.end() > len(before))
    kind, detail, *_, form = last.part_of_speech()
    is_cut = across.begin() < len(before)
    opens = CONNECTIVE.match(after) or first.part_of_speech()[0] not in _BOUND
    if not opens and (is_cut or across.part_of_speech()[0] in _BOUND):
        return Edge.OPEN
    if is_cut and not across.is_oov() and not across.surface().isascii():
        return Edge.LOOSE
    if FINAL.search(before) and (kind == "助動詞" or detail == "終助詞" or form.startswith("命令形")):
        return Edge.FINAL
    if form.startswith(("終止形", "連体形")) and _FORMAL_NOUN.match(after):
        return Edge.OPEN
    if detail == "終助詞" or last.surface() in ("か", "など"):
        return Edge.EITHER
    if (
        kind == "助詞"
        or last.surface() == "な"
        or (form != "*" and not form.startswith(("終止形", "連体形", "意志推量形")))
    ):
        return Edge.LOOSE
    if kind in ("連体詞", "接頭辞", "接続詞") or (
        across.part_of_speech()[0] in _BOUND[:2] and not CONNECTIVE.match(after)
    ):
        return Edge.LOOSE
    return Edge.EITHER
