"""Plans, which hold the tables of roots for one shape. They have cuFFT's names."""

import threading
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any, Self

import numpy

from .._native import LinePlan, ndarray
from ._job import Job

CUFFT_FORWARD, CUFFT_INVERSE = -1, 1
CUFFT_C2C, CUFFT_R2C, CUFFT_C2R = 0x29, 0x2A, 0x2C
CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D = 0x69, 0x6A, 0x6C

_TYPES = {
    ("C2C", "F"): CUFFT_C2C,
    ("R2C", "F"): CUFFT_R2C,
    ("C2R", "F"): CUFFT_C2R,
    ("C2C", "D"): CUFFT_Z2Z,
    ("R2C", "D"): CUFFT_D2Z,
    ("C2R", "D"): CUFFT_Z2D,
}
_MEANINGS = {fft_type: meaning for meaning, fft_type in _TYPES.items()}


class _Entered(threading.local):
    def __init__(self) -> None:
        self.plans: list[Plan] = []


_entered = _Entered()


def get_current_plan() -> "Plan | None":
    """The plan of this thread's innermost `with plan:` block."""
    return _entered.plans[-1] if _entered.plans else None


def type_of(job: Job) -> int:
    return _TYPES[job.kind, job.dtype.char]


class Plan:
    """In a `with` block, the plan serves every transform, and refuses those it does not fit."""

    gpus = None

    def __init__(self, fft_type: int, parts: Sequence[LinePlan]) -> None:
        self.fft_type, self._parts = fft_type, parts
        self.memsize = sum(part.table_bytes for part in parts)

    @property
    def work_area(self) -> Any:
        """Has the size of the plan's tables where CuPy's has that of its scratch memory."""
        return SimpleNamespace(mem=SimpleNamespace(size=self.memsize))

    def parts_for(self, job: Job) -> Sequence[LinePlan]:
        """One part for each of the job's steps."""
        if type_of(job) != self.fft_type:
            raise ValueError("the plan is for another dtype, or another kind of transform")
        return self._parts

    def __enter__(self) -> Self:
        _entered.plans.append(self)
        return self

    def __exit__(self, *exception: object) -> None:
        _entered.plans.pop()


class Plan1d(Plan):
    """Transforms `batch` lines of `nx` points."""

    def __init__(self, nx: int, fft_type: int, batch: int, *, devices: Any = None) -> None:
        if fft_type not in _MEANINGS:
            raise ValueError(f"{fft_type!r} is not a type of transform")
        self._kind, self._code = _MEANINGS[fft_type]
        self.nx, self.batch = nx, batch
        super().__init__(fft_type, [LinePlan(nx, self._code, self._kind != "C2C", batch, False)])

    def parts_for(self, job: Job) -> Sequence[LinePlan]:
        parts = super().parts_for(job)
        for step in job.steps:
            if (step.points, step.lines) != (self.nx, self.batch):
                raise ValueError(
                    f"Target array size does not match the plan. It has {step.lines} lines of "
                    f"{step.points} points, and the plan has {self.batch} of {self.nx}."
                )
        return list(parts) * len(job.steps)

    def get_output_array(self, a: ndarray) -> ndarray:
        """A new array of the shape and dtype that `fft` needs for `out`."""
        made = self.nx // 2 + 1 if self._kind == "R2C" else self.nx
        code = self._code.lower() if self._kind == "C2R" else self._code
        return ndarray((*a.shape[:-1], made), numpy.dtype(code))

    def fft(self, a: ndarray, out: ndarray, direction: int) -> None:
        """Transforms the last axis, without normalising. A real plan has its own direction."""
        is_inverse = direction == CUFFT_INVERSE if self._kind == "C2C" else self._kind == "C2R"
        self._parts[0].run(a, out, is_inverse, 1.0)


class PlanNd(Plan):
    """Transforms several axes. `clpyx.scipy.fftpack.get_fft_plan` makes one."""

    def __init__(self, job: Job) -> None:
        self.shape = self._shape_of(job)
        last = max(job.axes)
        parts = [
            LinePlan(step.points, job.dtype, step.is_real, step.lines, step.axis != last)
            for step in job.steps
        ]
        super().__init__(type_of(job), parts)

    @staticmethod
    def _shape_of(job: Job) -> tuple[int, ...]:
        points = tuple(step.points for step in job.steps)
        return points if job.kind == "C2R" else points[::-1]

    def parts_for(self, job: Job) -> Sequence[LinePlan]:
        if (shape := self._shape_of(job)) != self.shape:
            raise ValueError(f"The cuFFT plan and a.shape do not match: {self.shape} and {shape}")
        return super().parts_for(job)


def new_plan(job: Job) -> Plan:
    if len(job.steps) > 1:
        return PlanNd(job)
    return Plan1d(job.steps[0].points, type_of(job), job.steps[0].lines)
