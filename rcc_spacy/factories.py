from spacy.language import Language
from spacy.util import registry
@registry.tokenizers("rcc_spacy.Tokenizer.v1")
def make_tokenizer():
    from .parsing.tokenizer import Tokenizer
    return lambda nlp: Tokenizer(nlp.vocab)
@Language.factory("rcc_parser")
def make_parser(nlp, name):
    from .parsing.parser import Parser
    return Parser(nlp.vocab, name)
make_rcc_type=make_discourse_relations=make_parser
