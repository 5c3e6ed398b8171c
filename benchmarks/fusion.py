"""Fusable expressions beside the other fusing libraries that are installed: JAX and numexpr."""

import importlib.util
import timeit
from collections.abc import Callable
from functools import partial
from statistics import geometric_mean
from typing import Any

import numpy

import clpy

SIZE = 8_000_000
EXPRESSIONS = [
    "a * b + c",
    "2 * a * a + 3 * b * c - 4 * c * d + a * b * d - d / 2",
    "sqrt(a * a + b * b + c * c) / d",
    "where(a > b, a - c, b * d)",
    "1 / (1 + exp(-a * b))",
    "a * (1 + tanh(0.8 * (a + 0.045 * a * a * a))) / 2",
    "arcsin(sqrt(sin((c - a) / 2) ** 2 + cos(a) * cos(c) * sin((d - b) / 2) ** 2))",
    "sum((a - b) ** 2)",
]
Columns = dict[str, Any]


def evaluate(xp: Any, expression: str, columns: Columns) -> Any:
    return eval(expression, vars(xp) | columns)


def with_clpy(expression: str, columns: Columns) -> Callable[[], Any]:
    names = vars(clpy) | {name: clpy.asarray(column) for name, column in columns.items()}
    code, device = compile(expression, "<expression>", "eval"), clpy.cuda.Device()

    def run() -> Any:
        result = eval(code, names)
        device.synchronize()
        return result

    return run


def with_jax(expression: str, columns: Columns) -> Callable[[], Any]:
    jax = importlib.import_module("jax")
    jax.config.update("jax_enable_x64", True)
    compiled, columns = jax.jit(partial(evaluate, jax.numpy, expression)), jax.device_put(columns)
    return lambda: compiled(columns).block_until_ready()


def with_numexpr(expression: str, columns: Columns) -> Callable[[], Any]:
    return partial(importlib.import_module("numexpr").evaluate, expression, columns)


def main() -> None:
    known = {"jax": with_jax, "numexpr": with_numexpr}
    peers = {name: make for name, make in known.items() if importlib.util.find_spec(name)}
    print(f"{'':50}{'clpy ms':>10}{'GB/s':>8}" + "".join(f"{'vs ' + name:>12}" for name in peers))
    gains = []
    for dtype in ("float32", "float64"):
        random = numpy.random.default_rng(0)
        columns = {name: random.uniform(0.1, 1, SIZE).astype(dtype) for name in "abcd"}
        for expression in EXPRESSIONS:
            runs = [make(expression, columns) for make in (with_clpy, *peers.values())]
            result = runs[0]().get()
            numpy.testing.assert_allclose(result, evaluate(numpy, expression, columns), 1e-3, 1e-5)
            ours, *theirs = (min(timeit.repeat(run, number=1, repeat=10)) for run in runs)
            read = compile(expression, "<expression>", "eval").co_names
            moved = result.nbytes + sum(columns[name].nbytes for name in columns if name in read)
            gains.append([seconds / ours for seconds in theirs])
            cells = "".join(f"{gain:11.1f}x" for gain in gains[-1])
            print(f"{dtype} {expression[:41]:42}{ours * 1e3:10.2f}{moved / ours / 1e9:8.0f}{cells}")
    means = "".join(f"{geometric_mean(column):11.1f}x" for column in zip(*gains, strict=True))
    print(f"{'geometric mean':68}{means}")


main()
