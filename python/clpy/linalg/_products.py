"""Powers and chains of products, and the array API's forms of routines that `clpy` has."""

import operator
from collections.abc import Sequence

from .._arguments import deliver, device_array, one_axis
from .._creation.filled import eye
from .._manipulation.broadcasting import broadcast_to
from .._native import ndarray
from .._products import elementwise
from .._typing import DType
from ._solving import inv
from ._stacks import check_matrices

__all__ = ["cross", "diagonal", "matrix_power", "multi_dot", "outer", "trace"]


def matrix_power(M: ndarray, n: int) -> ndarray:
    """Each matrix to an integer power, by repeated squaring."""
    check_matrices(M, square=True)
    if (n := operator.index(n)) == 0:
        return broadcast_to(eye(M.shape[-1], dtype=M.dtype), M.shape).copy()
    result = base = inv(M) if n < 0 else M
    for bit in f"{abs(n):b}"[1:]:
        result = result @ result
        if bit == "1":
            result = result @ base
    return result


def multi_dot(arrays: Sequence[ndarray], *, out: ndarray | None = None) -> ndarray:
    """The product of matrices, in the cheapest order. The first and the last may be vectors."""
    if len(arrays) < 2:
        raise ValueError("multi_dot needs at least two arrays")
    first, *middle, last = map(device_array, arrays)
    if not middle:
        return first.dot(last, out)
    rows, columns = first.shape[:-1], last.shape[1:]
    chain = [first if rows else first[None], *middle, last if columns else last[..., None]]
    for matrix in chain:
        check_matrices(matrix, single=True)
    sides = [matrix.shape[0] for matrix in chain] + [chain[-1].shape[1]]

    # For each stretch of the chain, the least cost and where its last product cuts it.
    best = {(start, start + 1): (0, start) for start in range(len(chain))}
    for count in range(2, len(chain) + 1):
        for start, end in enumerate(range(count, len(sides))):
            best[start, end] = min(
                (
                    best[start, cut][0]
                    + best[cut, end][0]
                    + sides[start] * sides[cut] * sides[end],
                    cut,
                )
                for cut in range(start + 1, end)
            )

    def product(start: int, end: int) -> ndarray:
        cut = best[start, end][1]
        return chain[start] if cut == start else product(start, cut).dot(product(cut, end))

    return deliver(product(0, len(chain)).reshape(rows + columns), out)


def cross(x1: ndarray, x2: ndarray, /, *, axis: int = -1) -> ndarray:
    """The cross products of vectors of three elements along an axis."""
    if any(x.shape[one_axis(axis, x.ndim)] != 3 for x in map(device_array, (x1, x2))):
        raise ValueError(f"the vectors must have three elements: {x1.shape} and {x2.shape}")
    return elementwise.cross(x1, x2, axis=axis)


def outer(x1: ndarray, x2: ndarray, /) -> ndarray:
    """The product of each element of one vector with each of another."""
    if (device_array(x1).ndim, device_array(x2).ndim) != (1, 1):
        raise ValueError(f"outer takes vectors, not shapes {x1.shape} and {x2.shape}")
    return elementwise.outer(x1, x2)


def diagonal(x: ndarray, /, *, offset: int = 0) -> ndarray:
    """A view of a diagonal of each matrix in the last two axes."""
    return device_array(x).diagonal(offset, -2, -1)


def trace(x: ndarray, /, *, offset: int = 0, dtype: DType = None) -> ndarray:
    """The sum of a diagonal of each matrix in the last two axes."""
    return diagonal(x, offset=offset).sum(-1, dtype)
