"""A possible clause while a model works on it, and what the model says of it in the end."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from ..grammar.phrases import Phrase
from ..pipeline.parsed import ParsedText
from .candidates import Candidate, find_candidates
from .descriptions import Clause, describe_clause
from .outcomes import GAPS, INNER, OUTER, OUTER_KINDS
from .spans import Start, parsed_start, possible_starts


@dataclass(eq=False)
class Draft:
    """The head is chosen first, then the start, and the outcome last."""

    text: ParsedText
    sentence: int  # its number in the text
    candidate: Candidate
    head: Phrase = None  # type: ignore[assignment]
    starts: Sequence[Start] = ()  # the possible ones
    start: Start = None  # type: ignore[assignment]

    def with_head(self, head: Phrase, formal: Container[str]) -> Draft:
        """Its start is the parser's until a model chooses one."""
        starts = possible_starts(self.candidate, formal)
        return Draft(self.text, self.sentence, self.candidate, head, starts, parsed_start(self.candidate, starts))

    @cached_property
    def clause(self) -> Clause:
        """Once the start is chosen."""
        return describe_clause(self.candidate, self.start.word)


def drafts_of(text: ParsedText) -> Iterator[Draft]:
    for number, sentence in enumerate(text.sentences):
        yield from (Draft(text, number, candidate) for candidate in find_candidates(sentence))


class Analysis(NamedTuple):
    draft: Draft
    clause: Clause
    outer: float  # that type's probability
    gap: str  # the likeliest, if the clause is inner
    outer_kind: str  # and if it is outer
    head_score: float | None
    gap_score: float | None
    reasons: list[str]  # the model's own lines for `explain()`

    @classmethod
    def from_scores(cls, draft: Draft, clause: Clause, scores: list[float], head_score: float) -> Analysis:
        """`scores` has the probability of each of OUTCOMES."""
        gaps, kinds = scores[: len(GAPS)], scores[len(GAPS) :]
        gap, kind = GAPS[gaps.index(max(gaps))], OUTER_KINDS[kinds.index(max(kinds))]
        reasons = [f"model: outer {sum(kinds):.2f}, inner with gap {gap} {max(gaps):.2f}"]
        return cls(draft, clause, sum(kinds), gap, kind, head_score, max(gaps), reasons)

    @property
    def type(self) -> str:
        return OUTER if self.outer > 0.5 else INNER


class ClauseModel(Protocol):
    def __call__(self, drafts: list[Draft]) -> list[Analysis]: ...
