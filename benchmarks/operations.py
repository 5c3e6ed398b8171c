"""Single operations and transfers: `python -m benchmarks.operations [parts of names]`."""

from collections.abc import Callable, Iterator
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
    "download": lambda xp, a, b: a.copy() if xp is numpy else a.get(),
}


def cases() -> Iterator[Program]:
    for code, shape in [("f", (2000, 4000)), ("d", (2000, 4000)), ("f", (1_000_000, 8))]:
        a, label = noise(numpy.random.default_rng(0), shape, code), f"{numpy.dtype(code)} {shape}"
        for name, run in OPERATIONS.items():
            yield Program(f"{name}, {label}", given(a, a[::-1].copy()), run, 0)
        yield Program(f"upload, {label}", given(), lambda xp, a=a: xp.array(a), 0)


def given(*arrays: numpy.ndarray) -> Inputs:
    return lambda random, size: arrays


compare(cases())
