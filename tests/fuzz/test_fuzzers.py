"""Short runs of the fuzzers' commands, and what they do with a fault."""

from pathlib import Path

import pytest
from support import masked, run_python

from fuzz.arrays.running import check
from fuzz.calls.arguments import USUAL_ROUNDS
from fuzz.calls.routines import routines
from fuzz.campaign import Fuzzer, findings
from fuzz.shrinking import optional, plain, shrink

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("name", "count", "noun"),
    [("arrays", 60, "programs"), ("kernels", 60, "kernels"), ("parsers", 128, "inputs")],
)
def test_a_short_run_finds_nothing(name, count, noun):
    result = run_python("-m", f"fuzz.{name}", f"--count={count}", cwd=ROOT, check=False)
    assert result.stdout == f"# 0 of {count} {noun} failed\n"
    assert result.returncode == 0


def test_a_program_compiles_at_many_sizes():
    arguments = "-m", "fuzz.sizes", "--seed=16", "--count=16"
    result = run_python(*arguments, cwd=ROOT, CLPY_MASK=masked("interpret_up_to=0"))
    assert result.stdout == "# 0 of 16 programs failed\n"


@pytest.mark.parametrize(("turn", "count", "mask"), [(1, 45, "fp64=0"), (USUAL_ROUNDS, 400, "")])
def test_routines_are_consistent_and_refuse_bad_arguments(turn, count, mask):
    arguments = "-m", "fuzz.calls", f"--seed={turn * len(routines())}", f"--count={count}"
    result = run_python(*arguments, cwd=ROOT, check=False, CLPY_MASK=masked(mask))
    assert result.stdout.endswith(f"# 0 of {count} calls failed\n"), result.stdout


@pytest.mark.parametrize("name", ["arrays", "kernels", "parsers", "calls"])
def test_a_case_is_shown_as_a_script_that_runs(name):
    script = run_python("-m", f"fuzz.{name}", "--count=1", "--seed=3", "--show", cwd=ROOT).stdout
    assert "import" in script
    run_python("-c", script, cwd=ROOT)


def test_a_difference_from_numpy_is_a_fault():
    same, differs = check(["see(xp.ones(2))", "see(xp.full(2, len(xp.__name__)))"])
    assert same is None
    assert differs.kind.startswith("AssertionError")


def test_shrinking_keeps_only_what_the_fault_needs():
    terms = " + ".join(optional(f"f({optional(str(n), '0')})", "1") for n in range(10, 14))
    text = "".join(optional(f"{line};") for line in [*"abcdefg", terms, *"hijk"])
    assert plain(text).startswith("a;b;")
    assert shrink(text, lambda case: "c" in case and "12" in case, 60) == "c;1 + 1 + f(12) + 1;"


def test_a_crash_is_a_finding_and_the_run_goes_on():
    crash = "import os; os._exit(3)"
    fuzzer = Fuzzer("cases", ["", crash, ""].__getitem__, check, str, batch=3, patience=300)
    assert list(findings(fuzzer, range(3))) == [f"# Seed 1: crash\n# status 3\n{crash}"]
