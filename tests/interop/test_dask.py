"""Our arrays as the chunks of `dask.array`, in one process."""

import textwrap

import dask
import dask.array as da
import numpy as np
import pytest
from dask.base import tokenize
from dask.sizeof import sizeof
from distributed.protocol import deserialize, serialize
from support import DTYPES, assert_matches, run_python, sample

import clpy as cp

HOST = sample((12, 12), "d")

OPERATIONS = {
    "arithmetic": lambda x: da.sin(x) * x.T + 1,
    "moments": lambda x: x.mean(0) + x.std(1) + da.nanmean(x, 0) + da.nanvar(x),
    "argmax": lambda x: x.argmax(0),
    "unique": lambda x: da.unique(x.round()),
    "cumsum": lambda x: x.cumsum(1),
    "concatenate": lambda x: da.concatenate([x, da.stack([x, x])[1]], 1).rechunk(7),
    "tensordot": lambda x: da.tensordot(x, x, 1) + x @ x,
    "einsum": lambda x: da.einsum("ij,kj->ik", x, x),
    "take": lambda x: x[[7, 1, 11, 1]],
    "mask": lambda x: x[x > 0],
    "percentile": lambda x: da.percentile(x.ravel().rechunk(-1), [20, 50]),
    "overlap": lambda x: x.map_overlap(lambda c: np.roll(c, 1, 0), 1, boundary="reflect"),
    "qr": lambda x: abs(da.linalg.qr(x[:, :3].rechunk((6, 3)))[1]),
    "solve": lambda x: da.linalg.solve(x @ x.T + 9 * (x == x), x[0], assume_a="pos"),
    "like": lambda x: da.ones_like(x) + da.tril(x),
}


@pytest.mark.parametrize("name", OPERATIONS)
def test_chunks_stay_on_the_device(name):
    ours, theirs = (OPERATIONS[name](da.from_array(a, 4)) for a in (cp.asarray(HOST), HOST))
    assert_matches(ours.compute(), theirs.compute(), ulps=1000, scale=10)


def test_tokens_follow_the_contents():
    x = cp.arange(5)
    token = tokenize(x)
    assert token == tokenize(cp.arange(5)) != tokenize(np.arange(5))
    x[2] = 0
    assert tokenize(x) != token


def test_sizing_a_result_starts_its_work():
    with cp.profile() as profile:
        assert sizeof(cp.arange(1000, dtype="f") * 2) == 4000
    assert (profile.launches, profile.downloads) == (1, 0)


def test_elements_travel_as_frames():
    for host in (sample((30, 20), dtype).T for dtype in DTYPES):
        header, frames = serialize(cp.asarray(host))
        assert (header["serializer"], frames[0].nbytes) == ("dask", host.nbytes)
        assert_matches(deserialize(header, frames), host)


def test_dask_may_be_imported_first_and_cupy_need_not_be_us():
    code = """
        import dask.array as da, distributed.protocol as protocol, clpy as cp
        x = cp.ones(4)
        total = (x + da.from_array(x, 2)).mean().compute()
        print(type(total).__module__, total, protocol.serialize(x)[0]["serializer"])
    """
    result = run_python("-c", textwrap.dedent(code), CLPY_NOT_HOOK_CUPY=1)
    assert result.stdout.split() == ["clpy", "2.0", "dask"]


def test_dasks_cupy_backend_makes_our_arrays():
    with dask.config.set({"array.backend": "cupy"}):
        x = da.ones(6, chunks=2) + da.random.default_rng(1).random(6, chunks=2)
    values = x.compute()
    assert isinstance(values, cp.ndarray) and ((values > 1) & (values < 2)).all()
    np.testing.assert_array_equal(x.to_backend("numpy").compute(), values.get())
