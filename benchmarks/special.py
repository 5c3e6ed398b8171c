"""Special functions beside SciPy's: `python -m benchmarks.special [parts of names]`."""

import importlib
from typing import Any

from .program import Program
from .routines import compare

SIZE = 1 << 18
MODULES = {"numpy": "scipy.special", "clpy": "clpyx.scipy.special", "cupy": "cupyx.scipy.special"}

SIGNED, POSITIVE, CHANCE = (-6, 6), (0.1, 20), (0, 1)
RANGES = {
    **{name: [SIGNED] for name in "erf erfc erfcx expit ndtr log_ndtr".split()},
    **{name: [CHANCE] for name in "erfinv ndtri logit entr ellipk".split()},
    **{name: [POSITIVE] for name in "gammaln gamma digamma i0 i1e j0 y1 k0 exp1 expi".split()},
    **{name: [POSITIVE, POSITIVE] for name in "xlogy betaln gammainc zeta".split()},
    "gammaincinv": [POSITIVE, CHANCE],
    "betainc": [POSITIVE, POSITIVE, CHANCE],
}


def case(name: str, dtype: str) -> Program:
    def inputs(random: Any, _: int) -> tuple[Any, ...]:
        return tuple(random.uniform(*ends, SIZE).astype(dtype) for ends in RANGES[name])

    def run(xp: Any, *arrays: Any) -> Any:
        return getattr(importlib.import_module(MODULES[xp.__name__]), name)(*arrays)

    return Program(f"{name} {dtype}", inputs, run, 0)


compare(case(name, dtype) for dtype in ("float32", "float64") for name in RANGES)
