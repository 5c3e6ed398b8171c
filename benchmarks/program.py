"""What a benchmark program is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy

Array = Any
"""An array of whichever library is being timed."""

Inputs = Callable[[numpy.random.Generator, int], tuple[Any, ...]]


@dataclass(frozen=True)
class Program:
    name: str
    inputs: Inputs
    """Makes the arguments on the host, for a problem of about this many values."""
    run: Callable[..., Any]
    """Takes the array module and the arguments, which it leaves unchanged."""
    tolerance: float


PROGRAMS: dict[str, Program] = {}


def program(inputs: Inputs, tolerance: float = 1e-9) -> Callable[[Callable[..., Any]], Any]:
    """Registers a function as a benchmark."""

    def register(run: Callable[..., Any]) -> Any:
        PROGRAMS[run.__name__] = Program(run.__name__, inputs, run, tolerance)
        return run

    return register


def vectors(
    count: int, low: float = 0.0, high: float = 1.0, dtype: str = "d", share: int = 1
) -> Inputs:
    """`count` uniform vectors, each of one `share` of the values."""
    return lambda random, size: tuple(
        random.uniform(low, high, size // share).astype(dtype) for _ in range(count)
    )


def grids(count: int, dtype: str = "d", share: int = 1) -> Inputs:
    """`count` square uniform matrices, each of one `share` of the values."""
    return lambda random, size: tuple(
        random.random((int((size / share) ** 0.5),) * 2).astype(dtype) for _ in range(count)
    )


def tables(count: int, columns: int, dtype: str = "d", share: int = 1) -> Inputs:
    """`count` uniform matrices with this many columns, each of one `share` of the values."""
    return lambda random, size: tuple(
        random.random((size // share // columns, columns)).astype(dtype) for _ in range(count)
    )
