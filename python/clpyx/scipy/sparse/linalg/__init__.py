"""The solvers that also take a dense matrix, so that modules which import them can be loaded."""

from collections.abc import Callable
from typing import Any

import clpy
from clpy import ndarray
from clpy._arguments import device_array

from ..._unbuilt import missing_names

__all__ = ["cg", "spsolve"]

__getattr__ = missing_names(__name__)


def _product_with(matrix: Any, order: int, name: str) -> Callable[[ndarray], ndarray]:
    """For an array, or any object with `shape` and `matvec`."""
    product = matrix.matvec if hasattr(matrix, "matvec") else device_array(matrix).dot
    if tuple(matrix.shape) != (order, order):
        raise ValueError(f"{name} must have shape {(order, order)}, not {matrix.shape}")
    return lambda vector: product(vector).reshape(order)


def _vector(value: ndarray, order: int, name: str) -> ndarray:
    if device_array(value).shape not in ((order,), (order, 1)):
        raise ValueError(f"{name} must have {order} rows and one column, not shape {value.shape}")
    return value.ravel()


def cg(
    A: Any,
    b: ndarray,
    x0: ndarray | None = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: Any = None,
    callback: Callable[[ndarray], object] | None = None,
) -> tuple[ndarray, int]:
    """Solves `A @ x == b` by conjugate gradients, where `A` is Hermitian and positive definite.

    `M` approximates its inverse. Also returns 0, or the number of steps if they did not converge.
    """
    order = len(device_array(b))
    apply, b = _product_with(A, order, "A"), _vector(b, order, "b")
    precondition = clpy.asarray if M is None else _product_with(M, order, "M")
    if not atol >= 0:
        raise ValueError(f"atol must not be negative, as {atol} is")
    dtype = clpy.result_type(getattr(A, "dtype", b.dtype), b.dtype, "f")
    x = clpy.zeros(order, dtype)
    if (scale := float(clpy.linalg.norm(b))) == 0:
        return x, 0
    if x0 is not None:
        x = _vector(x0, order, "x0").astype(dtype)

    residual, direction, steps = b - apply(x), clpy.zeros_like(x), 0
    energy = clpy.ones((), dtype)
    while not float(clpy.linalg.norm(residual)) <= max(atol, rtol * scale):
        if steps >= (10 * order if maxiter is None else maxiter):
            return x, steps
        guess = precondition(residual)
        previous, energy = energy, clpy.vdot(residual, guess)
        direction = guess + energy / previous * direction
        change = apply(direction)
        length = energy / clpy.vdot(direction, change)
        x, residual, steps = x + length * direction, residual - length * change, steps + 1
        if callback is not None:
            callback(x)
    return x, 0


def spsolve(A: ndarray, b: ndarray) -> ndarray:
    """Solves `A @ x == b`. As in SciPy, `A` may be dense, and one column of `b` gives a vector."""
    if device_array(A).ndim != 2 or device_array(b).ndim not in (1, 2):
        raise ValueError(f"shapes {A.shape} and {b.shape} are not those of one linear system")
    return clpy.linalg.solve(A, b.ravel() if b.shape[1:] == (1,) else b)
