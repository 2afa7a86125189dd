"""Relative clauses: finding them, describing them, and the two models that classify them."""
