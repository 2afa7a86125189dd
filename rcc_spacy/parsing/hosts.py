"""The pipelines that our components sit in: their names and requirements as packages, and their soundness."""

import inspect
from importlib.metadata import version
from typing import Any
from weakref import WeakValueDictionary

from spacy.language import Language
from spacy.vocab import Vocab

from .ginza import has_ginzas_vectors, require_ginzas_vectors, runs_ginzas_weights

_PACKAGE = "rcc-spacy"
# By the id of their vocabulary, which is all that a Doc or a component knows of its pipeline.
_hosts: WeakValueDictionary[int, Language] = WeakValueDictionary()


def adopt(nlp: Language) -> None:
    """To be called when one of our components joins a pipeline."""
    _hosts[id(nlp.vocab)] = nlp
    _claim(nlp.meta)
    # `spacy package` reads meta.json, loads the pipeline, and lets the file win. So for a pipeline that was saved
    # under GiNZA's name, its copy of the file is the only place where we can keep it from replacing GiNZA.
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        if frame.f_globals.get("__name__") == "spacy.cli.package" and "existing_meta" in frame.f_locals:
            _claim(frame.f_locals["existing_meta"])


def reclaim(vocab: Vocab) -> None:
    """To be called after loading, which brings back the meta that was saved."""
    if nlp := _hosts.get(id(vocab)):
        _claim(nlp.meta)


def check_vectors(vocab: Vocab) -> None:
    nlp = _hosts.get(id(vocab))
    if nlp and not has_ginzas_vectors(vocab) and runs_ginzas_weights(nlp):
        require_ginzas_vectors(vocab)


def _claim(meta: dict[str, Any]) -> None:
    """Keeps a name that the user chose, and GiNZA's credits under "sources"."""
    if meta.get("name") == "ginza":
        description = "Japanese relative clauses and discourse relations, on top of GiNZA"
        meta.update(name="rcc", version=version(_PACKAGE), description=description, author="", email="", url="")
        meta["performance"] = {}
        meta["requirements"] = []  # GiNZA's come with ours
    requirements = meta.get("requirements", [])
    if not any(requirement.replace("_", "-").startswith(_PACKAGE) for requirement in requirements):
        meta["requirements"] = [*requirements, f"{_PACKAGE}>={version(_PACKAGE)}"]
