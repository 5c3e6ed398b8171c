"""The distributions of whole numbers."""

import math
from typing import Any

import numpy

from .. import _native
from .._arguments import kind_of, limits_of
from .._creation.from_data import asarray
from .._elementwise import where
from .._native import ndarray, ufunc
from .._typing import ArrayLike, DType, Shape
from ._request import (
    ANY_REAL,
    NOT_NEGATIVE,
    POSITIVE,
    PROBABILITY,
    WHOLE,
    Request,
    Rule,
    Sampler,
    numbers,
)

_ceil, _log1p = ufunc("ceil"), ufunc("log1p")
_exp, _maximum = ufunc("exp"), ufunc("maximum")
_integer, _poisson = ufunc("random_integer"), ufunc("random_poisson")
_binomial, _zipf = ufunc("random_binomial"), ufunc("random_zipf")
_hypergeometric = ufunc("random_hypergeometric")

_COUNT = Rule("be from 0 to 2**62", lambda x: (x < 0) | (x >= 2.0**62))
_CHANCE = Rule("be above 0 and at most 1", lambda x: (x <= 0) | (x > 1))
_INSIDE = Rule("be above 0 and below 1", lambda x: (x <= 0) | (x >= 1))
_ABOVE_ONE = Rule("be above 1", lambda x: x <= 1)


class Discrete(Sampler):
    """Every method takes `size`, the result's shape; by default, that of the parameters."""

    _SAMPLE_SIZE = NOT_NEGATIVE

    def _counting(self, size: Shape | None, dtype: DType) -> Request:
        return self._request(size, dtype, ANY_REAL, counts=True)

    def _integers(
        self, low: ArrayLike, high: ArrayLike, size: Shape | None, dtype: DType, endpoint: bool
    ) -> ndarray:
        r = self._request(size, dtype, WHOLE)
        low, high = map(_whole, (0, low) if high is None else (low, high))
        if isinstance(low, ndarray) or isinstance(high, ndarray):
            low, high = (x if isinstance(x, int) else asarray(x) for x in (low, high))
        least, greatest = (0, 1) if r.dtype == bool else _range_of(r.dtype)
        excluded = 0 if endpoint else 1
        faults = {
            "low is out of bounds for {}": low < least,
            "high is out of bounds for {}": high > greatest + excluded,
            "low must not be above high" if endpoint else "low must be below high": (
                low > high if endpoint else low >= high
            ),
        }
        for message, fault in faults.items():
            if fault if isinstance(fault, bool) else fault.any():
                raise ValueError(message.format(r.dtype))
        # The arithmetic wraps, which gives the right span for signed bounds too.
        low, high = (_wrapped(r, name, x) for name, x in (("low", low), ("high", high)))
        return r.result(low + r.draw(_integer, high - low - excluded))

    def binomial(
        self, n: ArrayLike, p: ArrayLike, size: Shape | None = None, dtype: DType = int
    ) -> ndarray:
        """The numbers of successes in `n` trials with chance `p`."""
        r = self._counting(size, dtype)
        n, p = r.parameter("n", n, _COUNT, dtype=int), r.parameter("p", p, PROBABILITY)
        return r.result(r.draw(_binomial, n, p))

    def poisson(
        self, lam: ArrayLike = 1.0, size: Shape | None = None, dtype: DType = int
    ) -> ndarray:
        """The numbers of independent events, of which `lam` are expected."""
        r = self._counting(size, dtype)
        return r.result(r.draw(_poisson, r.parameter("lam", lam, _COUNT)))

    def negative_binomial(
        self, n: ArrayLike, p: ArrayLike, size: Shape | None = None, dtype: DType = int
    ) -> ndarray:
        """The numbers of failures before `n` successes with chance `p`."""
        r = self._counting(size, dtype)
        n, p = r.parameter("n", n, POSITIVE, wait=True), r.parameter("p", p, _CHANCE, wait=True)
        return r.result(r.draw(_poisson, r.gamma(n) * ((1 - p) / p)))

    def geometric(self, p: ArrayLike, size: Shape | None = None, dtype: DType = int) -> ndarray:
        """The numbers of trials up to the first success with chance `p`."""
        r = self._counting(size, dtype)
        return _trials(r, _log1p(-r.parameter("p", p, _CHANCE)))

    def logseries(self, p: ArrayLike, size: Shape | None = None, dtype: DType = int) -> ndarray:
        """Values `k` from 1 on, with chances proportional to `p ** k / k`."""
        r = self._counting(size, dtype)
        p = r.parameter("p", p, _INSIDE, wait=True)
        # Kemp's mixture of geometric distributions.
        return _trials(r, _log1p(-_exp(_log1p(-p) * r.open_uniform())))

    def zipf(self, a: ArrayLike, size: Shape | None = None, dtype: DType = int) -> ndarray:
        """Values `k` from 1 on, with chances proportional to `k ** -a`."""
        r = self._counting(size, dtype)
        return r.result(r.draw(_zipf, r.parameter("a", a, _ABOVE_ONE, wait=True)))

    def hypergeometric(
        self,
        ngood: ArrayLike,
        nbad: ArrayLike,
        nsample: ArrayLike,
        size: Shape | None = None,
        dtype: DType = int,
    ) -> ndarray:
        """The numbers of good items among `nsample` that are taken without replacement."""
        r = self._counting(size, dtype)
        ngood = r.parameter("ngood", ngood, _COUNT, dtype=int)
        nbad = r.parameter("nbad", nbad, _COUNT, dtype=int)
        nsample = r.parameter("nsample", nsample, self._SAMPLE_SIZE, dtype=int)
        return r.result(r.draw(_hypergeometric, ngood, nbad, nsample, r.precision.type(0)))

    def multinomial(self, n: ArrayLike, pvals: ArrayLike, size: Shape | None = None) -> ndarray:
        """How `n` trials fall into classes with the chances along the last axis of `pvals`."""
        r = self._counting(size, int)
        pvals = probabilities("pvals", pvals, r.precision)
        *batch, classes = pvals.shape
        r.include("pvals", tuple(batch))
        counts = r.parameter("n", n, _COUNT, dtype=int)[..., None]
        shape = r.shape

        # Each level of a binary tree splits every count between two halves of its classes.
        weights = _native.filled((*batch, 1 << (classes - 1).bit_length()), 0, r.precision, None)
        weights[..., :classes] = pvals
        shares = []
        while weights.shape[-1] > 1:
            left, weights = weights[..., ::2], weights[..., ::2] + weights[..., 1::2]
            # A device's division need not give exactly 1, which an impossible class relies on.
            shares.append(where(left == weights, 1, left / weights))
        for share in reversed(shares):
            width = share.shape[-1]
            halves = ndarray((*shape, 2 * width), int)
            halves[..., ::2] = left = r.stream.apply(_binomial, (*shape, width), counts, share)
            halves[..., 1::2] = counts - left
            counts = halves
        return counts[..., :classes]._broadcast_to((*shape, classes)).copy()


