"""GiNZA's parser, run on a Doc's passages with only their words left in, a bounded number of tokens at a time."""

import threading
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import NumpyOps
from threadpoolctl import ThreadpoolController

from .bare import PARSE, BareText
from .batches import batches
from .convolutions import Encoder
from .ginza import GINZA, UNUSED, require_ginzas_vectors
from .hosts import reclaim

_BATCH_TOKENS = 1400  # keeps the encoder's arrays in the processor's cache
_LOCK = threading.Lock()  # the limit on BLAS's threads is the whole process's
_threads = cache(ThreadpoolController)


class Parser(Pipe):
    """Sets heads, labels, sentences and parts of speech. The weights stay in the ja_ginza package."""

    def __init__(self, vocab: Vocab, name: str) -> None:
        self.vocab, self.name = vocab, name

    def __reduce__(self) -> tuple[Any, ...]:
        return Parser, (self.vocab, self.name)

    @cached_property
    def _ginza(self) -> Language:
        ginza = spacy.load(GINZA, vocab=self.vocab, exclude=[*UNUSED, "vocab"])
        ops = NumpyOps(use_blis=False)  # BLIS falls back to slow generic code on processors it does not know
        for _, component in ginza.pipeline:
            for layer in component.model.walk():  # type: ignore[attr-defined]
                layer.ops = ops
        return ginza

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self._ginza.get_pipe("tok2vec").model)  # type: ignore[attr-defined]

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 64) -> Iterator[Doc]:
        for docs in batches(stream, 20 * _BATCH_TOKENS, batch_size):
            try:
                self._annotate(docs)
            except Exception:
                # One at a time, spaCy's error handler gets the Doc that failed and the others go on.
                yield from super().pipe(docs)
            else:
                yield from docs

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Parser:
        reclaim(self.vocab)
        return self

    def _annotate(self, docs: list[Doc]) -> None:
        require_ginzas_vectors(self.vocab)
        texts = [BareText(doc) for doc in docs]
        # No Doc is changed until all are parsed, so that after an error each can be tried again.
        parses = iter(list(self._parse(bare for text in texts for bare in text.docs(self.vocab))))
        for text in texts:
            text.annotate(parses, self.vocab.strings)

    def _parse(self, docs: Iterable[Doc]) -> Iterator[np.ndarray]:
        for batch in batches(docs, _BATCH_TOKENS):
            # One thread, like the rest of spaCy: more would fight with the other workers of n_process.
            with _LOCK, _threads().limit(limits=1, user_api="blas"):
                self._encoder(batch)
                for name in ("parser", "morphologizer"):
                    component: Any = self._ginza.get_pipe(name)
                    component.set_annotations(batch, component.predict(batch))
            yield from (doc.to_array(PARSE) for doc in batch)
