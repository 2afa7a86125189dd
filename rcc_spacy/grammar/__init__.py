"""Reads Japanese grammar off a parse: words, bunsetsu, case, voice, tense and negation."""
