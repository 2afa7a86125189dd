"""CSV as Excel opens it: UTF-8 with a byte order mark, and no text that it would take for a formula."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from spacy.util import minibatch

from ..results import Request, Result
from ..rows import Table
from ..terminal import harmless_lines
from .spool import spool
from .wording import as_text

MAX_COLUMNS, MAX_CELL = 16_384, 32_767  # Excel's; it counts UTF-16 units, and spills a longer cell into new rows
_BATCH = 200  # rows
# Where the list separator is a semicolon, Excel also starts a cell after one, and after any line break.
_FORMULA = re.compile(r'^(?=[\t\r])|(?:^|(?<=[;\r\n]))(?=[ \t\u3000\xa0\ufeff"]*[-=+@－＝＋＠])')
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?")


def format_csv(results: Iterable[Result], request: Request) -> Iterator[str]:
    """The last document may bring a new field, so the rows wait for their header."""
    table = Table(request)
    with spool() as waiting:
        try:
            for row in table.rows(results):
                if len(row) > MAX_COLUMNS:
                    raise ValueError(f"The input's fields make over {MAX_COLUMNS:,} columns. Use --format jsonl.")
                waiting.write(json.dumps(list(map(_cell, row.values())), ensure_ascii=False) + "\n")
        except Exception, KeyboardInterrupt:
            if waiting.tell():  # a long run that is stopped keeps what it has done
                yield from _written(table, waiting)
            raise
        yield from _written(table, waiting)


def _written(table: Table, waiting: Any) -> Iterator[str]:
    waiting.seek(0)
    header = list(map(_cell, table.columns))[:MAX_COLUMNS]
    yield "\ufeff"
    for rows in minibatch(chain([header], map(json.loads, waiting)), _BATCH):
        text = io.StringIO()
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(row + [""] * (len(header) - len(row)) for row in rows)
        yield text.getvalue()


def _cell(value: object) -> str | float:
    if value is None or isinstance(value, int | float):
        return "" if value is None else value
    text = harmless_lines(as_text(value))
    if not _NEGATIVE_NUMBER.fullmatch(text):
        text = _FORMULA.sub("'", text)
    if 2 * len(text) > MAX_CELL and len(units := text.encode("utf-16-le")) > 2 * MAX_CELL:
        text = units[: 2 * (MAX_CELL - 1)].decode("utf-16-le", "ignore") + "…"
    return text
