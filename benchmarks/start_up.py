"""Prints what adding both components costs. It runs as a program of its own, so that their imports are counted."""

import json
import sys
import time

import psutil
import spacy

_TEXT = "さんまを焼く匂いがした。男はいなかった。"


def main(model: str) -> None:
    nlp, process = spacy.load("ja_ginza", exclude=["ner"]), psutil.Process()
    nlp(_TEXT)
    start, memory = time.perf_counter(), process.memory_info().rss

    def cost() -> dict[str, float]:
        return {"seconds": time.perf_counter() - start, "MB": (process.memory_info().rss - memory) // 10**6}

    for name in ("rcc_type", "discourse_relations"):
        nlp.add_pipe(name, config={"model": model})
    adding = cost()
    nlp(_TEXT)
    print(json.dumps({f"adding both with {model}": adding, f"{model}, with the first Doc": cost()}))


if __name__ == "__main__":
    main(sys.argv[1])
