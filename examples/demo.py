"""An ordinary CuPy program: great-circle distances between eight million pairs of places.

Run it with `python -m clpy examples/demo.py`.
"""

import time
from types import ModuleType
from typing import Any

import cupy as cp
import numpy as np


def mean_distance(xp: ModuleType, lat1: Any, lon1: Any, lat2: Any, lon2: Any) -> float:
    a = xp.sin((lat2 - lat1) / 2) ** 2
    a += xp.cos(lat1) * xp.cos(lat2) * xp.sin((lon2 - lon1) / 2) ** 2
    return float((2 * 6371 * xp.arcsin(xp.sqrt(xp.minimum(a, 1)))).mean())


def report(name: str, xp: ModuleType, places: list[Any]) -> float:
    places, times = [xp.asarray(column) for column in places], []
    for _ in range(5):
        start = time.perf_counter()
        distance = mean_distance(xp, *places)
        times.append(time.perf_counter() - start)
    print(f"{name:6} mean distance {distance:.1f} km in {min(times) * 1e3:6.1f} ms")
    return min(times)


if __name__ == "__main__":
    random = np.random.default_rng(0)
    limits = [np.pi / 2, np.pi] * 2
    places = [random.uniform(-limit, limit, 8_000_000).astype(np.float32) for limit in limits]
    ratio = report("NumPy", np, places) / report("ClPy", cp, places)
    print(f"ClPy is {ratio:.1f} times as fast")
