"""CuPy's BLAS routines for arrays, on ClPy's own products. There are no cuBLAS handles.

A `trans` is `"N"`, `"T"` or `"H"`, or its place among those. A factor may be on either side.
"""

from typing import Any

import numpy

import clpy

from ._arguments import deliver, device_array, parts_of
from ._index_maps import counting
from ._native import ndarray
from .linalg._stacks import adjoint

__all__ = ["asum", "axpy", "batched_gesv", "dgmm", "dot", "dotc", "dotu", "geam", "gemm", "gemv"]
__all__ += ["ger", "gerc", "geru", "iamax", "iamin", "nrm2", "sbmv", "scal", "syrk"]


def _check(*operands: tuple[ndarray, int], real: bool = False) -> None:
    """Each operand is an array and the number of dimensions that it must have."""
    first = device_array(operands[0][0])
    if first.dtype.char not in ("fd" if real else "fdFD"):
        raise TypeError(f"this routine does not take {first.dtype}")
    for array, ndim in operands:
        if device_array(array).ndim != ndim:
            raise ValueError(f"an operand has {array.ndim} dimensions, but needs {ndim}")
        if array.dtype != first.dtype:
            raise TypeError(f"the operands must share a dtype, not {first.dtype} and {array.dtype}")


def _same_shapes(a: ndarray, b: ndarray) -> None:
    if a.shape != b.shape:
        raise ValueError(f"the shapes {a.shape} and {b.shape} do not match")


def _times(factor: Any, a: ndarray) -> ndarray:
    if isinstance(factor, ndarray):
        return factor.reshape(()).astype(a.dtype, copy=False) * a
    return numpy.asarray(factor).item() * a


def _oriented(trans: str | int, a: ndarray) -> ndarray:
    if trans not in ("N", "T", "H", 0, 1, 2):
        raise TypeError(f"trans must be 'N', 'T' or 'H', not {trans!r}")
    return a if trans in ("N", 0) else a.T if trans in ("T", 1) else adjoint(a)


def _accumulated(alpha: Any, term: ndarray, beta: Any, old: ndarray | None) -> ndarray:
    """`alpha * term + beta * old`. With a `beta` of 0, `old` may hold anything."""
    if old is None:
        return _times(alpha, term)
    _same_shapes(term, old)
    is_dropped = beta == 0 if isinstance(beta, ndarray) else bool(beta == 0)
    return _times(alpha, term) + clpy.where(is_dropped, 0, _times(beta, old))


def _matrix_result(result: ndarray, out: ndarray | None) -> ndarray:
    return clpy.asfortranarray(result) if out is None else deliver(result, out)


def _scalar_result(result: ndarray, out: Any) -> Any:
    if not isinstance(out, ndarray | numpy.ndarray):
        return deliver(result, out)
    out[...] = result if isinstance(out, ndarray) else result.get()
    return out


def _sizes(x: ndarray) -> ndarray:
    """BLAS measures a complex number by the sum of its parts' magnitudes."""
    _check((x, 1))
    return abs(x.real) + abs(x.imag) if x.dtype.kind == "c" else abs(x)


def iamax(x: ndarray, out: Any = None) -> Any:
    """The place of the largest element, counted from 1."""
    return _scalar_result((_sizes(x).argmax() + 1).astype("i"), out)


def iamin(x: ndarray, out: Any = None) -> Any:
    """The place of the smallest element, counted from 1."""
    return _scalar_result((_sizes(x).argmin() + 1).astype("i"), out)


def asum(x: ndarray, out: Any = None) -> Any:
    """The sum of the magnitudes of all real and imaginary parts."""
    return _scalar_result(_sizes(x).sum(), out)


def nrm2(x: ndarray, out: Any = None) -> Any:
    """The Euclidean norm. It is scaled, so that the squares neither overflow nor vanish."""
    sizes = _sizes(x)
    largest = sizes.max() if x.size else sizes.sum()
    scale = clpy.where(clpy.isfinite(largest) & (largest > 0), largest, 1)
    squares = sum(((part / scale) ** 2).sum() for part in parts_of(x))
    return _scalar_result(scale * clpy.sqrt(squares), out)


def dotu(x: ndarray, y: ndarray, out: Any = None) -> Any:
    """The sum of the products of two vectors' elements."""
    _check((x, 1), (y, 1))
    return _scalar_result(x @ y, out)


def dot(x: ndarray, y: ndarray, out: Any = None) -> Any:
    """`dotu` of real vectors."""
    _check((x, 1), real=True)
    return dotu(x, y, out)


def dotc(x: ndarray, y: ndarray, out: Any = None) -> Any:
    """`dotu` with `x` conjugated."""
    return dotu(device_array(x).conj(), y, out)


def scal(a: Any, x: ndarray) -> None:
    """`x *= a`."""
    _check((x, 1))
    x[...] = _times(a, x)


