"""The `rcc_type` component."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from spacy.tokens import Doc
from spacy.util import minibatch

from ..grammar import sentences
from ..grammar.sentences import Grammar
from ..grammar.usual_spellings import usual_spelling
from ..grammar.words import plain
from ..ml.encoder import Encoder
from ..ml.vectors import WordVectors
from ..parsing.tokenizer import Tokenizer
from ..pipeline.component import TableComponent
from ..pipeline.parsed import read_docs
from ..tables import format1
from ..tables.store import Tables
from . import model, nouns
from .abekawa import Abekawa, best_free_slots
from .analysis import Analysis, ClauseModel, drafts_of
from .features import ClauseFeatures
from .model_v1 import ClauseNetworksV1
from .nouns import Nouns
from .outcomes import INNER, OUTER
from .records import RelativeClause
from .spans import clause_bounds, head_bounds
from .statistics import ClauseStatistics, NounStats

_BATCH = 512  # possible clauses; bounds the memory for a long Doc


class _Analyser(NamedTuple):
    grammar: Grammar
    nouns: Nouns
    statistics: ClauseStatistics
    model: ClauseModel


class RccType(TableComponent[_Analyser]):
    """Labels each adnominal clause inner or outer, and names its gap.

        >>> nlp = spacy.load("ja_ginza")
        >>> _ = nlp.add_pipe("rcc_type", config={"model": "fast"})
        >>> [(c.clause.text, c.head.text, c.gap) for c in nlp("父の書いた本を読んだ。")._.relative_clauses]
        [('父の書いた', '本', 'wo')]

    Extensions: `doc._.relative_clauses`, `span._.relative_clauses`, `token._.rcc_type` and `token._.rcc_gap`.

    Settings:
        model: "default" (with the encoder), "fast" (without) or "abekawa2005".
        path: a folder of rebuilt or adapted tables, or None for the shipped ones.
        threads: how many cores the encoder may use.
        scorer: a registered scorer, for `nlp.evaluate`.
    """

    MODELS = ("default", "fast", "abekawa2005")
    PREFIX = "clause_"
    PARTS = (PREFIX, *sentences.LEXICONS, *nouns.LEXICONS)
    EXTENSIONS = ("relative_clauses",)

    @property
    def labels(self) -> tuple[str, ...]:
        return INNER, OUTER

    @property
    def statistics(self) -> ClauseStatistics:
        return self.analyser.statistics

    def make_analyser(self, tables: Tables, encoder: Encoder | None) -> _Analyser:
        architecture = tables.check_architecture("clauses", [model.ARCHITECTURE, format1.CLAUSE_ARCHITECTURE])
        arrays, statistics = tables.arrays("clause_models"), ClauseStatistics(tables.arrays("clause_counts"))
        lists = tables.lexicons()
        listed = Nouns(lists)
        chosen: ClauseModel
        if self.model_name == "abekawa2005":
            chosen = Abekawa(statistics, arrays, listed)
        elif architecture == format1.CLAUSE_ARCHITECTURE:
            chosen = ClauseNetworksV1(ClauseFeatures(statistics, listed, WordVectors(self.vocab)), arrays)
        else:
            features = ClauseFeatures(statistics, listed, WordVectors(self.vocab))
            corrections = self.corrections_in(tables, encoder)
            chosen = model.ClauseNetworks(features, arrays, encoder, self.settings["threads"], corrections)
        return _Analyser(Grammar(lists), listed, statistics, chosen)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(self.vocab)

    def noun_stats(self, noun: str) -> NounStats | None:
        """What the corpus says of a noun, in any of its spellings, or None if it is unknown."""
        row = self.noun_row(noun)
        return self.statistics.all_stats(row) if row else None

    def noun_row(self, noun: str) -> int:
        grammar, key = self.analyser.grammar, plain(noun)
        if row := self.statistics.noun_row(grammar.spellings.get(key, key)):
            return row
        words = grammar.words(self._tokenizer(noun))
        return self.statistics.noun_row(words[0].key) if len(words) == 1 else 0

    def predict(self, docs: Sequence[Doc]) -> list[tuple[list[RelativeClause]]]:
        texts = dict(zip(read_docs(docs, self.analyser.grammar), docs))
        records: dict[object, list[RelativeClause]] = {text: [] for text in texts}
        for batch in minibatch((draft for text in texts for draft in drafts_of(text)), _BATCH):
            analyses = self.analyser.model(batch)
            for analysis, evidence in zip(analyses, self._evidence(analyses)):
                records[analysis.draft.text].append(self._record(texts[analysis.draft.text], analysis, evidence))
        return [(own,) for own in records.values()]

    def _evidence(self, analyses: list[Analysis]) -> Iterator[list[str]]:
        if not analyses:
            return
        statistics, heads = self.statistics, [analysis.draft.head.word for analysis in analyses]
        rows = statistics.noun_rows(head.key for head in heads)
        slots = best_free_slots(statistics, [analysis.clause for analysis in analyses], rows)
        about_nouns = zip(heads, rows.tolist(), statistics.noun_stats(rows))
        for analysis, (head, row, stats), (slot, seen) in zip(analyses, about_nouns, slots):
            predicate = usual_spelling(analysis.clause.predicate)
            yield [
                f"noun: {usual_spelling(statistics.nouns[row])}, {stats}" if row else "noun: not in the corpus",
                f"predicate: {predicate}, filled cases: {', '.join(analysis.clause.filled) or 'none'}",
                f"best free slot: {slot}, which the noun fills {seen} times in the corpus",
                f"kind of noun: {self.analyser.nouns.kind(head.key, head.tag).kind}",
                *analysis.reasons,
            ]

    def _record(self, doc: Doc, analysis: Analysis, evidence: list[str]) -> RelativeClause:
        draft, is_inner = analysis.draft, analysis.type == INNER
        candidate, sentence = draft.candidate, draft.candidate.sentence
        return RelativeClause(
            sentence.span(doc, *clause_bounds(candidate, draft.start.word)),
            sentence.token(doc, candidate.predicate.head),
            sentence.token(doc, draft.head.head),
            analysis.type,
            analysis.gap if is_inner else None,
            round(max(analysis.outer, 1 - analysis.outer), 4),
            evidence,
            head_span=sentence.span(doc, *head_bounds(candidate, draft.head)),
            kind=analysis.clause.kind,
            formal=draft.head.word.key in self.analyser.nouns.formal,
            outer_kind=None if is_inner else analysis.outer_kind,
            head_score=analysis.head_score and round(analysis.head_score, 4),
            gap_score=analysis.gap_score and round(analysis.gap_score, 4) if is_inner else None,
        )
