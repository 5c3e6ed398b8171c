"""Computes the library's polynomials and tables from their definitions, with mpmath.

usage: python fit.py > fits.cl
"""

import textwrap
from collections.abc import Callable, Iterable

import mpmath as mp

mp.mp.dps = 60
NODES = 64
Real = mp.mpf


def expansion(f: Callable[[Real], Real], low: Real, high: Real) -> tuple[list[Real], Real]:
    """The Chebyshev coefficients of `f` on an interval, and its least magnitude there."""
    angles = [mp.pi * (j + 0.5) / NODES for j in range(NODES)]
    values = [f(low + (high - low) * (1 + mp.cos(angle)) / 2) for angle in angles]
    sums = [mp.fdot(values, [mp.cos(k * angle) for angle in angles]) for k in range(NODES)]
    return [s * (2 if k else 1) / NODES for k, s in enumerate(sums)], min(map(abs, values))


def powers(chebyshev: list[Real], scale: Real, shift: Real) -> list[Real]:
    """The same polynomial in powers of t, where its own variable is scale * t + shift."""
    zeros = [mp.mpf(0)] * len(chebyshev)
    total, current, following = zeros, [1, *zeros[1:]], [shift, scale, *zeros[2:]]
    for weight in chebyshev:
        total = [a + weight * b for a, b in zip(total, current, strict=True)]
        terms = zip([0, *following], following, current, strict=False)
        current, following = following, [2 * (scale * a + shift * b) - c for a, b, c in terms]
    return total


def listed(start: str, values: Iterable[Real], end: str, digits: int = 17) -> str:
    text = start + ", ".join(mp.nstr(v, digits, min_fixed=-2) for v in values) + end
    return textwrap.fill(text, 110, initial_indent=" " * 4, subsequent_indent=" " * 8)


def fit(name: str, meaning: str, f: Callable[[Real], Real], low: float, high: float,
        centre: float = 0, size: float | None = None) -> None:  # fmt: skip
    """Prints a polynomial in t - centre, within a small part of an ulp of `size`, or of `f`."""
    start, end = mp.mpf(low), mp.mpf(high)
    chebyshev, least = expansion(f, start, end)
    print(f"\n// {meaning}, for t in [{low:.4g}, {high:.4g}].\nreal {name}(real t) {{")
    if centre:
        print(f"    t -= {centre};")
    for bits, digits, condition in ((26, 9, "if (SINGLE) "), (55, 17, "")):
        allowed = mp.ldexp(size or least, -bits)
        count = next(n for n in range(2, NODES) if mp.fsum(chebyshev[n:], absolute=True) < allowed)
        width = end - start
        terms = powers(chebyshev[:count], 2 / width, (2 * centre - start - end) / width)
        print(listed(f"{condition}return horner(t, ", terms, ");", digits))
    print("}")


def table(name: str, meaning: str, values: list[Real]) -> None:
    print(f"\n// {meaning}, for k < {len(values)}.\nreal {name}(int k) {{")
    print(listed("const real values[] = {", values, "};"), "    return values[k];\n}", sep="\n")


def of_root(f: Callable[[Real], Real]) -> Callable[[Real], Real]:
    return lambda t: f(mp.sqrt(t))


def of_inverse_root(f: Callable[[Real], Real]) -> Callable[[Real], Real]:
    return lambda t: f(1 / mp.sqrt(t))


