"""spaCy's conventions: every way of saving and moving Docs and pipelines."""

import json
import pickle
import shutil
from dataclasses import replace

import pytest
import spacy
from helpers import EXAMPLE, ROOT, SAMPLE, labels, python, records
from spacy.cli.evaluate import evaluate
from spacy.matcher import Matcher
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.vocab import Vocab

import rcc_spacy
from rcc_spacy.ml import encoder
from rcc_spacy.tables.store import SHIPPED, Tables, TablesError

FORMAT_1 = ROOT / "tests/fixtures/format-1"
SAVED = json.loads((FORMAT_1 / "records.json").read_text("utf-8"))
LINKED = EXAMPLE + "雨が降ったので、家に帰った。"


@pytest.fixture
def tables(tmp_path):
    return shutil.copytree(FORMAT_1 / "tables", tmp_path / "tables")


def test_docs_survive_saving(ginza):
    doc = ginza(LINKED)
    (from_bin,) = DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(Vocab())
    assert len(doc._.relative_clauses) == len(doc._.discourse_relations) == 2
    assert doc._.clause_relations[-1].cue.text == "ので"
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
    ("method", "loading"), [("fork", "rcc_spacy.load()"), ("forkserver", "rcc_spacy.load()"), ("spawn", "ginza()")]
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


def in_format_1(doc):
    """The fields that format 1 had, and the evidence."""
    found = [record.to_dict() for record in (*doc._.relative_clauses, *doc._.discourse_relations)]
    return [{name: own[name] for name in values} for own, (values, _) in zip(found, SAVED, strict=True)]


def answers_as_in_format_1(doc):
    verdicts = [(values.get("type"), values.get("gap"), values.get("label")) for values in in_format_1(doc)]
    assert verdicts == [(values.get("type"), values.get("gap"), values.get("label")) for values, _ in SAVED]
    assert [values["score"] for values in in_format_1(doc)] == pytest.approx([v["score"] for v, _ in SAVED], abs=1e-3)
    assert all(clause.kind and clause.head_score for clause in doc._.relative_clauses)


@pytest.fixture
def saved_doc():
    return next(DocBin().from_disk(FORMAT_1 / "docs.spacy").get_docs(Vocab()))


def test_docs_of_format_1_open_whole(saved_doc):
    assert in_format_1(saved_doc) == [values for values, _ in SAVED]
    for record, (_, explained) in zip((*saved_doc._.relative_clauses, *saved_doc._.discourse_relations), SAVED):
        assert list(record.evidence) == explained.split("\n  ")[1:]
    assert saved_doc._.relative_clauses[1].as_sentence() == "男がさんまを焼く。"


@pytest.mark.parametrize("model", ["default", "fast"])
def test_tables_of_format_1_answer_with_their_own_models(fast, add, saved_doc, tmp_path, model):
    doc = fast(saved_doc.text)
    for name in ("rcc_type", "discourse_relations"):
        add(name, model=model).from_disk(FORMAT_1 / "tables").to_disk(tmp_path / name)
        add(name, model=model).from_disk(tmp_path / name)(doc)  # now in today's format
    answers_as_in_format_1(doc)
    assert add("discourse_relations", path=str(FORMAT_1 / "tables"))(fast("雨なので休む。"))._.clause_relations


def test_pickles_of_format_1_open(fast, saved_doc):
    class Unpickler(pickle.Unpickler):
        """The fixture leaves out the vocabulary and the files, which are large."""

        def persistent_load(self, name):
            stem, _, suffix = name.partition(".")
            return fast.vocab if name == "vocab" else next(FORMAT_1.glob(f"tables/{stem}-*.{suffix}")).read_bytes()

    with (FORMAT_1 / "components.pickle").open("rb") as file:
        clauses, relations = Unpickler(file).load()
    answers_as_in_format_1(relations(clauses(fast(saved_doc.text))))


def test_tables_and_docs_of_format_2_open_whole(fast, add):
    """The tables hold a user's corrections."""
    folder = ROOT / "tests/fixtures/format-2"
    saved = json.loads((folder / "records.json").read_text("utf-8"))
    (doc,) = DocBin().from_disk(folder / "docs.spacy").get_docs(Vocab())
    assert [{name: own[name] for name in values} for (own, _), values in zip(records(doc), saved, strict=True)] == saved
    doc = fast(doc.text)
    for name in ("rcc_type", "discourse_relations"):
        add(name, path=str(folder / "tables"))(doc)
    for (own, _), values in zip(records(doc), saved, strict=True):
        for name in values.keys() & {"type", "gap", "outer_kind", "label", "score"}:
            assert own[name] == pytest.approx(values[name], abs=1e-3)


