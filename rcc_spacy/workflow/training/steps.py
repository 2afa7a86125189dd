"""The workflow's training steps: what each reads from the work folder, starts from, and leaves there."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import cache
from typing import Any

from ...clauses import model as clause_model
from ...clauses.features import ClauseFeatures
from ...clauses.nouns import Nouns
from ...clauses.questions import OUTCOME
from ...clauses.statistics import ClauseStatistics
from ...discourse import model as discourse_model
from ...discourse.questions import LINK, RELATION
from ...discourse.saito import Smoothing
from ...discourse.segments import Segmenter
from ...ml import encoder
from ...ml.encoder import Encoder
from ...ml.network import Network
from ...ml.vectors import WordVectors
from ...tables.archives import Arrays, group, nest
from ...tables.store import SHIPPED, Tables
from ..corpus.pairs import held_out_examples
from ..gold import CLAUSE_CORPORA
from ..labels.examples import all_examples, in_split
from ..labels.prepared import has_enough_labels, load_labels
from ..labels.texts import TRAINING, TUNING
from ..workspace import Workspace
from . import clauses, links, pairs, relations
from .origins import (
    ENOUGH_FOR_TREES,
    ENOUGH_PAIRS,
    ENOUGH_TUNING_PAIRS,
    KEPT,
    NEW,
    WENT_ON,
    counts_barely_change,
    earlier_tables,
    noted,
)
from .pair_features import Mined
from .trees import paper_trees

_TUNING_PAIRS = 400  # of each label


def described_models() -> dict[str, Any]:
    """For the manifest."""
    settings = {"clauses": clauses.SETTINGS, "discourse": {"uniform": pairs.UNIFORM, "text": relations.TEXT}}
    architectures = {"clauses": clause_model.ARCHITECTURE, "discourse": discourse_model.ARCHITECTURE}
    return {
        name: {"architecture": architectures[name], "training": {task: asdict(own) for task, own in tasks.items()}}
        for name, tasks in settings.items()
    }


def encoder_tables(work: Workspace, base: Tables | None) -> Tables:
    """The encoder that was trained in this work folder, or else the base's, or else the shipped one."""
    if work.encoder.exists():
        return Tables.from_disk(work.encoder)
    # A user's corrections to tables without an encoder are to `fast`, and a new `default` would not heed them.
    is_settled = base is not None and ("encoder" in base.models or "corrections" in base.about)
    return base if base and is_settled else Tables.from_disk(SHIPPED, (encoder.PREFIX,))


def clause_features(work: Workspace, counts: Arrays | None = None) -> ClauseFeatures:
    statistics = ClauseStatistics(counts or work.read_part("clause_counts", "merge"))
    return ClauseFeatures(statistics, Nouns(work.lexicons), WordVectors())


def train_pairs(work: Workspace, base: Tables | None) -> None:
    files, earlier = work.counted(work.discourse_counts), earlier_tables(base).arrays("discourse_models")
    mined, uniform, saito = Mined.load(files), group(earlier, "uniform"), group(earlier, "saito")
    of_uniform = of_saito = KEPT
    if mined.training.sum() >= ENOUGH_PAIRS:
        of_uniform = NEW if has_enough_labels(work) and not base else WENT_ON
        start = Network.from_arrays(uniform) if of_uniform == WENT_ON else None
        uniform = pairs.train_uniform(mined, mined.training, start).to_arrays()
    if mined.tuning.sum() >= ENOUGH_TUNING_PAIRS and not counts_barely_change(work, base):
        counts, of_saito = work.read_part("discourse_training_counts", "merge"), NEW
        saito = pairs.balanced_mix(*pairs.saito_logits(counts, files, TUNING, Smoothing()))._asdict()
        saito["smoothing"] = list(Smoothing())
    origins = noted("network for mined pairs", of_uniform) | noted("weights of saito2006", of_saito)
    work.write_part("pair_models", nest(uniform=uniform, saito=saito) | origins)


def train_networks(work: Workspace, base: Tables | None) -> None:
    """What is kept comes with its mixes, and `calibrate` fits those that are lacking."""
    earlier, is_new = earlier_tables(base), has_enough_labels(work)
    origin = NEW if is_new else KEPT if counts_barely_change(work, base) else WENT_ON
    networks, of_trees = earlier.arrays("clause_models"), KEPT
    if origin != KEPT:
        examples, features = all_examples(in_split(load_labels(work), TRAINING), work.lexicons), clause_features(work)
        networks = _without_mixes(networks) | clauses.clause_networks(features, examples, None if is_new else networks)
        if sum(example.origin.source in CLAUSE_CORPORA for example in examples[OUTCOME]) >= ENOUGH_FOR_TREES:
            networks, of_trees = networks | paper_trees(examples, features.statistics, features.nouns.formal), NEW
    origins = noted("networks for clauses", origin) | noted("trees of abekawa2005", of_trees)
    work.write_part("clause_networks", networks | origins)

    # These read no counts, so they have nothing to learn from a part of the labels that they know.
    networks = earlier.arrays("discourse_models") | work.read_part("pair_models", "train-pairs")
    if is_new:
        uniform = Network.from_arrays(group(networks, "uniform"))
        networks = _without_mixes(networks) | relations.text_network(uniform, examples[RELATION], features.vectors)
        networks |= relations.measured_rates(examples[RELATION])
    work.write_part("discourse_networks", networks | noted("network for running text", NEW if is_new else KEPT))
    work.write_part("link_rates", links.link_rates(examples[LINK]) if is_new else earlier.arrays("link_rates"))


def calibrate(work: Workspace, base: Tables | None) -> None:
    """Fits the mixes, and so the scores, to labels that nothing trained on, with the encoder as it will run."""
    with_encoder = encoder_tables(work, base)
    tuning = cache(lambda: all_examples(in_split(load_labels(work), TUNING), work.lexicons))
    mined, features = cache(lambda: held_out_examples(work, TUNING, _TUNING_PAIRS)), clause_features(work)
    reader = cache(lambda: Encoder(with_encoder.parts))

    def lacking(models: Arrays) -> Iterator[Encoder | None]:
        if not group(models, "fast"):
            yield None
        if "encoder" in with_encoder.models and (work.encoder.exists() or not group(models, "default")):
            yield reader()

    def starting_mixes(part: str) -> Arrays | None:
        """With too few labels to fit a mix afresh, it stays near the base's, or the shipped one if that has none."""
        return (
            None if has_enough_labels(work) else earlier_tables(None).arrays(part) | earlier_tables(base).arrays(part)
        )

    models, start = work.read_part("clause_networks", "train"), starting_mixes("clause_models")
    for own in lacking(models):
        models |= clauses.clause_mixes(features, models, own, tuning(), start)
    work.write_part("clause_models", models)

    models, start = work.read_part("discourse_networks", "train"), starting_mixes("discourse_models")
    for own in lacking(models):
        models |= relations.relation_mixes(models, features.vectors, own, tuning()[RELATION], mined(), start)
        if own:
            models |= links.link_mix(Segmenter(work.lexicons), own, tuning()[LINK], start)
    work.write_part("discourse_models", models | noted("encoder", NEW if work.encoder.exists() else KEPT))


def _without_mixes(arrays: Arrays) -> Arrays:
    return {name: value for name, value in arrays.items() if not name.startswith(("default.", "fast."))}
