"""Choosing devices and masking capabilities."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from support import masked, run_code, run_python

import clpy as cp


def test_info_lists_the_chosen_device():
    output = run_python("-m", "clpy", "info").stdout
    assert f"Device 0: {cp.cuda.Device().name}" in output
    assert "fp64" in output and "max_buffer_size" in output


def test_a_device_is_chosen_by_any_part_of_its_name():
    name = cp.cuda.Device().name
    assert name[1:-1] in run_code("print(cp.cuda.Device().name)", CLPY_DEVICE=name[1:-1].swapcase())
    result = run_python("-m", "clpy", "info", check=False, CLPY_DEVICE="abacus")
    assert result.returncode == 1
    assert "CLPY_DEVICE=abacus matches none of" in result.stderr and name in result.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="hides the drivers through Linux's loader")
def test_with_no_device_the_error_says_what_to_install(tmp_path):
    if (
        cp.cuda.Device().capabilities["unified_memory"] is False
        and "NVIDIA" in cp.cuda.Device().name
    ):
        pytest.skip("NVIDIA's driver is found without the loader's list")
    code = f"import sys; sys.prefix = {str(tmp_path)!r}; import clpy; clpy.ones(1)"
    hidden = {"OCL_ICD_VENDORS": tmp_path, "VIRTUAL_ENV": tmp_path, "CONDA_PREFIX": tmp_path}
    result = run_python("-c", code, check=False, PYTHONUSERBASE=tmp_path, **hidden)
    assert "no OpenCL device was found" in result.stderr and "For the CPU:" in result.stderr


def test_importing_touches_no_driver():
    assert run_code("print('imported')", CLPY_DEVICE="abacus") == "imported"


def test_a_mask_only_takes_away():
    code = """
        has = cp.cuda.Device().capabilities
        print(has["fp16"], has["max_group_size"], has["local_memory"] < 2**40)
        """
    mask = masked(f"fp16=0,max_group_size=64,local_memory={2**50}")
    assert run_code(code, CLPY_MASK=mask) == "False 64 True"
    for mask, cause in [
        ("fp65=0", "no capability 'fp65'"),
        ("schedule=tpu", "tpu"),
        ("fp64=x", "'x'"),
    ]:
        assert cause in run_python("-m", "clpy", "info", check=False, CLPY_MASK=mask).stderr


@pytest.mark.portable
@pytest.mark.parametrize("size", [100, 100_003])
def test_without_fp64_no_double_precision_code_is_built(size, tmp_path):
    code = f"""
        with cp.profile() as profile:
            x, n = cp.linspace(0, 1, {size}, dtype="f"), cp.arange({size}, dtype="i")
            z = cp.exp(x * 0.5j) / 3 + cp.arange({size}, dtype="f")
            results = x.mean(), x.std(), abs(z).max(), (n // 3).sum(), x.astype("e") + 1.5
        print(bool(profile.builds), any("f64_" in build.source for build in profile.builds))
        print(round(results[0].item(), 4), cp.linspace(0, 1, 3, dtype="f").tolist())
        print(not any(launch.software_float64 for launch in profile.kernels))
        """
    output = run_code(code, CLPY_MASK=masked("fp64=0,fp16=0"))
    assert output.splitlines() == ["True False", "0.5 [0.0, 0.5, 1.0]", "True"]


@pytest.mark.skipif(not Path(sys.prefix, "lib/libintelocl.so").exists(), reason="needs that driver")
def test_intels_runtime_works_from_a_folder_with_a_space(tmp_path):
    libraries, moved = Path(sys.prefix, "lib"), tmp_path / "my project" / "lib"
    moved.mkdir(parents=True)
    for path in libraries.iterdir():
        (shutil.copy if path.name == "libintelocl.so" else os.symlink)(path, moved / path.name)
    code = f"""import sys, numpy
sys.prefix = {str(moved.parent)!r}
import clpy
print(clpy.arange(4).sum())"""
    for _ in range(2):
        done = run_python("-c", code, CLPY_DEVICE="intel", XDG_CACHE_HOME=tmp_path / "cache")
        assert done.stdout == "6\n"
    assert len(list(tmp_path.glob("cache/clpy-drivers/*"))) == 1
