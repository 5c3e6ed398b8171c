"""Runs a program with both libraries."""

import contextlib
import re
import warnings
from collections.abc import Callable, Iterator, Sequence

import numpy

from ..campaign import Fault, Outcomes
from .vocabulary import Names, for_clpy, for_numpy

_ROUGH_ULPS = 200
# NumPy adds down a column in order, so that is the error of its longest float64 sums.
_LONG_SUM_ERROR = 1e-10


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """Programs overflow and drop imaginary parts on purpose."""
    with warnings.catch_warnings(action="ignore"), numpy.errstate(all="ignore"):
        yield


class InvalidProgram(Exception):
    """NumPy does not run the program, as happens while one is shrunk."""


def compare(program: str, run: Callable[[str, Names], None] = exec) -> None:
    """Raises unless ClPy gives NumPy's dtypes, shapes and values. Zeros may differ in sign."""
    expected: list[tuple[numpy.ndarray, bool]] = []
    actual: list[numpy.ndarray] = []
    with quietly():
        try:
            exec(program, for_numpy(expected))
        except Exception as error:
            raise InvalidProgram(error) from error
        run(program, for_clpy(actual))
        for ours, (theirs, roughly) in zip(actual, expected, strict=True):
            assert ours.shape == theirs.shape, f"the shape is {ours.shape}, not {theirs.shape}"
            assert ours.dtype == theirs.dtype, f"the dtype is {ours.dtype}, not {theirs.dtype}"
            if roughly:
                tolerance = max(_ROUGH_ULPS * float(numpy.finfo(theirs.dtype).eps), _LONG_SUM_ERROR)
                floor = tolerance * abs(theirs).max(initial=1)
                numpy.testing.assert_allclose(ours, theirs, tolerance, floor)
            elif not (ours == theirs).all():
                numpy.testing.assert_array_equal(ours, theirs)


def _fault(program: str) -> Fault | None:
    try:
        compare(program)
    except BaseException as error:  # A Rust panic is no `Exception`.
        start = re.sub(r"[\d(].*", "", str(error).strip().partition("\n")[0])
        return Fault(f"{type(error).__name__}: {start}", str(error).strip()[:800])
    return None


def check(programs: Sequence[str]) -> Outcomes:
    """The fault of each program."""
    return list(map(_fault, programs))


def reproducer(program: str) -> str:
    """A script that fails while the libraries differ."""
    return f'from fuzz.arrays.running import compare\n\ncompare("""\n{program}""")\n'
