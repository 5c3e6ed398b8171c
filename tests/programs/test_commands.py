"""`python -m clpy --profile`, `--trace` and `cache`."""

import itertools
import json

import pytest
from support import run_python

PROGRAM = """\
import os, sys
import cupy as cp
os.chdir(os.pardir)
x = cp.arange(1000, dtype="f")
for _ in range(3):
    cp.cuda.nvtx.RangePush('a "step"\\n</script>')
    y = cp.sin(x)  # "é" \x1b[2J
    print(int((y * y).sum()))
    cp.cuda.nvtx.RangePop()
sys.exit(int(sys.argv[1]))
"""


def test_a_profile_names_each_fused_line_and_its_trace_keeps_text(tmp_path):
    script = tmp_path / "my: scrïpt.py"
    script.write_text(PROGRAM, "utf-8-sig", newline="\r\n")
    options = ["--profile", "--trace", "a trace.json"]
    result = run_python("-m", "clpy", *options, script.name, 3, cwd=tmp_path, check=False)
    assert (result.returncode, result.stdout.split()) == (3, ["499"] * 3)
    rows = [row.strip() for row in result.stderr.splitlines()]
    sine_line = f'{script}:7  y = cp.sin(x)  # "é" \\x1b[2J'
    sum_line = f"{script}:8  print(int((y * y).sum()))"
    assert (sine_line, sum_line) in itertools.pairwise(rows)
    assert "\x1b" not in result.stderr

    events = json.loads((tmp_path / "a trace.json").read_text())["traceEvents"]
    spans = [event for event in events if event["ph"] == "X"]
    steps = [span for span in spans if span["name"] == 'a "step"\n</script>']
    sums = [span for span in spans if "sin_multiply" in span["name"]]
    assert sums[0]["args"]["lines"][-1] == sum_line
    assert len(steps) == len(sums) == 3
    assert all(step["ts"] < total["ts"] for step, total in zip(steps, sums, strict=True))
    for earlier, later in itertools.pairwise(span for span in spans if span["pid"] == 1):
        assert earlier["ts"] + earlier["dur"] <= later["ts"]


def test_a_program_that_fails_is_still_profiled():
    code = "import cupy; cupy.ones(3).get(); 1 / 0"
    result = run_python("-m", "clpy", "--profile", "-c", code, check=False)
    assert result.returncode == 1
    assert "ZeroDivisionError" in result.stderr and "launches   1" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--profile"], "usage"),
        (["cache", "clean"], "usage"),
        (["--trace", "t.json", "--profile", "absent.py"], "no such file"),
        (["--trace", "t.json", "absent.py"], "no such file"),
        (["--trace", "absent/t.json", "a.py"], "can't write a trace"),
        (["--trace", "a.py", "a.py"], "the trace's file first"),
    ],
)
def test_bad_arguments_run_and_write_nothing(tmp_path, arguments, cause):
    (tmp_path / "a.py").write_text("print('ran')")
    result = run_python("-m", "clpy", *arguments, cwd=tmp_path, check=False)
    assert (result.returncode, result.stdout) == (2, "") and cause in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["print('ran')"]


def test_clearing_the_cache_removes_only_our_files(tmp_path):
    def command(*arguments):
        return run_python("-m", "clpy", *arguments, CLPY_CACHE_DIR=tmp_path).stdout

    foreign = {tmp_path / name for name in ("notes.txt", "model.clpy", "partial results.clpy")}
    for path in foreign:
        path.write_text("mine")
    assert command("cache") == f"{tmp_path}: 0 entries, 0 B\n"
    command("-c", "import cupy; cupy.ones(3, 'f').data.ptr")
    count = len(list(tmp_path.iterdir())) - len(foreign)
    assert count > 0 and f": {count} entr" in command("cache")
    assert command("cache", "clear").startswith(f"Removed {count} entr")
    assert set(tmp_path.iterdir()) == foreign


def test_a_folder_runs_with_the_path_that_python_gives_it(tmp_path):
    (tmp_path / "__main__.py").write_text("import sys; print(sys.path)")
    assert run_python("-m", "clpy", tmp_path).stdout == run_python(tmp_path).stdout
