"""The workflow on the sample, with the real parser, DuckDB and Dask."""

import json
import os
import re
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from building import AWKWARD, make_project, run_project, scanned
from distributed import Client
from helpers import EXAMPLE, ROOT, SAMPLE, python

from rcc_spacy.clauses.counting import NOUN_COLUMNS
from rcc_spacy.clauses.statistics import ClauseStatistics
from rcc_spacy.tables.store import SHIPPED, Tables
from rcc_spacy.workflow.check import check
from rcc_spacy.workflow.corpus import scan as scanning
from rcc_spacy.workflow.corpus.parse import parse_corpus, parse_pairs
from rcc_spacy.workflow.counting.clause_table import merge_clauses, write_counts
from rcc_spacy.workflow.counting.count import count
from rcc_spacy.workflow.counting.merge import merge
from rcc_spacy.workflow.engine import Engine
from rcc_spacy.workflow.export import export
from rcc_spacy.workflow.training.origins import KEPT, WENT_ON, origins_in
from rcc_spacy.workflow.training.steps import calibrate, train_networks, train_pairs
from rcc_spacy.workflow.workspace import BuildError, Workspace


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = make_project(tmp_path_factory.mktemp("a project"))
    run_project(folder, "all")
    return folder


@pytest.fixture(scope="module")
def on_shipped(project, tmp_path_factory):
    """The vars of a build on the shipped tables, with awkward paths, and its commands split as on Windows."""
    folder = tmp_path_factory.mktemp("on shipped") / AWKWARD
    work, corpus = shutil.copytree(project / "work", folder / "work"), shutil.copytree(SAMPLE / "raw", folder / "raw")
    variables = {"work": work, "corpus": corpus, "output": folder / "output"}
    run_project(project, "all", as_windows=True, base="shipped", **variables)
    return variables


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def tables_from(work, engine):
    for step in (parse_pairs, parse_corpus, count):
        step(work, engine)
    merge(work, None, "500MB")
    return [work.part(name).read_bytes() for name in ("clause_counts", "discourse_counts")]


def test_the_workflow_runs_offline(project):
    about = Tables.from_disk(project / "work/output/tables").about
    assert about["corpus"]["documents"] == 7
    assert all(about["counts"]["connective_pairs"].values())
    report = (project / "work/output/evaluation.md").read_text("utf-8")
    assert all(row in report for row in ("| always inner |", "| case frames", "| patterns", "| both"))
    program = f"import spacy; print(spacy.load('work/output/pipeline')({EXAMPLE!r})._.relative_clauses[1].gap)"
    assert python("-c", program, cwd=project) == "ga\n"


def test_counts_add_to_the_shipped_ones(project, on_shipped, nlp, add):
    tables = str(on_shipped["output"] / "tables")
    shipped, own, both = (
        add("rcc_type", path=path).noun_stats("町").count
        for path in (None, str(project / "work/output/tables"), tables)
    )
    assert both == shipped + own
    doc = nlp("理想は高い。現実は厳しい。")
    before, after = (
        add("discourse_relations", path=path, prior="uniform")(doc)._.discourse_relations[0].scores
        for path in (None, tables)
    )
    assert after == before
    assert set(origins_in(Tables.from_disk(on_shipped["output"] / "tables")).values()) == {KEPT}


def test_a_small_corpus_keeps_what_it_cannot_train_and_says_so(project):
    report = (project / "work/output/evaluation.md").read_text("utf-8")
    assert f"- network for mined pairs: {KEPT}" in report and f"- networks for clauses: {WENT_ON}" in report
    rows = {cells[1]: cells[2:] for line in report.splitlines() if len(cells := re.split(r" ?\| ?", line)) > 2}
    assert float(rows["fast, after"][0]) > 0.6  # the share of clauses that are all right
    assert rows["fast, after"][3:] == rows["fast, before"][3:]
    assert not any(rows["both"][1:])  # no figure from a handful of pairs


@pytest.mark.parametrize("is_corrected", [True, False])
def test_a_base_without_an_encoder_gets_the_shipped_one_unless_it_was_corrected(project, tmp_path, is_corrected):
    work = Workspace(shutil.copytree(project / "work", tmp_path / "work"))
    base = Tables.from_disk(ROOT / "tests/fixtures/format-2/tables")
    if not is_corrected:
        del base.about["corrections"]
    for step in (train_pairs, train_networks, calibrate):
        step(work, base)
    export(work, tmp_path / "tables", base)
    built, shipped = Tables.from_disk(tmp_path / "tables"), Tables.from_disk(SHIPPED, ("discourse_models",))
    assert ("encoder" in built.models) != is_corrected
    if not is_corrected:  # the sample has too little running text to say how common each relation is
        ours, theirs = (tables.arrays("discourse_models")["default.text.bias"] for tables in (built, shipped))
        assert ours == pytest.approx(theirs, abs=0.3)


