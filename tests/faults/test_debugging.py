"""Check mode, and every example of docs/debugging.md as it is written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import run_code, run_python

PAGE = (Path(__file__).parents[2] / "docs" / "debugging.md").read_text()
EXAMPLES = re.findall(r"```python\n(.*?)```\s*```console\n(.*?)```", PAGE, re.DOTALL)
assert len(EXAMPLES) == PAGE.count("```python")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")
@pytest.mark.parametrize("program, session", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_page_shows_what_happens(program, session, tmp_path):
    if "oclgrind" in session and not Path("/usr/lib/oclgrind").exists():
        pytest.skip("needs Oclgrind")
    (tmp_path / "program.py").write_text(program)
    lines = session.splitlines()
    output = subprocess.run(
        "\n".join(line[2:] for line in lines if line.startswith("$ ")),
        shell=True,
        cwd=tmp_path,
        env=os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ).stdout
    assert all(line in output for line in lines if not line.startswith("$ ")), output


def test_in_check_mode_each_operation_runs_and_fails_at_its_own_line():
    code = """
        import traceback
        x = cp.ones(1 << 20, "f")
        with cp.profile() as profile:
            x[1:] = x[1:] * 2 + 1
            x.sum()
        lines = [launch.line.split(":")[-1] for launch in profile.kernels]
        print(lines.count("5"), "6" in lines)
        cp.get_default_memory_pool().free_all_blocks()
        cp.get_default_memory_pool().set_limit(6 << 20)
        try:
            y = x + 1
        except MemoryError as error:
            print(traceback.extract_tb(error.__traceback__)[0].lineno, x[:2])
        """.replace("\n", "", 1)
    assert run_code(code, CLPY_CHECK=1).splitlines() == ["3 True", "12 [1. 3.]"]


def test_in_check_mode_a_failure_of_the_driver_comes_at_its_own_line(run_with_faults):
    code = """
        x = cp.ones(5, "i")
        driver.fail(b"lost", 0, -5)
        try:
            x + 1
        except RuntimeError:
            print(x * 2)
        """
    assert run_with_faults(code, CLPY_CHECK=1) == "[2 2 2 2 2]"


@pytest.mark.skipif(sys.platform != "linux", reason="crashes a driver that runs in the process")
def test_in_check_mode_a_crash_names_its_line():
    code = """import clpy as cp
wild = cp.RawKernel("kernel void k(global int *x) { x[1L << 59] = 1; }", "k", backend="opencl")
wild((1,), (1,), (cp.empty(1, "i"),))
print("survived")"""
    result = run_python("-c", code, check=False, CLPY_CHECK=1, CLPY_DEVICE="intel(r) opencl")
    if "matches none" in result.stderr:
        pytest.skip("needs Intel's runtime")
    assert not result.stdout and '"<string>", line 3' in result.stderr


@pytest.mark.parametrize("name, value", [("CLPY_CHECK", "maybe"), ("CLPY_DUMP_DIR", os.devnull)])
def test_a_bad_setting_is_named(name, value):
    result = run_python("-c", "import clpy; clpy.ones(9).get()", check=False, **{name: value})
    assert f"{name}={value}: " in result.stderr
