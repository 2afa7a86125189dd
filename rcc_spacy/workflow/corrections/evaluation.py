"""Scores a pipeline, from raw text, against a user's labels."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language

from ..evaluation import records
from ..evaluation.measures import Table, mean
from ..labels.texts import LabelledText
from .texts import aligned


def evaluate(nlp: Language, texts: Sequence[LabelledText]) -> Table:
    """The figures for each kind of record that the user labelled, however few there are."""
    component: Any = nlp.get_pipe("discourse_relations")
    grammar, segmenter = component.analyser.grammar, component.analyser.links.segmenter
    docs = nlp.pipe(text.text for text in texts)
    analysed = [(aligned(text, doc, grammar, segmenter).labels, doc) for text, doc in zip(texts, docs)]
    figures: Table = {}
    if clauses := records.compare_clauses(analysed):
        said = sum(len(doc._.relative_clauses) for text, doc in analysed if text.complete)
        found = sum(clause.record is not None for clause in clauses)
        precision = mean([i < found for i in range(said)], 1)
        figures["Clauses"] = records.clause_figures(clauses, 1) | {"precision": precision}
        figures["Recall of each gap"] = records.gap_recalls(clauses, 1)
    if any(text.boundaries for text in texts):
        figures["Relations"] = records.relation_figures(analysed, fewest=1)
    if any(text.links for text in texts):
        figures["Links"] = records.link_figures(analysed, 1)
    return figures
