"""The `rcc-spacy` command. Each command imports what it needs when it runs."""

import sys
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from typer import Argument, Option

from ..formats.terminal import harmless
from .common import TablesPath, fail, print_out
from .nouns import noun

if TYPE_CHECKING:
    from ..formats.reading import Part, ReadOptions
    from ..formats.results import Result

app = typer.Typer(
    help="Japanese relative clauses and discourse relations.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        print_out(f"rcc-spacy {version('rcc-spacy')}\n")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")] = False,
) -> None:
    pass


@app.command()
def analyze(
    files: Annotated[
        list[Path] | None,
        Argument(
            exists=True,
            allow_dash=True,
            help="Files or folders of text, Markdown, JSON, CSV, HTML or subtitles. Standard input if none, or -.",
        ),
    ] = None,
    format: Annotated[
        Literal["text", "jsonl", "html", "csv", "conllu"],
        Option(help="For people, programs, a browser, a spreadsheet or treebank tools."),
    ] = "text",
    records: Annotated[
        list[str] | None,
        Option(metavar="clauses|relations|links", help="Only these; may be repeated. CSV takes one: clauses if none."),
    ] = None,
    type: Annotated[list[str] | None, Option(metavar="inner|outer", help="Only clauses of this type.")] = None,
    kind: Annotated[
        list[str] | None, Option(metavar="verb|adjective|copula", help="Only clauses of this kind; may be repeated.")
    ] = None,
    formal: Annotated[
        bool | None, Option("--formal/--no-formal", help="Only clauses on formal nouns such as こと, or only others.")
    ] = None,
    label: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only relations and links with this label; may be repeated.")
    ] = None,
    min_score: Annotated[float, Option(min=0, max=1, help="Only records with at least this score.")] = 0,
    explain: Annotated[bool, Option("--explain", help="Give the evidence for each label.")] = False,
    jobs: Annotated[int, Option("--jobs", "-j", min=0, help="Processes; 0 is one for each core.")] = 1,
    threads: Annotated[int, Option(min=1, help="Cores for the encoder, in each process.")] = 1,
    encoding: Annotated[str | None, Option(help="Of the input, if it is detected wrongly.")] = None,
    input_format: Annotated[
        Literal["text", "json", "jsonl", "csv", "tsv", "html", "srt", "vtt"] | None,
        Option(help="If the input's name and opening do not tell."),
    ] = None,
    text_column: Annotated[
        str | None,
        Option(metavar="NAME", help="The column or JSON key with the text; a number, for a table with no header."),
    ] = None,
    lines: Annotated[
        Literal["auto", "sentences", "wrapped"], Option(help="Whether a line break ends a sentence.")
    ] = "auto",
    split_mode: Annotated[Literal["A", "B", "C"], Option(help="Sudachi's; A gives the shortest tokens.")] = "C",
    user_dictionary: Annotated[
        list[Path] | None,
        Option(exists=True, dir_okay=False, help="A compiled Sudachi dictionary. May be repeated."),
    ] = None,
    model: Annotated[Literal["default", "fast"], Option(help="Of both components; fast has no encoder.")] = "default",
    rcc_model: Annotated[
        Literal["default", "fast", "abekawa2005"] | None, Option(help="For clauses, instead of --model.")
    ] = None,
    discourse_model: Annotated[
        Literal["default", "fast", "saito2006"] | None, Option(help="For relations and links, instead of --model.")
    ] = None,
    prior: Annotated[Literal["text", "uniform"], Option(help="How common each relation is taken to be.")] = "text",
    path: TablesPath = None,
) -> None:
    """Label the relative clauses, discourse relations and links between clauses of Japanese text."""
    from concurrent.futures.process import BrokenProcessPool

    from ..formats.filters import CLAUSES, Filters
    from ..formats.reading import ReadOptions
    from ..formats.results import Request
    from ..formats.writers import FORMATS
    from .streaming import Options, analyse

    problems = _Problems()
    parts = _parts(files, problems, ReadOptions(encoding, text_column, input_format, lines))
    dictionaries = tuple(map(str, user_dictionary or ()))
    models = rcc_model or model, discourse_model or model
    options = Options(path, *models, prior, threads, lines, split_mode, dictionaries)
    write, needs = FORMATS[format]
    try:
        chosen = records or (CLAUSES if format == "csv" else None)
        filters = Filters(chosen, type=type, kind=kind, formal=formal, label=label, min_score=min_score)
        request = Request(filters, explain, **needs)
        results = problems.watch(analyse(parts, options, request, jobs))
        for chunk in write(_with_progress(results, is_typed=not files and sys.stdin.isatty()), request):
            print_out(chunk)
    except BrokenPipeError:
        raise  # Typer ends quietly
    except (ValueError, OSError, BrokenProcessPool) as error:
        fail(error)
    if problems.count and problems.any_analysed:
        fail(f"{problems.count:,} bad lines or files were left out; the rest is analysed.")
    if problems.count:
        raise typer.Exit(1)


app.command()(noun)


class _Problems:
    count = 0
    any_analysed = False

    def __call__(self, place: str, cause: str) -> None:
        self.count += 1
        typer.echo(harmless(f"{place}: {cause}"), err=True)

    def watch(self, results: Iterator[Result]) -> Iterator[Result]:
        for result in results:
            part = result.part
            if result.error:
                end = part.offset + len(part.text)
                extent = f" from character {part.offset:,} to {end:,}" if part.offset or part.continues else ""
                self(part.id, f"could not be analysed{extent}: {result.error}")
            else:
                self.any_analysed = True
            yield result


def _parts(files: list[Path] | None, problems: _Problems, options: ReadOptions) -> Iterator[Part | None]:
    from ..formats.reading import STANDARD_INPUT, list_files, read_input

    paths = list_files(files or [STANDARD_INPUT])
    if not paths:
        raise ValueError(f"There are no files in {', '.join(map(str, files or ()))}.")
    for path in paths:
        yield from read_input(path, problems, options)


def _with_progress(results: Iterator[Result], is_typed: bool) -> Iterator[Result]:
    """Shown on a terminal, unless the results themselves are, or the input is typed there."""
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TextColumn("{task.completed:,} characters"), TimeElapsedColumn()
    hidden = is_typed or sys.stdout.isatty() or not sys.stderr.isatty()
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False, disable=hidden) as progress:
        task = progress.add_task("", total=None)
        for result in results:
            progress.advance(task, len(result.part.text))
            yield result
