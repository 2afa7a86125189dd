"""Trains abekawa2005's decision trees, on the annotated corpora alone."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from ...clauses import abekawa
from ...clauses.descriptions import describe_clause, describe_head
from ...clauses.outcomes import GAPS, OUTCOMES
from ...clauses.questions import HEAD, OUTCOME
from ...clauses.statistics import ClauseStatistics
from ...tables.archives import Arrays, nest
from ..gold import CLAUSE_CORPORA
from ..labels.alignment import Example

_PRUNING = 0.002  # stands in for C5.0's error-based pruning


class PaperData(NamedTuple):
    """For each clause, given its right head."""

    examples: list[Example]
    rows: np.ndarray  # the paper's features
    outer: np.ndarray
    groups: np.ndarray
    slots: list[str]  # the best free one

    @classmethod
    def of(cls, examples: Iterable[Example], statistics: ClauseStatistics, formal: Container[str]) -> PaperData:
        own = [example for example in examples if example.origin.source in CLAUSE_CORPORA]
        clauses = [describe_clause(example.item.candidate) for example in own]
        heads = [describe_head(example.item.candidate, example.item.head) for example in own]
        outer = np.array([OUTCOMES[example.answers[0].places[0]] not in GAPS for example in own])
        groups = np.array([abekawa.group_of(clause, head, formal) for clause, head in zip(clauses, heads)])
        slots = abekawa.best_free_slots(statistics, clauses, statistics.noun_rows(head.noun for head in heads))
        return cls(own, abekawa.features(statistics, clauses, heads), outer, groups, [slot for slot, _ in slots])


def paper_trees(
    examples: Mapping[str, Sequence[Example]], statistics: ClauseStatistics, formal: Container[str]
) -> Arrays:
    data = PaperData.of(examples[OUTCOME], statistics, formal)
    chosen = [data.groups == name for name in abekawa.GROUPS]
    trees = {f"tree{i}": fit_tree(data.rows[own], data.outer[own]) for i, own in enumerate(chosen)}
    gaps = (
        (name, OUTCOMES.index(slot) in example.answers[0].places)
        for example, outer, name, slot in zip(data.examples, data.outer, data.groups.tolist(), data.slots)
        if not outer
    )
    return nest(**trees) | {"head_rates": _rates(_parsed_heads(examples[HEAD], formal)), "gap_rates": _rates(gaps)}


def _parsed_heads(examples: Iterable[Example], formal: Container[str]) -> Iterable[tuple[str, bool]]:
    """The group of each clause that GiNZA's arcs give, and whether its head is right."""
    for example in examples:
        candidate = example.item.candidate
        if head := candidate.parsed_head():
            right = [candidate.heads[place - 1] for place in example.answers[0].places if place]
            yield abekawa.group_of(describe_clause(candidate), describe_head(candidate, head), formal), head in right


def _rates(outcomes: Iterable[tuple[str, bool]]) -> dict[str, float]:
    by_group: dict[str, list[bool]] = defaultdict(list)
    for name, is_right in outcomes:
        by_group[name].append(is_right)
    return {name: round((sum(by_group[name]) + 1) / (len(by_group[name]) + 2), 3) for name in abekawa.GROUPS}


def fit_tree(rows: np.ndarray, outer: np.ndarray) -> Arrays:
    if not len(rows):
        rows, outer = np.zeros((2, rows.shape[1])), np.array([False, True])
    learner = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=8, ccp_alpha=_PRUNING, random_state=0)
    tree = learner.fit(rows, outer).tree_
    return {
        "feature": np.array(tree.feature),
        "threshold": np.array(tree.threshold),
        "left": np.array(tree.children_left),
        "right": np.array(tree.children_right),
        "outer": learner.decision_path(rows).T @ outer.astype(int),
        "total": np.array(tree.n_node_samples),
    }
