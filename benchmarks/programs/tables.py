"""Columns of records, and random sampling."""

import math
from types import ModuleType

import numpy

from ..program import Array, program, vectors


def orders(random: numpy.random.Generator, size: int) -> tuple[numpy.ndarray, ...]:
    rows = size // 2
    return random.integers(0, 1000, rows), random.random(rows) * 100, random.random(rows) * 0.1


@program(orders)
def group_means(xp: ModuleType, key: Array, price: Array, discount: Array) -> Array:
    chosen = (discount > 0.02) & (price < 80)
    revenue = (price * (1 - discount))[chosen]
    return xp.bincount(key[chosen], revenue, 1000) / xp.maximum(
        xp.bincount(key[chosen], None, 1000), 1
    )


@program(orders)
def ranked_spending(xp: ModuleType, key: Array, price: Array, discount: Array) -> Array:
    order = xp.argsort(price)
    share = xp.cumsum((price * (1 - discount))[order])
    return xp.clip(share / share[-1], *xp.percentile(discount, [5, 95]) * 10)


@program(vectors(1, -0.01, 0.01), tolerance=1e-6)
def moving_average(xp: ModuleType, returns: Array) -> Array:
    total = xp.cumsum(returns)
    fast, slow = ((total[200:] - total[200 - days : -days]) / days for days in (20, 200))
    return xp.where(fast > slow, returns[200:], 0.0).std()


# The libraries draw different numbers, so these two agree only as estimates.
@program(lambda random, size: (size,), tolerance=0.02)
def monte_carlo_pi(xp: ModuleType, samples: int) -> Array:
    x, y = xp.random.rand(samples), xp.random.rand(samples)
    return 4 * (x**2 + y**2 <= 1).mean()


@program(lambda random, size: (size // 32,), tolerance=0.02)
def asian_option(xp: ModuleType, paths: int) -> Array:
    shocks = 0.2 * math.sqrt(1 / 32) * xp.random.standard_normal((paths, 32))
    prices = 100 * xp.exp(xp.cumsum(shocks + 0.001, axis=1))
    return xp.maximum(prices.mean(axis=1) - 20, 0).mean()
