"""Each method of multiplying, in a process that is made to use it, and tuning."""

import ctypes.util

import pytest
from support import CAPABILITIES, masked, run_code, run_python

COMPARE = """
    def check(dtype, m, n, k, order, batch=()):
        random = np.random.default_rng(m)
        a, b = (
            random.integers(-3, 4, batch + shape).astype(dtype, order) for shape in [(m, k), (k, n)]
        )
        x, y, out = cp.asarray(a), cp.asarray(b), cp.full((*batch, m, n + 1), np.nan, dtype)
        with cp.profile() as profile:
            cp.matmul(x, y, out=out[..., 1:])
        expected = (a.astype("D") @ b if dtype in "FD" else a.astype("d") @ b).astype(dtype)
        np.testing.assert_array_equal(out[..., 1:].get(), expected)
        assert np.isnan(out[..., 0].get()).all()
        return profile
"""


@pytest.mark.skipif(not ctypes.util.find_library("clblast"), reason="CLBlast is not installed")
def test_clblast():
    code = """
    for case in ("f", 50, 61, 33, "C"), ("f", 50, 61, 33, "F"), ("F", 9, 8, 7, "C", (3,)):
        print(any("CLBlast" in launch.name for launch in check(*case).kernels))
    """
    assert run_code(COMPARE + code, CLPY_BLAS="clblast").split() == ["True"] * 3


@pytest.mark.parametrize("dtype", "ed")
def test_matrix_units_or_their_emulation(dtype):
    if CAPABILITIES["max_group_size"] < 256:
        pytest.skip("the tiling needs groups of 256")
    if dtype == "d" and not CAPABILITIES["fp64"]:
        pytest.skip("matrix units take no software float64")
    code = f"""
    check("{dtype}", 67, 93, 45, "F")
    for case in (256, 256, 64, "C"), (24, 32, 2057, "C"):
        print(check("{dtype}", *case).kernels[0].name)
    """
    options = {"CLPY_BLAS": "matrix_units", "CLPY_MASK": masked("schedule=gpu")}
    assert run_code(COMPARE + code, **options).split() == ["on_matrix_units"] * 2


@pytest.mark.parametrize(
    "mask",
    [
        "schedule=gpu,local_memory=8192,max_group_size=64",
        "vector_bytes=32",
        "vector_bytes=16,compute_units=1",
    ],
)
def test_smaller_devices(mask):
    code = """
    print(check("f", 150, 170, 530, "F").launches)
    """
    assert run_code(COMPARE + code, CLPY_MASK=masked(mask)) == "1"


def test_a_bad_setting_is_named():
    result = run_python(
        "-c",
        "import clpy as cp; cp.eye(2, dtype='f') @ cp.eye(2, dtype='f')",
        check=False,
        CLPY_BLAS="fast",
    )
    assert "CLPY_BLAS=fast: use own" in result.stderr


def test_tuning_is_kept_until_it_is_forgotten(tmp_path):
    options = {"CLPY_CACHE_DIR": tmp_path, "CLPY_MASK": masked("fp64=0"), "CLPY_BLAS": "own"}
    report = run_python("-m", "clpy", "tune", **options).stdout
    assert "float32" in report and str(tmp_path) in report

    def is_tuned():
        return any(b'"default_seconds"' in entry.read_bytes() for entry in tmp_path.iterdir())

    assert is_tuned()
    code = """
    print(check("f", 256, 256, 256, "C").launches)
    """
    assert run_code(COMPARE + code, **options | {"CLPY_BLAS": ""}) == "1"
    run_python("-m", "clpy", "tune", "--forget", **options)
    assert not is_tuned()
