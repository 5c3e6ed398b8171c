"""Plans, and the lengths that are quick to transform."""

import operator
from collections.abc import Sequence
from functools import lru_cache

from clpy import ndarray
from clpy._arguments import any_array, integers
from clpy.fft._job import Kind, describe
from clpy.fft._plans import Plan, new_plan

__all__ = ["get_fft_plan", "next_fast_len"]


def get_fft_plan(
    a: ndarray,
    shape: int | Sequence[int | None] | None = None,
    axes: int | Sequence[int] | None = None,
    value_type: Kind = "C2C",
) -> Plan:
    """A plan that transforms arrays like `a`, for `plan=` or a `with` block. It is not cached.

    Only the shape and dtype of `a` count, so it may be a NumPy array.
    """
    if value_type not in ("C2C", "R2C", "C2R"):
        raise ValueError(f"value_type must be 'C2C', 'R2C' or 'C2R', not {value_type!r}")
    chosen = None if axes is None else integers(axes)
    job = describe(any_array(a), as_lengths(shape), chosen, value_type)
    if not job.steps:
        raise ValueError("a plan needs an axis")
    return new_plan(job)


def as_lengths(s: int | Sequence[int | None] | None) -> tuple[int | None, ...] | None:
    """One length or several, as a tuple."""
    if s is None:
        return None
    try:
        if isinstance(s, Sequence):
            return tuple(None if length is None else operator.index(length) for length in s)
        return integers(s)
    except TypeError:
        raise ValueError(f"the lengths must be integers, not {s!r}") from None


@lru_cache(typed=True)
def next_fast_len(target: int, real: bool = False) -> int:
    """The least length from `target` on with no prime factor above 7, whether `real` or not."""
    if (target := operator.index(target)) < 0:
        raise ValueError(f"a length cannot be negative, as {target} is")
    odd_parts = [1]
    for prime in (3, 5, 7):
        for part in odd_parts:
            if part < target:
                odd_parts.append(part * prime)
    return target and min(part << ((target - 1) // part).bit_length() for part in odd_parts)
