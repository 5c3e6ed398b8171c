"""Special functions that are compositions, or whose arguments are not just a ufunc's."""

import math
import warnings
from typing import Any

import numpy

import clpy
from clpy import ndarray, ufunc

from ._ufuncs import betainc, betaincinv, digamma, gamma, gammaln, zeta

__all__ = [
    "btdtr",
    "btdtri",
    "lambertw",
    "multigammaln",
    "polygamma",
    "sph_harm",
    "sph_harm_y",
    "spherical_yn",
]

Operand = ndarray | complex | numpy.number[Any]

_lambertw, _harmonic = ufunc("special_lambertw"), ufunc("special_sph_harm_y")
_spherical, _slope = ufunc("special_spherical_yn"), ufunc("special_spherical_yn_derivative")


def _deprecated(name: str, successor: str) -> None:
    warnings.warn(f"{name} is deprecated: use {successor}", DeprecationWarning, stacklevel=3)


def polygamma(n: Operand, x: Operand) -> ndarray:
    """The n-th derivative of `digamma`."""
    order = n + 1.0
    derivative = (-1.0) ** clpy.asarray(order) * gamma(order) * zeta(order, x)
    return clpy.where(clpy.asarray(n) == 0, digamma(x), derivative)


def multigammaln(a: Operand, d: int) -> ndarray:
    """The logarithm of the gamma function of dimension `d`. Checking `a` waits for the device."""
    if getattr(d, "ndim", 0) or not float(d).is_integer():
        raise ValueError(f"the dimension must be a whole number, not {d!r}")
    if d > 100_000:
        raise ValueError(f"the dimension can be 100,000 at most, not {d}")
    values = clpy.asarray(a, float if numpy.isscalar(a) else None)
    if (values <= (d - 1) / 2).any():
        raise ValueError(f"multigammaln of dimension {d} needs values above {(d - 1) / 2}")
    # Only `values - j / 2` is computed in the input's precision, as in SciPy.
    total = clpy.full(values.shape, d * (d - 1) / 4 * math.log(math.pi))
    for j in range(int(d)):
        total = total + gammaln(values - j / 2)
    return total


def lambertw(z: Operand, k: Operand = 0, tol: float = 1e-8) -> ndarray:
    """Branch `k` of the solution of w * exp(w) = z. It iterates until a step is under `tol`."""
    return _lambertw(z, k, tol)


def spherical_yn(n: Operand, z: Operand, derivative: bool = False) -> ndarray:
    """The spherical Bessel function of the second kind, or its derivative, of a real number."""
    if clpy.iscomplexobj(z):
        raise NotImplementedError("spherical_yn takes only real arguments")
    return (_slope if derivative else _spherical)(n, z)


def sph_harm_y(n: Operand, m: Operand, theta: Operand, phi: Operand, *, diff_n: int = 0) -> ndarray:
    """The spherical harmonic of degree `n` and order `m`, at polar angle `theta`, azimuth `phi`."""
    if diff_n != 0:
        raise NotImplementedError("sph_harm_y has no derivatives: diff_n must be 0")
    return _harmonic(n, m, theta, phi)


def sph_harm(
    m: Operand, n: Operand, theta: Operand, phi: Operand, out: ndarray | None = None
) -> ndarray:
    """`sph_harm_y(n, m, phi, theta)`, under its old name."""
    _deprecated("sph_harm", "sph_harm_y")
    return _harmonic(n, m, phi, theta, out=out)


def btdtr(a: Operand, b: Operand, x: Operand, out: ndarray | None = None) -> ndarray:
    """`betainc`, under its old name."""
    _deprecated("btdtr", "betainc")
    return betainc(a, b, x, out=out)


def btdtri(a: Operand, b: Operand, p: Operand, out: ndarray | None = None) -> ndarray:
    """`betaincinv`, under its old name."""
    _deprecated("btdtri", "betaincinv")
    return betaincinv(a, b, p, out=out)
