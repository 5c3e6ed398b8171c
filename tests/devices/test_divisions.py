"""The ways in which the GPU schedule divides large jobs, each with a ragged end."""

import numpy as np
import pytest
from support import CAPABILITIES, LARGE, assert_like_numpy, sample

pytestmark = [
    pytest.mark.portable,
    pytest.mark.skipif(CAPABILITIES["schedule"] != "gpu", reason="they are a GPU's forms"),
]

# From here, a work-item of a map takes several elements.
SIZE = max(LARGE, 9000 * CAPABILITIES["compute_units"])


def in_place(xp, x):
    x[:, 1:] += 3
    x[1:] *= 2
    return x


def scatter(xp, x):
    flat = x.ravel()
    result = xp.zeros_like(flat)
    result[xp.arange(x.size, dtype="i")[::-1]] = flat + 1
    return result


CASES = {
    "stencil": (101, lambda xp, x: x[1:-1, 2:] - x[:-2, 1:-1] + x[2:, :-2]),
    "in place": (101, in_place),
    "bytes": (101, lambda xp, x: x.astype("b").cumsum(0, "b").ravel() + 1),
    "scatter": (7, scatter),
    "roll": (102, lambda xp, x: xp.roll(x, (1, -3), (0, 1))),
    "squares": (101, lambda xp, x: x.T.copy()),
    "thin transpose": (3, lambda xp, x: x.T.copy()),
    "short aligned rows": (8, lambda xp, x: (x + x[0], x.max(1), x.argmin(1))),
    "short ragged rows": (13, lambda xp, x: (x.sum(1), x.argmax(1))),
    "columns": (21, lambda xp, x: (x.sum(0), x.argmin(0))),
    "vector by matrix": (300, lambda xp, x: x[:, 0].copy() @ x),
    "unaligned total": (101, lambda xp, x: (x[1:, 1:].sum(), x.ravel()[:-2].min())),
}


@pytest.mark.parametrize("name", CASES)
def test_every_element_is_taken_once(name):
    columns, program = CASES[name]
    assert_like_numpy(program, sample((SIZE // columns + 3, columns), np.int32))
