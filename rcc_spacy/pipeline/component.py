"""What the two components share: loading and saving their tables, and working through Docs in batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Self

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..ml import encoder
from ..ml.corrections import Corrections
from ..ml.encoder import Encoder
from ..parsing.batches import batches
from ..parsing.hosts import adopt
from ..tables import format1
from ..tables.store import SHIPPED, Tables
from .checks import check_choice

CORRECTIONS = "corrections"
_BATCH_TOKENS = 20_000  # bounds the memory that a batch's words and vectors take


class TableComponent[Analyser](Pipe):
    MODELS: ClassVar[tuple[str, ...]]
    PARTS: ClassVar[tuple[str, ...]]  # how the names of the files that it needs begin, the encoder's apart
    PREFIX: ClassVar[str]  # of the files of its own models
    EXTENSIONS: ClassVar[tuple[str, ...]]  # the Doc attributes that it sets

    def __init__(self, vocab: Vocab, name: str, scorer: Callable | None = None, **settings: Any) -> None:
        self.vocab, self.name, self.scorer, self.settings = vocab, name, scorer, settings
        self.model_name = check_choice("model", settings["model"], self.MODELS)
        if settings["threads"] < 1:
            raise ValueError(f"`threads` must be 1 or more, not {settings['threads']}.")
        self._parts = (*self.PARTS, encoder.PREFIX) if self.model_name == "default" else self.PARTS
        self._loaded: tuple[Tables, Analyser] | None = None

    def make_analyser(self, tables: Tables, encoder: Encoder | None) -> Analyser:
        """All that is worked out from the tables. The encoder is None if the model does without one."""
        raise NotImplementedError

    def corrections_in(self, tables: Tables, encoder: Encoder | None) -> Corrections:
        name = self.PREFIX + CORRECTIONS
        return Corrections(
            tables.arrays(name) if f"{name}.npz" in tables.parts else {}, "default" if encoder else "fast"
        )

    def predict(self, docs: Sequence[Doc]) -> Sequence[Sequence[list[Any]]]:
        """Each Doc's records for each of EXTENSIONS, without changing the Docs."""
        raise NotImplementedError

    @property
    def tables(self) -> Tables:
        return self._load()[0]

    @property
    def analyser(self) -> Analyser:
        return self._load()[1]

    def _load(self) -> tuple[Tables, Analyser]:
        if self._loaded is None:
            path = self.settings["path"]
            self.use(Tables.from_disk(Path(path).expanduser() if path else SHIPPED, self._parts))
        assert self._loaded is not None
        return self._loaded

    def use(self, tables: Tables) -> Self:
        shared = None
        # Tables of format 1 have no encoder: their own models were their default.
        if self.model_name == "default" and "encoder" in tables.models:
            tables.check_architecture("encoder", [encoder.ARCHITECTURE])
            tables.part(encoder.VOCABULARY)
            shared = Encoder.shared(tables.parts)
            tables = replace(tables, parts={**tables.parts, **shared.parts})  # one copy in memory
        self._loaded = tables, self.make_analyser(tables, shared)
        return self

    def prepared_for(self, nlp: Language) -> Self:
        """Reads the tables now, so that a wrong path fails in `add_pipe`.

        A pipeline has no path yet while `spacy.load` builds it. Its own copy of the tables is about to arrive, and
        the folder that they once came from may be gone.
        """
        adopt(nlp)
        if nlp.path is not None:
            self._load()
        return self

    def set_annotations(self, docs: Sequence[Doc], records: Sequence[Sequence[list[Any]]]) -> None:
        for doc, lists in zip(docs, records):
            for extension, own in zip(self.EXTENSIONS, lists):
                doc._.set(extension, own)

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 64) -> Iterator[Doc]:
        for docs in batches(stream, _BATCH_TOKENS, batch_size):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception:
                # One at a time, spaCy's error handler gets the Doc that failed and the others go on.
                survivors = list(Pipe.pipe(self, docs))
                if len(survivors) == len(docs):
                    raise
                docs = survivors
            yield from docs

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.tables.to_disk(Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.use(Tables.from_disk(Path(path), self._parts))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.tables.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self.use(Tables.from_bytes(data, self._parts))

    def __reduce__(self) -> tuple[Any, ...]:
        state = {name: getattr(self, name) for name in ("vocab", "name", "scorer", "settings", "tables")}
        return Pipe.__new__, (type(self),), state

    def __setstate__(self, state: dict[str, Any]) -> None:
        tables = state["tables"]
        if "settings" not in state:
            state = state | {"name": "", "settings": format1.pickled_settings(state)}
            tables = Tables.from_format_1(tables.about, tables.parts)
        type(self).__init__(self, state["vocab"], state["name"], state["scorer"], **state["settings"])
        self.use(tables)
