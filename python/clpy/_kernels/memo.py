"""`memoize`, and the memo in which equal kernels share their code."""

import functools
from collections.abc import Callable
from typing import Any

from .._native import current_device

__all__ = ["clear_memo", "memoize"]

_memos: list[dict[Any, Any]] = []


def memoize(for_each_device: bool = False) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Remembers a function's result for each set of arguments, and optionally each device."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        memo: dict[Any, Any] = {}
        _memos.append(memo)

        @functools.wraps(function)
        def remembering(*arguments: Any, **keywords: Any) -> Any:
            key = (for_each_device and current_device(), arguments, frozenset(keywords.items()))
            if key not in memo:
                # Of two threads that get here, both return the first one's result.
                return memo.setdefault(key, function(*arguments, **keywords))
            return memo[key]

        return remembering

    return decorate


class _Code(dict[Any, Any]):
    """Built code cannot be pickled, so a kernel's copy finds or makes its own."""

    def __init__(self, definition: tuple[Any, ...]) -> None:
        self.definition = definition

    def __reduce__(self) -> tuple[Any, ...]:
        return code_of, self.definition


@memoize()
def code_of(*definition: Any) -> dict[Any, Any]:
    """Where equal kernels keep their code, since programs often define one anew for each call."""
    return _Code(definition)


def clear_memo() -> None:
    """Forgets every result that `memoize` holds."""
    for memo in _memos:
        memo.clear()
