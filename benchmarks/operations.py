"""Single operations and transfers: `python -m benchmarks.operations [parts of names]`."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

import numpy

from .program import Inputs, Program
from .routines import compare, noise

OPERATIONS: dict[str, Callable[[Any, Any, Any], Any]] = {
    "a + b": lambda xp, a, b: a + b,
    "a * 2": lambda xp, a, b: a * 2,
    "a / b": lambda xp, a, b: a / b,
    "a + row": lambda xp, a, b: a + b[0],
    "a + column": lambda xp, a, b: a + b[:, :1],
    "a > b": lambda xp, a, b: a > b,
    "exp": lambda xp, a, b: xp.exp(a),
    "sin": lambda xp, a, b: xp.sin(a),
    "tanh": lambda xp, a, b: xp.tanh(a),
    "astype int32": lambda xp, a, b: a.astype("i"),
    "copy": lambda xp, a, b: a.copy(),
    "transposed copy": lambda xp, a, b: xp.ascontiguousarray(a.T),
    "every other": lambda xp, a, b: a[:, ::2].copy(),
    "concatenate": lambda xp, a, b: xp.concatenate([a, b], axis=1),
    "roll": lambda xp, a, b: xp.roll(a, 1, axis=1),
    "sum": lambda xp, a, b: a.sum(),
    "sum of rows": lambda xp, a, b: a.sum(axis=1),
    "sum of columns": lambda xp, a, b: a.sum(axis=0),
    "max": lambda xp, a, b: a.max(),
    "argmax": lambda xp, a, b: a.argmax(),
    "argmax of rows": lambda xp, a, b: a.argmax(axis=1),
    "var": lambda xp, a, b: a.var(),
}
DOWNLOAD = {"download": lambda xp, a, b: a.copy() if xp is numpy else a.get()}
SHAPES = [("f", (2000, 4000)), ("d", (2000, 4000)), ("f", (1_000_000, 8))]


@cache
def operands(code: str, shape: tuple[int, int]) -> tuple[numpy.ndarray, numpy.ndarray]:
    a = noise(numpy.random.default_rng(0), shape, code)
    return a, a[::-1].copy()


def cases(operations: Mapping[str, Callable[[Any, Any, Any], Any]]) -> Iterator[Program]:
    for code, shape in SHAPES:
        for name, run in operations.items():
            title = f"{name}, {numpy.dtype(code)} {shape}"
            yield Program(title, given(*operands(code, shape)), run, 1e-3)


def transfers() -> Iterator[Program]:
    yield from cases(DOWNLOAD)
    for code, shape in SHAPES:
        title, a = f"upload, {numpy.dtype(code)} {shape}", operands(code, shape)[0]
        yield Program(title, given(), lambda xp, a=a: xp.array(a), 0)


def given(*arrays: numpy.ndarray) -> Inputs:
    return lambda random, size: arrays


if __name__ == "__main__":
    compare([*cases(OPERATIONS), *transfers()])
