"""Ways of making one call that must all give the same result."""

import ast
from collections.abc import Callable, Iterator
from typing import Any

import numpy

import clpy

from .routines import array, names, parameters

_ROUGHLY = 1e-3


def arrays_in(result: Any) -> Iterator[Any]:
    """The arrays of a result, on the host or the device."""
    if isinstance(result, tuple | list):
        for part in result:
            yield from arrays_in(part)
    elif isinstance(result, clpy.poly1d):
        yield result.coeffs
    elif isinstance(result, clpy.ndarray | numpy.ndarray):
        yield result


def _plain(values: clpy.ndarray) -> clpy.ndarray:
    return values


def _scattered(values: clpy.ndarray) -> clpy.ndarray:
    """The same values in Fortran's order, backwards, and with other values between them."""
    memory = clpy.full([2 * n + 1 for n in values.shape], 100, values.dtype, "F")
    view = memory[(*[slice(-2, None, -2)] * values.ndim, ...)]
    view[...] = values
    return view


def _shifted(values: clpy.ndarray) -> clpy.ndarray:
    """The same values, contiguous, from the middle of a buffer."""
    memory = clpy.full(values.size + 5, 100, values.dtype)
    memory[3:-2] = values.ravel()
    return memory[3:-2].reshape(values.shape)


class _Call:
    """A call whose arguments are ready, each array in the given layout."""

    def __init__(self, text: str, layout: Callable[[clpy.ndarray], clpy.ndarray]) -> None:
        self.inputs: list[clpy.ndarray] = []

        def make(shape: tuple[int, ...], dtype: str) -> clpy.ndarray:
            self.inputs.append(layout(array(shape, dtype)))
            return self.inputs[-1]

        call: Any = ast.parse(text, mode="eval").body
        call.args.insert(0, call.func)
        call.func = ast.Name("keep")
        scope = names() | {"array": make, "keep": lambda *a, **k: (a[0], a[1:], k)}
        self.function, self.arguments, self.keywords = eval(ast.unparse(call), scope)

    def __call__(self, **more: Any) -> list[Any]:
        clpy.random.seed(0)
        return [*arrays_in(self.function(*self.arguments, **self.keywords | more))]

    def writes(self, name: str, out: clpy.ndarray) -> bool:
        """Makes the call with an output. A routine may refuse one that is not contiguous."""
        try:
            self(**{name: out})
        except (ValueError, RuntimeError) as error:
            if "contiguous" not in str(error):
                raise
            return False
        return True


def _is_viewed(source: clpy.ndarray, results: list[Any]) -> bool:
    return any(isinstance(x, clpy.ndarray) and clpy.may_share_memory(source, x) for x in results)


def _assert_same(results: list[Any], expected: list[numpy.ndarray], how: str) -> None:
    for ours, theirs in zip(map(clpy.asnumpy, results), expected, strict=True):
        floor = _ROUGHLY * float(abs(theirs[numpy.isfinite(theirs)] * 1.0).max(initial=0))
        is_same = ours.shape == theirs.shape and numpy.allclose(ours, theirs, 0, floor, True)
        assert is_same, f"the result differs {how}"


def compare(text: str) -> None:
    """Raises if a call's result depends on layouts, later writes, or what its output was."""
    first = _Call(text, _plain)
    results = first()
    expected = [*map(clpy.asnumpy, results)]
    inputs = [*map(clpy.asnumpy, first.inputs)]
    if expected and not any(_is_viewed(each, results) for each in first.inputs):
        _assert_same(_Call(text, _plain).inputs, inputs, "in an input, which was changed")
    for layout in _scattered, _shifted:
        call = _Call(text, layout)
        results = call()
        _assert_same(call.inputs, inputs, f"in inputs that are {layout.__name__[1:]}")
        _assert_same(results, expected, f"for inputs that are {layout.__name__[1:]}")

    call = _Call(text, _plain)
    results = call()
    for each in call.inputs:
        if not _is_viewed(each, results):
            each.fill(100)
    _assert_same(results, expected, "after a write to the inputs")

    outputs = {each.name for each in parameters(call.function)} & {"out", "output"}
    for name in outputs if len(results) == 1 and isinstance(results[0], clpy.ndarray) else ():
        (wanted,) = expected
        stale = numpy.full_like(wanted, numpy.nan if wanted.dtype.kind in "fc" else 1)
        for layout in _plain, _scattered, _shifted:
            out = layout(clpy.asarray(stale))
            if _Call(text, _plain).writes(name, out):
                _assert_same([out], expected, f"in an output that is {layout.__name__[1:]}")
        for index, values in enumerate(inputs):
            for turn in (_plain, clpy.flip) * (values.shape == wanted.shape):
                call = _Call(text, _plain)
                out = turn(call.inputs[index])
                if out.dtype == wanted.dtype and call.writes(name, out):
                    _assert_same([out], expected, f"when {name} overlaps input {index}")
