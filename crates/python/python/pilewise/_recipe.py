"""A game as plain data, and Python values written in the rule language."""

import operator
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self, SupportsIndex

from . import _native

OPTIONS = ("timeout", "memory", "threads", "method", "guess")


class Recipe(NamedTuple):
    """All that it takes to make the same game in another process."""

    name: str
    rules: str
    settings: tuple[tuple[str, str], ...] = ()
    starter: str | None = None
    timeout: float | None = 60.0
    memory: int = 4 << 30
    threads: int | None = None
    method: str = "auto"
    guess: bool = False

    def with_options(self, options: Mapping[str, Any]) -> Self:
        return self._replace(**{name: _checked(name, value) for name, value in options.items()})


def _checked(option: str, value: Any) -> Any:
    match option:
        case "timeout" if value is None or value > 0:
            return value and float(value)
        case "timeout":
            raise ValueError(f"timeout is a number of seconds above 0, or None for no limit, not {value!r}")
        case "memory":
            return _native.memory_size(str(value))
        case "threads" if value is None or 1 <= operator.index(value) <= 1024:
            return value and operator.index(value)
        case "threads":
            raise ValueError(f"threads is from 1 to 1024, or None for every core, not {value!r}")
        case "method" if value in ("auto", "search", "law"):
            return value
        case "method":
            raise ValueError(f'method is "auto", "search" or "law", not {value!r}')
        case "guess":
            return bool(value)
    raise TypeError(f"there is no option {option!r}; the options are {', '.join(OPTIONS)}")


def literal(value: object) -> str:
    """`value` in the rule language. A string is taken to be in it already."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int):
        return _native.to_digits(value) if value.bit_length() > 63 else str(int(value))
    if isinstance(value, str):
        return value
    if isinstance(value, range):
        rising = value if value.step > 0 else value[::-1]
        return f"{literal(rising[0])}..{literal(rising[-1])} by {literal(rising.step)}" if rising else "{}"
    if isinstance(value, set | frozenset):
        # Sorted, so that equal sets are the same row of a sweep.
        return "{" + ", ".join(sorted(map(literal, value), key=lambda text: (len(text), text))) + "}"
    if isinstance(value, Iterable) and not isinstance(value, bytes | Mapping):
        items = [literal(item) for item in value]
        # Brackets around fewer than two items make no list.
        return f"({', '.join(items)})" if len(items) > 1 else f"(list item for item in {{{''.join(items)}}})"
    if isinstance(value, SupportsIndex):
        return literal(operator.index(value))
    raise TypeError(f"{value!r} is not a whole number or a collection of them; write 10**18, not 1e18")
