"""The small networks, their mixes, and the measures that judge them."""

import numpy as np
import pytest
from scipy.special import softmax

from rcc_spacy.clauses.records import RelativeClause
from rcc_spacy.discourse.records import ClauseRelation, DiscourseRelation
from rcc_spacy.ml.network import Features, Network
from rcc_spacy.tables.archives import pack, unpack
from rcc_spacy.tables.store import TablesError
from rcc_spacy.workflow.evaluation import measures, records
from rcc_spacy.workflow.labels.alignment import Answer, Example
from rcc_spacy.workflow.labels.texts import BoundaryLabel, ClauseLabel, LabelledText, LinkLabel
from rcc_spacy.workflow.training.learning import Dataset, Settings, fit_mix, train
from rcc_spacy.workflow.training.relations import crowds_lean
from rcc_spacy.workflow.training.trees import fit_tree

OVERFIT = Settings(width=16, epochs=300, min_count=1, min_embedded=1, rate=0.03, decay=0, dropout=0)


def rows(keys, dense=None):
    keys = np.array(keys, np.uint64)
    dense = np.zeros((len(keys), 0)) if dense is None else np.array(dense)
    return Features(keys.ravel(), np.full(len(keys), keys.shape[1]), dense.astype(np.float32))


def test_a_network_overfits_what_no_linear_model_can_and_survives_saving():
    features, labels = rows([[1, 3], [1, 4], [2, 3], [2, 4]], [[0.5]] * 4), [0, 1, 1, 0]
    network = train(Dataset(features, np.ones(4, int), 2, [[Answer([label])] for label in labels]), OVERFIT)
    saved = Network.from_arrays(unpack(pack(network.to_arrays())))
    assert softmax(saved.logits(features), axis=1)[range(4), labels].min() > 0.9
    with pytest.raises(TablesError, match="dense features"):
        saved.logits(rows([[1, 3]]))


def test_a_network_ranks_rows_and_takes_any_of_several_right_answers():
    features = rows([[1], [2], [3], [2], [4], [5]])
    network = train(Dataset(features, np.array([3, 3]), 1, [[Answer([1, 2])], [Answer([1])]]), OVERFIT)
    assert network.logits(features).reshape(2, 3).argmax(axis=1).tolist() == [2, 1]


def test_a_tree_overfits():
    values = np.arange(40.0)[:, None]
    tree = fit_tree(values, values[:, 0] > 24)
    assert (tree["threshold"][0], tree["outer"].tolist(), tree["total"].tolist()) == (24.5, [15, 0, 15], [40, 25, 15])


def test_a_mix_finds_the_temperature_and_ignores_noise():
    random = np.random.default_rng(0)
    truth, noise = random.normal(size=(2, 4000, 3))
    labels = (truth + random.gumbel(size=truth.shape)).argmax(axis=1)
    mix = fit_mix([truth * 4, noise], np.ones(4000, int), [[Answer([label])] for label in labels])
    assert mix.weights == pytest.approx([0.25, 0], abs=0.04)


def test_the_crowds_lean_is_recovered():
    random = np.random.default_rng(0)
    is_marked = np.array([0, 1, 1, 0, 0, 0, 1])
    logits = random.normal(size=(3000, 7)) - 3 * is_marked
    senses = (logits + 1.5 * is_marked + random.gumbel(size=logits.shape)).argmax(axis=1)
    lean = crowds_lean(logits, [Example(None, [Answer([sense])], None) for sense in senses])
    assert lean == pytest.approx(1.5, abs=0.15)


def test_the_measures():
    assert measures.mean([1, 0] * 20) == 0.5
    assert measures.mean([1] * 15) is None
    assert (
        measures.calibration_error([(0.9, True), (0.9, False)] * 10 + [(0.25, True), *[(0.25, False)] * 3] * 5) == 0.2
    )
    figures = measures.detection(list("aab-") * 10, list("a-ab") * 10, ["a", "b"])
    assert figures == {"precision": 0.333, "recall": 0.333, "F1": 0.333}


def test_records_are_compared_by_offsets(fast):
    doc = fast("今日、魚を焼く男が来た。煙が出るので、窓を開けた。")
    doc._.relative_clauses = [RelativeClause(doc[0:5], doc[4], doc[5], "inner", "ga")]
    doc._.discourse_relations = [DiscourseRelation(doc[:10], doc[10:], "CONTRAST", 0.75)]
    doc._.clause_relations = [ClauseRelation(doc.char_span(19, 24), doc.char_span(12, 18), "CAUSE_EFFECT")]
    clauses = [ClauseLabel(7, (7, 8), ["ga"], 3), ClauseLabel(16, (19, 20), ["de"], 12)]
    links = [LinkLabel(19, 25, "CAUSE_EFFECT"), LinkLabel(12, 19, "CAUSE_EFFECT")]
    text = LabelledText("raw", "", doc.text, clauses, [], [BoundaryLabel(12, ["REASON"])], [12, 19, 25], links)
    analysed = [(text, doc)] * 40
    figures = records.clause_figures(records.compare_clauses(analysed))
    assert [figures[name] for name in ("found", "type", "gap", "start", "all right")] == [0.5, 1, 1, 0, 0]
    figures = records.relation_figures(analysed)
    assert (figures["always the commonest"], figures["accuracy"], figures["calibration error"]) == (1, 0, 0.75)
    figures = records.link_figures(analysed)
    assert list(figures.values()) == [80, 1, 0.5, 0.667, 1, 0, 0]
