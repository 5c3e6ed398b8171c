"""The Euclidean distance transform against SciPy's."""

import numpy as np
import pytest
import scipy.ndimage
from support import assert_matches

import clpy as cp
from clpyx.scipy.ndimage import distance_transform_edt


def check(image, sampling=None):
    actual = distance_transform_edt(cp.asarray(image), sampling, True, True)
    expected = scipy.ndimage.distance_transform_edt(image, sampling, True, True)
    assert_matches(actual[0], expected[0], 4)
    assert_matches(actual[1], expected[1])


@pytest.mark.parametrize(
    "shape",
    [(90,), pytest.param((33, 47), marks=pytest.mark.portable), (40, 1), (9, 20, 3), (4, 5, 6, 7)],
)
def test_distances_and_ties(shape):
    random = np.random.default_rng(len(shape))
    for density in (0, 0.5, 0.95, 0.995):
        image = random.random(shape) < density
        image.flat[image.size // 3] = False
        for sampling in (None, 1.5, [2, 0.5, 1, 3][: len(shape)]):
            check(image, sampling)


def test_images_with_no_zero_or_no_element():
    distances = distance_transform_edt(cp.ones((4, 5), "B"), (2, 3), float64_distances=False)
    expected = scipy.ndimage.distance_transform_edt(np.ones((4, 5)), (2, 3))
    assert_matches(distances, expected.astype("f"), 4)
    for shape in [(0,), (0, 3), (30, 0)]:
        assert distance_transform_edt(cp.ones(shape, bool), float64_distances=False).shape == shape


def test_distances_whose_squares_pass_32_bits():
    image = np.ones((2, 70_000), bool)
    image[0, 0] = image[1, 1] = False
    check(image)


def test_arrays_to_fill():
    host = (np.random.default_rng(0).random((12, 13)) < 0.8).astype("f")
    image, indices = cp.asarray(host), cp.empty((2, 12, 13), "q")
    distance_transform_edt(image, None, True, True, image, indices, float64_distances=False)
    expected = scipy.ndimage.distance_transform_edt(host, return_indices=True)
    assert_matches(image, expected[0].astype("f"), 4)
    assert_matches(indices, expected[1].astype("q"))
    with pytest.raises(RuntimeError, match="return_indices"):
        distance_transform_edt(image, indices=indices)
    with pytest.raises(ValueError, match="sampling"):
        distance_transform_edt(image, (1, 0))
