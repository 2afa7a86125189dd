"""From Docs to what people and programs read: text, JSON Lines and HTML."""

DOUBTFUL = 0.6  # a lower score is shown as such
