"""The distributions of real numbers, each as a formula of standard variates."""

import math
import warnings

import numpy

from .._creation.matrices import tril
from .._elementwise import where
from .._native import cholesky, ndarray, ufunc
from .._typing import ArrayLike, DType, Shape
from ._request import (
    ANY_REAL,
    NOT_NEGATIVE,
    POSITIVE,
    Request,
    Sampler,
    numbers,
    shape_of,
    uploaded,
)

_exp, _expm1, _log = ufunc("exp"), ufunc("expm1"), ufunc("log")
_sqrt, _tan, _rint = ufunc("sqrt"), ufunc("tan"), ufunc("rint")
_poisson, _vonmises = ufunc("random_poisson"), ufunc("random_vonmises")


class Continuous(Sampler):
    """Every method takes `size`, the result's shape; by default, that of the parameters."""

    def random(self, size: Shape | None = None, dtype: DType = float) -> ndarray:
        """Uniform values in [0, 1)."""
        return self._request(size, dtype).uniform()

    def uniform(
        self,
        low: ArrayLike = 0.0,
        high: ArrayLike = 1.0,
        size: Shape | None = None,
        dtype: DType = float,
    ) -> ndarray:
        """Uniform values from `low` to `high`, which only rounding can reach."""
        r = self._request(size, dtype)
        low, high = r.parameter("low", low), r.parameter("high", high)
        return low + (high - low) * r.uniform()

    def standard_normal(self, size: Shape | None = None, dtype: DType = float) -> ndarray:
        """Normal values with mean 0 and variance 1."""
        return self._request(size, dtype).normal()

    def normal(
        self,
        loc: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        size: Shape | None = None,
        dtype: DType = float,
    ) -> ndarray:
        """Normal values with mean `loc` and standard deviation `scale`."""
        r = self._request(size, dtype)
        loc, scale = r.parameter("loc", loc), r.parameter("scale", scale)
        return loc + scale * r.normal()

    def lognormal(
        self,
        mean: ArrayLike = 0.0,
        sigma: ArrayLike = 1.0,
        size: Shape | None = None,
        dtype: DType = float,
    ) -> ndarray:
        """Values whose logarithms are normal."""
        return _exp(self.normal(mean, sigma, size, dtype))

    def standard_exponential(self, size: Shape | None = None, dtype: DType = float) -> ndarray:
        """Exponential values with mean 1."""
        return self._request(size, dtype).exponential()

    def exponential(
        self, scale: ArrayLike = 1.0, size: Shape | None = None, dtype: DType = float
    ) -> ndarray:
        """Exponential values with mean `scale`."""
        r = self._request(size, dtype)
        return r.parameter("scale", scale, NOT_NEGATIVE, wait=True) * r.exponential()

    def standard_cauchy(self, size: Shape | None = None, dtype: DType = float) -> ndarray:
        """Cauchy values with median 0 and quartiles at ±1."""
        return _tan(math.pi * (self._request(size, dtype).open_uniform() - 0.5))

    def laplace(
        self,
        loc: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        size: Shape | None = None,
        dtype: DType = float,
    ) -> ndarray:
        """Values whose density falls exponentially on both sides of `loc`."""
        r = self._request(size, dtype)
        loc, scale = r.parameter("loc", loc), r.parameter("scale", scale)
        return loc + scale * _log(r.open_uniform() / r.open_uniform())

    def logistic(
        self,
        loc: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        size: Shape | None = None,
        dtype: DType = float,
    ) -> ndarray:
        """Values whose distribution function is the logistic curve."""
        r = self._request(size, dtype, ANY_REAL)
        loc, scale = r.parameter("loc", loc), r.parameter("scale", scale)
        u = r.open_uniform()
        return r.result(loc + scale * _log(u / (1 - u)))

    def gumbel(
        self,
        loc: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        size: Shape | None = None,
        dtype: DType = float,
    ) -> ndarray:
        """Values distributed like the largest of many samples."""
        r = self._request(size, dtype)
        loc, scale = r.parameter("loc", loc), r.parameter("scale", scale)
        return loc - scale * _log(r.exponential())

    def rayleigh(
        self, scale: ArrayLike = 1.0, size: Shape | None = None, dtype: DType = float
    ) -> ndarray:
        """The lengths of plane vectors with normal components."""
        r = self._request(size, dtype)
        return r.parameter("scale", scale, NOT_NEGATIVE, wait=True) * _sqrt(2 * r.exponential())

    def weibull(self, a: ArrayLike, size: Shape | None = None, dtype: DType = float) -> ndarray:
        """Weibull values of shape `a`."""
        r = self._request(size, dtype)
        a = r.parameter("a", a, NOT_NEGATIVE, wait=True)
        return where(a == 0, 0, r.exponential() ** (1 / a))

    def pareto(self, a: ArrayLike, size: Shape | None = None, dtype: DType = float) -> ndarray:
        """Lomax values: those of Pareto's distribution, less 1."""
        r = self._request(size, dtype)
        a = r.parameter("a", a, POSITIVE)
        return _expm1(r.exponential() / a)

    def power(self, a: ArrayLike, size: Shape | None = None, dtype: DType = float) -> ndarray:
        """Values in [0, 1] whose density is proportional to `x ** (a - 1)`."""
        r = self._request(size, dtype)
        a = r.parameter("a", a, NOT_NEGATIVE, wait=True)
        return _exp(-r.exponential() / a)

    def triangular(
        self,
        left: ArrayLike,
        mode: ArrayLike,
        right: ArrayLike,
        size: Shape | None = None,
        dtype: DType = float,
    ) -> ndarray:
        """Values whose density is a triangle with its peak at `mode`."""
        r = self._request(size, dtype)
        given = numbers("left", left), numbers("mode", mode), numbers("right", right)
        left, mode, right = map(r.parameter, ("left", "mode", "right"), given)
        if r.can_check(*given, wait=True):
            a, b, c = (left, mode, right) if any(isinstance(x, ndarray) for x in given) else given
            if ((a > b) | (b > c) | (a == c)).any():
                raise ValueError("left <= mode <= right and left < right must hold")
        width = right - left
        along = r.uniform() * width
        rising = left + _sqrt(along * (mode - left))
        return where(along < mode - left, rising, right - _sqrt((width - along) * (right - mode)))

    def wald(
        self, mean: ArrayLike, scale: ArrayLike, size: Shape | None = None, dtype: DType = float
    ) -> ndarray:
        """Inverse Gaussian values, by the method of Michael, Schucany and Haas."""
        r = self._request(size, dtype)
        mean, scale = r.parameter("mean", mean, POSITIVE), r.parameter("scale", scale, POSITIVE)
        w = r.normal() ** 2 * (mean / (2 * scale))
        # The two candidates are mean * root and mean / root. This root involves no cancellation.
        root = 1 + w + _sqrt(w) * _sqrt(w + 2)
        return where(r.uniform() * (1 + root) < 1, mean * root, mean / root)

    def vonmises(
        self, mu: ArrayLike, kappa: ArrayLike, size: Shape | None = None, dtype: DType = float
    ) -> ndarray:
        """Angles in [-π, π] around `mu`, with concentration `kappa`."""
        r = self._request(size, dtype, ANY_REAL)
        mu, kappa = r.parameter("mu", mu), r.parameter("kappa", kappa, NOT_NEGATIVE)
        angle = mu + r.draw(_vonmises, kappa)
        return r.result((angle - math.tau * _rint(angle / math.tau)).clip(-math.pi, math.pi))

    def standard_gamma(
        self, shape: ArrayLike, size: Shape | None = None, dtype: DType = float
    ) -> ndarray:
        """Gamma values of scale 1."""
        r = self._request(size, dtype, ANY_REAL)
        return r.result(r.gamma(r.parameter("shape", shape, NOT_NEGATIVE)))

    def gamma(
        self,
        shape: ArrayLike,
        scale: ArrayLike = 1.0,
        size: Shape | None = None,
        dtype: DType = float,
    ) -> ndarray:
        """Gamma values with mean `shape * scale`."""
        r = self._request(size, dtype, ANY_REAL)
        shape = r.parameter("shape", shape, NOT_NEGATIVE)
        return r.result(r.parameter("scale", scale, NOT_NEGATIVE) * r.gamma(shape))

    def beta(
        self, a: ArrayLike, b: ArrayLike, size: Shape | None = None, dtype: DType = float
    ) -> ndarray:
        """Values in [0, 1] with mean `a / (a + b)`."""
        r = self._request(size, dtype, ANY_REAL)
        a, b = r.parameter("a", a, POSITIVE), r.parameter("b", b, POSITIVE)
        return r.result(1 / (1 + _exp(r.log_gamma(b) - r.log_gamma(a))))

    def dirichlet(
        self, alpha: ArrayLike, size: Shape | None = None, dtype: DType = float
    ) -> ndarray:
        """Vectors that sum to 1 along the last axis, in the shape `size + alpha.shape`."""
        alpha = numbers("alpha", alpha)
        r = self._request(shape_of(size) + alpha.shape, dtype, ANY_REAL)
        logarithms = r.log_gamma(r.parameter("alpha", alpha, NOT_NEGATIVE))
        if logarithms.size == 0:
            return r.result(logarithms)
        weights = _exp(logarithms - logarithms.max(-1, keepdims=True))
        return r.result(weights / weights.sum(-1, keepdims=True))

    def chisquare(self, df: ArrayLike, size: Shape | None = None, dtype: DType = float) -> ndarray:
        """The sums of the squares of `df` standard normal values."""
        r = self._request(size, dtype, ANY_REAL)
        return r.result(_chisquare(r, r.parameter("df", df, POSITIVE)))

    def noncentral_chisquare(
        self, df: ArrayLike, nonc: ArrayLike, size: Shape | None = None, dtype: DType = float
    ) -> ndarray:
        """The sums of the squares of `df` normal values, whose squared means sum to `nonc`."""
        r = self._request(size, dtype, ANY_REAL)
        df = r.parameter("df", df, POSITIVE, wait=True)
        nonc = r.parameter("nonc", nonc, NOT_NEGATIVE, wait=True)
        return r.result(_noncentral_chisquare(r, df, nonc))

    def f(
        self, dfnum: ArrayLike, dfden: ArrayLike, size: Shape | None = None, dtype: DType = float
    ) -> ndarray:
        """Ratios of two chi-squared values, each divided by its degrees of freedom."""
        r = self._request(size, dtype, ANY_REAL)
        dfnum, dfden = r.parameter("dfnum", dfnum, POSITIVE), r.parameter("dfden", dfden, POSITIVE)
        return r.result(_exp(r.log_gamma(dfnum / 2) - r.log_gamma(dfden / 2)) * (dfden / dfnum))

    def noncentral_f(
        self,
        dfnum: ArrayLike,
        dfden: ArrayLike,
        nonc: ArrayLike,
        size: Shape | None = None,
        dtype: DType = float,
    ) -> ndarray:
        """Like `f`, with a noncentral chi-squared value as the numerator."""
        r = self._request(size, dtype, ANY_REAL)
        dfnum = r.parameter("dfnum", dfnum, POSITIVE, wait=True)
        dfden = r.parameter("dfden", dfden, POSITIVE, wait=True)
        nonc = r.parameter("nonc", nonc, NOT_NEGATIVE, wait=True)
        ratio = _noncentral_chisquare(r, dfnum, nonc) / _chisquare(r, dfden)
        return r.result(ratio * (dfden / dfnum))

    def standard_t(self, df: ArrayLike, size: Shape | None = None, dtype: DType = float) -> ndarray:
        """Student's t values with `df` degrees of freedom."""
        r = self._request(size, dtype, ANY_REAL)
        df = r.parameter("df", df, POSITIVE)
        return r.result(r.normal() * where(df == math.inf, 1, _sqrt(df / _chisquare(r, df))))

    def multivariate_normal(
        self,
        mean: ArrayLike,
        cov: ArrayLike,
        size: Shape | None = None,
        check_valid: str = "ignore",
        tol: float = 1e-8,
        method: str = "cholesky",
        dtype: DType = float,
    ) -> ndarray:
        """Normal vectors with covariance `cov`; NaN if that is not positive semidefinite."""
        if method not in ("cholesky", "eigh", "svd"):
            raise ValueError(f"method must be 'cholesky', 'eigh' or 'svd', not {method!r}")
        if check_valid not in ("ignore", "warn", "raise"):
            raise ValueError(
                f"check_valid must be 'ignore', 'warn' or 'raise', not {check_valid!r}"
            )
        mean, cov = numbers("mean", mean), numbers("cov", cov)
        if mean.ndim != 1 or cov.shape != 2 * mean.shape:
            raise ValueError(
                f"mean must be a vector and cov a square matrix of its length, "
                f"but their shapes are {mean.shape} and {cov.shape}"
            )
        r = self._request(shape_of(size) + mean.shape, dtype)
        factor, is_valid = _square_root(uploaded(cov, r.precision), tol)
        if check_valid != "ignore" and not is_valid:
            message = "cov is not positive semidefinite"
            if check_valid == "raise":
                raise numpy.linalg.LinAlgError(message)
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        return r.parameter("mean", mean) + r.normal() @ where(is_valid, factor, math.nan)


