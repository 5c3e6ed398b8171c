"""Each special function's domain, its definition in mpmath, and the measure of its error.

`python tests/special/cases.py fd` prints the largest errors in float32 and float64.
"""

import itertools
import sys
import warnings
from dataclasses import dataclass
from typing import Any

import mpmath as mp
import numpy as np
import scipy.special

import clpy as cp
from clpyx.scipy import special


def spread(low, high):
    """Even over the magnitudes from 10**low to 10**high that the dtype has."""

    def draw(rng, count, earlier, dtype):
        limit = np.log10(np.finfo(dtype).max) - 1
        return 10 ** rng.uniform(max(low, -limit), min(high, limit), count)

    return draw


def even(low, high):
    return lambda rng, count, *_: rng.uniform(low, high, count)


def whole(low, high):
    return lambda rng, count, *_: rng.integers(low, high + 1, count).astype(float)


def mixed(*parts):
    return lambda rng, count, *rest: np.choose(
        rng.integers(len(parts), size=count), [part(rng, count, *rest) for part in parts]
    )


def signed(part):
    return lambda rng, count, *rest: part(rng, count, *rest) * rng.choice([-1, 1], count)


def mapped(function, part):
    return lambda *arguments: function(part(*arguments))


def plane(part):
    return lambda *arguments: part(*arguments) + 1j * part(*arguments)


def near(centre, width):
    """Within a few `width`s of `centre`, which are functions of the earlier arguments."""
    return lambda rng, n, earlier, _: abs(centre(*earlier) + width(*earlier) * rng.normal(0, 4, n))


MOST_VERDICTS = 200

POSITIVE = mixed(spread(-400, 400), spread(-4, 3), even(0, 30))
REAL = signed(POSITIVE)
MODERATE = mixed(spread(-6, 2), even(0, 30))
SHAPE = mixed(spread(-30, 0), spread(-2, 3), spread(1, 5), even(0, 30))
CHANCE = mixed(even(0, 1), spread(-400, 0), mapped(lambda x: 1 - x, spread(-17, 0)))
COUNT = mixed(whole(0, 30), whole(0, 5000))
PLANE = plane(signed(mixed(spread(-8, 3), even(0, 4), even(0, 50))))
GAMMA = (SHAPE, mixed(POSITIVE, near(lambda a: a, np.sqrt)))
BETA_BELL = near(lambda a, b: a / (a + b), lambda a, b: np.sqrt(a * b / (a + b + 1)) / (a + b))
BETA = (SHAPE, SHAPE, mixed(CHANCE, BETA_BELL))
BINOMIAL = (COUNT, lambda *given: given[2][0] + COUNT(*given), CHANCE)
PARAMETER = mixed(even(0, 1), mapped(lambda x: 1 - x, POSITIVE))
ANGLE = signed(mixed(spread(-400, 6), even(0, 10)))


def lower_gamma(a, x):
    if x > a + 40 * mp.sqrt(a) + 800:
        return mp.mpf(1)
    return x**a * mp.exp(-x) * mp.rgamma(a + 1) * mp.hyp1f1(1, a + 1, x, maxterms=10**6)


def upper_gamma(a, x):
    with mp.extradps(330):
        return 1 - lower_gamma(a, x)


def lower_beta(a, b, x):
    if x > (a + 1) / (a + b + 2):
        return 1 - lower_beta(b, a, 1 - x)
    series = mp.hyp2f1(a + b, 1, a + 1, x, maxterms=10**6)
    return x**a * (1 - x) ** b / (a * mp.beta(a, b)) * series


def fisher(m, n, x):
    return lower_beta(m / 2, n / 2, 1 / (1 + n / (m * x))) if x else 0


