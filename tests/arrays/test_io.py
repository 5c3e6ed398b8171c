"""Files and text, which must be exactly NumPy's."""

import io

import numpy as np
import pytest
from support import assert_matches, every_dtype, sample

import clpy as cp


@pytest.mark.portable
@every_dtype
@pytest.mark.parametrize(
    "view", [lambda a: a, lambda a: a.T, lambda a: a[::-1, 1], lambda a: a[0, 0]]
)
def test_npy_files_are_numpys(dtype, view):
    host, ours, theirs = sample((3, 4), dtype), io.BytesIO(), io.BytesIO()
    cp.save(ours, view(cp.asarray(host)))
    np.save(theirs, view(host))
    assert ours.getvalue() == theirs.getvalue()
    assert_matches(cp.load(io.BytesIO(theirs.getvalue())), view(host))


@pytest.mark.parametrize("save", [cp.savez, cp.savez_compressed])
def test_archives(save, tmp_path):
    a, b = sample((2, 3), "f"), sample(5, "h")
    save(tmp_path / "both", cp.asarray(a), named=cp.asarray(b), host=b)
    with cp.load(tmp_path / "both.npz") as archive:
        assert sorted(archive) == ["arr_0", "host", "named"] and "other" not in archive
        for name, expected in {"arr_0": a, "named": b, "host": b}.items():
            assert_matches(archive[name], expected)


def test_mapped_and_byte_swapped_files(tmp_path):
    np.save(tmp_path / "big.npy", np.arange(5, dtype=">i4"))
    assert_matches(cp.load(tmp_path / "big.npy", mmap_mode="r"), np.arange(5, dtype="i"))


def test_pickles_are_loaded_only_on_request():
    pickled = cp.arange(3).dumps()
    with pytest.raises(ValueError, match="pickle"):
        cp.load(io.BytesIO(pickled))
    assert_matches(cp.load(io.BytesIO(pickled), allow_pickle=True), np.arange(3))


def test_text_and_raw_bytes(tmp_path):
    host = sample((4, 3), "f")
    cp.savetxt(tmp_path / "table", cp.asarray(host), delimiter=",")
    assert_matches(cp.loadtxt(tmp_path / "table", "f", delimiter=","), host)
    assert_matches(cp.genfromtxt(["1,,3"], "f", delimiter=","), np.float32([1, np.nan, 3]))
    assert_matches(cp.fromstring("1 2", "h", sep=" "), np.int16([1, 2]))
    cp.asarray(host).tofile(tmp_path / "raw")
    assert_matches(cp.fromfile(tmp_path / "raw", "f", offset=12), host[1:].ravel())
    assert_matches(cp.frombuffer(host.tobytes(), "f", count=3), host[0])


@pytest.mark.parametrize("dtype", "?bqefF")
@pytest.mark.parametrize("shape", [(), (0, 3), (5,), (1001,), (7, 8, 9, 6), (2, 700)])
@pytest.mark.parametrize(
    "options",
    [{}, {"edgeitems": 1, "threshold": 0}, {"edgeitems": 0}, {"linewidth": 48}, {"legacy": "1.13"}],
)
def test_printing(dtype, shape, options):
    device = cp.asarray(sample(shape, dtype)).T
    host = device.get()
    with np.printoptions(**options):
        for show in repr, str, format:
            assert show(device) == show(host)
        assert cp.array_repr(device, 60, 2, True) == np.array_repr(host, 60, 2, True)
        assert cp.array_str(device, 60, 2) == np.array_str(host, 60, 2)
        style = {"separator": "; ", "threshold": 4, "edgeitems": 2}
        assert cp.array2string(device, **style) == np.array2string(host, **style)


def test_printing_downloads_only_the_edges():
    a = cp.arange(4_000_000).reshape(2000, 2000)[::-1]
    with cp.profile() as profile:
        text = repr(a)
    assert text == repr(a.get())
    assert profile.downloads == 1 and profile.download_bytes <= 8 * 8 * a.itemsize


def test_single_numbers():
    x = cp.asarray(0.1, "f")
    assert (cp.format_float_positional(x), cp.format_float_scientific(x)) == ("0.1", "1.e-01")
    assert (cp.binary_repr(cp.asarray(-3), 4), cp.base_repr(cp.asarray(35), 36)) == ("1101", "Z")
