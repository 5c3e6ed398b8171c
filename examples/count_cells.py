"""Counts the cells in a microscope's image, despite noise and uneven light."""

from typing import Any

import cupy as cp
from cupyx.scipy import ndimage

SIDE, SPACING = 1024, 64


def photograph() -> tuple[Any, int]:
    """An image with a round cell near some points of a grid, and the number of those."""
    random, grid = cp.random.default_rng(0), (SIDE // SPACING,) * 2
    radius = cp.where(random.random(grid) < 0.6, random.uniform(8, 16, grid), 0)
    centre = random.uniform(22, 42, (2, *grid))
    y, x = cp.indices((SIDE, SIDE))
    cell = y // SPACING, x // SPACING
    distance = cp.hypot(y % SPACING - centre[0][cell], x % SPACING - centre[1][cell])
    light = 40 + 60 * x / SIDE + 50 * (distance < radius[cell])
    return random.poisson(light).astype("uint16"), int(cp.count_nonzero(radius))


def areas(image: Any) -> Any:
    """The number of pixels in each cell."""
    smooth = ndimage.gaussian_filter(image.astype("float32"), 2)
    above_background = ndimage.white_tophat(smooth, 41)
    labels, count = ndimage.label(ndimage.binary_opening(above_background > 28, iterations=2))
    return ndimage.sum_labels(labels > 0, labels, cp.arange(1, count + 1))


if __name__ == "__main__":
    image, drawn = photograph()
    found = areas(image)
    print(f"found {len(found)} of {drawn} cells, with a median area of {cp.median(found)} pixels")
