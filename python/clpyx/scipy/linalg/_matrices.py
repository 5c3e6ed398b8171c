"""Matrices with a pattern. Most are expressions of their indices, and fuse with what reads them."""

import math
import operator
import warnings

import clpy
from clpy import asarray, concatenate, ndarray, where
from clpy._arguments import device_array
from clpy._index_maps import counting, remap
from clpy._typing import DType
from clpy.linalg._stacks import check_matrices

__all__ = ["bandwidth", "block_diag", "circulant", "companion", "convolution_matrix", "dft"]
__all__ += ["fiedler", "fiedler_companion", "hadamard", "hankel", "helmert", "hilbert"]
__all__ += ["khatri_rao", "kron", "leslie", "toeplitz"]


def _indices(rows: int, columns: int) -> tuple[ndarray, ndarray]:
    return counting(rows, 0, 2), counting(columns, 1, 2)


def _vector(a: ndarray, name: str, least: int = 0) -> ndarray:
    if device_array(a).ndim != 1:
        raise ValueError(f"{name} must have one dimension, not {a.ndim}")
    if a.size < least:
        raise ValueError(f"{name} needs at least {least} elements, but has {a.size}")
    return a


def _element(vector: ndarray, index: ndarray) -> ndarray:
    """`vector[index]`, or 0 where that is outside it."""
    inside = (index >= 0) & (index < len(vector))
    return where(inside, remap(vector, {0: where(inside, index, 0)}), vector.dtype.type(0))


def toeplitz(c: ndarray, r: ndarray | None = None) -> ndarray:
    """Constant along each diagonal, with first column `c` and first row `r`, or else `c.conj()`."""
    c = device_array(c).ravel()
    r = c.conj() if r is None else device_array(r).ravel()
    i, j = _indices(len(c), len(r))
    return remap(concatenate([c[::-1], r[1:]]), {0: len(c) - 1 - i + j})


def circulant(c: ndarray) -> ndarray:
    """Each column is the one before, rolled down by one. The first is `c`."""
    c = device_array(c).ravel()
    return toeplitz(c, clpy.roll(c[::-1], 1))


def hankel(c: ndarray, r: ndarray | None = None) -> ndarray:
    """Constant along each antidiagonal, with first column `c` and last row `r`, or else zeros."""
    c = device_array(c).ravel()
    r = clpy.zeros_like(c) if r is None else device_array(r).ravel()
    i, j = _indices(len(c), len(r))
    return remap(concatenate([c, r[1:]]), {0: i + j})


