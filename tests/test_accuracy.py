"""Floors on the check set, which is model-labelled and never trains. Each is a little under what was measured."""

import pytest
from helpers import ROOT

from rcc_spacy.workflow.evaluation import records
from rcc_spacy.workflow.labels.files import CHECK, written_texts

TEXTS = written_texts(ROOT / "assets/labels", CHECK)
MEASURES = ("found", "type", "gap", "start", "rewriting", "relations", "links")
FLOORS = {"nlp": (0.98, 0.99, 0.91, 0.97, 0.69, 0.74, 0.88), "fast": (0.97, 0.98, 0.87, 0.92, 0.62, 0.4, 0.68)}


@pytest.mark.parametrize("model", FLOORS)
def test_the_models_hold_their_floors(request, model):
    analysed = list(zip(TEXTS, request.getfixturevalue(model).pipe(text.text for text in TEXTS)))
    clauses = records.compare_clauses(analysed)
    rewritten = [
        clause.record is not None and clause.record.as_sentence() == clause.label.sentence for clause in clauses
    ]
    figures = records.clause_figures(clauses) | {
        "rewriting": sum(rewritten) / len(rewritten),
        "relations": records.relation_figures(analysed)["macro F1"],
        "links": records.link_figures(analysed)["F1"],
    }
    assert {name: figures[name] for name, floor in zip(MEASURES, FLOORS[model]) if figures[name] < floor} == {}


def test_the_check_set_is_not_among_the_training_texts():
    assert len(TEXTS) > 700
    assert {text.text for text in TEXTS}.isdisjoint(
        text.text for text in written_texts(ROOT / "assets/labels", "written")
    )
