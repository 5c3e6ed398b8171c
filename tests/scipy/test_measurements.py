"""The measurements of labelled regions against SciPy's."""

import numpy as np
import pytest
import scipy.ndimage
from support import sample

import clpy as cp
from clpyx.scipy import ndimage

SHAPE = (14, 25)
SMALL = sample(SHAPE, "B", 1).astype("i") // 12
REGIONS = {
    "whole": (None, None),
    "positive": (SMALL - 2, None),
    "one": (SMALL, 3),
    "many": (SMALL, np.array([4, 0, 30, 4, 1])),
    "bytes": (SMALL.astype("B") * 30, np.array([240, 30, 300])),
    "sparse": ((SMALL.astype("q") - 3) * 10**12, np.array([-3, 5, 77, 0]) * 10**12),
    "fractions": (SMALL.astype("f") / 2, np.array([0.5, 0.75, 2], "f")),
    "mask": (SMALL > 3, np.array([1, 0])),
    "broadcast": (SMALL[0], np.array([1, 2])),
}
every_region = pytest.mark.parametrize("regions", REGIONS)


def on_host(result):
    if isinstance(result, tuple | list):
        return [on_host(each) for each in result]
    return cp.asnumpy(result) if result is not None else None


def both(name, *arguments):
    moved = [cp.asarray(a) if isinstance(a, np.ndarray) else a for a in arguments]
    with np.errstate(all="ignore"):
        return on_host(getattr(ndimage, name)(*moved)), getattr(scipy.ndimage, name)(*arguments)


@every_region
@pytest.mark.parametrize("dtype", "B?f")
def test_sums(regions, dtype):
    image = abs(sample(SHAPE, dtype))
    for name in ("sum_labels", "mean", "variance", "standard_deviation", "center_of_mass"):
        actual, expected = map(np.asarray, both(name, image, *REGIONS[regions]))
        np.testing.assert_allclose(actual, expected, 1e-5 if dtype == "f" else 1e-13, strict=True)


@every_region
@pytest.mark.parametrize("dtype", "hf")
def test_order_statistics(regions, dtype):
    image = (np.random.default_rng(0).permutation(SMALL.size) - 400).astype(dtype).reshape(SHAPE)
    labels, index = REGIONS[regions]
    for name in ("minimum", "maximum", "minimum_position", "maximum_position"):
        np.testing.assert_array_equal(
            *map(np.asarray, both(name, image, labels, index)), strict=True
        )
    for actual, expected in zip(*both("extrema", image, labels, index), strict=True):
        np.testing.assert_array_equal(actual, expected)
    actual, expected = both("median", image, labels, index)
    is_present = np.isin(index, labels) if np.ndim(index) else True
    np.testing.assert_array_equal(actual, np.where(is_present, expected, 0), strict=True)


@pytest.mark.portable
def test_nan_is_the_greatest():
    image, labels = np.array([3, np.nan, 1, np.nan, 5], "f"), np.array([1, 1, 1, 2, 3])
    for name in ("minimum", "maximum", "minimum_position", "maximum_position"):
        np.testing.assert_array_equal(*both(name, image, labels, [1, 2, 3]))


@every_region
def test_histogram(regions):
    labels, index = REGIONS[regions]
    if regions == "bytes":
        index = index[:2]
    actual, expected = both("histogram", sample(SHAPE, "b"), -50, 70, 6, labels, index)
    for ours, theirs in zip(actual, expected, strict=True):
        np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize("regions", ["whole", "positive", "one", "many", "sparse"])
def test_labeled_comprehension(regions):
    def weigh(values, positions):
        return (values * positions).sum()

    arguments = (sample(SHAPE, "i"), *REGIONS[regions], weigh, "q", -1, True)
    np.testing.assert_array_equal(*both("labeled_comprehension", *arguments))


def test_nothing_to_measure():
    image, labels = cp.ones(4, "f"), cp.ones(4, "i")
    for name in (
        "sum",
        "mean",
        "variance",
        "minimum",
        "median",
        "maximum_position",
        "center_of_mass",
    ):
        assert len(getattr(ndimage, name)(image, labels, labels[:0])) == 0
        assert len(getattr(ndimage, name)(image[:0], labels[:0], labels)) == 4
    assert ndimage.histogram(image, 0, 1, 2, labels, 7) is None
    with pytest.raises(ValueError, match=r"zero-size|empty"):
        ndimage.minimum(image, labels, 7)
