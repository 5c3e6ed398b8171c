"""The Fourier transforms, with SciPy's arguments.

`overwrite_x` lets a complex transform work in place. `workers` is accepted and has no meaning.
"""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple, TypeAlias

from clpy import ndarray
from clpy._arguments import device_array, integers, is_half
from clpy.fft._job import Kind, Lengths
from clpy.fft._plans import Plan, get_current_plan
from clpy.fft._transforms import OPPOSITE, Norm, transform, whole_lengths

from ._planning import as_lengths

__all__ = ["fft", "fft2", "fftn", "ifft", "ifft2", "ifftn"]
__all__ += ["irfft", "irfft2", "irfftn", "rfft", "rfft2", "rfftn"]
__all__ += ["hfft", "hfft2", "hfftn", "ihfft", "ihfft2", "ihfftn"]

Several: TypeAlias = int | Sequence[int] | None
Transform: TypeAlias = Callable[..., ndarray]


class _Family(NamedTuple):
    name: str
    summary: str
    kind: Kind
    is_inverse: bool
    is_hermitian: bool = False
    """Its complex side is conjugated, and it is scaled as the opposite direction is."""

    def run(
        self, x: ndarray, s: Lengths, axes: Any, norm: Norm, overwrite_x: bool, plan: Plan | None
    ) -> ndarray:
        if plan is not None and not isinstance(plan, Plan):
            raise ValueError(f"plan must come from get_fft_plan, but is a {type(plan)}")
        if plan is not None and get_current_plan() is not None:
            raise RuntimeError("Use the cuFFT plan either as `plan=` or in a `with` block")
        if is_half(device_array(x).dtype) and axes != ():
            x = x.astype("f")
        if self.is_hermitian:
            x, norm = x.conj(), OPPOSITE.get(norm, norm)
        is_dense = x.flags.c_contiguous or x.flags.f_contiguous
        overwrites = bool(overwrite_x) and self.kind == "C2C" and is_dense
        with plan or nullcontext():
            result = transform(x, s, axes, norm, self.kind, self.is_inverse, overwrites)
        return result.conj() if self.is_hermitian and self.kind == "R2C" else result

    def along_one(self) -> Transform:
        def call(
            x: ndarray,
            n: int | None = None,
            axis: int = -1,
            norm: Norm = None,
            overwrite_x: bool = False,
            workers: int | None = None,
            *,
            plan: Plan | None = None,
        ) -> ndarray:
            return self.run(x, (n,), (axis,), norm, overwrite_x, plan)

        return named(call, self.name, f"{self.summary}, along an axis.")

    def along_several(self, suffix: str, usual_axes: Several) -> Transform:
        def call(
            x: ndarray,
            s: Several = None,
            axes: Several = usual_axes,
            norm: Norm = None,
            overwrite_x: bool = False,
            workers: int | None = None,
            *,
            plan: Plan | None = None,
        ) -> ndarray:
            chosen = None if axes is None else integers(axes)
            lengths = whole_lengths(x, as_lengths(s), chosen)
            return self.run(x, lengths, chosen, norm, overwrite_x, plan)

        return named(call, self.name + suffix, f"{self.summary}, along several axes.")

    def members(self) -> tuple[Transform, Transform, Transform]:
        return self.along_one(), self.along_several("2", (-2, -1)), self.along_several("n", None)


def named(function: Transform, name: str, summary: str) -> Transform:
    """Makes a closure look, and pickle, like a function of `clpyx.scipy.fft`."""
    function.__name__ = function.__qualname__ = name
    function.__module__, function.__doc__ = __name__.rpartition(".")[0], summary
    return function


fft, fft2, fftn = _Family("fft", "The discrete Fourier transform", "C2C", False).members()
ifft, ifft2, ifftn = _Family("ifft", "The inverse of `fft`", "C2C", True).members()
rfft, rfft2, rfftn = _Family("rfft", "Half the transform of real input", "R2C", False).members()
irfft, irfft2, irfftn = _Family("irfft", "The inverse of `rfft`", "C2R", True).members()
hfft, hfft2, hfftn = _Family(
    "hfft", "The real transform of half a Hermitian signal", "C2R", True, is_hermitian=True
).members()
ihfft, ihfft2, ihfftn = _Family(
    "ihfft", "The inverse of `hfft`", "R2C", False, is_hermitian=True
).members()
