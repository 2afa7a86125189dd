"""Trains the network for running text, measures the connectives, and fits the mixes of relations."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import softmax

from ...discourse.features import PairFeatures
from ...discourse.inference import labels_of
from ...discourse.labels import CAUSE_EFFECT, CONTRAST, LABEL_OF_SENSE, LABELS, REASON, SENSES
from ...discourse.model import MIXES, STATED, DiscourseNetworks, stacked
from ...discourse.questions import CROWD, JUDGES
from ...ml.encoder import Encoder
from ...ml.mixing import Mix
from ...ml.network import Network
from ...ml.vectors import WordVectors
from ...tables.archives import Arrays, nest
from ..labels.alignment import Example
from ..labels.discourse_examples import judge_of
from ..labels.files import RAW, WRITTEN
from .learning import Dataset, Settings, fit_mix, train

TEXT = Settings(
    width=24, epochs=5, min_count=6, min_embedded=20, max_embedded=8_000, rate=0.008, decay=0.4, dropout=0.5
)
_MAX_LIFT = 3  # in logits
_FEATURE_OPINIONS = 3  # the lexicon's and the two networks'


def text_network(uniform: Network, examples: Sequence[Example], vectors: WordVectors) -> Arrays:
    rows = PairFeatures.of([example.item for example in examples], vectors).rows
    answers = [example.answers for example in examples]
    data = Dataset(stacked(rows, uniform.logits(rows)), np.ones(len(examples), int), len(SENSES), answers)
    return nest(text=train(data, TEXT).to_arrays())


def measured_rates(examples: Iterable[Example]) -> Arrays:
    """In the corpus's running text: how often the lexicon is right, and how common each label is without it."""
    right: dict[str, list[bool]] = {"plain": [], "ambiguous": []}
    counts = np.ones(len(LABELS))
    for example in examples:
        label, cue = LABEL_OF_SENSE[example.answers[0].places[0]], example.item.cue
        if example.origin.source.startswith(RAW) and cue:
            right["ambiguous" if cue.connective.ambiguous else "plain"].append(
                LABELS[label] in labels_of(cue.connective)
            )
        elif example.origin.source.startswith(RAW):
            counts[label] += 1
    # What is not trusted is spread over all labels, so the lexicon's label gets a share of that too.
    chance = 1 / len(LABELS)
    trust = {name: round(((sum(own) + 1) / (len(own) + 2) - chance) / (1 - chance), 3) for name, own in right.items()}
    return {"trust": trust, "text_prior": counts / counts.sum()}


def relation_mixes(
    networks: Arrays,
    vectors: WordVectors,
    encoder: Encoder | None,
    running: Sequence[Example],
    mined: Sequence[Example],
    start: Arrays | None = None,
) -> Arrays:
    """The mixes of `default` if there is an encoder, and else of `fast`."""
    model, name = DiscourseNetworks(networks, vectors, "text", encoder), "default" if encoder else "fast"
    # The written passages have far more of the rare relations than running text does.
    running = [example for example in running if not example.origin.source.startswith(WRITTEN)]
    inferred = [example for example in running if not example.item.cue]
    crowd = []
    if encoder:  # without it, the labels that the crowd's lean adds are mostly wrong
        crowd = [example for example in inferred if judge_of(example.origin) == CROWD]
        inferred = [example for example in inferred if judge_of(example.origin) != CROWD]
    tuning = {"uniform": mined, "text": inferred, STATED: [example for example in running if example.item.cue]}
    nothing, mixes = [np.zeros((0, len(SENSES)))] * (_FEATURE_OPINIONS + len(JUDGES) * bool(encoder)), {}
    for mix in MIXES:
        boundaries, answers = [example.item for example in tuning[mix]], [example.answers for example in tuning[mix]]
        opinions = model.opinions(boundaries).logits if boundaries else nothing
        earlier = Mix.found_in(start or {}, f"{name}.{mix}")
        mixes[mix] = fit_mix(opinions, np.ones(len(answers), int), answers, earlier)
    if crowd and not start:  # an earlier mix has been moved already
        logits = mixes["text"](model.opinions([example.item for example in crowd]).logits)
        lift = crowds_lean(logits, crowd) / 2 * (np.arange(len(SENSES)) > 0)  # of all but ELABORATION
        mixes["text"] = mixes["text"]._replace(bias=mixes["text"].bias + lift)
    return nest(**{f"{name}.{mix}": own._asdict() for mix, own in mixes.items()})


def crowds_lean(logits: np.ndarray, crowd: Sequence[Example]) -> float:
    """People name a relation more readily than the model that labelled: the likeliest lift of the crowd's two."""
    is_marked = np.isin(SENSES, (CAUSE_EFFECT, REASON, CONTRAST))

    def loss(lift: float) -> float:
        rows = zip(softmax(logits + lift * is_marked, axis=1), crowd)
        return -sum(weight * np.log(row[list(places)].sum()) for row, own in rows for places, weight in own.answers)

    return round(minimize_scalar(loss, bounds=(0, _MAX_LIFT)).x, 2)
