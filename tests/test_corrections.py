"""`rcc-spacy train` and `evaluate`, on what `analyze` writes and a person then edits."""

import copy
import json

import numpy as np
import pytest
import spacy
from helpers import EXAMPLE, ROOT, python, records
from spacy.tokens import DocBin
from typer.testing import CliRunner

import rcc_spacy
from rcc_spacy.cli import app
from rcc_spacy.tables.store import Tables
from rcc_spacy.workflow.corrections.files import read_labels
from rcc_spacy.workflow.corrections.records import KEYS
from rcc_spacy.workflow.labels.files import written_texts

LABELS = ROOT / "assets/labels"
MODELS = {"default": {}, "fast": {"rcc_model": "fast", "discourse_model": "fast"}}


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def as_json(doc):
    return {"text": doc.text, **{key: [record.to_dict() for record in doc._.get(key)] for key in KEYS}}


def save(path, documents):
    path.write_text("".join(json.dumps(own, ensure_ascii=False) + "\n" for own in documents), "utf-8")
    return path


@pytest.fixture(scope="module")
def example(fast):
    return as_json(fast(EXAMPLE + "雨が降ったので、家にいた。"))


@pytest.fixture(scope="module")
def adapted(tmp_path_factory):
    """From 500 sentences whose time heads are marked outer, without the workflow's packages."""
    folder = tmp_path_factory.mktemp("corrections")
    texts = [text.text for text in written_texts(LABELS, "written") if text.clauses]
    chosen = np.random.default_rng(0).choice(texts, 500, replace=False).tolist()
    analysed = run("analyze", "--format", "jsonl", save(folder / "texts.jsonl", [{"text": text} for text in chosen]))
    documents = [json.loads(line) for line in analysed.stdout.splitlines()]
    for clause in (clause for document in documents for clause in document["relative_clauses"]):
        if clause["gap"] == "time":
            clause.update(type="outer", gap=None)
    for package in ("torch", "duckdb", "rhoknp", "nltk"):
        (folder / f"{package}.py").write_text("raise ImportError")
    save(folder / "corrected.jsonl", documents)
    report = python(
        "-c", "from rcc_spacy.cli import app; app()", "train", "corrected.jsonl", "-o", "tables", cwd=folder
    )
    return folder / "tables", report


@pytest.mark.parametrize("model", MODELS)
def test_a_convention_is_learned_and_nothing_else_is_lost(adapted, model):
    texts = [text for text in written_texts(LABELS, "check") if text.clauses]

    def verdicts(path):
        docs = rcc_spacy.load(path=path, **MODELS[model]).pipe(text.text for text in texts)
        said = [{c.clause.end_char: c.gap or c.outer_kind for c in doc._.relative_clauses} for doc in docs]
        return [own.get(clause.end) for text, own in zip(texts, said) for clause in text.clauses]

    wanted, before, after = [c.outcomes for text in texts for c in text.clauses], verdicts(None), verdicts(adapted[0])
    times = [new for own, old, new in zip(wanted, before, after) if own[0] == old == "time"]
    assert len(times) >= 15
    assert np.mean([new in ("content", "perception", "relative", "result") for new in times]) >= 0.9
    others = [(old in own, new in own) for own, old, new in zip(wanted, before, after) if "time" not in (*own, old)]
    right_before, right_after = np.mean(others, axis=0)
    assert right_after > right_before - 0.01


def test_the_report_gives_before_and_after(adapted):
    row = next(line for line in adapted[1].splitlines() if line.startswith("| fast, type and gap"))
    before, after = map(float, row.strip("| ").split(" | ")[-2:])
    assert after > before + 0.02


def test_only_the_task_that_was_corrected_changes(adapted):
    tables = Tables.from_disk(adapted[0])
    learned = [name for part in tables.parts if "corrections" in part for name in tables.arrays(part[:-4])]
    assert {name.split(".")[1] for name in learned if name.startswith("default")} == {"outcome"}


def test_corrections_add_up_and_are_saved_with_a_pipeline(adapted, nlp, tmp_path):
    sentences = [text.text for text in written_texts(LABELS, "written") if text.clauses][:4000:100]
    documents = [as_json(nlp(f"{first}なお、{second}")) for first, second in zip(sentences[::2], sentences[1::2])]
    for document in documents:
        document["discourse_relations"][0]["label"] = "CHANGE_TOPIC"
        document["clause_relations"] = document["relative_clauses"] = None
    result = run("train", save(tmp_path / "more.jsonl", documents), "--path", adapted[0], "-o", tmp_path / "tables")
    assert result.exit_code == 0, result.output
    again = rcc_spacy.load(path=tmp_path / "tables")
    doc = again("彼が来た日は雨だった。なお、傘は貸し出していない。しかし、誰も困らなかった。")
    assert doc._.relative_clauses[0].type == "outer"
    assert [relation.label for relation in doc._.discourse_relations] == ["CHANGE_TOPIC", "CONTRAST"]
    again.to_disk(tmp_path / "pipeline")
    assert records(spacy.load(tmp_path / "pipeline")(doc.text)) == records(doc)


