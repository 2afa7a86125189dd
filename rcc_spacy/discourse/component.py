"""The `discourse_relations` component."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span
from spacy.util import minibatch
from spacy.vocab import Vocab

from ..grammar.sentences import LEXICONS, Grammar
from ..grammar.words import COMMA
from ..ml.encoder import Encoder
from ..ml.vectors import WordVectors
from ..pipeline.checks import check_choice
from ..pipeline.component import TableComponent
from ..pipeline.parsed import ParsedText, read_docs
from ..tables import format1
from ..tables.store import Tables
from . import model
from .connectives import Connectives
from .inference import Boundary, Inference, RelationModel, boundaries_of, labels_of
from .labels import LABELS
from .links import Link, LinkModel, LinkRules
from .model_v1 import DiscourseNetworksV1
from .records import ClauseRelation, DiscourseRelation
from .saito import Saito
from .segments import Segment, Segmenter

_BATCH = 128  # boundaries; bounds the memory for a long Doc


class _Analyser(NamedTuple):
    grammar: Grammar
    connectives: Connectives
    relations: RelationModel
    links: LinkModel | LinkRules


class DiscourseRelations(TableComponent[_Analyser]):
    """Labels how each sentence follows from the last, and links causes, purposes, conditions and contrasts.

        >>> nlp = spacy.load("ja_ginza")
        >>> _ = nlp.add_pipe("discourse_relations", config={"model": "fast"})
        >>> doc = nlp("雨が降ったので、家にいた。しかし、弟は出かけた。")
        >>> doc._.discourse_relations[0].label, doc._.clause_relations[0].source.text
        ('CONTRAST', '雨が降ったので')

    Extensions: `doc._.discourse_relations`, `span._.discourse_relation` and `doc._.clause_relations`.

    Settings:
        model: "default" (with the encoder), "fast" (without) or "saito2006".
        prior: "text" (relations as common as in running text) or "uniform".
        connectives: more sentence-opening connectives with their labels; None removes one.
        path: a folder of rebuilt or adapted tables, or None for the shipped ones.
        threads: how many cores the encoder may use.
        scorer: a registered scorer, for `nlp.evaluate`.
    """

    MODELS = ("default", "fast", "saito2006")
    PREFIX = "discourse_"
    PARTS = (PREFIX, "link_", "connectives", *LEXICONS)
    EXTENSIONS = ("discourse_relations", "clause_relations")

    def __init__(self, vocab: Vocab, name: str, scorer: Callable | None = None, **settings: Any) -> None:
        super().__init__(vocab, name, scorer, **settings)
        check_choice("prior", settings["prior"], ("text", "uniform"))
        Connectives("", settings["connectives"])  # refuses a wrong entry now, not at the first Doc

    @property
    def labels(self) -> tuple[str, ...]:
        return LABELS

    def make_analyser(self, tables: Tables, encoder: Encoder | None) -> _Analyser:
        architecture = tables.check_architecture("discourse", [model.ARCHITECTURE, format1.DISCOURSE_ARCHITECTURE])
        arrays, lists = tables.arrays("discourse_models"), tables.lexicons()
        prior, threads = self.settings["prior"], self.settings["threads"]
        segmenter = Segmenter(lists, self.settings["connectives"])
        corrections = self.corrections_in(tables, encoder)
        relations: RelationModel
        if self.model_name == "saito2006":
            relations = Saito(tables.arrays("discourse_counts"), arrays, prior)
        elif architecture == format1.DISCOURSE_ARCHITECTURE:
            relations = DiscourseNetworksV1(arrays, WordVectors(self.vocab), prior)
        else:
            relations = model.DiscourseNetworks(arrays, WordVectors(self.vocab), prior, encoder, threads, corrections)
        links = (
            LinkModel(segmenter, arrays, encoder, threads, corrections)
            if encoder
            else LinkRules(segmenter, tables.arrays("link_rates"))
        )
        return _Analyser(Grammar(lists), segmenter.connectives, relations, links)

    def predict(self, docs: Sequence[Doc]) -> list[tuple[list[DiscourseRelation], list[ClauseRelation]]]:
        texts = read_docs(docs, self.analyser.grammar)
        inferred: dict[ParsedText, list[tuple[Boundary, Inference]]] = {text: [] for text in texts}
        for batch in minibatch(self._boundaries(texts), _BATCH):
            for boundary, inference in zip(batch, self.analyser.relations(batch)):
                # The model may have found that the word is no connective here.
                if boundary.cue and inference.label not in labels_of(boundary.cue.connective):
                    boundary = boundary._replace(cue=None)
                inferred[boundary.text].append((boundary, inference))
        records = []
        for doc, text in zip(docs, texts):
            relations = [_relation(doc, *pair) for pair in inferred[text]]
            links = self.analyser.links(text, {boundary.sentence: inference for boundary, inference in inferred[text]})
            records.append((relations, [_link(doc, text, link, inferred[text], relations) for link in links]))
        return records

    def _boundaries(self, texts: Sequence[ParsedText]) -> Iterator[Boundary]:
        for text in texts:
            for boundary in boundaries_of(text, self.analyser.connectives):
                cue = boundary.cue
                beyond_the_paper = (
                    cue and self.model_name == "saito2006" and (cue.connective.ambiguous or not cue.opens)
                )
                yield boundary._replace(cue=None) if beyond_the_paper else boundary


def _relation(doc: Doc, boundary: Boundary, inference: Inference) -> DiscourseRelation:
    scores, label, cue = dict(zip(LABELS, inference.scores.tolist())), inference.label, boundary.cue
    first, second = (sentence.span(doc, 0, len(sentence.words)) for sentence in (boundary.first, boundary.second))
    cue_span = boundary.second.span(doc, cue.start, cue.end) if cue else None
    return DiscourseRelation(first, second, label, scores[label], scores, cue_span, inference.evidence)


def _link(
    doc: Doc,
    text: ParsedText,
    link: Link,
    inferred: list[tuple[Boundary, Inference]],
    relations: list[DiscourseRelation],
) -> ClauseRelation:
    def span(segment: Segment) -> Span:
        """Without the sentence's connective."""
        sentence, start = text.sentences[segment.sentence], segment.start
        cue = inferred[segment.sentence - 1][0].cue if segment.sentence else None
        if cue and cue.opens and start < cue.end < segment.end - 1:
            start = cue.end + (sentence.words[cue.end].kind == COMMA)
        return sentence.span(doc, start, segment.end)

    source, marker, cue = link.source, link.source.cue, None
    if source.sentence != link.target.sentence:
        relation = relations[link.later_sentence - 1]
        cue = relation.cue if relation.label == link.label else None
    elif marker:
        cue = text.sentences[source.sentence].span(doc, marker.start, marker.end)
    return ClauseRelation(span(source), span(link.target), link.label, round(link.score, 4), cue, link.evidence)
