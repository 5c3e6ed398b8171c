"""From roots or samples to coefficients, and back."""

import warnings
from typing import Any

import numpy

import clpy

from .._creation.filled import zeros
from .._creation.from_data import asarray
from .._creation.matrices import vander
from .._elementwise import where
from .._manipulation.editing import trim_zeros
from .._manipulation.joining import concatenate
from .._native import ndarray, ufunc
from .._typing import ArrayLike
from ..exceptions import RankWarning
from ..polynomial.polynomial import polycompanion
from .arithmetic import coefficients

__all__ = ["poly", "polyfit", "roots"]

_sqrt = ufunc("sqrt")


def _linalg() -> Any:
    """It is imported on first use, to keep `import clpy` quick."""
    return clpy.linalg


def poly(seq_of_zeros: ArrayLike) -> Any:
    """The coefficients for these roots, or for the eigenvalues of a Hermitian matrix."""
    x = asarray(seq_of_zeros)
    if x.ndim == 2 and x.shape[0] == x.shape[1] > 0:
        if not (x == x.conj().T).all():
            raise NotImplementedError("poly takes a matrix only if it is Hermitian")
        x = _linalg().eigvalsh(x)
    if x.ndim != 1:
        raise ValueError(f"poly takes a vector or a square matrix, not shape {x.shape}")
    if x.size == 0:
        return 1.0
    result = zeros(x.size + 1, numpy.mintypecode(x.dtype.char))
    result[0] = 1
    for root in x.astype(result.dtype):
        result[1:] = result[1:] - root * result[:-1]
    return result


def roots(p: ArrayLike) -> ndarray:
    """The points where a polynomial is zero. They are real if `p` and all of them are."""
    if isinstance(p, ndarray) and p.ndim == 0:
        raise TypeError("p must be a vector of coefficients, not a scalar")
    p = coefficients(p)
    if p.dtype == bool:
        raise NotImplementedError("roots does not take boolean coefficients")
    p = trim_zeros(p, "f")
    nonzero = trim_zeros(p, "b")
    if len(nonzero) < 2:
        return zeros(max(len(p) - 1, 0))
    nonzero = nonzero.astype(numpy.promote_types(p.dtype, "f" if p.dtype.kind in "fc" else "d"))
    if len(nonzero) == 2:
        found = -nonzero[1:] / nonzero[0]
    elif len(nonzero) == 3:
        found = _quadratic_roots(*(nonzero[1:] / nonzero[0]))
    else:
        found = _linalg().eigvals(polycompanion(nonzero[::-1]))
    if p.dtype.kind != "c" and found.dtype.kind == "c" and not found.imag.any():
        found = found.real
    return concatenate([found, zeros(len(p) - len(nonzero), found.dtype)])


def _quadratic_roots(b: ndarray, c: ndarray) -> ndarray:
    """The roots of x² + bx + c: the larger without cancellation, and the other from it."""
    scale = abs(b) + _sqrt(abs(c))
    half = b / scale / 2
    gap = _sqrt((half * half - c / scale / scale).astype(numpy.promote_types(b.dtype, "F")))
    larger = -scale * (half + where((half.conj() * gap).real < 0, -gap, gap))
    smaller = c / larger if b.dtype.kind == "c" else where(gap.imag, larger.conj(), c / larger)
    return asarray([larger, smaller])


def polyfit(
    x: ArrayLike,
    y: ArrayLike,
    deg: int,
    rcond: float | None = None,
    full: bool = False,
    w: ArrayLike = None,
    cov: bool | str = False,
) -> Any:
    """The coefficients of degree `deg` that fit each column of `y` by weighted least squares."""
    x, y, terms = asarray(x), asarray(y), int(deg) + 1
    if terms < 1:
        raise ValueError(f"deg must not be negative, but is {deg}")
    if x.ndim != 1 or x.size == 0:
        raise TypeError(f"x must be a vector with elements, but has shape {x.shape}")
    if y.ndim > 2 or y.shape[:1] != x.shape:
        raise TypeError(f"y must be a vector or a matrix with {x.size} rows, not {y.shape}")
    if y.dtype == numpy.float16:
        raise TypeError("y must not be float16")
    if w is not None and (w := asarray(w)).shape != x.shape:
        raise TypeError(f"w must have shape {x.shape}, not {w.shape}")
    if cov and cov != "unscaled" and not full and x.size <= terms:
        raise ValueError("to scale the covariance, there must be more points than coefficients")

    x, y = (each.astype(numpy.promote_types(each.dtype, float)) for each in (x, y))
    rcond = x.size * float(numpy.finfo(x.dtype).eps) if rcond is None else rcond
    design = vander(x, terms)
    if w is not None:
        if w.dtype.kind == "c" and not x.dtype.kind == y.dtype.kind == "c":
            raise TypeError("the weights may be complex only if x and y are")
        design, y = design * w[:, None], (y.T * w).T
    # Columns of equal length keep the problem as well conditioned as it can be.
    lengths = _sqrt((abs(design) ** 2).sum(0))
    design = design / lengths
    solution, residuals, rank, singular_values = _linalg().lstsq(design, y, rcond)
    solution = (solution.T / lengths).T
    if full:
        return solution, residuals, rank, singular_values, rcond
    if rank < terms:
        warnings.warn("the fit is poorly conditioned", RankWarning, stacklevel=2)
    if not cov:
        return solution
    spread = _linalg().inv(design.T @ design) / (lengths[:, None] * lengths)
    variance = 1 if cov == "unscaled" else residuals / (x.size - terms)
    return solution, (spread if y.ndim == 1 else spread[..., None]) * variance
