"""Einstein summation, as a chain of matrix products."""

import functools
import math
import sys
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy

from .._creation import asanyarray
from .._native import matmul, ndarray, result_type
from .._typing import DType
from .subscripts import Equation, Labels, parse, split_arguments

__all__ = ["einsum"]

Path = tuple[tuple[int, ...], ...]


class Tensor(NamedTuple):
    """An array with a label for each axis."""

    array: ndarray
    labels: Labels

    def diagonal(self) -> "Tensor":
        """A view in which no label is repeated."""
        for axis, label in enumerate(self.labels):
            if (first := self.labels.index(label)) < axis:
                others = (x for at, x in enumerate(self.labels) if at not in (first, axis))
                return Tensor(self.array.diagonal(0, first, axis), (*others, label)).diagonal()
        return self

    def without(self, axes: Collection[int], array: ndarray) -> "Tensor":
        return Tensor(array, tuple(x for axis, x in enumerate(self.labels) if axis not in axes))

    def squeezed(self) -> "Tensor":
        axes = tuple(axis for axis, size in enumerate(self.array.shape) if size == 1)
        return self.without(axes, self.array.squeeze(axes)) if axes else self

    def keeping(self, wanted: Collection[int]) -> "Tensor":
        """Summed over the other labels."""
        axes = tuple(axis for axis, label in enumerate(self.labels) if label not in wanted)
        return self.without(axes, self.array.sum(axes, self.array.dtype)) if axes else self

    def in_memory_order(self) -> list[int]:
        steps = dict(zip(self.labels, self.array.strides, strict=True))
        return sorted(self.labels, key=lambda label: -abs(steps[label]))

    def grouped(self, *groups: Sequence[int]) -> ndarray:
        """The array with one axis for each group of labels."""
        axes = [[self.labels.index(x) for x in group if x in self.labels] for group in groups]
        shape = [math.prod(self.array.shape[axis] for axis in group) for group in axes]
        return self.array.transpose([axis for group in axes for axis in group]).reshape(shape)

    def spread(self, labels: Sequence[int]) -> ndarray:
        """The array with these axes. Those that it lacks have one element."""
        return self.grouped(*([label] for label in labels))


def _contract(a: Tensor, b: Tensor, wanted: set[int], sizes: dict[int, int]) -> Tensor:
    a, b = a.keeping(wanted.union(b.labels)), b.keeping(wanted.union(a.labels))
    rows = [label for label in a.in_memory_order() if label not in b.labels]
    columns = [label for label in b.in_memory_order() if label not in a.labels]
    # The larger operand's order is likeliest to spare it a copy.
    larger = max(a, b, key=lambda tensor: tensor.array.size)
    shared = [label for label in larger.in_memory_order() if label not in rows + columns]
    batch = [label for label in shared if label in wanted]
    summed = [label for label in shared if label not in wanted]
    stack, labels = [[label] for label in batch], (*batch, *rows, *columns)
    if not summed:
        return Tensor(a.spread(labels) * b.spread(labels), labels)
    product = matmul(a.grouped(*stack, rows, summed), b.grouped(*stack, summed, columns))
    return Tensor(product.reshape([sizes[label] for label in labels]), labels)


def _strategy(optimize: Any) -> str | Path:
    """A search's name, or the steps themselves. The limit on memory in a pair is not needed."""
    match optimize:
        case None | False | True:
            return "greedy"
        case "greedy" | "optimal":
            return optimize
        case ["greedy" | "optimal" as name, int() | float()]:
            return name
        case ["einsum_path", *steps]:
            return tuple(map(tuple, steps))
    raise TypeError(f"optimize must be a bool, 'greedy', 'optimal' or a path, not {optimize!r}")


def _search(equation: Equation, name: str) -> Path:
    """NumPy looks only at the shapes, so arrays without memory stand in."""
    numbers = {label: number for number, label in enumerate(equation.sizes)}
    arguments: list[Any] = []
    for labels in equation.inputs:
        shape = [max(equation.sizes[label], 1) for label in labels]
        arguments += [numpy.broadcast_to(False, shape), [numbers[label] for label in labels]]
    output = [numbers[label] for label in equation.output]
    return tuple(numpy.einsum_path(*arguments, output, optimize=(name, sys.maxsize))[0][1:])


@functools.lru_cache(maxsize=1024)
def _plan(
    subscripts: str, shapes: tuple[tuple[int, ...], ...], strategy: str | Path
) -> tuple[Equation, Path]:
    equation, count = parse(subscripts, shapes), len(shapes)
    if isinstance(strategy, str):
        return equation, _search(equation, strategy) if count > 2 else (tuple(range(count)),)
    for step in strategy:
        if not step or len(set(step) & set(range(count))) != len(step):
            raise ValueError(f"the step {step} must name some of the {count} operands left")
        count -= len(step) - 1
    if count != 1:
        raise ValueError(f"the path {list(strategy)} leaves {count} operands")
    return equation, strategy


def einsum(*arguments: Any, dtype: DType = None, optimize: Any = False) -> ndarray:
    """Multiplies operands whose axes are labelled, and sums over labels not in the output.

    Operands are contracted in pairs, in a cheap order unless `optimize` gives one. One operand
    that is not summed over gives a view, whatever `dtype` says.
    """
    subscripts, operands = split_arguments(arguments)
    arrays = [asanyarray(operand) for operand in operands]
    equation, path = _plan(subscripts, tuple(a.shape for a in arrays), _strategy(optimize))
    output, dtype = equation.output, result_type(*arrays) if dtype is None else numpy.dtype(dtype)
    if len(arrays) > 1 or len(output) < len(equation.sizes):
        arrays = [array.astype(dtype, copy=False) for array in arrays]
    tensors = [Tensor(*pair).diagonal() for pair in zip(arrays, equation.inputs, strict=True)]
    if len(tensors) == 1:
        return tensors[0].keeping(output).spread(output)

    tensors = [tensor.squeezed() for tensor in tensors]
    for step in path:
        taken = [tensors[index] for index in sorted(step)]
        tensors = [tensor for index, tensor in enumerate(tensors) if index not in step]
        result = taken.pop(0)
        while taken:
            other = taken.pop(0)
            wanted = set(output).union(*(tensor.labels for tensor in tensors + taken))
            result = _contract(result, other, wanted, equation.sizes)
        tensors.append(result)
    return tensors[0].spread(output)