def axpy(a: Any, x: ndarray, y: ndarray) -> None:
    """`y += a * x`."""
    _check((x, 1), (y, 1))
    _same_shapes(x, y)
    y += _times(a, x)


def gemv(transa: str | int, alpha: Any, a: ndarray, x: ndarray, beta: Any, y: ndarray) -> None:
    """`y[:] = alpha * a @ x + beta * y`."""
    _check((a, 2), (x, 1), (y, 1))
    y[...] = _accumulated(alpha, _oriented(transa, a) @ x, beta, y)


def sbmv(
    k: int, alpha: Any, a: ndarray, x: ndarray, beta: Any, y: ndarray, lower: bool = False
) -> ndarray:
    """`gemv` for a symmetric matrix with `k` diagonals on each side, which are the rows of `a`."""
    _check((a, 2), (x, 1), (y, 1), real=True)
    if not 0 <= k < len(a) or a.shape[1] != len(x):
        raise ValueError(f"a {a.shape} does not hold {k + 1} diagonals of length {len(x)}")
    product = a[0 if lower else k] * x
    for away in range(1, min(k + 1, len(x))):
        diagonal = a[away, :-away] if lower else a[k - away, away:]
        product[away:] += diagonal * x[:-away]
        product[:-away] += diagonal * x[away:]
    return deliver(_accumulated(alpha, product, beta, y), y)


def geru(alpha: Any, x: ndarray, y: ndarray, a: ndarray) -> None:
    """`a += alpha * outer(x, y)`."""
    _check((a, 2), (x, 1), (y, 1))
    a[...] = _accumulated(alpha, x[:, None] * y, 1, a)


def ger(alpha: Any, x: ndarray, y: ndarray, a: ndarray) -> None:
    """`geru` of real arrays."""
    _check((a, 2), real=True)
    geru(alpha, x, y, a)


def gerc(alpha: Any, x: ndarray, y: ndarray, a: ndarray) -> None:
    """`geru` with `y` conjugated."""
    geru(alpha, x, device_array(y).conj(), a)


def gemm(
    transa: str | int,
    transb: str | int,
    a: ndarray,
    b: ndarray,
    out: ndarray | None = None,
    alpha: Any = 1.0,
    beta: Any = 0.0,
) -> ndarray:
    """`alpha * a @ b + beta * out`."""
    _check((a, 2), (b, 2))
    product = _oriented(transa, a) @ _oriented(transb, b)
    return _matrix_result(_accumulated(alpha, product, beta, out), out)


def geam(
    transa: str | int,
    transb: str | int,
    alpha: Any,
    a: ndarray,
    beta: Any,
    b: ndarray,
    out: ndarray | None = None,
) -> ndarray:
    """`alpha * a + beta * b`."""
    _check((a, 2), (b, 2))
    total = _accumulated(alpha, _oriented(transa, a), beta, _oriented(transb, b))
    return _matrix_result(total, out)


def syrk(
    trans: str | int,
    a: ndarray,
    out: ndarray | None = None,
    alpha: Any = 1.0,
    beta: Any = 0.0,
    lower: bool = False,
) -> ndarray:
    """One triangle of `alpha * a @ a.T + beta * out`. The other is left, or is zero."""
    _check((a, 2))
    a = _oriented(trans, a)
    i, j = counting(len(a), 0, 2), counting(len(a), 1, 2)
    whole = _accumulated(alpha, a @ a.T, beta, out)
    kept = clpy.where(i >= j if lower else i <= j, whole, 0 if out is None else out)
    return _matrix_result(kept, out)


def dgmm(
    side: str | int, a: ndarray, x: ndarray, out: ndarray | None = None, incx: int = 1
) -> ndarray:
    """`a` times a diagonal matrix on the side `"L"` or `"R"`, of every `incx`th element of `x`."""
    _check((a, 2), (x, device_array(x).ndim))
    if side not in ("L", "R", 0, 1):
        raise ValueError(f"side must be 'L' or 'R', not {side!r}")
    axis = int(side in ("R", 1))
    span = max(a.shape[axis] - 1, 0) * abs(incx) + 1
    if a.size and x.size < span:
        raise ValueError(f"x has {x.size} elements, but needs {span}")
    diagonal = x.ravel("A")[:span][:: incx or 1]
    return deliver(a * (diagonal if axis else diagonal[:, None]), out)


def batched_gesv(a: ndarray, b: ndarray) -> ndarray:
    """`linalg.solve`, where `b` has a vector or a matrix for each matrix of `a`."""
    sides = b[..., None] if device_array(b).ndim < device_array(a).ndim else b
    if sides.shape[:-1] != a.shape[:-1]:
        raise ValueError(f"b has shape {b.shape}, which does not fit {a.shape}")
    return clpy.linalg.solve(a, sides).reshape(b.shape)
