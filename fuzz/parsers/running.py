"""Judges what a parser makes of an input."""

import re
from collections.abc import Sequence

from ..campaign import Fault, Outcomes
from .targets import REFUSALS, TARGETS

# What leaks from a fault of ours, or from a library that knows nothing of the user's input.
_UNCLEAR = re.compile(
    r"internal error|panic|translator stopped|took more than|cannot run|another parse|CL_[A-Z]"
    r"|values to unpack|not in (list|tuple)|substring not found|invalid literal|closing quotation"
    r"|escaped character|invalid syntax|^\s*$"
)


def attempt(name: str, text: str) -> None:
    """Raises unless the target takes `text`, or refuses it with a clear error."""
    try:
        TARGETS[name].run(text)
    except REFUSALS as error:
        if _UNCLEAR.search(str(error)):
            raise


def _fault(case: str) -> Fault | None:
    try:
        exec(case, {"attempt": attempt})
    except BaseException as error:  # A Rust panic is no `Exception`.
        clue = _UNCLEAR.search(str(error))
        return Fault(f"{type(error).__name__} {clue[0] if clue else ''}", str(error)[:600])
    return None


def check(cases: Sequence[str]) -> Outcomes:
    """The fault of each case."""
    return list(map(_fault, cases))


def reproducer(case: str) -> str:
    """A script that fails while the fault is there."""
    return f"from fuzz.parsers.running import attempt\n\n{case}"