def bessel(n: int) -> None:
    def hankel(x: Real) -> mp.mpc:
        return mp.hankel1(n, x) * mp.sqrt(mp.pi * x / 2) / mp.expj(x - mp.pi * (2 * n + 1) / 4)

    def regular_y(x: Real) -> Real:
        return (mp.bessely(n, x) - 2 / mp.pi * (mp.log(x) * mp.besselj(n, x) - n / x)) / x**n

    def regular_k(x: Real) -> Real:
        return (mp.besselk(n, x) + (-1) ** n * mp.log(x / 2) * mp.besseli(n, x)) * x**n

    over, times = (" / x", " * x") if n else ("", "")
    fit(f"j{n}_near", f"J{n}(x){over} at t = x^2",
        of_root(lambda x: mp.besselj(n, x) / x**n), 0, 25, 8, 0.2)  # fmt: skip
    fit(f"y{n}_near", f"Y{n}(x){over} without its singular terms, at t = x^2",
        of_root(regular_y), 0, 25, 8 + 6 * n, 0.2 - 0.15 * n)  # fmt: skip
    fit(f"hankel{n}_p", f"Hankel's P of order {n} at t = 1 / x^2",
        of_inverse_root(lambda x: hankel(x).real), 0, 0.04)  # fmt: skip
    fit(f"hankel{n}_q", f"Hankel's Q of order {n}, times x, at t = 1 / x^2",
        of_inverse_root(lambda x: hankel(x).imag * x), 0, 0.04, size=5)  # fmt: skip
    fit(f"i{n}_near", f"I{n}(x){over} at t = x^2 / 16",
        of_root(lambda x: mp.besseli(n, 4 * x) / (4 * x) ** n), 0, 9)  # fmt: skip
    fit(f"i{n}_far", f"I{n}(x) sqrt(x) / e^x at t = 1 / x",
        lambda t: mp.besseli(n, 1 / t) / mp.sqrt(t) / mp.exp(1 / t), 0, 1 / 12)  # fmt: skip
    fit(f"k{n}_near", f"K{n}(x){times} without its logarithmic term, at t = x^2",
        of_root(regular_k), 0, 4, size=0.1)  # fmt: skip
    fit(f"k{n}_far", f"K{n}(x) sqrt(x) e^x at t = 1 / x",
        lambda t: mp.besselk(n, 1 / t) / mp.sqrt(t) * mp.exp(1 / t), 0, 0.5, 0.25)  # fmt: skip


def main() -> None:
    def erfinv_ratio(t: Real) -> Real:
        y = mp.sqrt(-mp.expm1(-t))
        return mp.erfinv(y) / y

    def erfinv_tail(t: Real) -> Real:
        square = t**-4
        target = mp.log(-mp.expm1(mp.log1p(-mp.exp(-square)) / 2))
        return mp.findroot(lambda x: mp.log(mp.erfc(x)) - target, t**-2) * t**2

    def stirling(x: Real) -> Real:
        return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)

    def digamma_rest(x: Real) -> Real:
        return x * x * (mp.log(x) - 0.5 / x - mp.digamma(x))

    print("// Written by fit.py.")
    fit("erfinv_ratio", "erfinv(y) / y at t = -log(1 - y^2)", erfinv_ratio, 0, 7, 3.5)
    fit("erfinv_tail", "erfinv(y) t^2 at t = (-log(1 - y^2))^(-1/4)", erfinv_tail, 0.19, 0.615, 0.4)
    fit("loggamma_slope", "log(gamma(2 + t)) / t", lambda t: mp.loggamma(2 + t) / t, -0.5, 0.5)
    fit("atanh_rest", "(atanh(x) - x) / x^3 at t = x^2",
        of_root(lambda x: (mp.atanh(x) - x) / x**3), 0, 1 / 9, size=1)  # fmt: skip
    fit("rgamma_slope", "(1 / gamma(1 + t) - 1) / t",
        lambda t: (mp.rgamma(1 + t) - 1) / t, -0.5, 0.5)  # fmt: skip
    fit("stirling_rest", "x times the error of Stirling's log(gamma(x)), at t = 1 / x^2",
        of_inverse_root(stirling), 0, 0.01)  # fmt: skip
    fit("digamma_rest", "x^2 (log(x) - 1 / 2x - digamma(x)) at t = 1 / x^2",
        of_inverse_root(digamma_rest), 0, 0.01)  # fmt: skip
    root = mp.findroot(mp.digamma, 1.5)
    fit("digamma_slope", "t digamma(t) / (t - its root)",
        lambda t: t * mp.digamma(t) / (t - root), 1, 2, 1.5)  # fmt: skip
    bessel(0)
    bessel(1)
    table("bernoulli", "B(2k + 2)", [mp.bernoulli(2 * k + 2) for k in range(12)])
    table("loggamma_taylor", "The coefficient of t^(k + 1) in log(gamma(2 + t))",
          [mp.psi(k, 2) / mp.factorial(k + 1) for k in range(18)])  # fmt: skip
    nodes, weights = mp.gauss_quadrature(28, "legendre01")
    table("gauss_node", "Gauss and Legendre's nodes on [0, 1]", list(nodes))
    table("gauss_weight", "Their weights", list(weights))


if __name__ == "__main__":
    main()
