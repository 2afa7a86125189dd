"""spaCy's conventions: every way of saving and moving Docs and pipelines."""

import json
import pickle
import shutil

import pytest
import spacy
from helpers import EXAMPLE, ROOT, labels, python, records
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.vocab import Vocab

import rcc_spacy
from rcc_spacy.tables.store import SHIPPED, Tables, TablesError

FORMAT_1 = ROOT / "tests/fixtures/format-1"


@pytest.fixture
def tables(tmp_path):
    return shutil.copytree(FORMAT_1 / "tables", tmp_path / "tables")


def test_docs_survive_saving(ginza):
    doc = ginza(EXAMPLE)
    (from_bin,) = DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(Vocab())
    assert len(records(doc)) == 3
    for copy in (from_bin, Doc(Vocab()).from_bytes(doc.to_bytes()), doc.copy()):
        assert records(copy) == records(doc)


def test_docs_can_be_joined_and_cut(nlp):
    doc = nlp(EXAMPLE)
    clauses, relations = labels(doc)
    assert labels(Doc.from_docs([doc, nlp(EXAMPLE)])) == (clauses * 2, relations * 2)
    parts = [sentence.as_doc(copy_user_data=True) for sentence in doc.sents]
    assert [labels(part) for part in parts] == [(clauses[:1], []), (clauses[1:], [])]
    assert labels(Doc.from_docs(parts[::-1])) == (clauses[::-1], [])
    assert labels(doc[2:].as_doc(copy_user_data=True)) == (clauses[1:], [])


def test_merged_tokens_leave_nothing_stale(nlp):
    original = nlp(EXAMPLE)
    expected = {(c.clause.text, c.head.idx, c.type) for c in original._.relative_clauses}
    for start in range(len(original) - 1):
        doc = original.copy()
        with doc.retokenize() as retokenizer:
            retokenizer.merge(doc[start : start + 2])
        found = {(c.clause.text, c.head.idx, c.type) for c in doc._.relative_clauses}
        assert found and found <= expected
        assert {token.idx for token in doc if token._.rcc_type} == {head for _, head, _ in found}
        assert all(r.cue.text == "しかし" and r.first.text.endswith("した。") for r in doc._.discourse_relations)


def test_a_second_run_changes_nothing_and_docs_share_nothing(nlp):
    doc, other = nlp.pipe([EXAMPLE, "雨だ。"])
    before = records(doc), doc.to_array(["HEAD", "DEP", "POS"]).tolist()
    doc._.discourse_relations[0].scores.clear()
    doc = nlp.get_pipe("rcc_type")(nlp.get_pipe("discourse_relations")(doc))
    assert (records(doc), doc.to_array(["HEAD", "DEP", "POS"]).tolist()) == before
    assert records(other) == []


@pytest.mark.parametrize(
    ("method", "loading"), [("fork", "rcc_spacy.load()"), ("spawn", "rcc_spacy.load()"), ("spawn", "ginza()")]
)
def test_several_processes(tmp_path, method, loading):
    (tmp_path / "main.py").write_text(
        f"""
import multiprocessing, spacy, rcc_spacy
def ginza():
    nlp = spacy.load("ja_ginza", exclude=["ner"])
    nlp.add_pipe("rcc_type"), nlp.add_pipe("discourse_relations")
    return nlp
if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    for doc in {loading}.pipe([{EXAMPLE!r}] * 4, n_process=2, batch_size=1):
        print(doc._.relative_clauses[1].gap, doc._.discourse_relations[0].label)
""",
        "utf-8",
    )
    assert python(tmp_path / "main.py", timeout=300) == "ga CONTRAST\n" * 4


