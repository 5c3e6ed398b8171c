"""Covariance and correlation matrices."""

import warnings

from .._arguments import device_array, parts_of
from .._creation import array
from .._manipulation import concatenate
from .._native import ndarray, result_type
from .._products import matmul
from .._typing import DType
from .._ufuncs import maximum, sqrt

__all__ = ["corrcoef", "cov"]


def _variables(a: ndarray, y: ndarray | None, rowvar: bool, dtype: DType) -> ndarray:
    """A matrix with one row for each variable."""
    given = [device_array(x) for x in (a, y) if x is not None]
    if any(x.ndim > 2 for x in given):
        raise ValueError("the samples may have at most 2 axes")
    dtype = result_type(*given, float) if dtype is None else dtype
    first, *others = (array(x, dtype, copy=None, ndmin=2) for x in given)
    if not rowvar:
        # A single row of `y` is one variable all the same.
        others = [x if len(x) == 1 else x.T for x in others]
        first = first.T if a.ndim == 2 else first
    return concatenate([first, *others])


def _per_sample(weights: ndarray, rows: ndarray) -> ndarray:
    if device_array(weights).shape != rows.shape[1:]:
        raise RuntimeError(f"{rows.shape[1]} samples cannot have weights of shape {weights.shape}")
    return weights.astype(rows.real.dtype)


def cov(
    a: ndarray,
    y: ndarray | None = None,
    rowvar: bool = True,
    bias: bool = False,
    ddof: int | None = None,
    fweights: ndarray | None = None,
    aweights: ndarray | None = None,
    *,
    dtype: DType = None,
) -> ndarray:
    """The covariances of the rows, or columns, of `a` and `y`. `fweights` count repeats."""
    if ddof is not None and ddof != int(ddof):
        raise ValueError(f"ddof must be a whole number, not {ddof}")
    if fweights is not None and device_array(fweights).dtype.kind not in "iu":
        raise TypeError(f"fweights must be integers, not {fweights.dtype}")
    ddof = int(not bias) if ddof is None else ddof
    rows = _variables(a, y, rowvar, dtype)
    if rows.dtype.kind in "biu":
        raise TypeError(f"a covariance needs an inexact dtype, not {rows.dtype}")

    if fweights is None and aweights is None:
        if rows.shape[1] <= ddof and len(rows):
            warnings.warn("no degrees of freedom are left", RuntimeWarning, stacklevel=2)
        centred = rows - rows.mean(1, keepdims=True)
        return (matmul(centred, centred.T.conj()) / max(rows.shape[1] - ddof, 0)).squeeze()
    repeats, trust = (1 if w is None else _per_sample(w, rows) for w in (fweights, aweights))
    weights = device_array(repeats * trust)
    total = weights.sum()
    centred = rows - (rows * weights).sum(1, keepdims=True) / total
    freedom = maximum(total - ddof * (weights * trust).sum() / total, 0)
    return (matmul(centred, (centred * weights).T.conj()) / freedom).squeeze()


def corrcoef(
    a: ndarray,
    y: ndarray | None = None,
    rowvar: bool = True,
    bias: bool | None = None,
    ddof: int | None = None,
    *,
    dtype: DType = None,
) -> ndarray:
    """Pearson's coefficients for the rows, or columns, of `a` and `y`."""
    if bias is not None or ddof is not None:
        warnings.warn("bias and ddof do not change a correlation", DeprecationWarning, stacklevel=2)
    covariance = cov(a, y, rowvar, dtype=dtype)
    if covariance.ndim == 0:
        return covariance / covariance
    deviations = sqrt(covariance.diagonal().real)
    result = covariance / deviations[:, None] / deviations
    # Rounding can carry a coefficient just past one.
    for part in parts_of(result):
        part.clip(-1, 1, out=part)
    return result
