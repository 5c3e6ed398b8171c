"""The matrix exponential, by Padé's approximant with scaling and squaring (Higham, 2005)."""

import math

from clpy import asarray, ceil, exp, exp2, eye, isfinite, log2, maximum, ndarray, where
from clpy._arguments import is_half
from clpy.linalg import solve
from clpy.linalg._stacks import check_matrices, working_dtype

__all__ = ["expm"]

_DEGREE = 13
_WEIGHTS = [math.comb(_DEGREE, k) / math.perm(2 * _DEGREE, k) for k in range(_DEGREE + 1)]

_LARGEST_NORM = 2.0
"""The approximant is exact to float64 up to 5.4, but near there its denominator loses digits."""


def _approximant(a: ndarray, identity: ndarray) -> ndarray:
    square = a @ a
    fourth = square @ square
    powers = [identity, square, fourth, fourth @ square]

    def polynomial(weights: list[float]) -> ndarray:
        """Of degree 6 in the square, with one more product."""
        low = sum(weight * power for weight, power in zip(weights[:4], powers, strict=True))
        high = sum(weight * power for weight, power in zip(weights[4:], powers[1:], strict=True))
        return powers[3] @ high + low

    even, odd = polynomial(_WEIGHTS[::2]), a @ polynomial(_WEIGHTS[1::2])
    return solve(even - odd, even + odd)


def expm(a: ndarray) -> ndarray:
    """The exponential of a square matrix, or of each in a stack. It waits for their norms."""
    a = asarray(a)
    check_matrices(a, square=True)
    a = a.astype("f" if is_half(a.dtype) else working_dtype(a))
    if a.size == 0:
        return a
    # A multiple of the identity commutes with the rest, and taking it out lowers the norm.
    identity = eye(a.shape[-1], dtype=a.dtype)
    shift = a.diagonal(0, -2, -1).mean(-1)[..., None, None]
    rest = a - shift * identity
    norm = abs(rest).sum(-2, keepdims=True).max(-1, keepdims=True)
    squarings = where(isfinite(norm), ceil(log2(maximum(norm / _LARGEST_NORM, 1))), 0)
    scale = exp2(-squarings)
    # The shift comes back before the squarings, which could overflow without it.
    result: ndarray = _approximant(rest * scale, identity) * exp(shift * scale)
    for done in range(int(squarings.max())):
        result = where(squarings > done, result @ result, result)
    return result
