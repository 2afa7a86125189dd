"""Lines a user's labels up with the pipeline's parse."""

from dataclasses import replace

from spacy.tokens import Doc

from ...discourse.segments import Segmenter
from ...grammar.sentences import Grammar
from ..labels.alignment import Aligned
from ..labels.texts import LabelledText


def aligned(labels: LabelledText, doc: Doc, grammar: Grammar, segmenter: Segmenter) -> Aligned:
    """A user who labels links has looked for them between all clauses."""
    text = Aligned.from_doc(labels, doc, grammar)
    if labels.ends:
        segments = segmenter(text.text)
        ends = [text.bounds(text.text.sentences[own.sentence], own.start, own.end)[1] for own in segments]
        text.labels = replace(labels, ends=ends)
    return text
