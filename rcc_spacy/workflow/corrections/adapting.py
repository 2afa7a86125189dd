"""Learns corrections to the models from a user's labels. The models themselves stay as they are."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ... import load
from ...clauses.model import ClauseNetworks
from ...clauses.questions import HEAD, OUTCOME, START
from ...discourse.links import LinkModel
from ...discourse.questions import LINK, RELATION
from ...discourse.segments import Segmenter
from ...grammar.sentences import Grammar
from ...ml.corrections import Correction, Verdicts
from ...pipeline.component import CORRECTIONS
from ...tables.archives import Arrays, pack
from ...tables.store import MANIFEST, SHIPPED, Tables
from ..evaluation.measures import Row, Table, mean
from ..labels.alignment import Example
from ..labels.examples import all_examples
from ..labels.texts import LabelledText
from .choices import grouped_choices, link_choices
from .learning import fit_correction
from .texts import aligned

_HELD_OUT = 5  # one sentence in so many
_TITLES = {HEAD: "clause and head", START: "start", OUTCOME: "type and gap", RELATION: "relation", LINK: "link"}


class Adapted(NamedTuple):
    figures: Table  # on the held-out sentences
    unusable: int  # clauses that no model can learn, since the parse does not offer their predicate or their head


class _Task(NamedTuple):
    name: str
    prefix: str  # of its component's files
    model: Any
    verdicts: Callable[[list[Any]], Verdicts]
    choices: Callable[[Verdicts, Sequence[Example]], list[int]]


def adapt(texts: Sequence[LabelledText], path: Path | None, output: Path, threads: int = 1) -> Adapted:
    if output.exists() and not (output / MANIFEST).exists() and (output.is_file() or any(output.iterdir())):
        raise ValueError(f"{output} is there and is not a folder of tables. Give --output a new folder.")
    tables = Tables.from_disk(path or SHIPPED)
    nlp, lists = load(path=path, threads=threads), tables.lexicons()
    docs = nlp.pipe((text.text for text in texts), disable=["rcc_type", "discourse_relations"])
    grammar, segmenter = Grammar(lists), Segmenter(lists)
    examples = all_examples([aligned(text, doc, grammar, segmenter) for text, doc in zip(texts, docs)], lists)
    figures: Table = {}
    parts: dict[str, Arrays] = {}
    for model in ("default", "fast") if "encoder" in tables.models else ("fast",):
        config = {"model": model, "path": path and str(path), "threads": threads}
        for task in _tasks(partial(nlp.create_pipe, config=config)):
            if own := examples[task.name]:
                correction, figures[f"{model}, {_TITLES[task.name]}"] = _correction(task, own)
                if correction:
                    arrays = parts.setdefault(task.prefix + CORRECTIONS, dict(task.model.corrections.arrays))
                    arrays |= task.model.corrections.next_round(task.name, correction)
    run = {"documents": len(texts), "characters": sum(len(text.text) for text in texts)}
    about = tables.about | {"corrections": [*tables.about.get("corrections", ()), run]}
    packed = {f"{name}.npz": pack(arrays) for name, arrays in parts.items()}
    replace(tables, about=about, parts=tables.parts | packed).to_disk(output)
    usable = sum(example.label is not None for example in examples[HEAD])
    return Adapted(figures, sum(len(text.clauses) for text in texts) - usable)


def _tasks(make: Callable[[str], Any]) -> Iterator[_Task]:
    clauses, discourse = make("rcc_type"), make("discourse_relations")
    model, relations, links = clauses.analyser.model, discourse.analyser.relations, discourse.analyser.links
    if not isinstance(model, ClauseNetworks):
        raise ValueError("Tables of format 1 cannot learn from corrections. Build them again, or leave out --path.")
    for task in (HEAD, START, OUTCOME):
        yield _Task(task, clauses.PREFIX, model, partial(model.verdicts, task), partial(grouped_choices, task))
    yield _Task(RELATION, discourse.PREFIX, relations, relations.verdicts, partial(grouped_choices, RELATION))
    if isinstance(links, LinkModel):
        yield _Task(LINK, discourse.PREFIX, links, links.verdicts, partial(link_choices, links))


def _correction(task: _Task, examples: Sequence[Example]) -> tuple[Correction | None, Row]:
    """It is measured on sentences that it did not learn from, and then learns from all."""
    held_out = np.array([_is_held_out(example) for example in examples])
    verdicts = task.verdicts([example.item for example in examples])
    before = _is_right(task, verdicts, examples)

    def learned(wanted: np.ndarray) -> Correction | None:
        answers = [example.answers if is_wanted else [] for example, is_wanted in zip(examples, wanted)]
        return None if before[wanted].all() else fit_correction(verdicts, answers)

    trial = learned(~held_out)
    after = _is_right(task, trial(verdicts), examples) if trial else before
    return learned(np.ones(len(examples), bool)), {
        "cases": len(examples),
        "wrong before": int((~before).sum()),
        "held out": int(held_out.sum()),
        "right before": mean(before[held_out].tolist(), 1),
        "right after": mean(after[held_out].tolist(), 1),
    }


def _is_held_out(example: Example) -> bool:
    """By the sentence's words, so that copies of it fall on one side, and one long document is split too."""
    words = example.item.text.sentences[example.item.sentence].words
    return zlib.crc32("".join(word.text for word in words).encode()) % _HELD_OUT == 0


def _is_right(task: _Task, verdicts: Verdicts, examples: Sequence[Example]) -> np.ndarray:
    said = task.choices(verdicts, examples)
    return np.array([any(place in answer.places for answer in e.answers) for place, e in zip(said, examples)])
