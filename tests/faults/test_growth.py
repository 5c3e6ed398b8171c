"""A short run of `python -m benchmarks.soak`."""

import sys
from pathlib import Path

import pytest
from support import run_python


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_streams_events_addresses_plans_and_threads_leave_nothing_behind():
    # New expressions are left to the long run, since thousands of them are remembered.
    steps = "stream kernel transform thread pool transfer mistake profile unread".split()
    arguments = "-m", "benchmarks.soak", "--operations", 8000, "--only", *steps
    result = run_python(*arguments, check=False, cwd=Path(__file__).parents[2])
    assert result.stdout.endswith("Flat\n"), result.stdout + result.stderr
