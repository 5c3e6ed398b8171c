"""Image routines beside SciPy: `python -m benchmarks.ndimage [parts of names]`.

SciPy's times are in the column of NumPy, whose arrays it takes.
"""

from collections.abc import Iterator
from typing import Any

import numpy

from .program import Program
from .routines import compare
from .runner import scipy_of

SHAPES = [(1024, 1024), (100, 100, 100)]


def _image(random: numpy.random.Generator, shape: tuple[int, ...], code: str) -> numpy.ndarray:
    """Blobs with noise on them. As booleans, about a third are set."""
    blobs = scipy_of(numpy, "ndimage").gaussian_filter(random.standard_normal(shape), 3)
    levels = blobs / blobs.std() + 0.25 * random.standard_normal(shape)
    if code == "?":
        return numpy.asarray(levels > 0.5)
    top = numpy.iinfo(code).max if code in "BH" else 1
    return numpy.asarray(top * (levels - levels.min()) / numpy.ptp(levels), code)


def case(
    name: str, label: str, shape: tuple[int, ...], code: str, *more: Any, **named: Any
) -> Program:
    def run(xp: Any, image: Any, *arguments: Any) -> Any:
        return getattr(scipy_of(xp, "ndimage"), name)(image, *arguments, **named)

    title = f"{name.removesuffix('_filter')} {label} {len(shape)}-D {numpy.dtype(code)}"
    return Program(title, lambda random, _: (_image(random, shape, code), *more), run, 0)


def cases(shape: tuple[int, ...]) -> Iterator[Program]:
    ndim = len(shape)
    # An axis that stayed as it is would be skipped.
    turn = 0.9 * numpy.eye(ndim) + 0.3 * (numpy.eye(ndim, k=-1) - numpy.eye(ndim, k=1))
    for code in "BHfd":
        for sigma in (1, 8):
            yield case("gaussian_filter", f"{sigma}", shape, code, sigma)
        for size in (3, 31):
            yield case("uniform_filter", f"{size}", shape, code, size)
        for size in (3, 5, 11) if ndim == 2 else (3, 5):
            yield case("median_filter", f"{size}", shape, code, size)
        for order in (1, 3):
            yield case("affine_transform", f"order {order}", shape, code, turn, order=order)
            yield case("zoom", f"order {order}", shape, code, 1.5, order=order)
    radius = 7 if ndim == 2 else 3
    ball = ((numpy.indices((2 * radius + 1,) * ndim) - radius) ** 2).sum(0) <= radius**2
    yield case("binary_dilation", "cross", shape, "?")
    yield case("binary_dilation", "cross x 5", shape, "?", iterations=5)
    yield case("binary_dilation", f"ball {radius}", shape, "?", ball)
    yield case("label", "cross", shape, "?")
    yield case("label", "box", shape, "?", numpy.ones((3,) * ndim, bool))


if __name__ == "__main__":
    compare(each for shape in SHAPES for each in cases(shape))
