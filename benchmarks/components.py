"""What the components and `load()` cost, through each way that users call them."""

import gc
import json
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path

import spacy
from spacy.language import Language
from thinc.api import NumpyOps

from rcc_spacy import load
from rcc_spacy.parsing.layout import cut
from rcc_spacy.workflow.evaluation.measures import Table

_LISTS = ("relative_clauses", "discourse_relations", "clause_relations")
_LONGEST = 12_000  # characters; Sudachi takes little more at once
_SENTENCE = re.compile(r"[^。\n]{1,300}。?")


def lean_ginza() -> Language:
    return spacy.load("ja_ginza", exclude=["ner"])


def on_numpys_blas(nlp: Language) -> Language:
    """spaCy's own BLIS is slow on some processors, which flatters a ratio to it."""
    for _, component in nlp.pipeline:
        for layer in component.model.walk() if hasattr(component, "model") else ():
            layer.ops = NumpyOps(use_blis=False)
    return nlp


def speed_tables(texts: list[str]) -> dict[str, Table]:
    """The first texts warm the pipelines up. The timed ones are new to them, as users' texts are."""
    warm, texts = texts[: len(texts) // 10], texts[len(texts) // 10 :]
    baselines = {
        "ja_ginza": spacy.load("ja_ginza"),
        "without NER": lean_ginza(),
        "ja_ginza on NumPy's BLAS": on_numpys_blas(spacy.load("ja_ginza")),
        "without NER on NumPy's BLAS": on_numpys_blas(lean_ginza()),
    }
    ours = {model: load(rcc_model=model, discourse_model=model) for model in ("default", "fast")}
    for nlp in (*baselines.values(), *ours.values()):
        _rate(nlp, [text[:300] for text in warm], True)
    first, second, third, fourth = ("".join(texts[i::4])[:_LONGEST] for i in range(4))
    inputs = {
        "nlp.pipe, paragraphs": ([first[a:b] for a, b in cut(first, 250)], True),
        "nlp.pipe, sentences": (_SENTENCE.findall(second), True),
        "nlp(text), sentences": (_SENTENCE.findall(third), False),
        "nlp(text), one long document": ([fourth], False),
    }
    tables: dict[str, Table] = {model: {} for model in ours}
    for name, (own, piped) in inputs.items():
        others = {f"× {baseline}": _rate(nlp, own, piped) for baseline, nlp in baselines.items()}
        for model, nlp in ours.items():
            rate = _rate(nlp, own, piped, _LISTS)
            tables[model][name] = {"characters/s": round(rate)} | {key: rate / other for key, other in others.items()}
    return tables


def _rate(nlp: Language, texts: list[str], piped: bool, read: Iterable[str] = ()) -> float:
    """Characters in a second of CPU time."""
    gc.collect()
    start = time.process_time()
    for doc in nlp.pipe(texts, batch_size=64) if piped else map(nlp, texts):
        for name in read:
            doc._.get(name)
    return sum(map(len, texts)) / (time.process_time() - start)


def threads_table(texts: list[str]) -> Table:
    """By the clock."""
    table = {}
    for threads in (1, 2):
        nlp, own = load(threads=threads), [text[:250] for text in texts]
        start = time.perf_counter()
        list(nlp.pipe(own))
        table[f"threads={threads}"] = {"characters/s": round(sum(map(len, own)) / (time.perf_counter() - start))}
    return table


def start_up_table() -> Table:
    table: Table = {}
    for model in ("default", "fast"):
        table |= json.loads(subprocess.check_output([sys.executable, "-m", f"{__package__}.start_up", model]))
    start = time.perf_counter()
    subprocess.run([command(), "--help"], capture_output=True, check=True)
    return table | {"rcc-spacy --help": {"seconds": time.perf_counter() - start}}


def command() -> str:
    return shutil.which("rcc-spacy", path=Path(sys.executable).parent) or "rcc-spacy"
