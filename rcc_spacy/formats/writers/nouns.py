"""What `rcc-spacy noun` prints."""

from collections.abc import Sequence

from typer import style

from ...clauses.statistics import STATISTICS, ClauseStatistics
from ...grammar.usual_spellings import usual_spelling
from .wording import one_line


def format_noun(statistics: ClauseStatistics, row: int, top: int) -> str:
    lines = [style(_noun(statistics, row), bold=True)]
    lines += (f"  {name:<14}{value}" for name, value in _values(statistics, row).items())
    lines.append(style("Typical predicates, in its clauses and with it in each case", bold=True))
    for slot, predicates in sorted(
        statistics.typical_predicates(row, top).items(), key=lambda item: item[0] != "clause"
    ):
        lines.append(f"  {slot:<14}" + ", ".join(f"{one_line(word)} {count:,}" for word, count in predicates))
    return "".join(f"{line}\n" for line in lines)


def format_ranking(statistics: ClauseStatistics, rows: Sequence[int]) -> str:
    """The noun comes last, so that the columns line up in any font."""
    table = [_values(statistics, row) for row in rows]
    widths = {name: max(len(name), *(len(values[name]) for values in table)) for name in table[0]}
    lines = [style("".join(f"{name:>{width}}  " for name, width in widths.items()) + "noun", bold=True)]
    for row, values in zip(rows, table):
        lines.append("".join(f"{values[name]:>{width}}  " for name, width in widths.items()) + _noun(statistics, row))
    return "".join(f"{line}\n" for line in lines)


def _noun(statistics: ClauseStatistics, row: int) -> str:
    return one_line(usual_spelling(statistics.nouns[row]))


def _values(statistics: ClauseStatistics, row: int) -> dict[str, str]:
    stats = statistics.all_stats(row)
    shares = {name: "-" if stats[name] is None else f"{stats[name]:.3f}" for name in STATISTICS if name != "count"}
    return {"count": f"{stats.count:,}", "verb_clauses": f"{statistics.clause_counts[row]:,}", **shares}