def convolution_matrix(a: ndarray, n: int, mode: str = "full") -> ndarray:
    """The matrix whose product with a vector of `n` elements is their convolution with `a`."""
    if operator.index(n) < 1:
        raise ValueError(f"n must be positive, not {n}")
    overlap = min(n, len(_vector(a, "a", 1))) - 1
    trimmed = {"full": 0, "same": overlap, "valid": 2 * overlap}.get(mode)
    if trimmed is None:
        raise ValueError(f"mode must be 'full', 'same' or 'valid', not {mode!r}")
    i, j = _indices(len(a) + n - 1 - trimmed, n)
    return _element(a, i - j + trimmed // 2)


def hadamard(n: int, dtype: DType = int) -> ndarray:
    """Sylvester's matrix of ones and minus ones with orthogonal rows. `n` is a power of two."""
    if n < 1 or operator.index(n) & (n - 1):
        raise ValueError(f"n must be a power of two, not {n}")
    i, j = _indices(n, n)
    return where(clpy.bitwise_count(i & j) & 1, -1, 1).astype(dtype)


def leslie(f: ndarray, s: ndarray) -> ndarray:
    """A population's matrix: fecundities in the first row, and survival below the diagonal."""
    if len(_vector(f, "f")) != len(_vector(s, "s", 1)) + 1:
        raise ValueError(f"f must have one element more than s, not {len(f)} and {len(s)}")
    i, j = _indices(len(f), len(f))
    return where(i == 0, f, _element(s, where(i == j + 1, j, -1)))


def companion(a: ndarray) -> ndarray:
    """A matrix whose eigenvalues are the roots of the polynomial `a`, highest power first."""
    top = -_vector(a, "a", 2)[1:] / a[0]
    i, j = _indices(len(top), len(top))
    return where(i == 0, top, i == j + 1)


def fiedler_companion(a: ndarray) -> ndarray:
    """A matrix with five diagonals and the eigenvalues of `companion(a)`."""
    if len(_vector(a, "a")) < 2:
        return clpy.zeros(0, a.dtype)
    negated = -(a / a[0])
    i, j = _indices(len(a) - 1, len(a) - 1)
    # Even rows hold two coefficients around the diagonal, then a one. Odd rows hold only a one.
    is_even = i % 2 == 0
    is_coefficient = is_even & ((j == clpy.maximum(i - 1, 0)) | (j == i + 1))
    is_one = j == where(is_even, i + 2, clpy.maximum(i - 2, 0))
    return where(is_coefficient, _element(negated, where(j > i, i + 2, i + 1)), is_one)


def fiedler(a: ndarray) -> ndarray:
    """The absolute differences between all pairs of elements."""
    if len(_vector(a, "a")) < 2:
        return clpy.zeros((1, 1) if len(a) else 0)
    return abs(a[:, None] - a)


def helmert(n: int, full: bool = False) -> ndarray:
    """Orthonormal contrasts between each of `n` elements and those before. `full` adds the mean."""
    i, j = _indices(n, n)
    entries = where(i == 0, 1, where(j == i, -i, j < i))
    matrix: ndarray = entries / clpy.sqrt(where(i == 0, n, i * (i + 1)))
    return matrix if full else matrix[1:]


def hilbert(n: int) -> ndarray:
    """The matrix of `1 / (i + j + 1)`."""
    i, j = _indices(n, n)
    return 1 / (i + j + 1)


def dft(n: int, scale: str | None = None) -> ndarray:
    """The matrix of the Fourier transform, divided by nothing, by `"sqrtn"` or by `"n"`."""
    if scale not in (None, "sqrtn", "n"):
        raise ValueError(f"scale must be None, 'sqrtn' or 'n', not {scale!r}")
    (i, j), period = _indices(n, n), max(n, 1)
    roots = clpy.exp(clpy.arange(n) * (-2j * math.pi / period))
    return remap(
        roots / {None: 1, "sqrtn": math.sqrt(period), "n": period}[scale], {0: i * j % period}
    )


def block_diag(*arrs: ndarray) -> ndarray:
    """The matrices corner to corner along the diagonal, with zeros around them."""
    if not arrs:
        return clpy.empty((1, 0))
    blocks = [clpy.atleast_2d(each) for each in arrs]
    if deep := [place for place, block in enumerate(blocks) if block.ndim > 2]:
        raise ValueError(f"the arguments at {deep} have more than two dimensions")
    shape = [sum(block.shape[axis] for block in blocks) for axis in (0, 1)]
    corner = result = clpy.zeros(shape, clpy.result_type(*blocks))
    for block in blocks:
        rows, columns = block.shape
        corner[:rows, :columns] = block
        corner = corner[rows:, columns:]
    return result


def kron(a: ndarray, b: ndarray) -> ndarray:
    """The Kronecker product. It is deprecated, as in CuPy."""
    warnings.warn("use cupy.kron in place of cupyx.scipy.linalg.kron", DeprecationWarning, 2)
    return clpy.kron(a, b)


def khatri_rao(a: ndarray, b: ndarray) -> ndarray:
    """The Kronecker product of each column of `a` with the same column of `b`."""
    a, b = asarray(a), asarray(b)
    for each in (a, b):
        check_matrices(each, single=True)
    if a.shape[1] != b.shape[1]:
        raise ValueError(f"a has {a.shape[1]} columns, but b has {b.shape[1]}")
    return (a[:, None] * b).reshape(len(a) * len(b), a.shape[1])


def bandwidth(a: ndarray) -> tuple[int, int]:
    """How far below and above the diagonal the elements that are not zero reach."""
    a = asarray(a)
    if a.size == 0:
        return 0, 0
    check_matrices(a, single=True)
    i, j = _indices(*a.shape)
    depths = where(a != 0, i - j, 0)
    lowest, highest = depths.max(), depths.min()
    return int(lowest), -int(highest)