def probabilities(name: str, value: ArrayLike, precision: DType) -> ndarray:
    """Checks that `value` holds chances that sum to 1 along its last axis."""
    given = numbers(name, value)
    if given.ndim == 0:
        raise ValueError(f"{name} must be a sequence of probabilities")
    coarsest = given.dtype if kind_of(given.dtype) == "f" else numpy.dtype(float)
    tolerance = max(1e-5, math.sqrt(limits_of(coarsest).eps))
    chances = given.astype(precision, copy=False)
    if not (chances >= 0).all() & (abs(chances.sum(-1) - 1) <= tolerance).all():
        raise ValueError(f"{name} must hold probabilities that are not negative and sum to 1")
    return asarray(chances)


def _trials(r: Request, log_failure: ndarray) -> ndarray:
    """Geometric variates, given the logarithm of the chance of failure."""
    return r.result(_maximum(_ceil(r.exponential() / -log_failure), 1).astype(int))


def _range_of(dtype: DType) -> tuple[int, int]:
    limits = numpy.iinfo(dtype)
    return limits.min, limits.max


def _whole(bound: ArrayLike) -> Any:
    """A bound, truncated: a Python integer, or an array on the host or a device."""
    if isinstance(bound, int | float | numpy.integer | numpy.floating):
        return int(bound)
    array = numbers("a bound", bound)
    return array if array.dtype.kind in "iu" else array.astype(int)


def _wrapped(r: Request, name: str, bound: Any) -> ndarray:
    wrapped = numpy.uint64(bound % 2**64) if isinstance(bound, int) else bound.astype("Q")
    return r.parameter(name, wrapped, dtype="Q")