@dataclass
class Case:
    name: str
    domain: tuple
    exact: Any = None
    """The definition, which decides where SciPy disagrees."""
    forward: Any = None
    """For an inverse: the case that it inverts in its last argument."""
    most: float = np.inf
    """For an inverse: its greatest value."""
    floor: float = 0
    """Errors are measured against at least this, for a function whose terms cancel at its zeros."""

    def inputs(self, dtype, count, seed=0):
        rng, drawn = np.random.default_rng(seed), []
        for part in self.domain:
            values = part(rng, count, drawn, dtype)
            drawn.append(
                values.astype(np.result_type(dtype, 1j) if values.dtype == complex else dtype)
            )
        return drawn

    def scipy(self, *arguments):
        wide = [x.astype(np.result_type(x, float)) for x in arguments]
        with warnings.catch_warnings(action="ignore"):
            return np.atleast_2d(getattr(scipy.special, self.name)(*wide))

    def sensitivity(self, arguments):
        """How far the result moves with a relative change of each argument that is not whole."""
        wide, total = [x.astype(np.result_type(x, float)) for x in arguments], 0
        for k, x in enumerate(wide):
            step = 0 if np.all(x == np.rint(x)) else 1e-9
            moves = [
                abs(self.scipy(*wide[:k], x * (1 + way * step), *wide[k + 1 :]) - self.scipy(*wide))
                for way in (-1, 1)
            ]
            total = total + np.minimum(np.nan_to_num(np.fmin(*moves), posinf=0) / 1e-9, 1e307)
        return total

    def errors(self, arguments, results, bound):
        """Errors in units of eps (|f| + sum of |x df/dx|). mpmath decides those above `bound`."""
        results = np.atleast_2d(results)
        limits = np.finfo(results.dtype)
        with np.errstate(all="ignore"):
            expected, slack = self.scipy(*arguments), self.sensitivity(arguments) + self.floor

            def measure():
                unit = limits.eps * (abs(expected) + slack) + float(limits.tiny)
                rounded = expected.astype(results.dtype)
                is_same = (results == rounded) | (np.isnan(results) & np.isnan(rounded))
                is_same |= np.isinf(results) & np.isinf(rounded) & (results.dtype.kind == "c")
                error = np.nan_to_num(abs(results - expected) / unit, nan=np.inf, posinf=np.inf)
                return np.where(is_same, 0, error).max(axis=0)

            if self.forward:
                is_root = self.brackets(self.forward.scipy, arguments, results[0], bound)
                expected = np.where(is_root & (measure() > bound), results, expected)
            for at in np.flatnonzero(measure() > bound)[:MOST_VERDICTS]:
                expected[:, at] = self.verdict([x[at] for x in arguments], results[0, at], bound)
            return measure()

    def brackets(self, forward, arguments, root, bound):
        """Whether an inverse's last argument lies between the values just beside its result."""
        *parameters, target = arguments
        limits = np.finfo(root.dtype)
        margin, gap = bound * float(limits.eps), float(limits.tiny) * 1e8
        # The functions scale the odds that they solve for, which may have left the range.
        wide = np.minimum(root.astype(float), float(limits.max) / 1e8)
        below = np.maximum(wide * (1 - margin) - gap, 0)
        above = np.minimum(np.where(root > wide, np.inf, wide * (1 + margin) + gap), self.most)
        ends = [np.ravel(forward(*parameters, x)) for x in (below, above)]
        low, high = np.minimum(*ends) * (1 - margin), np.maximum(*ends) * (1 + margin)
        return (low - float(limits.tiny) <= target) & (target <= high + float(limits.tiny))

    def precisely(self, *arguments):
        values = [mp.mpmathify(x.item()) for x in arguments]
        digits = max(abs(mp.log10(abs(x))) for x in [1, *values] if x and mp.isfinite(x))
        with mp.workdps(30 + int(digits)):
            return [
                complex(x) if mp.im(x) else float(mp.re(x)) for x in np.ravel(self.exact(*values))
            ]

    def verdict(self, arguments, result, bound):
        if self.exact:
            return self.precisely(*arguments)
        if self.forward and self.brackets(self.forward.precisely, arguments, result, bound):
            return result
        return self.scipy(*arguments)[:, 0]


def inverse(name, domain, forward, most=np.inf):
    return Case(
        name, domain, forward=next(case for case in TAILS if case.name == forward), most=most
    )


