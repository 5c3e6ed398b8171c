"""Long loops over small arrays, where the host's cost for each operation is what counts."""

from types import ModuleType

import numpy

from . import programs  # noqa: F401
from .program import PROGRAMS, Array, Inputs, Program
from .routines import compare

STEPS = 2000


def burgers(xp: ModuleType, u: Array) -> Array:
    u = u.copy()
    for _ in range(STEPS):
        old = u.copy()
        left, middle, right = old[:-2], old[1:-1], old[2:]
        u[1:-1] = middle - 0.01 * middle * (middle - left) + 0.1 * (right - 2 * middle + left)
        u[0], u[-1] = u[-2], u[1]
    return u


def replicator(xp: ModuleType, share: Array) -> Array:
    for _ in range(STEPS):
        share = share * xp.exp(-0.01 * xp.roll(share, 1))
        share /= share.sum()
    return share


def power_iteration(xp: ModuleType, matrix: Array, v: Array) -> Array:
    for _ in range(STEPS):
        v = matrix @ v
        v = v / xp.linalg.norm(v)
    return v


def descent_with_reads(xp: ModuleType, x: Array, y: Array) -> Array:
    slope, offset = xp.zeros(()), xp.zeros(())
    for _ in range(STEPS):
        error = slope * x + offset - y
        if float(xp.mean(error**2)) < 1e-9:
            break
        slope, offset = slope - 0.1 * xp.mean(error * x), offset - 0.1 * xp.mean(error)
    return slope + offset


def uniform(*shapes: int | tuple[int, int]) -> Inputs:
    return lambda random, size: tuple(random.random(shape, numpy.float64) for shape in shapes)


LOOPS = [
    PROGRAMS["small_oscillators"],
    Program("burgers", uniform(1000), burgers, 1e-7),
    Program("replicator", uniform(1000), replicator, 1e-7),
    Program("power_iteration", uniform((32, 32), 32), power_iteration, 1e-7),
    Program("descent_with_reads", uniform(1000, 1000), descent_with_reads, 1e-7),
]

if __name__ == "__main__":
    compare(LOOPS)
