"""The benchmark programs give NumPy's answers. Nothing here is timed."""

from pathlib import Path

from support import run_python

ROOT = Path(__file__).parents[2]


def test_every_program_agrees_with_numpy():
    output = run_python("-m", "benchmarks", "--size=50000", "--repeats=1", cwd=ROOT).stdout
    assert "geometric mean" in output


def test_measuring_the_targets_stops_on_time():
    command = "-m", "benchmarks.targets", "--size=5000", "--seconds=0"
    output = run_python(*command, cwd=ROOT).stdout
    assert "Whole programs, peak memory: geometric mean" in output
    assert "on 1 of" in output and "on 2 of" not in output
    assert "FAILED" not in output
