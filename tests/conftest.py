import os

import pytest
import spacy
from hypothesis import settings

import rcc_spacy

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def programs_lack_pytorch(tmp_path_factory):
    """As users' do. spaCy would also spend seconds importing it in each program that a test starts."""
    folder = tmp_path_factory.mktemp("without_pytorch")
    (folder / "torch.py").write_text("raise ImportError")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        yield


@pytest.fixture(scope="session")
def nlp():
    return rcc_spacy.load()


@pytest.fixture(scope="session")
def fast():
    return rcc_spacy.load(rcc_model="fast", discourse_model="fast")


@pytest.fixture(scope="session")
def ginza():
    """GiNZA as users load it, with both components added."""
    nlp = spacy.load("ja_ginza", exclude=["ner"])
    nlp.add_pipe("rcc_type")
    nlp.add_pipe("discourse_relations")
    return nlp


@pytest.fixture
def add(nlp):
    """Makes one component with its own config, to run on `nlp`'s Docs."""
    return lambda name, **config: nlp.create_pipe(name, config=config)
