"""`python -m clpy` and the `import cupy` hook."""

import importlib.util
import textwrap

import pytest
from support import run_python

PROGRAM = """\
# Größen: ± 1
import sys
import cupy as cp
print(cp.__name__, (cp.arange(4) ** 2).sum(), sys.argv[1:], __name__)
"""


@pytest.fixture
def real_cupy(tmp_path):
    """A folder that holds another package called cupy."""
    package = tmp_path / "site" / "cupy"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text("is_real = True")
    return package.parent


@pytest.mark.parametrize(
    "saved", [str.encode, lambda s: s.replace("\n", "\r\n").encode("utf-8-sig")]
)
def test_a_script_runs_unchanged(tmp_path, saved, real_cupy):
    script = tmp_path / "my programs" / "main.py"
    script.parent.mkdir()
    script.write_bytes(saved("import beside\n" + PROGRAM))
    script.with_name("beside.py").touch()
    output = run_python("-m", "clpy", script, "-m", "x y", PYTHONPATH=real_cupy).stdout
    assert output.strip() == "clpy 14 ['-m', 'x y'] __main__"


def test_a_module_runs(tmp_path):
    (tmp_path / "job.py").write_text(PROGRAM, "utf-8")
    output = run_python("-m", "clpy", "-m", "job", "a", cwd=tmp_path).stdout
    assert output.strip() == "clpy 14 ['a'] __main__"


def test_child_processes_get_the_alias_and_their_own_sitecustomize(tmp_path, real_cupy):
    (real_cupy / "sitecustomize.py").write_text("marker = 'kept'")
    script = tmp_path / "main.py"
    script.write_text(
        textwrap.dedent("""
        import multiprocessing, subprocess, sys
        import cupy as cp

        def double(x):
            return x * 2

        if __name__ == "__main__":
            code = "import cupy, sitecustomize; print(cupy.__name__, sitecustomize.marker)"
            subprocess.run([sys.executable, "-c", code], check=True)
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                print(pool.apply(double, [cp.arange(3)]))
        """)
    )
    output = run_python("-m", "clpy", script, PYTHONPATH=real_cupy).stdout
    assert output.splitlines() == ["clpy kept", "[0 2 4]"]


def test_every_submodule_is_the_same_object():
    code = """
        import cupy.cuda.device, cupyx, clpy, clpyx, importlib.util
        from cupy.cuda.memory import OutOfMemoryError
        assert cupy is clpy and cupyx is clpyx and cupy.cuda.device is clpy.cuda.device
        assert OutOfMemoryError is clpy.cuda.memory.OutOfMemoryError
        assert clpy.cuda.__spec__.name == "clpy.cuda" and cupy.ndarray.__module__ == "clpy"
        assert importlib.util.find_spec("cupy.missing") is None
        print("same")
        """
    assert run_python("-m", "clpy", "-c", textwrap.dedent(code)).stdout.strip() == "same"


def test_failures_look_like_pythons_own(tmp_path):
    script = tmp_path / "main.py"
    for body in ("raise KeyError('k')", "import sys; sys.exit(7)", "def broken(:"):
        script.write_text(body)
        ours, plain = (run_python(*how, script, check=False) for how in (["-m", "clpy"], []))
        assert (ours.returncode, ours.stderr) == (plain.returncode, plain.stderr)
    missing = run_python("-m", "clpy", tmp_path / "none.py", check=False)
    assert missing.returncode == 2 and "none.py" in missing.stderr
    assert "usage" in run_python("-m", "clpy", check=False).stderr


def test_the_hook_stands_back_for_a_real_cupy(real_cupy):
    code = "import clpy, cupy; print(cupy is clpy)"
    assert run_python("-c", code, PYTHONPATH=real_cupy).stdout.strip() == "False"
    if importlib.util.find_spec("cupy").origin == importlib.util.find_spec("clpy").origin:
        assert run_python("-c", code).stdout.strip() == "True"
        disabled = run_python("-c", code, check=False, CLPY_NOT_HOOK_CUPY=1)
        assert "No module named 'cupy'" in disabled.stderr
