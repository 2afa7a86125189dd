"""What either model says about a clause."""

from typing import NamedTuple, Protocol

from ..grammar.phrases import Phrase
from .candidates import Candidate
from .frames import Clause

INNER, OUTER = "inner", "outer"


class Analysis(NamedTuple):
    candidate: Candidate
    clause: Clause
    head: Phrase
    type: str
    gap: str | None
    score: float
    reasons: list[str]  # the model's own lines for `explain()`


class ClauseModel(Protocol):
    def __call__(self, candidates: list[Candidate]) -> list[Analysis]: ...
