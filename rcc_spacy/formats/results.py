"""A Doc's records as plain values, which is all that the formats need and all that a worker sends back."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from ..discourse import records as discourse
from .filters import CLAUSES, LINKS, RELATIONS, Filters
from .reading import Part
from .words import Word, dictionary_forms, sentences_of, words_of

Record = dict[str, Any]
type Analysed = Doc | Span | tuple[Doc | Span, Mapping[str, Any]]  # a pair has the document's id and fields


class Request(NamedTuple):
    """What a Result is to hold."""

    filters: Filters
    explain: bool = False
    is_view: bool = False  # drawn for people, so without what says nothing
    with_lemmas: bool = False
    with_words: bool = False


class Sentence(NamedTuple):
    start: int
    end: int
    words: list[Word]  # if they were requested


class Result(NamedTuple):
    """Offsets count from the start of the whole document."""

    part: Part
    opens: bool  # a document, or a Span that stands for one
    sentences: Sequence[Sentence] = ()
    clauses: Sequence[Record] = ()
    relations: Sequence[Record] = ()
    links: Sequence[Record] = ()
    error: str | None = None  # why the part could not be analysed


def result_of(doc: Doc, part: Part, request: Request) -> Result:
    """The Doc's text is the part's, perhaps after some of the part before; that is context, and has no records."""
    return _result(doc[:], part, request, opens=not part.offset)


def results_of(docs: Analysed | Iterable[Analysed], request: Request) -> Iterator[Result]:
    """For Docs and Spans from Python. One with no id goes by its place among them."""
    is_one = isinstance(docs, Doc | Span | str | Mapping) or not isinstance(docs, Iterable) or _is_pair(docs)
    items: Iterable[Any] = [docs] if is_one else docs
    for i, item in enumerate(items):
        doc, fields = (item[0], dict(item[1])) if _is_pair(item) else (item, {})
        if not isinstance(doc, Doc | Span):
            raise TypeError(
                f"Expected a Doc, a Span, a pair of one and a dict, or several of those; got {type(doc).__name__}. "
                "To analyse a text, call nlp(text)."
            )
        span = doc[:]
        identifier = fields.pop("id", "" if is_one and request.is_view else i)
        part = Part(str(identifier), span.text_with_ws, span.start_char, fields)
        yield _result(span, part, request, opens=True)


def anchor_of(record: Record) -> int:
    """Where a record belongs, among parts and sentences. For a link that is its later end, whichever way it points."""
    if "source" in record:
        return max(record["source"]["start"], record["target"]["start"])
    return record["second" if "second" in record else "predicate"]["start"]


def counted_from(offset: int, records: Sequence[Record]) -> list[Record]:
    """The records that lie wholly after an offset, with that as their 0."""
    shifted = (_shifted(record, -offset) for record in records)
    return [record for record in shifted if all(place["start"] >= 0 for place in _places(record).values())]


def _is_pair(item: object) -> bool:
    return isinstance(item, tuple) and len(item) == 2 and isinstance(item[1], Mapping)


def _result(span: Span, part: Part, request: Request, opens: bool) -> Result:
    if not len(span):
        return Result(part, opens)
    shift = part.offset + len(part.text) - span.end_char - len(span[-1].whitespace_)

    def plain(name: str) -> Iterator[Record]:
        for record in _records_in(span, name):
            if request.filters.keeps(name, record) and (
                request.filters.is_worth_drawing(record) or not request.is_view
            ):
                values = _shifted(record.to_dict(), shift)
                if request.with_lemmas and name == CLAUSES:
                    values |= dictionary_forms(record)
                if request.explain:
                    values["evidence"] = list(record.evidence)
                if anchor_of(values) >= part.offset:
                    yield values

    spans = list(sentences_of(span, part.offset - shift))
    words = words_of(span.doc, spans, shift) if request.with_words else ([] for _ in spans)
    sentences = [Sentence(own.start_char + shift, own.end_char + shift, next(words)) for own in spans]
    return Result(part, opens, sentences, list(plain(CLAUSES)), list(plain(RELATIONS)), list(plain(LINKS)))


def _records_in(span: Span, name: str) -> list[Any]:
    """Those that lie wholly inside. Only the Span's own tokens are asked, so a Doc's sentences cost what it does."""
    if name == CLAUSES:
        return span._.relative_clauses
    stored = discourse.LINKS if name == LINKS else discourse.RELATIONS
    one, other = stored.places[:2]
    found = (record for token in span for record in stored.at(span.doc, token.idx))
    ends = ((getattr(record, one), getattr(record, other), record) for record in found)
    inside = [
        (a, b, record) for a, b, record in ends if span.start <= min(a.start, b.start) <= max(a.end, b.end) <= span.end
    ]
    return [record for *_, record in sorted(inside, key=lambda item: (item[0].start, item[1].start))]


def _shifted(record: Record, shift: int) -> Record:
    if not shift:
        return record
    places = _places(record).items()
    return record | {name: at | {"start": at["start"] + shift, "end": at["end"] + shift} for name, at in places}


def _places(record: Record) -> dict[str, Record]:
    return {name: value for name, value in record.items() if isinstance(value, dict) and "start" in value}
