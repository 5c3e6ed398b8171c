"""Eigenvalues and singular values. A matrix that is not finite gives NaN."""

from typing import Any, NamedTuple

import numpy

from .. import _native
from .._arguments import is_half
from .._creation.matrices import tril
from .._elementwise import where
from .._native import LARGEST_SPECTRUM, ndarray, ufunc
from ._factors import condensed
from ._on_host import on_host
from ._stacks import adjoint, check_matrices, raise_if, stacked, unstacked

__all__ = ["eig", "eigh", "eigvals", "eigvalsh", "svd", "svdvals"]

_isnan = ufunc("isnan")


class EigResult(NamedTuple):
    eigenvalues: ndarray
    eigenvectors: ndarray


class SVDResult(NamedTuple):
    U: ndarray
    S: ndarray
    Vh: ndarray


def _hermitian_spectrum(a: ndarray, triangle: str, wants_vectors: bool) -> list[ndarray]:
    if triangle not in ("L", "U"):
        raise ValueError(f"UPLO must be 'L' or 'U', not {triangle!r}")
    check_matrices(a, square=True)
    if is_half(a.dtype):
        return [
            x.astype(a.dtype) for x in _hermitian_spectrum(a.astype("f"), triangle, wants_vectors)
        ]
    stack = stacked(a if triangle == "L" else adjoint(a))
    if a.shape[-1] <= LARGEST_SPECTRUM:
        results = list(_native.spectrum(stack, True, wants_vectors))
    else:
        results = on_host("eigh" if wants_vectors else "eigvalsh", tril(stack))
    raise_if(_isnan(results[0]), "Eigenvalues did not converge")
    return [unstacked(each, a) for each in results]


def eigh(a: ndarray, UPLO: str = "L") -> EigResult:
    """The eigenvalues, in increasing order, and the eigenvectors of Hermitian matrices.

    Only the triangle `UPLO` is read. Matrices of more than 32 rows go to the host.
    """
    values, vectors = _hermitian_spectrum(a, UPLO, True)
    return EigResult(values, vectors.mT.astype(vectors.dtype, "C", copy=False).mT)


def eigvalsh(a: ndarray, UPLO: str = "L") -> ndarray:
    """The eigenvalues that `eigh` gives."""
    return _hermitian_spectrum(a, UPLO, False)[0]


def _general_spectrum(name: str, a: ndarray) -> list[ndarray]:
    check_matrices(a, square=True)
    stack = stacked(a)
    results = on_host(name, stack)
    raise_if(_isnan(results[0]), "Eigenvalues did not converge")
    # CuPy's results are complex unless they are empty.
    dtype = numpy.promote_types(stack.dtype, "F" if a.size else "f")
    return [unstacked(each.astype(dtype, copy=False), a) for each in results]


def eig(a: ndarray) -> EigResult:
    """The eigenvalues and right eigenvectors of any square matrices, computed on the host."""
    return EigResult(*_general_spectrum("eig", a))


def eigvals(a: ndarray) -> ndarray:
    """The eigenvalues that `eig` gives, computed on the host."""
    return _general_spectrum("eigvals", a)[0]


def _narrow_svd(a: ndarray, full_matrices: bool, compute_uv: bool) -> list[ndarray]:
    """Of matrices that have few columns, and at least as many rows."""
    rows, columns = a.shape[-2:]
    square = a if rows == columns else condensed(a, columns)
    values, right = _native.spectrum(square, False, compute_uv)
    if not compute_uv:
        return [values]
    # Unlike dividing by the singular values, QR gives orthonormal columns whatever the rank.
    packed, _, left = _native.qr(a @ right, rows if full_matrices else columns)
    left[..., :columns] *= where(packed.diagonal(0, -2, -1).real[:, None] < 0, -1, 1).astype("b")
    return [left, values, adjoint(right)]


def svd(a: ndarray, full_matrices: bool = True, compute_uv: bool = True) -> Any:
    """Unitary `U` and `Vh`, and decreasing `S`, for which `U * S @ Vh == a`; or `S` alone.

    Matrices with more than 32 rows and more than 32 columns go to the host.
    """
    check_matrices(a)
    stack, (rows, columns) = stacked(a), a.shape[-2:]
    if min(rows, columns) > LARGEST_SPECTRUM:
        results = on_host("svd", stack, full_matrices=full_matrices, compute_uv=compute_uv)
    elif rows >= columns:
        results = _narrow_svd(stack, full_matrices, compute_uv)
    else:
        flipped = _narrow_svd(stack.mT, full_matrices, compute_uv)
        results = [each.mT if each.ndim == 3 else each for each in reversed(flipped)]
    results = [unstacked(each.astype(each.dtype, "C", copy=False), a) for each in results]
    raise_if(_isnan(results[1 if compute_uv else 0]), "SVD did not converge")
    return SVDResult(*results) if compute_uv else results[0]


def svdvals(x: ndarray, /) -> ndarray:
    """The singular values that `svd` gives."""
    values: ndarray = svd(x, compute_uv=False)
    return values
