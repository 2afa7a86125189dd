"""Reads the layout of plain text: which line breaks end a sentence, and which only wrap one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

# Sudachi takes 49,149 bytes, and 65,535 after normalising, which can turn one character (ﷺ) into 33 bytes.
MAX_PASSAGE = 1900

_LINE = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_WORDS = re.compile(r"\S+")
_CLOSERS = "」』）)】〕》〉”’\"'"
_ENDS_SENTENCE = re.compile(rf"[。．｡！？!?][{_CLOSERS}]*$|[ぁ-ヿ一-鿿]\.$")
_ENDS_ASIDE = re.compile(rf"[{_CLOSERS}：:…]$")
_MARKER = re.compile(
    r"[・･•◦‣●○◎■□◆◇▪▶▼▲★☆※①-⑳]|[-*+–>]\s|#{1,6}\s|[-=*_─━]{3,}$|\|"
    r"|\d{1,3}[.．)）](?!\d)|[(（]\d{1,3}[)）]|第[\d一二三四五六七八九十]+[章節条部](?:\s|$)|【[^】]*】$"
)
_HEADING = re.compile(
    r"#{1,6}\s|[-=*_─━]{3,}$|第[\d一二三四五六七八九十]+[章節部](?:\s|$)|【[^】]*】$"
    r"|(?:はじめに|始めに|初めに|おわりに|終わりに|最後に|まとめ|.{1,20}(?:について|とは))$"
)
_LEFT_OPEN = re.compile(r"[、，,､「『（(をがはのにでともてへや]$")
_CANNOT_OPEN = re.compile(r"[、，。．をんっゃゅょッャュョー」』）]")
_CUTS = (re.compile(rf".*[。．｡！？][{_CLOSERS}]*", re.S), re.compile(r".*[、，､\s]", re.S))


@dataclass(frozen=True)
class Passage:
    """Text that no sentence runs out of, without its wraps, indentation and doubled spaces."""

    text: str
    offsets: list[int]  # of each character in the original


def passages(text: str) -> Iterator[Passage]:
    """The passages of a text, in order, each at most MAX_PASSAGE characters."""
    for paragraph in _paragraphs(text):
        for lines in _unwrap(text, paragraph):
            whole = _join(text, lines)
            for start, end in cut(whole.text, MAX_PASSAGE):
                yield Passage(whole.text[start:end], whole.offsets[start:end])


def unwrapped(text: str) -> str:
    """The text on one line."""
    return _join(text, [line for paragraph in _paragraphs(text) for line in paragraph]).text


def cut(text: str, limit: int) -> Iterator[tuple[int, int]]:
    """Bounds of pieces within the limit, ending after a sentence if possible, else after a comma or space."""
    start = 0
    while len(text) - start > limit:
        matches = (pattern.match(text, start, start + limit) for pattern in _CUTS)
        end = next((match.end() for match in matches if match), start + limit)
        yield start, end
        start = end
    yield start, len(text)


def _paragraphs(text: str) -> Iterator[list[tuple[int, int]]]:
    """Runs of lines with no blank line between them; a line's bounds leave out its outer spaces."""
    lines: list[tuple[int, int]] = []
    previous_end = 0
    for match in _LINE.finditer(text):
        line = match.group()
        single_break = text[previous_end : match.start()] in ("\n", "\r\n", "\r")
        previous_end = match.end()
        if lines and (line.isspace() or not single_break):
            yield lines
            lines = []
        if not line.isspace():
            lines.append((match.end() - len(line.lstrip()), match.start() + len(line.rstrip())))
    if lines:
        yield lines


def _unwrap(text: str, paragraph: list[tuple[int, int]]) -> Iterator[list[tuple[int, int]]]:
    """Groups the lines that a hard wrap joins."""
    lines = [text[start:end] for start, end in paragraph]
    # Lines that never reach a full stop are a list, verse or chat, whatever their lengths.
    stop_ahead = [False] * (len(lines) + 1)
    for i in reversed(range(len(lines))):
        stop_ahead[i] = any(stop in lines[i] for stop in "。．｡！？") or (
            stop_ahead[i + 1] and not _MARKER.match(lines[i + 1])
        )
    first = 0
    for i in range(1, len(lines)):
        if not _is_wrap(lines[i - 1], lines[i], stop_ahead[i], continues=first < i - 1):
            yield paragraph[first:i]
            first = i
    yield paragraph[first:]


def _is_wrap(line: str, following: str, stop_ahead: bool, continues: bool) -> bool:
    if _CANNOT_OPEN.match(following):
        return True
    if _ENDS_SENTENCE.search(line[-8:]) or _MARKER.match(following):
        return False
    fullness = _width(line) / _width(following)
    if not continues and _HEADING.match(line) and (fullness < 0.9 or not "ぁ" <= line[-1] <= "ん"):
        return False
    if line[-1] in "、，､":
        return True
    if not stop_ahead:
        return False
    if _LEFT_OPEN.match(line[-1]):
        return True
    # A wrapped line fills the page, so it is about as long as the next one or longer. A heading is short.
    if _MARKER.match(line) and not continues:
        return fullness >= 0.85 and _width(line) >= 40
    if _ENDS_ASIDE.match(line[-1]):
        return 0.85 <= fullness <= 1.15 or following[0] in "とのがはにで"
    if "ぁ" <= line[-1] <= "ん":
        return fullness >= 0.6
    return fullness >= 0.85 and (continues or _width(line) >= 30 or "ぁ" <= following[0] <= "ん")


def _width(line: str) -> int:
    """Columns on a page: two for a Japanese character, which takes three bytes, and one for ASCII."""
    return (len(line.encode()) + len(line)) // 2


def _join(text: str, lines: list[tuple[int, int]]) -> Passage:
    parts: list[str] = []
    offsets: list[int] = []
    for start, end in lines:
        for match in _WORDS.finditer(text, start, end):
            run = match.group()
            # A wrap stands for a space only between Latin words.
            if parts and (match.start() > start or (parts[-1][-1] + run[0]).isascii()):
                parts.append(" ")
                offsets.append(match.start() - 1)
            parts.append(run)
            offsets.extend(range(*match.span()))
    return Passage("".join(parts), offsets)
