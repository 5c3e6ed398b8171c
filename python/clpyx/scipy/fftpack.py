"""Plans to use with `clpy.fft`."""

from collections.abc import Sequence

from clpy import ndarray
from clpy._arguments import integers
from clpy.fft._job import Kind, describe
from clpy.fft._plans import Plan, new_plan

__all__ = ["get_fft_plan"]


def get_fft_plan(
    a: ndarray,
    shape: int | Sequence[int | None] | None = None,
    axes: int | Sequence[int] | None = None,
    value_type: Kind = "C2C",
) -> Plan:
    """A plan, for a `with` block, that transforms arrays like `a`. It is not cached."""
    if value_type not in ("C2C", "R2C", "C2R"):
        raise ValueError(f"value_type must be 'C2C', 'R2C' or 'C2R', not {value_type!r}")
    lengths = (shape,) if isinstance(shape, int) else shape
    job = describe(a, lengths, None if axes is None else integers(axes), value_type)
    if not job.steps:
        raise ValueError("a plan needs an axis")
    return new_plan(job)