def test_the_study_runs(project):
    run_project(project, "study")
    assert "## Accuracy by corpus size" in (project / "work/output/study.md").read_text("utf-8")


def test_a_build_whose_base_is_its_output_resumes_and_counts_nothing_twice(project, on_shipped):
    output = on_shipped["output"]
    built = contents(output)
    shutil.rmtree(output / "pipeline")  # as if it had been killed after `export`
    log = run_project(project, "all", base=output / "tables", **on_shipped)
    assert "Nothing is new" in log and "== train ==\nSkipped" in log
    assert contents(output) == built


def test_a_build_with_nothing_new_gives_the_base(project, on_shipped, tmp_path):
    """Into an output that holds another build's results, none of which may stay."""
    output, base = shutil.copytree(project / "work/output", tmp_path / "output"), on_shipped["output"]
    shutil.copy(SAMPLE / "raw/town.txt", tmp_path / "renamed.txt")
    log = run_project(project, "all", base=base, corpus=tmp_path / "renamed.txt", work=tmp_path / "work", output=output)
    assert "Nothing is new" in log and not (output / "evaluation.md").exists()
    assert Tables.from_disk(output / "tables") == Tables.from_disk(base / "tables")
    assert contents(output / "pipeline/rcc_type") == contents(base / "pipeline/rcc_type")


def test_a_step_runs_again_when_its_var_or_its_result_has_changed(project, tmp_path):
    work = Workspace(shutil.copytree(project / "work", tmp_path / "work"))

    def entries(cap):
        run_project(project, "merge", work=work.root, max_entries=cap)
        return [len(keys) for name, keys in work.read_part("discourse_counts", "merge").items() if "keys" in name]

    assert entries(3) == [3, 3]
    uncapped = entries(0)
    work.write_part("discourse_counts", {})
    assert entries(0) == uncapped and min(uncapped) > 3


def test_only_what_is_missing_is_done_and_nothing_goes_stale(project, tmp_path, capsys):
    root, corpus = (
        shutil.copytree(project / "work", tmp_path / "work"),
        shutil.copytree(SAMPLE / "raw", tmp_path / "raw"),
    )
    unbroken = [Workspace(root).part(name).read_bytes() for name in ("clause_counts", "discourse_counts")]
    (corpus / "more.txt").write_text(EXAMPLE * 3, "utf-8")
    work = scanned(corpus, root)
    # What a kill leaves: one shard half written.
    lost = work.parses[work.shards[0]["id"]]
    lost.rename(lost.with_suffix(".partial"))
    assert tables_from(work, Engine(2)) != unbroken
    assert "Parsing: 2 of 3 shards" in capsys.readouterr().out
    assert not list(root.rglob("*.partial"))
    (corpus / "more.txt").unlink()
    assert tables_from(scanned(corpus, root), Engine(2)) == unbroken
    assert "Parsing: 0 of 2 shards" in capsys.readouterr().out


def test_dask_says_when_it_has_no_workers_and_gives_the_same_tables(project, tmp_path, monkeypatch):
    def start(*arguments):
        options = [
            "--host",
            "127.0.0.1",
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
            "--scheduler-file",
            tmp_path / "s.json",
        ]
        return subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *options], stderr=subprocess.DEVNULL, cwd=tmp_path
        )

    def wait_for(condition):
        deadline = time.monotonic() + 180
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    monkeypatch.setattr(scanning, "SHARD_CHARACTERS", 50)
    work = scanned(SAMPLE / "raw", tmp_path / "work")
    processes = [start("scheduler", "--port", "0")]
    log = tmp_path / "log"
    try:
        wait_for(lambda: (tmp_path / "s.json").exists() and (tmp_path / "s.json").stat().st_size)
        address = json.loads((tmp_path / "s.json").read_text())["address"]
        command = [sys.executable, "-m", "rcc_spacy.workflow", "parse", "--vars.work", work.root]
        with log.open("w") as errors, Client(address) as client:
            build = subprocess.Popen([*command, "--vars.scheduler", address], cwd=project, stderr=errors)
            processes.append(build)
            for times in (1, 2):  # at first there is no worker, and then the only one dies
                wait_for(lambda times=times: log.read_text().count("has no workers") == times)
                processes.append(start("worker", "--nthreads", "1", "--no-nanny"))
                wait_for(lambda times=times: log.read_text().count("has joined") == times)
                if times == 1:
                    assert any(client.processing().values())
                    processes[-1].kill()
        assert build.wait(180) == 0
        tables = tables_from(work, Engine(scheduler=address))
    finally:
        for process in processes:
            process.kill()
            process.wait()
    assert tables == [
        Workspace(project / "work").part(name).read_bytes() for name in ("clause_counts", "discourse_counts")
    ]


