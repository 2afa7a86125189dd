"""A text with its labels, at character offsets. `assets/labels/README.md` describes the same fields as a file."""

import hashlib
import zlib
from dataclasses import dataclass, field
from typing import Any

from ...clauses.outcomes import GAPS, INNER, OUTER

TRAINING, TUNING, TEST = "training", "tuning", "test"
_MARKS = "「」『』（）()、，。．！？!?・ 　\n"  # labellers differ on which side of these an edge falls


@dataclass
class ClauseLabel:
    end: int  # of the clause, after any という
    head: tuple[int, int]
    outcomes: list[str]  # the acceptable ones; empty if the labeller did not say
    start: int | None = None
    unsure: bool = False
    kind: str = ""  # verb, adjective or copula, where a corpus says so
    sentence: str | None = None  # the clause as a sentence of its own
    second_reading: ClauseLabel | None = None

    @property
    def type(self) -> str | None:
        types = {INNER if outcome in GAPS else OUTER for outcome in self.outcomes}
        return types.pop() if len(types) == 1 else None

    @property
    def is_disputed(self) -> bool:
        second = self.second_reading
        return second is not None and (second.unsure or second.type != self.type)


@dataclass
class BoundaryLabel:
    at: int  # where the second sentence starts
    senses: list[str]  # the acceptable ones
    weight: float = 1.0  # a crowd gives a boundary several labels, each with its share of the votes


@dataclass
class LinkLabel:
    source: int  # where the clause ends
    target: int
    label: str | None  # None is a crowd's votes for no link
    weight: float = 1.0


@dataclass
class LabelledText:
    source: str  # the corpus, or the file of model labels
    document: str
    text: str
    clauses: list[ClauseLabel] = field(default_factory=list)
    not_clauses: list[int] = field(default_factory=list)  # ends that were judged to be no clause's
    boundaries: list[BoundaryLabel] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)  # of the clauses among which links were looked for
    links: list[LinkLabel] = field(default_factory=list)
    complete: bool = False  # whether every clause of the text is labelled

    @classmethod
    def from_dict(cls, values: dict[str, Any]) -> LabelledText:
        lists: dict[str, Any] = {
            "clauses": [_clause(clause) for clause in values.get("clauses", ())],
            "boundaries": [BoundaryLabel(**boundary) for boundary in values.get("boundaries", ())],
            "links": [LinkLabel(**link) for link in values.get("links", ())],
        }
        return cls(**values | lists)

    @property
    def split(self) -> str:
        return split_of(zlib.crc32(self.document.encode()))

    def edge(self, offset: int) -> int:
        """The same number for all offsets that only brackets, punctuation or spaces separate."""
        while offset and self.text[offset - 1] in _MARKS:
            offset -= 1
        return offset


def _clause(values: dict[str, Any]) -> ClauseLabel:
    second = values.get("second_reading")
    nested: dict[str, Any] = {"head": tuple(values["head"]), "second_reading": second and _clause(second)}
    return ClauseLabel(**values | nested)


def split_of(document: int) -> str:
    """A tenth of the documents never train: half of them fit the scores, and half are for reporting."""
    return {0: TUNING, 10: TEST}.get(document % 20, TRAINING)


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
