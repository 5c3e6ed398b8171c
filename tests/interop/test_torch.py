"""DLPack with PyTorch, which is too large for the `interop` extra. These skip without it."""

import numpy as np
import pytest
from support import assert_matches, every_dtype, sample

import clpy as cp

torch = pytest.importorskip("torch")
pytestmark = pytest.mark.skipif(
    cp.empty(1).__dlpack_device__() != (1, 0), reason="the device has memory of its own"
)


@every_dtype
def test_every_dtype_crosses_without_a_copy(dtype):
    host = sample((4, 6), dtype.name)
    ours = cp.asarray(host)[1:, ::2].T
    tensor = torch.from_dlpack(ours)
    np.testing.assert_array_equal(tensor.numpy(), host[1:, ::2].T, strict=True)
    assert cp.shares_memory(cp.from_dlpack(tensor), ours)
    assert_matches(cp.from_dlpack(torch.tensor(host).T[2:]), host.T[2:])


def test_bfloat16_crosses():
    pytest.importorskip("ml_dtypes")
    tensor = torch.arange(4, dtype=torch.bfloat16)
    assert torch.equal(torch.from_dlpack(cp.from_dlpack(tensor) * 2), tensor * 2)


@pytest.mark.parametrize("owner", ["clpy", "torch"])
def test_each_side_sees_the_others_writes(owner):
    if owner == "clpy":
        tensor = torch.from_dlpack(ours := cp.ones(100_000, "f"))
    else:
        ours = cp.from_dlpack(tensor := torch.ones(100_000))
    before = ours * 2
    tensor += 1
    ours *= 3
    assert (tensor == 6).all() and (before == 2).all()


def test_a_training_step_updates_our_weights():
    weights = cp.zeros(3, "f")
    parameter = torch.nn.Parameter(torch.from_dlpack(weights))
    (parameter * torch.from_dlpack(cp.arange(3, dtype="f"))).sum().backward()
    torch.optim.SGD([parameter], lr=1).step()
    assert weights.tolist() == (-cp.from_dlpack(parameter.grad)).tolist() == [0, -1, -2]


def test_bare_capsules_cross():
    assert cp.from_dlpack(torch.utils.dlpack.to_dlpack(torch.arange(3))).tolist() == [0, 1, 2]
    assert torch.from_dlpack(cp.arange(3).__dlpack__()).tolist() == [0, 1, 2]
