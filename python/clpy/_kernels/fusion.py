"""`fuse`, which has nothing left to do."""

import functools
from collections.abc import Callable
from typing import Any

__all__ = ["fuse"]


class Fusion:
    """A function that was marked with `fuse`. All array code fuses, so it is simply called."""

    def __init__(self, function: Callable[..., Any], name: str | None = None) -> None:
        functools.update_wrapper(self, function)
        self.func, self.name = function, name or getattr(function, "__name__", "fusion")

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.func(*arguments, **keywords)

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        return self if instance is None else functools.partial(self, instance)

    def __repr__(self) -> str:
        return f"<Fusion '{self.name}'>"

    def clear_cache(self) -> None:
        """Does nothing: kernels belong to expressions, not to functions."""


def fuse(function: Callable[..., Any] | None = None, kernel_name: str | None = None) -> Any:
    """Marks a function to be fused, as `@fuse` or `@fuse()`."""
    if function is None:
        return functools.partial(Fusion, name=kernel_name)
    return Fusion(function, kernel_name)
