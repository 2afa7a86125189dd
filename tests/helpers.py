import subprocess
import sys
from pathlib import Path

from typer.testing import CliRunner

from rcc_spacy.cli import app

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "assets" / "sample"
EXAMPLE = "さんまを焼く匂いがした。しかし、さんまを焼く男はいなかった。"


def records(doc):
    found = *doc._.relative_clauses, *doc._.discourse_relations, *doc._.clause_relations
    return [(record.to_dict(), record.explain()) for record in found]


def labels(doc):
    """The results without offsets or whitespace."""
    clauses = [(c.predicate.lemma_, c.head.norm_, c.type, c.gap) for c in doc._.relative_clauses]
    return clauses, [relation.label for relation in doc._.discourse_relations]


def run(*arguments, text=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=text, catch_exceptions=False)


def python(*arguments, **options):
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