def test_evaluate_counts_each_kind_of_error(example, tmp_path):
    edited = copy.deepcopy(example)
    edited["relative_clauses"][1]["gap"] = "wo"
    del edited["relative_clauses"][0]
    edited["discourse_relations"][0]["label"] = "EXAMPLE"
    edited["clause_relations"][-1]["label"] = "PURPOSE"
    options = "--format", "json", "--rcc-model", "fast", "--discourse-model", "fast"
    same, changed = (
        json.loads(run("evaluate", save(tmp_path / "gold.jsonl", [own]), *options).stdout) for own in (example, edited)
    )
    assert same["Clauses"]["all right"] == same["Relations"]["accuracy"] == same["Links"]["F1"] == 1
    assert [changed["Clauses"][name] for name in ("found", "precision", "type", "gap")] == [1, 0.5, 1, 0]
    assert changed["Relations"]["accuracy"] == 0.5
    assert changed["Links"]["F1"] == pytest.approx(1 - 1 / len(example["clause_relations"]), abs=0.001)


@pytest.mark.parametrize(
    "written",
    [
        lambda own: ("\ufeff" + json.dumps(own, ensure_ascii=False) + "\r\n\r\n").encode(),
        lambda own: json.dumps([own], ensure_ascii=False, indent=2).encode("utf-16"),
        lambda own: json.dumps(own, ensure_ascii=False, indent=2).encode("cp932"),
    ],
)
def test_an_editor_may_save_the_file_its_own_way(example, tmp_path, written):
    (clean,) = read_labels([save(tmp_path / "a.jsonl", [example])])
    (tmp_path / "a.jsonl").write_bytes(written(example))
    (saved,) = read_labels([tmp_path / "a.jsonl"])
    assert (saved.text, saved.clauses, saved.links) == (clean.text, clean.clauses, clean.links)


def test_saved_docs_give_the_same_labels(example, fast, tmp_path):
    (clean,) = read_labels([save(tmp_path / "a.jsonl", [example])])
    DocBin(store_user_data=True, docs=[fast(example["text"])]).to_disk(tmp_path / "a.spacy")
    (saved,) = read_labels([tmp_path / "a.spacy"])
    assert (saved.clauses, saved.boundaries, saved.links) == (clean.clauses, clean.boundaries, clean.links)
    DocBin(docs=[fast(example["text"])]).to_disk(tmp_path / "a.spacy")
    assert "store_user_data=True" in run("evaluate", tmp_path / "a.spacy").stderr


@pytest.mark.parametrize(
    ("key", "change", "message"),
    [
        ("relative_clauses", {"type": "Outer"}, "Unknown type 'Outer'"),
        ("relative_clauses", {"type": "inner", "gap": "を"}, "Unknown gap 'を'"),
        ("relative_clauses", {"gap": "ga"}, "An outer clause has no gap"),
        ("relative_clauses", {"clause": {"text": "さんまを焼く", "start": 1, "end": 6}}, "characters 1 to 6 are"),
        ("relative_clauses", {"clause": {"start": 0, "end": 900}}, "cannot run from 0 to 900"),
        ("relative_clauses", {"clause": "さんまを焼く"}, "stands 2 times"),
        ("relative_clauses", {"head": "男"}, "not inside `head_span`"),
        ("discourse_relations", {"label": "CAUSE"}, "Unknown label 'CAUSE'"),
        ("clause_relations", {"label": "ELABORATION"}, "Unknown label 'ELABORATION'"),
        ("clause_relations", {"source": None}, "`source` must be an object"),
    ],
)
def test_a_wrong_label_is_refused_with_its_line(example, tmp_path, key, change, message):
    edited = copy.deepcopy(example)
    edited[key][0].update(change)
    result = run("train", save(tmp_path / "a.jsonl", [example, edited]), "--output", tmp_path / "tables")
    assert result.exit_code == 1 and not (tmp_path / "tables").exists()
    assert f"a.jsonl:2: {key}, record 1: " in result.stderr and message in result.stderr


def test_a_folder_of_other_files_is_not_written_into(example, tmp_path):
    result = run("train", save(tmp_path / "a.jsonl", [example]), "--output", tmp_path)
    assert "is not a folder of tables" in result.stderr and len(list(tmp_path.iterdir())) == 1