def test_pipelines_carry_their_tables(tmp_path, tables, nlp):
    custom = rcc_spacy.load(path=tables)
    expected, count = records(custom(EXAMPLE)), custom.get_pipe("rcc_type").noun_stats("町").count
    assert expected != records(nlp(EXAMPLE))
    shutil.rmtree(tables)
    assert records(pickle.loads(pickle.dumps(custom))(EXAMPLE)) == expected
    assert records(rcc_spacy.load().from_bytes(custom.to_bytes())(EXAMPLE)) == expected
    custom.to_disk(tmp_path / "saved")
    python("-m", "spacy", "package", tmp_path / "saved", tmp_path, "--name", "own", "--version", "1", "--build", "none")
    program = f"""
import ja_own
nlp = ja_own.load()
print(nlp.get_pipe("rcc_type").noun_stats("町").count, nlp({EXAMPLE!r})._.relative_clauses[0].score)
"""
    shutil.copy(tmp_path / "ja_own-1/meta.json", tmp_path / "ja_own-1/ja_own")
    assert python("-c", program, cwd=tmp_path / "ja_own-1").split() == [
        str(count),
        str(expected[0][0]["score"]),
    ]


def test_ginza_saves_and_loads_with_ner_and_without_bunsetu(tmp_path, ginza):
    nlp = spacy.load("ja_ginza", exclude=["bunsetu_recognizer"])
    nlp.add_pipe("discourse_relations")
    nlp.add_pipe("rcc_type")
    nlp.to_disk(tmp_path)
    assert records(spacy.load(tmp_path)(EXAMPLE)) == records(ginza(EXAMPLE))


def test_format_1_still_opens(nlp, add):
    (saved,) = DocBin().from_disk(FORMAT_1 / "docs.spacy").get_docs(Vocab())
    expected = json.loads((FORMAT_1 / "records.json").read_text("utf-8"))
    assert [list(record) for record in records(saved)] == expected
    doc = nlp(saved.text)
    for name in ("rcc_type", "discourse_relations"):
        add(name).from_disk(FORMAT_1 / "tables")(doc)
    assert [values["score"] for values, _ in records(doc)] == pytest.approx([v["score"] for v, _ in expected], abs=1e-3)


def test_metadata_and_scorers(nlp):
    assert not any(nlp.analyze_pipes()["problems"].values())
    assert nlp.get_pipe("rcc_type").labels == ("inner", "outer")
    reference = nlp(EXAMPLE)
    outer, inner = reference._.relative_clauses
    reference._.relative_clauses = [type(outer)(outer.clause, outer.predicate, outer.head, "inner", "de"), inner]
    scores = nlp.evaluate([Example(nlp.make_doc(EXAMPLE), reference)])
    assert (scores["rcc_f"], scores["rcc_gap_acc"], scores["discourse_acc"]) == (0.5, 1, 1)


@pytest.mark.parametrize("name", ["rcc_type", "discourse_relations"])
def test_errors_name_the_fix(add, tables, name):
    blank = spacy.blank("ja")
    blank.add_pipe(name)
    with pytest.raises(ValueError, match="after GiNZA's parser"):
        list(blank.pipe([EXAMPLE]))
    with pytest.raises(ValueError, match="Set `model` to 'default' or"):
        add(name, model="best")
    with pytest.raises(TablesError, match=r"missing.*spacy project run all"):
        add(name, path=str(tables / "nowhere"))
    for file in tables.glob("*_models-*.npz"):
        file.write_bytes(file.read_bytes()[:-1])
    with pytest.raises(TablesError, match=r"damaged.*spacy project run all"):
        add(name, path=str(tables))
    (tables / "manifest.json").write_text('{"format_version": 2}')
    with pytest.raises(TablesError, match="Upgrade rcc_spacy"):
        add(name, path=str(tables))
    with pytest.raises(TablesError, match="damaged"):
        add(name).from_bytes(b"\x01\x02")


def test_the_shipped_word_lists_are_those_in_assets():
    assets = {path.stem: path.read_text("utf-8") for path in (ROOT / "assets/lexicons").glob("*.tsv")}
    assert Tables.from_disk(SHIPPED).lexicons() == assets
