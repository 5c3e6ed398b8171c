"""Cholesky's and Householder's factorisations."""

from typing import Any, NamedTuple

from .. import _native
from .._creation.matrices import tril, triu
from .._manipulation.joining import concatenate
from .._native import ndarray, ufunc
from ._stacks import adjoint, check_matrices, raise_if, stacked, unstacked

__all__ = ["cholesky", "qr"]

_isnan = ufunc("isnan")

_BAND = 512
"""The fewest rows in each of the bands that a tall matrix is cut into."""


class QRResult(NamedTuple):
    Q: ndarray
    R: ndarray


def cholesky(a: ndarray, *, upper: bool = False) -> ndarray:
    """The lower triangular `L` for which `L @ L.mT.conj() == a`, from the lower triangle of `a`.

    With `upper`, it is the conjugate transpose of that, from the upper triangle. A matrix that is
    not positive definite gives NaN.
    """
    check_matrices(a, square=True)
    factors = unstacked(_native.cholesky(stacked(adjoint(a) if upper else a)), a)
    raise_if(_isnan(factors.diagonal(0, -2, -1)), "Matrix is not positive definite")
    return triu(adjoint(factors)) if upper else tril(factors)


def qr(a: ndarray, mode: str = "reduced") -> Any:
    """Orthonormal columns `Q` and an upper triangular `R` for which `Q @ R == a`.

    `mode` is `reduced`, `complete` for a square `Q`, `r` for `R` alone, or `raw` for LAPACK's
    transposed reflectors and their factors.
    """
    if mode not in ("reduced", "complete", "r", "raw"):
        raise ValueError(f"mode must be 'reduced', 'complete', 'r' or 'raw', not {mode!r}")
    check_matrices(a)
    kept = a.shape[-2] if mode == "complete" else min(a.shape[-2:])
    results = _native.qr(stacked(a), 0 if mode in ("r", "raw") else kept)
    packed, tau, q = (unstacked(each, a) for each in results)
    if mode == "raw":
        return packed.mT.copy(), tau
    r = tril(packed[..., :kept, :].mT).mT
    return r if mode == "r" else QRResult(q, r)


def condensed(a: ndarray, kept: int) -> ndarray:
    """The first `kept` rows of `R`, up to their signs. Bands of rows are factorised in parallel."""
    *batch, rows, columns = a.shape
    height = max(_BAND, 8 * columns)
    if (bands := rows // height) < 2:
        triangle: ndarray = qr(a, "r")
        return triangle[..., :kept, :]
    cut = bands * height
    tops = condensed(a[..., :cut, :].reshape(*batch, bands, height, columns), kept)
    tops = tops.reshape(*batch, bands * kept, columns)
    return condensed(concatenate([tops, a[..., cut:, :]], -2), kept)