GAMMA_TAILS = [
    Case("gammainc", GAMMA, lower_gamma),
    Case("gammaincc", GAMMA, upper_gamma),
    Case("chdtr", GAMMA, lambda v, x: lower_gamma(v / 2, x / 2)),
    Case("chdtrc", GAMMA, lambda v, x: upper_gamma(v / 2, x / 2)),
    Case("gdtr", (MODERATE, SHAPE, MODERATE), lambda r, a, x: lower_gamma(a, r * x)),
    Case("gdtrc", (MODERATE, SHAPE, MODERATE), lambda r, a, x: upper_gamma(a, r * x)),
    Case("pdtr", GAMMA, lambda k, m: upper_gamma(mp.floor(k) + 1, m)),
    Case("pdtrc", GAMMA, lambda k, m: lower_gamma(mp.floor(k) + 1, m)),
]
BETA_TAILS = [
    Case("betainc", BETA, lower_beta),
    Case("fdtr", (SHAPE, SHAPE, MODERATE), fisher),
    Case("fdtrc", (SHAPE, SHAPE, MODERATE), lambda m, n, x: fisher(n, m, 1 / x)),
    Case("bdtr", BINOMIAL, lambda k, n, p: lower_beta(n - k, k + 1, 1 - p)),
    Case("bdtrc", BINOMIAL, lambda k, n, p: lower_beta(k + 1, n - k, p)),
    Case("nbdtr", (COUNT, COUNT, CHANCE), lambda k, n, p: lower_beta(n, k + 1, p)),
    Case("nbdtrc", (COUNT, COUNT, CHANCE), lambda k, n, p: lower_beta(k + 1, n, 1 - p)),
]
TAILS = GAMMA_TAILS + BETA_TAILS
FAMILIES = {
    "error": [
        Case("erf", (REAL,), mp.erf),
        Case("erfc", (REAL,), mp.erfc),
        Case("erfcx", (REAL,), lambda x: mp.erfc(x) * mp.exp(x * x)),
        Case("erfinv", (signed(CHANCE),), mp.erfinv),
        Case("erfcinv", (mixed(CHANCE, even(0, 2)),)),
        Case("ndtr", (REAL,), mp.ncdf),
        Case("log_ndtr", (REAL,)),
        Case("ndtri", (CHANCE,)),
    ],
    "bessel": [
        Case("j0", (ANGLE,), mp.j0),
        Case("j1", (ANGLE,), mp.j1),
        Case("y0", (mapped(abs, ANGLE),), lambda x: mp.bessely(0, x)),
        Case("y1", (mapped(abs, ANGLE),), lambda x: mp.bessely(1, x)),
        *(Case(name, (REAL,)) for name in ("i0e", "i1e")),
        Case("i0", (REAL,), lambda x: mp.besseli(0, x)),
        Case("i1", (REAL,), lambda x: mp.besseli(1, x)),
        *(Case(name, (POSITIVE,)) for name in ("k0", "k1", "k0e", "k1e")),
        Case("yn", (whole(-20, 200), mixed(MODERATE, spread(0, 6))), mp.bessely),
        Case(
            "wright_bessel",
            (MODERATE, MODERATE, MODERATE),
            lambda a, b, x: mp.fsum(
                x**k * mp.rgamma(k + 1) * mp.rgamma(a * k + b) for k in range(400)
            ),
        ),
    ],
    "gamma": [
        Case("gamma", (REAL,), mp.gamma),
        Case("rgamma", (REAL,), mp.rgamma),
        Case("gammaln", (REAL,), lambda x: mp.loggamma(x).real),
        Case("gammasgn", (REAL,), lambda x: mp.sign(mp.gamma(x))),
        Case("loggamma", (REAL,), mp.loggamma),
        Case("digamma", (REAL,), mp.digamma),
        Case(
            "poch",
            (mixed(signed(MODERATE), POSITIVE), mixed(signed(MODERATE), whole(-50, 50))),
            mp.rf,
        ),
        Case("beta", (mixed(signed(MODERATE), POSITIVE),) * 2, mp.beta),
        Case(
            "betaln",
            (mixed(signed(MODERATE), POSITIVE),) * 2,
            lambda a, b: mp.log(abs(mp.beta(a, b))),
            floor=1,
        ),
        Case("binom", (mixed(signed(MODERATE), COUNT, spread(0, 6)),) * 2, mp.binomial),
        Case(
            "zeta",
            (
                mixed(mapped(lambda x: 1 + x, MODERATE), whole(2, 20)),
                mixed(signed(MODERATE), spread(-30, 30)),
            ),
            mp.zeta,
        ),
        Case("zetac", (REAL,), lambda s: mp.zeta(s, 2) if s > 1 else mp.zeta(s) - 1),
    ],
    "complex": [
        Case("gamma", (PLANE,), mp.gamma),
        Case("rgamma", (PLANE,), mp.rgamma),
        Case("loggamma", (PLANE,), mp.loggamma),
        Case("digamma", (PLANE,), mp.digamma),
        Case("sici", (PLANE,), lambda z: (mp.si(z), mp.ci(z))),
        Case("shichi", (PLANE,), lambda z: (mp.shi(z), mp.chi(z))),
        Case("log1p", (PLANE,), mp.log1p),
        Case("expm1", (PLANE,), mp.expm1),
        Case("xlogy", (PLANE, PLANE)),
        Case("xlog1py", (PLANE, PLANE), lambda x, y: x * mp.log1p(y)),
    ],
    "incomplete gamma": GAMMA_TAILS,
    "incomplete beta": BETA_TAILS,
    "inverse gamma": [
        inverse("gammaincinv", (SHAPE, CHANCE), "gammainc"),
        inverse("gammainccinv", (SHAPE, CHANCE), "gammaincc"),
        inverse("chdtri", (SHAPE, CHANCE), "chdtrc"),
        inverse("pdtri", (COUNT, CHANCE), "pdtr"),
    ],
    "inverse beta": [
        inverse("betaincinv", (SHAPE, SHAPE, CHANCE), "betainc", most=1),
        inverse("fdtri", (MODERATE, MODERATE, CHANCE), "fdtr"),
        inverse("bdtri", BINOMIAL, "bdtr", most=1),
        inverse("nbdtri", (COUNT, whole(1, 100), CHANCE), "nbdtr", most=1),
    ],
    "integrals": [
        Case("exp1", (POSITIVE,), mp.e1),
        Case("expi", (REAL,), mp.ei),
        Case("expn", (COUNT, POSITIVE), mp.expint),
        Case("sici", (REAL,), lambda x: (mp.si(x), mp.ci(abs(x)))),
        Case("shichi", (REAL,), lambda x: (mp.shi(x), mp.chi(abs(x)))),
        Case("ellipk", (PARAMETER,), mp.ellipk),
        Case("ellipkm1", (POSITIVE,), lambda p: mp.ellipk(1 - p)),
        Case("ellipkinc", (ANGLE, PARAMETER), lambda x, m: mp.sign(x) * mp.ellipf(abs(x), m)),
        Case("ellipeinc", (ANGLE, PARAMETER), mp.ellipe),
        Case("ellipj", (signed(MODERATE), CHANCE), lambda u, m: jacobi(u, m)),
        Case(
            "lpmv",
            (whole(-6, 12), mixed(whole(-5, 60), even(-5, 60)), signed(CHANCE)),
            lambda m, v, x: mp.legenp(v, m, x),
        ),
    ],
    "elementary": [
        *(Case(name, (REAL,)) for name in "cbrt exp2 exp10 expm1 log1p log_expit entr".split()),
        Case("expit", (REAL,), lambda x: 1 / (1 + mp.exp(-x))),
        Case("exprel", (REAL,), lambda x: mp.expm1(x) / x),
        Case("cosm1", (REAL,), lambda x: mp.cos(x) - 1),
        Case("logit", (CHANCE,), lambda p: mp.log(p / (1 - p))),
        Case("sindg", (REAL,), lambda x: mp.sinpi(x / 180)),
        Case("cosdg", (REAL,), lambda x: mp.cospi(x / 180)),
        Case("tandg", (ANGLE,), lambda x: mp.tan(mp.radians(x))),
        Case("cotdg", (ANGLE,), lambda x: mp.cot(mp.radians(x))),
        Case("radian", (signed(MODERATE),) * 3),
        Case("xlogy", (REAL, REAL)),
        Case("xlog1py", (REAL, REAL)),
        Case("rel_entr", (REAL, REAL)),
        Case("kl_div", (REAL, REAL), lambda x, y: x * mp.log(x / y) - x + y),
        Case("huber", (REAL, REAL)),
        Case("pseudo_huber", (REAL, REAL), lambda d, r: d * r * r / (mp.hypot(d, r) + d)),
        Case("boxcox", (POSITIVE, signed(MODERATE)), lambda x, p: mp.powm1(x, p) / p),
        Case("boxcox1p", (REAL, signed(MODERATE)), lambda x, p: mp.expm1(mp.log1p(x) * p) / p),
        Case("inv_boxcox", (REAL, signed(MODERATE)), lambda y, p: mp.exp(mp.log1p(y * p) / p)),
        Case("inv_boxcox1p", (REAL, signed(MODERATE)), lambda y, p: mp.expm1(mp.log1p(y * p) / p)),
    ],
}


