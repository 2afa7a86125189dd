"""The encoder's windows, and a tiny run of its training on the real pretrained model."""

import re
import shutil
from itertools import accumulate

import numpy as np
import pytest
import torch
from helpers import ROOT, SAMPLE
from hypothesis import given
from hypothesis import strategies as st
from thinc.api import Config

import rcc_spacy
from rcc_spacy.ml.encoder import Encoder
from rcc_spacy.ml.pieces import LONGEST_WINDOW, MASK, framed, windows
from rcc_spacy.tables.store import Tables
from rcc_spacy.workflow.corpus.parse import parse_corpus, parse_pairs
from rcc_spacy.workflow.corpus.scan import read_lexicons, scan
from rcc_spacy.workflow.counting.count import count
from rcc_spacy.workflow.counting.merge import merge
from rcc_spacy.workflow.encoder import narrowing, training
from rcc_spacy.workflow.encoder.lessons import exercises
from rcc_spacy.workflow.encoder.run import train_encoder
from rcc_spacy.workflow.engine import Engine
from rcc_spacy.workflow.export import export
from rcc_spacy.workflow.labels.examples import all_examples, in_split
from rcc_spacy.workflow.labels.prepared import load_labels, prepare_labels
from rcc_spacy.workflow.labels.texts import TRAINING
from rcc_spacy.workflow.training.steps import calibrate, train_networks, train_pairs
from rcc_spacy.workflow.workspace import Workspace


@given(st.lists(st.integers(3, 1200), min_size=1, max_size=12))
def test_windows_keep_each_piece_once_and_in_order(lengths):
    starts = [0, *accumulate(lengths)]
    ids = np.arange(starts[-1]) + 10
    ids[starts[:-1]] = MASK
    rows = [framed(ids, window) for window in windows(starts)]
    kept = np.concatenate([row[places] for row, places in rows])
    is_word = ~np.isin(np.arange(len(ids)), [start + i for start in starts for i in (0, 1)])
    assert len(kept) == len(ids) and (kept == ids)[is_word].all()
    assert max(len(row) for row, _ in rows) <= LONGEST_WINDOW + 2


def test_narrowing_takes_out_the_neurons_that_others_can_stand_in_for():
    random = torch.Generator().manual_seed(0)
    own = torch.randn(4000, 120, generator=random)
    neurons = torch.hstack([own, 2 * own[:, :3]])
    weights = torch.randn(30, 123, generator=random)
    kept, fewer = narrowing._fewer(weights, neurons.T.cov(), 120)
    assert sorted((kept % 120).tolist()) == list(range(120))
    assert (neurons[:, kept] @ fewer.T - neurons @ weights.T).abs().max() < 0.2


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    labels = shutil.copytree(ROOT / "assets/labels/written", folder / "labels/written")
    for path in labels.glob("*.jsonl"):
        path.write_text("".join(path.read_text("utf-8").splitlines(keepends=True)[:9]), "utf-8")
    scan([SAMPLE / "raw"], read_lexicons(ROOT / "assets/lexicons"), Workspace(folder))
    work = Workspace(folder)
    prepare_labels(work, SAMPLE / "gold", labels.parent)
    parse_pairs(work, Engine(1))
    config = Config().from_disk(ROOT / "configs/encoder.cfg")
    config["model"] |= {"layers": 2, "frozen_layers": 1}
    config["data"] |= {"first_pairs": 8, "later_pairs": 4, "epochs": 20, "pairs_an_epoch": 2}
    config["narrowing"]["neurons"] = 2880
    config["stages"]["joint"] |= {"passes": 1, "new_learning_rate": 0.002}
    config.to_disk(folder / "tiny.cfg")
    return work


def test_a_tiny_run_resumes_overfits_and_is_exported(work, monkeypatch, capsys):
    calls, losses_of = [], training.losses_of

    def interrupted(model, batch):
        calls.append(len(batch))
        if len(calls) == 5:
            raise KeyboardInterrupt
        return losses_of(model, batch)

    monkeypatch.setattr(training, "losses_of", interrupted)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "_SECONDS_BETWEEN_CHECKPOINTS", 0)
        train_encoder(work, work.root / "tiny.cfg")
    capsys.readouterr()
    train_encoder(work, work.root / "tiny.cfg")
    assert re.search(r"joint-\w+:.*?\| (\d+)/", capsys.readouterr().err)[1] == "3"

    tables = Tables.from_disk(work.encoder)
    assert not any(str(ROOT).encode() in content for content in tables.parts.values())
    encoder = Encoder(tables.parts)
    right = {}
    for exercise in exercises(all_examples(in_split(load_labels(work), TRAINING), work.lexicons), encoder.vocabulary):
        (vectors,) = encoder.read([exercise])
        for task, lesson in exercise.lessons.items():
            logits = encoder.ask(task, vectors, lesson.questions) + (0 if lesson.lean is None else lesson.lean)
            for own, answers in zip(np.split(logits, lesson.questions.sizes.cumsum()), lesson.answers):
                right.setdefault(task, []).append(any(own.argmax() in answer.places for answer in answers))
    assert len(right) == 5 and min(map(np.mean, right.values())) > 0.9


def test_a_build_uses_the_encoder_that_was_trained_in_its_folder(work, tmp_path):
    if not work.encoder.exists():
        train_encoder(work, work.root / "tiny.cfg")
    parse_corpus(work, Engine(1))
    count(work, Engine(1))
    merge(work, None, "500MB")
    for step in (train_pairs, train_networks, calibrate):
        step(work, None)
    export(work, tmp_path, None)
    assert Tables.from_disk(tmp_path).parts.items() >= Tables.from_disk(work.encoder).parts.items()
    doc = rcc_spacy.load(path=tmp_path)("雨が降ったので、本を読んだ。弟は寝ていた。")
    assert "the encoder alone" in doc._.discourse_relations[0].explain()
