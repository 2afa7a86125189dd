import math
from collections import Counter
from typing import get_args, get_type_hints

import pytest
from helpers import run
from hypothesis import given
from hypothesis import strategies as st

from rcc_spacy.clauses.counting import SLOTS
from rcc_spacy.clauses.statistics import STATISTICS, ClauseStatistics
from rcc_spacy.cli.nouns import noun
from rcc_spacy.grammar.usual_spellings import in_usual_spellings, usual_spelling
from rcc_spacy.ml.encoder import PREFIX
from rcc_spacy.tables.store import Tables
from rcc_spacy.workflow.counting.clause_table import merge_clauses, write_counts


def ranking(*options):
    header, *rows = (line.split() for line in run("noun", *options).stdout.splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_a_noun_and_its_predicates_in_their_usual_spellings():
    output = run("noun", "意見").stdout
    assert all(word in output for word in (*STATISTICS, "聞く", "  clause", "する ", "なる ", "ある "))
    output += run("noun", "これ").stdout + run("noun", "--by", "count").stdout
    assert "できる" in output and not any(word in output for word in ("為る", "成る", "有る", "居る", "出来る", "此れ"))


def test_usual_spellings(fast):
    keys = ["為る+せる+もらう", "居る", "御願いする", "可成だ", "書く", "其れ"]
    assert list(map(usual_spelling, keys)) == ["する+せる+もらう", "いる", "お願いする", "かなりだ", "書く", "それ"]
    assert "predicate: ある," in fast("庭にある木を見た。")._.relative_clauses[0].explain()
    assert (
        in_usual_spellings("pattern 其れは … 一杯飲み / 為る(neg) 居るた。")
        == "pattern それは … 一杯飲み / する(neg) いるた。"
    )
    assert "為る" not in fast("準備をした。それをする。")._.discourse_relations[0].explain()


@pytest.mark.parametrize("statistic", STATISTICS)
def test_nouns_are_ranked_by_any_statistic(statistic):
    rows = ranking("--by", statistic, "--top", 12)
    values = [float(row[statistic].replace(",", "")) for row in rows]
    assert len(rows) == 12 and values == sorted(values, reverse=True)
    rests_on = "count" if statistic in ("count", "modified_rate") else "verb_clauses"
    assert all(int(row[rests_on].replace(",", "")) >= 100 and "<" not in row["noun"] for row in rows)


def test_the_command_offers_every_statistic():
    assert set(get_args(get_args(get_type_hints(noun)["by"])[0])) == set(STATISTICS)


def test_the_lowest_first():
    rows = ranking("--by", "past_rate", "--ascending", "--min-count", 500)
    assert "予定" in [row["noun"] for row in rows]


def test_noun_reads_no_encoder(monkeypatch):
    asked, from_disk = [], Tables.from_disk
    monkeypatch.setattr(Tables, "from_disk", lambda path, parts: asked.extend(parts) or from_disk(path, parts))
    assert not run("noun", "意見").exit_code
    assert asked and PREFIX not in asked


def test_the_divergence_orders_the_papers_nouns(fast):
    stats = fast.get_pipe("rcc_type").noun_stats
    assert min(stats(n).js_divergence for n in ("意向", "事実", "準備")) > stats("人々")["js_divergence"] > 0


def test_the_divergence_from_a_pruned_table_is_that_of_all_the_counts(tmp_path):
    @given(
        st.lists(st.tuples(st.sampled_from("abcdefghijkl"), st.sampled_from([*SLOTS, *["clause"] * 4])), max_size=25)
    )
    def check(events):
        counts = Counter({("noun", "", "count"): 30, ("noun", "adjective", "clause"): 5, ("", "adjective", "count"): 5})
        for verb, slot in events:
            counts.update(
                {("noun", verb, slot): 1, ("noun", "", slot): 1, ("", verb, "count"): 3, ("", verb, "verb"): 3}
            )
        write_counts(tmp_path / "counts.tsv.gz", counts.items())
        statistics = ClauseStatistics(merge_clauses([tmp_path / "counts.tsv.gz"], tmp_path / "scratch", "200MB"))
        sides = [Counter(verb for verb, slot in events if (slot == "clause") == side) for side in (False, True)]
        found = statistics.js_divergence(statistics.noun_row("noun"))
        if not all(sides):
            assert found is None
            return
        p, q = ({verb: count / side.total() for verb, count in side.items()} for side in sides)
        terms = (a[v] * math.log2(2 * a[v] / (a[v] + b.get(v, 0))) for a, b in ((p, q), (q, p)) for v in a)
        assert found == pytest.approx(sum(terms) / 2, abs=1e-4)

    check()
