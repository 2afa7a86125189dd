"""The `train-encoder` step: fine-tunes the encoder in two stages, narrowing it between them, and exports it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from thinc.api import Config
from transformers.utils import cached_file

from ...grammar.sentences import Sentence
from ...ml import encoder
from ...ml.pieces import Spelling, Vocabulary
from ...tables.store import Tables
from ..corpus.pairs import corpus_pairs
from ..labels.examples import all_examples, in_split
from ..labels.prepared import has_enough_labels, load_labels
from ..labels.texts import TRAINING
from ..workspace import BuildError, Workspace, digest, read_json
from .export import exported_parts
from .lessons import OUTPUTS, Exercise, exercises
from .model import Model, Reader
from .narrowing import narrow
from .pairs import Pair, draw, pair_exercises
from .schedule import joint_epochs
from .training import Stage, read, train
from .vocabulary import japanese_vocabulary

_SAMPLE = 60  # texts, half to prepare the rounding and half to check it
_MIN_SIMILARITY = 0.99  # the mean cosine between a piece's vectors before and after the export
_SAMPLED_CHARACTERS = 1_000_000  # of each source, to choose the vocabulary by


def train_encoder(work: Workspace, config_path: Path) -> None:
    config = Config().from_disk(config_path)
    settings, data = config["model"], config["data"]
    if not has_enough_labels(work):
        print("Without all the labelled text, this encoder will be worse than the shipped one.")
    # Checkpoints are named by all that they depend on, so a run never resumes another's.
    first_stamp = _stamp(settings, data["first_pairs"], data["later_pairs"], config["stages"]["pairs"], work.shards)
    folder = work.root / "encoder" / f"{work.pairs.path.name}-{first_stamp}"
    joint = f"joint-{_stamp(config, read_json(work.root / 'labels.json'))}.pt"
    pretrained = Path(str(cached_file(settings["pretrained"], "sentencepiece.bpe.model")))
    pieces, rows = japanese_vocabulary(pretrained, _sample_texts(work), settings["vocabulary"])
    vocabulary = Vocabulary(pieces)
    torch.manual_seed(0)
    model = Model(Reader(settings["pretrained"], settings["layers"], settings["frozen_layers"], rows), OUTPUTS)

    mined = pair_exercises(draw(_pairs(work), data["first_pairs"] + data["later_pairs"]), vocabulary)
    first, later = mined[: data["first_pairs"]], mined[data["first_pairs"] :]
    train(model, [first], Stage(**config["stages"]["pairs"]), folder / "pairs.pt")
    labelled = exercises(all_examples(in_split(load_labels(work), TRAINING), work.lexicons), vocabulary)
    epochs = joint_epochs(labelled, later + first, data["epochs"], data["pairs_an_epoch"], data["repeats"])
    shuffled = [labelled[i] for i in np.random.default_rng(0).permutation(len(labelled))]
    neurons, texts = config["narrowing"]["neurons"], config["narrowing"]["texts"]
    narrow(model.reader, neurons, [] if (folder / joint).exists() else shuffled[:texts])
    train(model, epochs, Stage(**config["stages"]["joint"]), folder / joint)

    encoder_tables_of(model, pieces, shuffled[:_SAMPLE], config).to_disk(work.encoder)
    print(f"Wrote the encoder to {work.encoder}. `spacy project run all` will now use it.")


def encoder_tables_of(model: Model, vocabulary: bytes, sample: Sequence[Exercise], config: dict[str, Any]) -> Tables:
    seen = [row for exercise in sample[::2] for row, _ in exercise.frames()]
    notice = Path(__file__).with_name("notice.txt").read_bytes()
    parts = exported_parts(model, seen) | {encoder.VOCABULARY: vocabulary, encoder.NOTICE: notice}
    unseen = sample[1::2]
    exported = np.concatenate(encoder.Encoder(parts).read([Spelling(own.ids, own.starts, [], []) for own in unseen]))
    with torch.no_grad():
        similarity = torch.cosine_similarity(read(model, unseen), torch.as_tensor(exported)).mean().item()
    print(f"The exported encoder's vectors have a mean cosine of {similarity:.4f} with the trained one's.")
    if not similarity >= _MIN_SIMILARITY:
        raise BuildError("The export has damaged the encoder. Its checkpoints are kept.")
    return Tables({}, parts, {"encoder": {"architecture": encoder.ARCHITECTURE, "training": dict(config)}})


def _stamp(*values: object) -> str:
    return digest(json.dumps(values, sort_keys=True).encode())[:8]


def _pairs(work: Workspace) -> list[Pair]:
    def words(sentence: Sentence) -> list[str]:
        return [word.text for word in sentence.words]

    pairs = [
        Pair(words(pair.first), words(pair.second), pair.sense, source, pair.ambiguous)
        for pair, source in corpus_pairs(work, TRAINING)
    ]
    if not pairs:
        raise BuildError(
            "No sentence of the corpus opens with a connective, so the encoder has no pairs to learn from."
        )
    return pairs


def _sample_texts(work: Workspace) -> list[str]:
    sizes: dict[str, int] = {}
    texts = []
    for shard in sorted(work.shards, key=lambda shard: shard["id"]):
        if sizes.setdefault(shard["source"], 0) < _SAMPLED_CHARACTERS:
            sizes[shard["source"]] += shard["characters"]
            texts += read_json(work.texts[shard["id"]])
    return texts
