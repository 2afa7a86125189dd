"""Checks the records of one document that a person has edited, and turns them into labels."""

from collections.abc import Callable
from typing import Any

from ...clauses.outcomes import GAPS, INNER, OUTER, OUTER_KINDS
from ...discourse.labels import CAUSE_EFFECT, LABELS, LINK_LABELS, REASON
from ...pipeline.checks import check_choice
from ..labels.texts import BoundaryLabel, ClauseLabel, LabelledText, LinkLabel

CLAUSES, RELATIONS, LINKS = KEYS = "relative_clauses", "discourse_relations", "clause_relations"
USER = "user"

Record = dict[str, Any]


def labelled_text(place: str, document: Any) -> LabelledText:
    """A list holds all of the document's records of its kind. One that is missing or null says nothing."""
    if not isinstance(document, dict) or not isinstance(document.get("text"), str):
        raise ValueError('is not an object with a "text"')
    if not any(key in document for key in KEYS):
        raise ValueError(f"has none of the lists {', '.join(KEYS)}")
    text = LabelledText(USER, place, document["text"])
    if not document.get("error"):  # or else its lists are empty because it could not be analysed
        text.clauses, text.complete = _each(document, CLAUSES, _clause), document.get(CLAUSES) is not None
        text.links = _each(document, LINKS, _link)
        text.boundaries = _each(document, RELATIONS, lambda own, record: _boundary(own, record, text.links))
        text.ends = [len(text.text)] if document.get(LINKS) is not None else []
        _refuse_twins(CLAUSES, [text.edge(clause.end) for clause in text.clauses])
        _refuse_twins(RELATIONS, [text.edge(boundary.at) for boundary in text.boundaries])
    return text


def _each[Label](document: Record, key: str, read: Callable[[str, Record], Label]) -> list[Label]:
    records, found = document.get(key) or [], []
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise ValueError(f"{key} is not a list of objects")
    for number, record in enumerate(records, 1):
        try:
            found.append(read(document["text"], record))
        except ValueError as error:
            raise ValueError(f"{key}, record {number}: {error}") from None
    return found


def _refuse_twins(key: str, places: list[int]) -> None:
    seen: dict[int, int] = {}
    for number, place in enumerate(places, 1):
        if seen.setdefault(place, number) != number:
            raise ValueError(f"{key}, records {seen[place]} and {number}: both label the same place. Remove one.")


def _clause(text: str, record: Record) -> ClauseLabel:
    (start, end), head = _offsets(text, record, "clause"), _offsets(text, record, "head")
    if head[0] < end:
        raise ValueError("The clause must come before its head.")
    if record.get("head_span") and not (whole := _offsets(text, record, "head_span"))[0] <= head[0] < whole[1]:
        raise ValueError("`head` is not inside `head_span`. Correct both, or remove `head_span`.")
    gap, outer_kind = record.get("gap"), check_choice("outer_kind", record.get("outer_kind"), (*OUTER_KINDS, None))
    possible: tuple[str, ...]
    if check_choice("type", record.get("type"), (INNER, OUTER)) == INNER:
        outcome, possible = check_choice("gap", gap, (*GAPS, None)), GAPS
    elif gap is None:
        outcome, possible = outer_kind, OUTER_KINDS
    else:
        raise ValueError(f"An outer clause has no gap. Set `gap` to null, not {gap!r}, or `type` to 'inner'.")
    return ClauseLabel(end, head, [outcome] if outcome else list(possible), start)


def _boundary(text: str, record: Record, links: list[LinkLabel]) -> BoundaryLabel:
    """A cause takes its direction from the links across it."""
    (start, end), (at, last) = _offsets(text, record, "first"), _offsets(text, record, "second")
    if at < end:
        raise ValueError("`first` must come before `second`.")
    if (label := check_choice("label", record.get("label", ""), LABELS)) != CAUSE_EFFECT:
        return BoundaryLabel(at, [label])
    causes = [(link.source, link.target) for link in links if link.label == CAUSE_EFFECT]
    across = [
        source > target for source, target in causes if start < min(source, target) <= at < max(source, target) <= last
    ]
    return BoundaryLabel(at, sorted({REASON if backward else label for backward in across}) or [label, REASON])


def _link(text: str, record: Record) -> LinkLabel:
    (_, source), (_, target) = _offsets(text, record, "source"), _offsets(text, record, "target")
    if source == target:
        raise ValueError("`source` and `target` must be two clauses.")
    return LinkLabel(source, target, check_choice("label", record.get("label"), LINK_LABELS))


def _offsets(text: str, record: Record, name: str) -> tuple[int, int]:
    """A place is its offsets, its text if that stands only once in the document, or both."""
    place = record.get(name)
    place = {"text": place} if isinstance(place, str) else place
    if not isinstance(place, dict):
        raise ValueError(f"`{name}` must be an object with `text`, `start` and `end`.")
    quoted, start, end = (place.get(key) for key in ("text", "start", "end"))
    if start is None and end is None and isinstance(quoted, str):
        if text.count(quoted) != 1:
            raise ValueError(f"`{name}` {quoted!r} stands {text.count(quoted)} times in the text. Give its offsets.")
        start, end = text.index(quoted), text.index(quoted) + len(quoted)
    if not (type(start) is int and type(end) is int and 0 <= start < end <= len(text)):
        raise ValueError(f"`{name}` cannot run from {start!r} to {end!r} in a text of {len(text):,} characters.")
    if quoted is not None and quoted != text[start:end]:
        raise ValueError(f"`{name}` is {quoted!r}, but characters {start} to {end} are {text[start:end]!r}.")
    return start, end
