"""Single expressions, each of which should be one launch."""

from types import ModuleType

from ..program import Array, grids, program, tables, vectors


@program(vectors(4, -1.5, 1.5))
def haversine(xp: ModuleType, lat1: Array, lon1: Array, lat2: Array, lon2: Array) -> Array:
    dlat, dlon = lat2 - lat1, lon2 - lon1
    a = xp.sin(dlat / 2) ** 2 + xp.cos(lat1) * xp.cos(lat2) * xp.sin(dlon / 2) ** 2
    return 2 * 6371.0 * xp.arcsin(xp.sqrt(a))


@program(vectors(4))
def polynomial(xp: ModuleType, a: Array, b: Array, c: Array, d: Array) -> Array:
    return 2.0 * a * a + 3.0 * b * c - 4.0 * c * d + a * b * d - 0.5 * d


@program(grids(1))
def stencil(xp: ModuleType, u: Array) -> Array:
    return 0.2 * (u[1:-1, 1:-1] + u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])


@program(tables(2, 16))
def row_distance(xp: ModuleType, x: Array, y: Array) -> Array:
    return ((x - y) ** 2).sum(axis=1)


@program(vectors(1, -4, 4, "f"), tolerance=1e-5)
def gelu(xp: ModuleType, x: Array) -> Array:
    return 0.5 * x * (1 + xp.tanh(0.7978845608 * (x + 0.044715 * x * x * x)))
