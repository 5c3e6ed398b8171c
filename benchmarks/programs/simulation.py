"""Finance, physics and iterative solvers."""

import math
from types import ModuleType

from ..program import Array, grids, program, tables, vectors


@program(vectors(3, 0.5, 2.0))
def black_scholes(xp: ModuleType, price: Array, strike: Array, years: Array) -> Array:
    def normal_cdf(d: Array) -> Array:
        k = 1 / (1 + 0.2316419 * xp.abs(d))
        series = k * (
            0.31938153
            + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429)))
        )
        tail = series * xp.exp(-0.5 * d * d) / math.sqrt(2 * math.pi)
        return xp.where(d > 0, 1 - tail, tail)

    rate, volatility = 0.02, 0.3
    spread = volatility * xp.sqrt(years)
    d1 = (xp.log(price / strike) + (rate + volatility**2 / 2) * years) / spread
    return price * normal_cdf(d1) - strike * xp.exp(-rate * years) * normal_cdf(d1 - spread)


@program(grids(1, share=2))
def heat(xp: ModuleType, u: Array) -> Array:
    u = u.copy()
    for _ in range(10):
        laplacian = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:] - 4 * u[1:-1, 1:-1]
        u[1:-1, 1:-1] += 0.1 * laplacian
    return u


@program(grids(1, share=2))
def jacobi(xp: ModuleType, u: Array) -> Array:
    for _ in range(10):
        new = u.copy()
        new[1:-1, 1:-1] = 0.25 * (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])
        change = float(xp.abs(new - u).max())
        u = new
        if change < 1e-9:
            break
    return u


@program(vectors(1, share=4), tolerance=1e-7)
def conjugate_gradient(xp: ModuleType, b: Array) -> Array:
    def apply(v: Array) -> Array:
        result = 2.5 * v
        result[1:] -= v[:-1]
        result[:-1] -= v[1:]
        return result

    x, r, p = xp.zeros_like(b), b.copy(), b.copy()
    residual = float((r * r).sum())
    for _ in range(15):
        ap = apply(p)
        alpha = residual / (p * ap).sum()
        x += alpha * p
        r -= alpha * ap
        previous, residual = residual, float((r * r).sum())
        p = r + residual / previous * p
    return x


@program(lambda random, size: (random.random((int((size / 3) ** 0.5), 3)),), tolerance=1e-7)
def n_body(xp: ModuleType, position: Array) -> Array:
    position, velocity = position.copy(), xp.zeros_like(position)
    for _ in range(3):
        offset = position[None, :, :] - position[:, None, :]
        distance = xp.sqrt((offset**2).sum(axis=2) + 0.01)
        velocity += 1e-4 * (offset / distance[:, :, None] ** 3).sum(axis=1)
        position += 1e-2 * velocity
    return position


@program(lambda random, size: (int((size / 8) ** 0.5),), tolerance=0)
def mandelbrot(xp: ModuleType, side: int) -> Array:
    cx, cy = xp.meshgrid(xp.arange(side) * (3 / side) - 2, xp.arange(side) * (2 / side) - 1)
    x, y, steps = xp.zeros_like(cx), xp.zeros_like(cx), xp.zeros(cx.shape, "i")
    for _ in range(30):
        inside = x * x + y * y < 4
        x, y = xp.where(inside, x * x - y * y + cx, x), xp.where(inside, 2 * x * y + cy, y)
        steps += inside
    return steps


@program(tables(1, 3, share=8), tolerance=1e-7)
def lorenz_ensemble(xp: ModuleType, state: Array) -> Array:
    def slope(s: Array) -> Array:
        x, y, z = s[:, 0], s[:, 1], s[:, 2]
        return xp.stack([10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z], axis=1)

    for _ in range(4):
        k1 = slope(state)
        k2 = slope(state + 0.005 * k1)
        k3 = slope(state + 0.005 * k2)
        state = state + 0.01 / 6 * (k1 + 2 * k2 + 2 * k3 + slope(state + 0.01 * k3))
    return state


@program(lambda random, size: (random.random(1000),))
def small_oscillators(xp: ModuleType, x: Array) -> Array:
    v = xp.zeros_like(x)
    for _ in range(5000):
        v = v - 0.01 * (x + 0.1 * x**3) - 0.001 * v
        x = x + 0.01 * v
    return x
