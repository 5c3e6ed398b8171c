"""Several processes on this machine: Dask's workers and MPI's ranks."""

import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from support import run_code, run_python

import clpy as cp

HERE = Path(__file__).parent


def test_a_cluster_of_two_survives_the_death_of_a_worker(tmp_path):
    # PoCL can show two devices. With any other driver, both workers may have the same.
    has_pocl = "Portable Computing Language" in "".join(cp._native.list_devices())
    devices = {"CLPY_DEVICE": "pocl", "POCL_DEVICES": "pthread pthread"} if has_pocl else {}
    report = json.loads(run_python(HERE / "cluster_job.py", tmp_path, **devices).stdout)
    assert report["devices"] == report["devices after"] == [0, 1 % report["count"]]
    assert report["count"] == 2 or not has_pocl
    assert report["restarted"] == 1
    for job in ("product", "rechunk 8", "rechunk 400", "sum"):
        assert report[job] == ["clpy", True], job


def test_mpi4py_takes_an_array_only_if_the_host_can_reach_it():
    code = """
        from mpi4py import MPI
        x, y = cp.arange(3) * 2, cp.zeros(3, int)
        try:
            MPI.COMM_SELF.Allreduce(x, y)
        except BufferError:
            y = "refused"
        print(y)
    """
    shares = cp.empty(1).__dlpack_device__() == (1, 0)
    assert run_code(code) == ("[0 2 4]" if shares else "refused")
    assert run_code(code, CLPY_MASK="unified_memory=0") == "refused"


def test_a_sum_across_ranks():
    launcher = shutil.which("mpiexec", path=sysconfig.get_path("scripts"))
    if launcher is None:
        pytest.skip("the mpich package is not installed")
    command = [launcher, "-n", "2", sys.executable, HERE.parents[1] / "examples/mpi_sum.py"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert result.stdout == "pi is 3.1415926536, from 2 ranks\n", result.stderr
