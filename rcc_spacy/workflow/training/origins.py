"""Decides which models a build trains. A model that has seen far more than the build holds is only harmed by it."""

from ...clauses import model as clause_model
from ...tables.archives import Arrays
from ...tables.store import SHIPPED, Tables
from ..workspace import Workspace

NEW, WENT_ON, KEPT = "trained here", "went on from the earlier one", "the earlier one, unchanged"
ENOUGH_PAIRS = 200_000  # to train on; the shipped corpus has a fifth more
ENOUGH_TUNING_PAIRS = 3000  # to weigh saito2006's scores by
ENOUGH_FOR_TREES = 5000  # clauses
_SLIGHT_GROWTH = 0.25  # of the counted text; the networks that read the counts do not notice less
_PREFIX = "origin."
_MODELS = ("clause_models", "discourse_models", "link_rates")


def earlier_tables(base: Tables | None) -> Tables:
    """The base, or the shipped tables if there is none or its models are of an older architecture."""
    return base if base and _is_current(base) else Tables.from_disk(SHIPPED, _MODELS)


def counts_barely_change(work: Workspace, base: Tables | None) -> bool:
    added = sum(shard["characters"] for shard in work.shards)
    return base is not None and _is_current(base) and added <= _SLIGHT_GROWTH * base.about["corpus"]["characters"]


def noted(model: str, origin: str) -> Arrays:
    """To be saved with the model's arrays."""
    return {_PREFIX + model: origin}


def origins_in(tables: Tables) -> dict[str, str]:
    arrays = tables.arrays("clause_models") | tables.arrays("discourse_models")
    return {name.removeprefix(_PREFIX): origin for name, origin in arrays.items() if name.startswith(_PREFIX)}


def _is_current(tables: Tables) -> bool:
    return tables.models["clauses"]["architecture"] == clause_model.ARCHITECTURE
