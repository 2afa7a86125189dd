"""Keeps records on tokens as plain values, with their Spans and Tokens as character offsets from that token.

spaCy saves such values and moves them with their token, but does not drop them when the token is merged or cut
away. So a record is read back only if the tokens that it names are still there.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Span, Token


@dataclass(frozen=True)
class Anchored[Record]:
    """One kind of record, and where it is kept."""

    extension: str  # of the Token, which holds a list of records, each a dict of its fields
    kind: Callable[..., Record]
    places: tuple[str, ...]  # the fields that are Spans or Tokens; the first is the anchor
    from_format_1: Callable[[Any], list[dict[str, Any]]] | None = None

    def write(self, doc: Doc, records: Iterable[Record]) -> None:
        """Replaces all of the Doc's."""
        values: dict[int, list[dict[str, Any]]] = {}
        for record in records:
            fields = vars(record)
            anchor = start_of(fields[self.places[0]])
            places = {name: _relative(fields[name], anchor) for name in self.places if fields[name] is not None}
            plain = {name: _plain(value) for name, value in fields.items() if name not in self.places}
            values.setdefault(anchor, []).append(places | plain)
        self.restore(doc, values.items())

    def stored(self, doc: Doc) -> list[tuple[int, Any]]:
        """Each anchor with its values, as JSON can hold them."""
        return [(offset, deepcopy(doc.user_data[self._key(offset)])) for offset in sorted(self._anchors(doc))]

    def restore(self, doc: Doc, stored: Iterable[tuple[int, Any]]) -> None:
        for offset in self._anchors(doc):
            del doc.user_data[self._key(offset)]
        doc.user_data.update((self._key(offset), own) for offset, own in stored)

    def read(self, doc: Doc) -> list[Record]:
        return [record for offset in sorted(self._anchors(doc)) for record in self.at(doc, offset)]

    def at(self, doc: Doc, anchor: int) -> Iterator[Record]:
        values = doc.user_data.get(self._key(anchor)) or ()
        if values and self.from_format_1 and not isinstance(values[0], dict):
            values = self.from_format_1(values)
        for fields in values:
            places = {name: _found(doc, anchor, *fields[name]) for name in self.places if name in fields}
            if all(place is not None for place in places.values()):
                yield self.kind(
                    **{name: _plain(value) for name, value in fields.items() if name not in places}, **places
                )

    def _key(self, offset: int) -> tuple[Any, ...]:
        return "._.", self.extension, offset, None

    def _anchors(self, doc: Doc) -> list[int]:
        return [key[2] for key in doc.user_data if isinstance(key, tuple) and key[:2] == ("._.", self.extension)]


def _plain(value: Any) -> Any:
    """A copy that every way of saving a Doc can hold; NumPy's floats are not such."""
    if value is None or isinstance(value, str | bool):
        return value
    if isinstance(value, Mapping):
        return {key: float(number) for key, number in value.items()}
    return tuple(value) if isinstance(value, list | tuple) else float(value)


def _relative(place: Span | Token, anchor: int) -> list[Any]:
    if isinstance(place, Span):
        return [place.start_char - anchor, place.end_char - anchor, place[0].text]
    return [place.idx - anchor, place.text]


def _found(doc: Doc, anchor: int, start: int, *rest: Any) -> Span | Token | None:
    """The Span or Token that opens with the same text at the offset; a merge may have made a token longer."""
    *end, opening = rest
    start += anchor
    if start < 0:
        return None
    span = doc.char_span(start, anchor + end[0]) if end else doc.char_span(start, start + 1, alignment_mode="expand")
    if not span or span.start_char != start or not span[0].text.startswith(opening):
        return None
    return span if end else span[0]


def start_of(place: Span | Token) -> int:
    return place.start_char if isinstance(place, Span) else place.idx


def to_dict(place: Span | Token | None) -> dict[str, Any] | None:
    if place is None:
        return None
    text, start = place.text, start_of(place)
    return {"text": text, "start": start, "end": start + len(text)}
