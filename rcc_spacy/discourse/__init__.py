"""Discourse relations: connectives, the features of a sentence pair, and the two models that infer a label."""

LABELS = ("ELABORATION", "CONTRAST", "CAUSE_EFFECT", "EQUIVALENCE", "CHANGE_TOPIC", "EXAMPLE")