def test_a_full_disk_leaves_the_old_tables(project, tmp_path, monkeypatch):
    old = Tables.from_disk(project / "work/output/tables")
    old.to_disk(tmp_path)
    room = iter(range(3))

    def sync(_):
        if next(room, None) is None:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", sync)
    with pytest.raises(OSError, match="No space"):
        Tables({}, {name: content + b"new" for name, content in old.parts.items()}).to_disk(tmp_path)
    assert Tables.from_disk(tmp_path) == old


@pytest.mark.parametrize(("text", "message"), [("", "is empty"), ("Only English here.", "no Japanese text")])
def test_an_unusable_corpus_is_refused(tmp_path, text, message):
    (tmp_path / "a.txt").write_text(text)
    with pytest.raises(BuildError, match=message):
        scanned(tmp_path / "a.txt", tmp_path / "work")


def test_bad_lines_are_listed_and_counted(tmp_path, capsys):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": EXAMPLE}) + "\n{oops\n")
    assert scanned(tmp_path / "a.jsonl", tmp_path / "work").corpus["documents"] == 1
    assert "Left out 1 bad" in capsys.readouterr().out
    assert "a.jsonl:2: is not JSON" in (tmp_path / "work/problems.txt").read_text()


def test_check_names_everything_that_is_lacking(tmp_path):
    with pytest.raises(BuildError, match=r"(?s)--vars\.corpus.*spacy project assets.*connectives\.tsv.*--vars\.base"):
        check([tmp_path / "corpus"], tmp_path, tmp_path, tmp_path)


def test_outerness_measures_the_noun_not_its_frequency(tmp_path):
    random, counts = np.random.default_rng(0), []
    for noun, size, shift in (("rare", 150, 0), ("common", 20_000, 0), ("outer", 2000, 40)):
        counts += [((noun, "", name), size) for name in ("count", "ga", "clause")]
        for slot, offset in (("ga", 0), ("clause", shift)):
            counts += [((noun, f"v{(verb + offset) % 500}", slot), 1) for verb in random.zipf(1.2, size)]
    counts += [(("", f"v{verb}", name), 9) for verb in range(500) for name in ("count", "verb")]
    write_counts(tmp_path / "a.tsv.gz", counts)
    table = ClauseStatistics(merge_clauses([tmp_path / "a.tsv.gz"], tmp_path / "scratch", "500MB"))
    rare, common, outer = (table.outerness[table.noun_row(noun)] for noun in ("rare", "common", "outer"))
    assert max(rare, common) < 0.12 and outer > 0.4


@pytest.mark.parametrize("name", ["n=5", "name=ga", "a[1]", "a*", "a?b", "a\\b", AWKWARD])
def test_no_folder_name_changes_the_counts(tmp_path, name):
    for folder, number in ((name, 3), ("a1", 100), ("a-b", 100), ("a/b", 100)):  # what a pattern would match
        write_counts(tmp_path / folder / "a.tsv.gz", [(("町", "", "count"), number)])
    table = ClauseStatistics(merge_clauses([tmp_path / name / "a.tsv.gz"], tmp_path / name / "scratch", "500MB"))
    assert table.noun_counts[table.noun_row("町")].tolist() == [3 * (column == "count") for column in NOUN_COLUMNS]


def test_the_benchmark_runs(project, tmp_path):
    work = shutil.copytree(project / "work", tmp_path / "work")
    run_project(ROOT, "benchmark", work=work, output=tmp_path, benchmark_characters=1000)
    rates = re.findall(r"\| (?:nlp|workers)[^|]*\| ([\d,]+) \|", (tmp_path / "benchmark.md").read_text("utf-8"))
    assert len(rates) == 10 and "0" not in rates


def test_built_tables_are_shipped(project, tmp_path):
    checkout = make_project(tmp_path / "checkout")
    data = shutil.copytree(SHIPPED, checkout / "rcc_spacy/data")
    run_project(checkout, "ship", output=project / "work/output")
    assert contents(data) == contents(project / "work/output/tables")
