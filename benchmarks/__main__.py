"""Runs the benchmarks on the scanned corpus."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from threadpoolctl import threadpool_limits

from rcc_spacy.workflow.evaluation.measures import markdown
from rcc_spacy.workflow.report import write_report
from rcc_spacy.workflow.workspace import Workspace, read_json

from . import building, components

FULL_SIZE = 10_000_000  # characters; with fewer, the merge is scaled down too


def benchmark(work: Workspace, characters: int, memory: str) -> Iterator[str]:
    texts = [text[:1500] for job in building.sample(work, characters) for text in read_json(job.source)[:4]][:200]
    with threadpool_limits(1):
        for model, table in components.speed_tables(texts).items():
            yield markdown(f"load() with {model}, on one core", table)
        yield markdown("load() with default, on more cores", components.threads_table(texts[:80]))
    yield markdown("Start-up", components.start_up_table())
    with TemporaryDirectory(dir=work.root) as folder:
        scratch = Path(folder)
        yield markdown("Parsing and counting", building.parsing_table(work, scratch, characters))
        yield markdown("rcc-spacy analyze --jobs 2", building.command_table(work, scratch, characters // 5))
        yield markdown("Merging", building.merge_table(scratch, memory, min(characters / FULL_SIZE, 1)))


def main(work: Path, report: Path, characters: int = FULL_SIZE, memory: str = "1GB") -> None:
    write_report(benchmark(Workspace(work), characters, memory), report)


if __name__ == "__main__":
    typer.run(main)
