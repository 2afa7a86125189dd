"""Refuses a wrong setting or field, and says what is allowed."""

from collections.abc import Sequence
from numbers import Real


def check_choice[Value](name: str, value: Value, choices: Sequence[object], where: str = "") -> Value:
    if value not in choices:
        raise ValueError(f"Unknown {name} {value!r}{where}. Set `{name}` to {' or '.join(map(repr, choices))}.")
    return value


def check_probability(name: str, value: object) -> None:
    if value is not None and not (isinstance(value, float | Real) and 0 <= float(value) <= 1):
        raise ValueError(f"`{name}` is a probability, from 0 to 1, and cannot be {value!r}.")
