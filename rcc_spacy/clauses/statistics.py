"""The corpus's counts of nouns, predicates and their pairs, and the rates that follow from them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..grammar.predicates import CASES
from ..grammar.usual_spellings import usual_spelling
from ..grammar.words import NUMBER
from ..ml.keys import find
from ..tables.archives import Arrays
from . import pair_keys
from .counting import NOUN_COLUMNS, PREDICATE_COLUMNS, SLOTS

NOUN_COLUMN = {name: i for i, name in enumerate(NOUN_COLUMNS)}
PREDICATE_COLUMN = {name: i for i, name in enumerate(PREDICATE_COLUMNS)}
NOUN_CASES = slice(NOUN_COLUMN["ga"], NOUN_COLUMN["ga"] + len(CASES))
PREDICATE_CASES = slice(PREDICATE_COLUMN["ga"], PREDICATE_COLUMN["ga"] + len(CASES))
_WELL_ATTESTED = 20
_PRIOR_WEIGHT = 2
_ITERATED = ("count", "outerness", "modified_rate", "toiu_rate", "past_rate")  # as release 0.1.0 documents them
STATISTICS = (*_ITERATED, "js_divergence")


@dataclass(frozen=True)
class NounStats(Mapping[str, float]):
    """Its values are both attributes and items. Iterating gives all but `js_divergence`, which can be None."""

    count: int
    outerness: float
    modified_rate: float
    toiu_rate: float
    past_rate: float
    js_divergence: float | None = None

    def __getitem__(self, name: str) -> float:
        return vars(self)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(_ITERATED)

    def __len__(self) -> int:
        return len(_ITERATED)

    def __str__(self) -> str:
        return (
            f"count {self.count:,}, outerness {self.outerness:.2f}, modified rate {self.modified_rate:.2f}, "
            f"という rate {self.toiu_rate:.2f}, past rate {self.past_rate:.2f}"
        )


class ClauseStatistics:
    """Row 0 of the nouns and of the predicates is the unknown word, with no counts."""

    def __init__(self, arrays: Arrays) -> None:
        self.nouns: list[str] = arrays["nouns"]
        self.predicates: list[str] = arrays["predicates"]
        self.noun_counts: np.ndarray = arrays["noun_counts"]
        self.predicate_counts: np.ndarray = arrays["predicate_counts"]
        self.clause_counts = self.noun_counts[:, NOUN_COLUMN["clause"]]  # of verb clauses
        self.outerness: np.ndarray = arrays["outerness"]
        self.pair_keys: np.ndarray = arrays["pair_keys"]
        self.pair_counts: np.ndarray = arrays["pair_counts"]
        self._noun_rows = dict(zip(self.nouns, range(len(self.nouns))))
        self._predicate_rows = dict(zip(self.predicates, range(len(self.predicates))))
        self.noun_totals = self.noun_counts.sum(axis=0, dtype=float) + 1
        self.predicate_totals = self.predicate_counts.sum(axis=0, dtype=float) + 1
        parts, wholes = self._rate_terms(np.flatnonzero(self.clause_counts))
        self.average_rates = (parts / wholes.clip(1)).sum(axis=0) / max(len(parts), 1)

    def noun_row(self, noun: str) -> int:
        return self._noun_rows.get(noun, 0)

    def noun_rows(self, nouns: Iterable[str]) -> np.ndarray:
        return np.array([self._backed_off_row(noun) for noun in nouns], np.intp)

    def _backed_off_row(self, noun: str) -> int:
        """A rare compound gets the row of its longest well-attested ending: 改正法案, that of 法案."""
        for start in range(max(0, len(noun) - 12), len(noun)):
            row = self._noun_rows.get(noun[start:])
            if row and self.noun_counts[row, 0] >= _WELL_ATTESTED and (start == 0 or is_ending(noun, start)):
                return row
        return self.noun_row(noun)

    def predicate_rows(self, predicates: Iterable[str]) -> np.ndarray:
        return np.array([self._predicate_rows.get(predicate, 0) for predicate in predicates], np.intp)

    def pairs(self, nouns: np.ndarray, predicates: np.ndarray) -> np.ndarray:
        """For each pair of rows, its count in each slot."""
        keys = pair_keys.encode(nouns[:, None], predicates[:, None], np.arange(len(SLOTS)))
        rows, known = find(self.pair_keys, keys)
        return self.pair_counts[rows] * known if len(self.pair_keys) else rows

    def expected_pairs(self, nouns: np.ndarray, predicates: np.ndarray) -> np.ndarray:
        """For each case, the count that chance would give: N p(n,k) p(v)."""
        share = self.predicate_counts[predicates, PREDICATE_CASES].sum(axis=1) / self.noun_totals[NOUN_CASES].sum()
        return self.noun_counts[nouns, NOUN_CASES] * share[:, None]

    def rates(self, nouns: np.ndarray, prior_weight: float = _PRIOR_WEIGHT) -> np.ndarray:
        """The modified, という and past rates, drawn toward the average where there are few counts."""
        parts, wholes = self._rate_terms(nouns)
        return (parts + prior_weight * self.average_rates) / (wholes + prior_weight)

    def noun_stats(self, nouns: np.ndarray) -> list[NounStats]:
        """The rates are as counted; with no clause to count, they are the average. Without the divergence."""
        columns = np.column_stack([self.outerness[nouns], self.rates(nouns, 1e-9)]).round(4).tolist()
        return [NounStats(count, *row) for count, row in zip(self.noun_counts[nouns, 0].tolist(), columns)]

    def all_stats(self, noun: int) -> NounStats:
        return replace(self.noun_stats(np.array([noun]))[0], js_divergence=self.js_divergence(noun))

    def js_divergence(self, noun: int) -> float | None:
        """Abekawa and Okumura's outerness, in bits: between the verbs whose cases it fills and those of its clauses.

        The table drops a verb that it saw once with the noun. Such a verb is on one side only, so each side's can
        stand as one: what its total leaves over.
        """
        from scipy.spatial.distance import jensenshannon  # slow to import, and no model needs it

        totals = np.array([self.noun_counts[noun, NOUN_CASES].sum(), self.clause_counts[noun]], float)
        if not totals.all():
            return None
        predicates, slots, counts = self._pairs_of(noun)
        counts = counts * (self.predicate_counts[predicates, PREDICATE_COLUMN["verb"]] > 0)
        verbs, is_clause = np.unique(predicates, return_inverse=True)[1], slots == SLOTS.index("clause")
        listed = np.array([np.bincount(verbs, counts * side) for side in (~is_clause, is_clause)])
        in_cases, in_clauses = np.hstack([listed, np.diag((totals - listed.sum(axis=1)).clip(0))])
        return round(float(jensenshannon(in_cases, in_clauses, base=2)) ** 2, 4)

    def ranking(self, statistic: str, min_count: int, ascending: bool = False) -> list[int]:
        """The nouns that occur so often and, for a statistic of their verb clauses, have as many of those."""
        counts = self.noun_counts[:, 0]
        evidence = counts if statistic in ("count", "modified_rate") else np.minimum(counts, self.clause_counts)
        nouns = np.setdiff1d(np.flatnonzero(evidence >= min_count), [0, self.noun_row(NUMBER)])
        values: list[float | None]
        if statistic == "js_divergence":
            values = [self.js_divergence(noun) for noun in nouns.tolist()]
        else:
            values = [stats[statistic] for stats in self.noun_stats(nouns)]
        keys = zip(values, counts[nouns].tolist(), nouns.tolist())
        known = ((value if ascending else -value, -count, noun) for value, count, noun in keys if value is not None)
        return [noun for *_, noun in sorted(known)]

    def typical_predicates(self, noun: int, limit: int) -> dict[str, list[tuple[str, int]]]:
        """The commonest predicates in each slot, in their usual spellings."""
        found: dict[str, Counter[str]] = {slot: Counter() for slot in SLOTS}
        for predicate, slot, count in zip(*(column.tolist() for column in self._pairs_of(noun))):
            found[SLOTS[slot]][usual_spelling(self.predicates[predicate])] += count
        return {slot: predicates.most_common(limit) for slot, predicates in found.items() if predicates}

    def _pairs_of(self, noun: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Their predicates, slots and counts."""
        start, end = self.pair_keys.searchsorted(pair_keys.encode(np.array([noun, noun + 1]), 0, 0))
        _, predicates, slots = pair_keys.decode(self.pair_keys[start:end].astype(np.int64))
        return predicates, slots, self.pair_counts[start:end]

    def _rate_terms(self, nouns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        counts = self.noun_counts[nouns].astype(float)
        parts = counts[:, [NOUN_COLUMN["modified"], NOUN_COLUMN["toiu"], NOUN_COLUMN["past"]]]
        wholes = counts[:, [NOUN_COLUMN["count"], NOUN_COLUMN["clause"], NOUN_COLUMN["clause"]]]
        return parts, wholes


def is_ending(noun: str, start: int) -> bool:
    """Whether the characters from `start` can be a word: a kanji, or four or more katakana."""
    return "一" <= noun[start] <= "鿿" or ("ァ" <= noun[start] <= "ヶ" and len(noun) - start >= 4)