def jacobi(u, m):
    sn, cn, dn = (mp.ellipfun(name, u, m).real for name in ("sn", "cn", "dn"))
    angle = mp.atan2(sn, cn)
    return sn, cn, dn, angle + 2 * mp.pi * mp.nint(u / (4 * mp.ellipk(m)) - angle / (2 * mp.pi))


def on_device(cases, inputs):
    """Each case's results for its inputs. All are recorded first, so that they share kernels."""
    pending = [
        getattr(special, case.name)(*map(cp.asarray, arguments))
        for case, arguments in zip(cases, inputs, strict=True)
    ]
    cp.cuda.Device().synchronize()
    return [np.array([x.get() for x in (r if isinstance(r, tuple) else [r])]) for r in pending]


def largest_errors(family, dtype, count, bound, seed=0):
    cases = FAMILIES[family]
    inputs = [case.inputs(dtype, count, seed) for case in cases]
    triples = zip(cases, inputs, on_device(cases, inputs), strict=True)
    return {case.name: case.errors(x, results, bound).max() for case, x, results in triples}


if __name__ == "__main__":
    for family, code in itertools.product(FAMILIES, sys.argv[1]):
        bound = 128 if family.startswith("inverse") else 8
        rounds = [largest_errors(family, code, MOST_VERDICTS, bound, seed) for seed in range(5)]
        worst = {name: max(each[name] for each in rounds) for name in rounds[0]}
        print(
            family,
            np.dtype(code),
            *(f"{name} {error:.1f}" for name, error in worst.items()),
            sep=", ",
        )
