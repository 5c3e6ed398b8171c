"""Graphs that are deep or wide, and positions beyond 32 bits."""

import numpy as np
import pytest
from support import CAPABILITIES

import clpy as cp


@pytest.mark.portable
def test_a_very_long_chain_runs_and_drops():
    for read in (True, False):
        x = cp.zeros((), "i")
        for _ in range(200_000):
            x = x + 1
        assert not read or x == 200_000


@pytest.mark.portable
def test_more_operands_than_a_kernel_takes():
    arrays = [cp.asarray(np.full((4, 6), k, "i"))[::2, ::3] for k in range(300)]
    assert sum(arrays).tolist() == (sum(arrays[:150]) + sum(arrays[150:])).tolist()
    assert sum(arrays).tolist() == [[44850] * 2] * 2


@pytest.mark.portable
def test_positions_beyond_32_bits():
    wide = cp.asarray([0, 0, 0, 1], "b")[:, None]._broadcast_to((4, 2**30 + 2))
    assert wide.argmax().item() == 3 * (2**30 + 2)


def test_an_enormous_count_ends_at_once():
    a = cp.ones((4, 4), "f")
    assert cp.diff(a, 2**62).shape == (4, 0)
    with pytest.raises(np.exceptions.AxisError):
        cp.tensordot(a, a, 2**30)
    with pytest.raises(ValueError, match="too big"):
        cp.array_split(a, 2**62)


@pytest.mark.skipif(
    CAPABILITIES["max_buffer_size"] < 2**31 + 2**20 or CAPABILITIES["global_memory"] < 2**33,
    reason="the device is too small",
)
def test_more_than_two_billion_elements():
    a = cp.zeros(2**31 + 8, "int8")
    a[-1] = 1
    assert a.cumsum(dtype="int8")[-2:].tolist() == [0, 1]
    assert cp.flatnonzero(a.view(bool)).tolist() == [2**31 + 7]
    assert int(a.argmax()) == 2**31 + 7
    assert a[[-1, 7]].tolist() == [1, 0]
    del a
    cp.get_default_memory_pool().free_all_blocks()
