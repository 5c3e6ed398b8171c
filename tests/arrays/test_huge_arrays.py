"""Arrays whose positions do not fit 32 bits."""

import pytest
from support import CAPABILITIES

import clpy as cp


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