def test_weights_that_do_not_fit_the_code_are_refused(add, tmp_path):
    shipped = Tables.from_disk(SHIPPED, add("rcc_type", model="fast").PARTS)
    replace(shipped, models={"clauses": {"architecture": "rcc_spacy.ClauseNetworks.v9"}}).to_disk(tmp_path)
    with pytest.raises(TablesError, match=r"ClauseNetworks\.v9.*Upgrade"):
        add("rcc_type", model="fast", path=str(tmp_path))
    replace(shipped, models=shipped.models | {"encoder": {"architecture": encoder.ARCHITECTURE}}).to_disk(tmp_path)
    with pytest.raises(TablesError, match="lack encoder_"):
        add("rcc_type", path=str(tmp_path))


@pytest.mark.parametrize("text", [LINKED, "雨だ。", ""])
def test_results_go_to_json_and_back(nlp, text):
    doc = nlp(text)
    data = json.loads(json.dumps(doc.to_json(underscore=["rcc_results"])))
    assert records(Doc(nlp.vocab).from_json(data)) == records(doc)


def test_the_matcher_finds_heads(nlp):
    matcher = Matcher(nlp.vocab)
    matcher.add("outer", [[{"_": {"rcc_type": {"IN": ["outer"]}}}]])
    assert [span.text for span in matcher(nlp(EXAMPLE), as_spans=True)] == ["匂い"]


def test_spacy_evaluate_writes_our_scores(fast, tmp_path):
    fast.to_disk(tmp_path / "pipeline")
    DocBin(docs=[fast(LINKED)], store_user_data=True).to_disk(tmp_path / "gold.spacy")
    evaluate(str(tmp_path / "pipeline"), tmp_path / "gold.spacy", tmp_path / "scores.json", per_component=True)
    scores = json.loads((tmp_path / "scores.json").read_text("utf-8"))
    assert scores["rcc_type"]["rcc_f"] == scores["discourse_relations"]["link_f"] == 1


def test_an_error_that_only_a_batch_raises_is_not_hidden(fast, add, monkeypatch):
    component = add("rcc_type", model="fast")
    predict = component.predict
    monkeypatch.setattr(component, "predict", lambda docs: predict(docs) if len(docs) == 1 else 1 / 0)
    with pytest.raises(ZeroDivisionError):
        list(component.pipe(fast.pipe([EXAMPLE] * 2)))


def test_metadata_and_scorers(nlp):
    assert not any(nlp.analyze_pipes()["problems"].values())
    assert nlp.get_pipe("rcc_type").labels == ("inner", "outer")
    reference = nlp(EXAMPLE)
    outer, inner = reference._.relative_clauses
    reference._.relative_clauses = [type(outer)(outer.clause, outer.predicate, outer.head, "inner", "de"), inner]
    scores = nlp.evaluate([Example(nlp.make_doc(EXAMPLE), reference)])
    assert (scores["rcc_f"], scores["rcc_gap_acc"], scores["discourse_acc"], scores["link_f"]) == (0.5, 1, 1, 1)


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
    (tables / "manifest.json").write_text('{"format_version": 99}')
    with pytest.raises(TablesError, match="Upgrade rcc_spacy"):
        add(name, path=str(tables))
    with pytest.raises(TablesError, match="damaged"):
        add(name).from_bytes(b"\x01\x02")


def test_the_shipped_word_lists_are_those_in_assets():
    assets = {path.stem: path.read_text("utf-8") for path in (ROOT / "assets/lexicons").glob("*.tsv")}
    assert Tables.from_disk(SHIPPED).lexicons() == assets


def test_results_depend_on_neither_the_batch_nor_the_threads(nlp):
    lines = (SAMPLE / "raw/town.txt").read_text("utf-8").split()
    texts = [*lines[:4], "", "".join(lines), "、".join(["雨が降ったので魚を焼く男が来て"] * 60) + "帰った。"]
    alone = [records(nlp(text)) for text in texts]
    for docs in (nlp.pipe(texts), rcc_spacy.load(threads=2).pipe(texts, batch_size=3)):
        for doc, expected in zip(docs, alone, strict=True):
            for (values, _), (wanted, _) in zip(records(doc), expected, strict=True):
                assert values.pop("scores", {}) == pytest.approx(wanted.get("scores", {}), abs=1e-3)
                assert values == {name: pytest.approx(wanted[name], abs=1e-3) for name in values}
