"""The only routines that leave the device. They run in NumPy's LAPACK, and profiles list them."""

from typing import Any

import numpy

from .._creation.from_data import asarray
from .._native import ndarray
from .._profile import note_host_call


def on_host(name: str, stack: ndarray, **options: Any) -> list[ndarray]:
    """The results of `numpy.linalg`'s routine. They are NaN for a matrix that is not finite."""
    note_host_call(f"linalg.{name}")
    matrices = stack.get()
    # LAPACK may never return from such a matrix.
    is_spoiled = ~numpy.isfinite(matrices).all(axis=(1, 2))
    matrices[is_spoiled] = 0
    found = getattr(numpy.linalg, name)(matrices, **options)
    results = list(found) if isinstance(found, tuple) else [found]
    for result in results:
        result[is_spoiled] = numpy.nan
    return [asarray(result) for result in results]
