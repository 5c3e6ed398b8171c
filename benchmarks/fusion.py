"""Fusable expressions beside the other fusing libraries that are installed: JAX and numexpr."""

import importlib.util
import timeit
from collections.abc import Callable
from functools import cache, partial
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
CASES = [(dtype, expression) for dtype in ("float32", "float64") for expression in EXPRESSIONS]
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


@cache
def columns_of(dtype: str, size: int) -> Columns:
    random = numpy.random.default_rng(0)
    return {name: random.uniform(0.1, 1, size).astype(dtype) for name in "abcd"}


def least(run: Callable[[], Any]) -> float:
    return min(timeit.repeat(run, number=1, repeat=10))


def ratios(dtype: str, expression: str, size: int) -> dict[str, float]:
    """ClPy's speed relative to each peer, and the rate of its traffic relative to a copy's."""
    columns = columns_of(dtype, size)
    run = with_clpy(expression, columns)
    result = run().get()
    numpy.testing.assert_allclose(result, evaluate(numpy, expression, columns), 1e-3, 1e-5)
    ours, copy = least(run), least(with_clpy("a.copy()", columns))
    read = compile(expression, "<expression>", "eval").co_names
    moved = result.nbytes + sum(columns[name].nbytes for name in columns if name in read)
    found = {"of the copy bandwidth": moved / ours / (2 * columns["a"].nbytes / copy)}
    for name, make in {"jax": with_jax, "numexpr": with_numexpr}.items():
        if importlib.util.find_spec(name):
            found[f"against {name}"] = least(make(expression, columns)) / ours
    return found


def main() -> None:
    rows = []
    for dtype, expression in CASES:
        rows.append(ratios(dtype, expression, SIZE))
        print(f"{dtype} {expression[:41]:42}", *(f"{x:5.1f}x {k}" for k, x in rows[-1].items()))
    means = {what: geometric_mean(row[what] for row in rows) for what in rows[0]}
    print(f"{'geometric mean':50}", *(f"{x:5.1f}x {what}" for what, x in means.items()))


if __name__ == "__main__":
    main()
