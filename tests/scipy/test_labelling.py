"""`label`, `find_objects` and `value_indices` against SciPy's."""

import numpy as np
import pytest
import scipy.ndimage
from support import assert_matches, sample

import clpy as cp
from clpyx.scipy import ndimage


def check(image, structure=None):
    labels, count = ndimage.label(cp.asarray(image), structure)
    expected, expected_count = scipy.ndimage.label(image, structure)
    assert count == expected_count
    assert_matches(labels, expected)


@pytest.mark.portable
@pytest.mark.parametrize(
    "shape", [(200,), (40, 64), (37, 131), (70, 1), (9, 1, 33), (6, 7, 65), (4, 3, 5, 2), (1, 1)]
)
def test_any_structure(shape):
    random = np.random.default_rng(len(shape))
    for density in (0.1, 0.45, 0.6, 0.95):
        image = random.random(shape) < density
        check(image)
        check(image, np.ones((3,) * len(shape)))
        for _ in range(5):
            half = random.random((3,) * len(shape)) < 0.6 / len(shape)
            check(image, half | np.flip(half))


@pytest.mark.portable
def test_components_that_many_work_items_share():
    random = np.random.default_rng(0)
    check(random.random((700, 900)) < 0.593)
    check(random.random((60, 70, 200)) < 0.1, np.ones((3, 3, 3)))
    snake = np.zeros((1001, 500), bool)
    snake[:, ::2] = snake[0, 1::4] = snake[-1, 3::4] = True
    check(snake)


def test_what_counts_as_an_element():
    check(np.array([0.5, -0.0, np.nan, 0, -1], "f"))
    check(np.array([256, 0, 1, 1 << 40]))
    check(sample((30, 70), "b") // 40 * 64)
    for image in (np.ones(()), np.zeros(()), np.ones((0, 4)), np.zeros((5, 5))):
        check(image.astype("f"))
    host = sample((40, 90), "?")
    assert_matches(
        ndimage.label(cp.asarray(host)[::-2, 3:].T)[0], scipy.ndimage.label(host[::-2, 3:].T)[0]
    )


def test_outputs():
    host = sample((50, 60), "?").astype("H")
    image, (expected, count) = cp.asarray(host), scipy.ndimage.label(host, output="H")
    assert_matches(ndimage.label(image, output="f")[0], expected.astype("f"))
    with pytest.raises(ValueError, match="bit-depth"):
        ndimage.label(image, output="b")
    with pytest.raises(ValueError, match="equal to 3"):
        ndimage.label(image, np.ones((3, 5)))
    assert ndimage.label(image, output=image) == count
    assert_matches(image, expected)


@pytest.mark.parametrize("shape", [(), (50,), (1, 9), (23, 31), (5, 6, 7)])
@pytest.mark.parametrize("dtype", "bI?")
def test_find_objects(shape, dtype):
    labels = np.asarray(abs(sample(shape, dtype)) if shape == () else sample(shape, dtype))
    for max_label in (0, 1, 120):
        expected = scipy.ndimage.find_objects(labels, max_label or int(labels.max()))
        assert ndimage.find_objects(cp.asarray(labels), max_label) == expected


def test_find_objects_of_nothing():
    assert ndimage.find_objects(cp.zeros((3, 4), "i")) == []
    assert ndimage.find_objects(cp.zeros((0, 4), "i"), 2) == [None, None]


@pytest.mark.parametrize("shape", [(0,), (40,), (6, 7, 8)])
def test_value_indices(shape):
    values = sample(shape, "q") // 20 * 1000
    expected = scipy.ndimage.value_indices(values, ignore_value=0) if values.size else {}
    actual = ndimage.value_indices(cp.asarray(values), ignore_value=0)
    assert list(actual) == list(expected)
    for value, indices in actual.items():
        assert_matches(cp.stack(indices), np.stack(expected[value]))