def _chisquare(r: Request, df: ndarray) -> ndarray:
    return 2 * r.gamma(df / 2)


def _noncentral_chisquare(r: Request, df: ndarray, nonc: ndarray) -> ndarray:
    """A Poisson mixture of central ones."""
    extra = 2 * r.draw(_poisson, nonc / 2).astype(r.precision)
    # Beyond the range of counts, the spread is far below the precision of the result.
    return _chisquare(r, df + where(nonc < 2.0**63, where(nonc < 0, math.nan, extra), nonc))


def _square_root(cov: ndarray, tolerance: float) -> tuple[ndarray, ndarray]:
    """A matrix with `root.T @ root == cov`, which may be singular, and whether there is one."""
    root, rest, spread = ndarray(cov.shape, cov.dtype), cov, _sqrt(abs(cov.diagonal()))
    noise = len(cov) * float(numpy.finfo(cov.dtype).eps)
    # For a large matrix, waiting to learn that it is definite costs less than a step for each row.
    if len(cov) > 32 and ((lower := cholesky(cov[None])[0]).diagonal() > 0).all():
        root = tril(lower).T
        rest = cov - root.T @ root
    else:
        for k in range(len(cov)):
            pivot = rest[k, k]
            root[k] = where(pivot > noise * cov[k, k], rest[k] / _sqrt(pivot), 0)
            rest = rest - root[k, :, None] * root[k]
    return root, (abs(rest) <= tolerance + math.sqrt(noise) * spread[:, None] * spread).all()
