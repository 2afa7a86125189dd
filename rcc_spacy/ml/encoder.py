"""The fine-tuned encoder, on ONNX Runtime: a vector for each piece of a text, and each task's logits from those."""

import threading
import zlib
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from .pieces import Spelling, Vocabulary, Window, framed, windows
from .questions import Questions

ARCHITECTURE = "rcc_spacy.Encoder.v1"
PREFIX = "encoder_"  # of the names of all its files
VOCABULARY, READER, NOTICE = f"{PREFIX}vocabulary.model", f"{PREFIX}reader", f"{PREFIX}notice.txt"

_loaded: WeakValueDictionary[int, Encoder] = WeakValueDictionary()
_loading = threading.Lock()


def scorer_file(task: str) -> str:
    return f"{PREFIX}{task}.onnx"


class Encoder:
    def __init__(self, parts: Mapping[str, bytes]) -> None:
        self.parts = parts
        self.vocabulary = Vocabulary(parts[VOCABULARY])
        packed = b"".join(parts[name] for name in sorted(parts) if name.startswith(READER))
        self._reader = _session(zlib.decompress(packed))
        self._scorers = {name: _session(content) for name, content in parts.items() if name.endswith(".onnx")}

    @classmethod
    def shared(cls, parts: Mapping[str, bytes]) -> Encoder:
        """All components with the same files get one encoder, and so can use each other's vectors."""
        own = {name: content for name, content in parts.items() if name.startswith(PREFIX)}
        key = hash(frozenset(own.items()))
        with _loading:
            return _loaded.get(key) or _loaded.setdefault(key, cls(own))

    def read(self, spellings: Sequence[Spelling], threads: int = 1) -> list[np.ndarray]:
        """One window to a call, so that no text's rounding depends on another's."""
        jobs = [[(spelling.ids, window) for window in windows(spelling.starts)] for spelling in spellings]
        with ThreadPoolExecutor(threads) as pool:  # starts no thread until it is given work
            read = (pool.map if threads > 1 else map)(self._read_window, [job for own in jobs for job in own])
            return [np.concatenate([next(read) for _ in own]) for own in jobs]

    def _read_window(self, job: tuple[np.ndarray, Window]) -> np.ndarray:
        ids, kept = framed(*job)
        return self._reader.run(None, {"ids": ids[None]})[0][0, kept]

    def ask(self, task: str, vectors: np.ndarray, questions: Questions) -> np.ndarray:
        inputs = {"vectors": vectors, "pieces": questions.pieces, "hints": questions.hints}
        return self._scorers[scorer_file(task)].run(None, inputs)[0]


def _session(graph: bytes) -> Any:
    import onnxruntime  # `fast` does without it

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # its own threads would not survive the fork of `n_process`
    options.enable_mem_pattern = False  # it would keep a plan for each length
    options.enable_cpu_mem_arena = False  # and never give memory back
    session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    session._model_bytes = None  # a second copy, kept only in case the providers are changed
    return session
