"""Generalized ufuncs: functions of whole rows or matrices that broadcast over the other axes."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy

import clpy
from clpy import ndarray
from clpy._arguments import check_casts, device_array, integers, some_axes
from clpy._typing import DType, Shape

__all__ = ["GeneralizedUFunc"]

Function = Callable[..., Any]
Extents = dict[str, int | None]
"""The extent of each core dimension; `None` for an optional one that is left out."""


class Dimension(NamedTuple):
    name: str
    mark: str
    """`?` if it may be missing, and `|1` if it may broadcast."""


Core = tuple[Dimension, ...]


class Loop(NamedTuple):
    inputs: tuple[numpy.dtype[Any], ...]
    outputs: tuple[numpy.dtype[Any], ...]
    function: Function


_DIMENSION = r"(\w+)(\?|\|1)?"
_OPERAND = rf"\((?:{_DIMENSION}(?:,{_DIMENSION})*,?)?\)"
_SIGNATURE = rf"(?:{_OPERAND}(?:,{_OPERAND})*,?)?->{_OPERAND}(?:,{_OPERAND})*"


def _parse(signature: str) -> list[list[Core]]:
    """The cores of the inputs, and those of the outputs."""
    if not isinstance(signature, str):
        raise TypeError(f"a signature must be a string, not {type(signature).__name__}")
    text = "".join(signature.split())
    if not re.fullmatch(_SIGNATURE, text) or "|1" in text.partition("->")[2]:
        raise ValueError(f"{signature!r} is not a signature such as '(m,n),(n)->(m)'")
    sides = [side.split(")")[:-1] for side in text.split("->")]
    return [[tuple(map(Dimension._make, re.findall(_DIMENSION, x))) for x in s] for s in sides]


class GeneralizedUFunc:
    """Makes `func` broadcast over the axes that `signature`, such as `(m,n),(n)->(m)`, leaves.

    `func` gets one core of each input, or with `supports_batched` all at once, and with
    `supports_out` writes into its keyword `out`. `signatures` lists dtype loops such as `ff->f`,
    each alone or paired with a function of its own. `try_fastcall_func` gets every call first, and
    declines with `NotImplemented`.
    """

    def __init__(
        self,
        func: Function,
        signature: str,
        *,
        name: str | None = None,
        doc: str | None = None,
        supports_batched: bool = False,
        supports_out: bool = False,
        signatures: Iterable[str | tuple[str, Function]] | None = None,
        try_fastcall_func: Function | None = None,
    ) -> None:
        self.__name__, self.__doc__ = name or func.__name__, doc or func.__doc__
        self._inputs, self._outputs = _parse(signature)
        self.signature, self.nin, self.nout = signature, len(self._inputs), len(self._outputs)
        self._function, self._shortcut = func, try_fastcall_func
        self._is_batched, self._takes_out = supports_batched, supports_out
        pairs = ((x, func) if isinstance(x, str) else x for x in signatures or ())
        self._loops = [self._loop(*pair) for pair in pairs]

    def _loop(self, codes: str, function: Function) -> Loop:
        sides = [tuple(map(numpy.dtype, side)) for side in codes.replace(" ", "").split("->")]
        if list(map(len, sides)) != [self.nin, self.nout]:
            raise ValueError(f"the dtypes {codes!r} do not fit the signature {self.signature}")
        return Loop(sides[0], sides[1], function)

    def __call__(
        self,
        *args: ndarray,
        axes: Sequence[Shape] | None = None,
        axis: int | None = None,
        keepdims: bool = False,
        casting: Any = "same_kind",
        dtype: DType = None,
        signature: Any = None,
        order: str = "K",
        out: Any = None,
    ) -> Any:
        """Applies the function, with the keywords of NumPy's generalized ufuncs."""
        if self._shortcut:
            layout = {"axes": axes, "axis": axis, "keepdims": keepdims, "order": order}
            typing = {"casting": casting, "dtype": dtype, "signature": signature}
            if (result := self._shortcut(*args, out=out, **layout, **typing)) is not NotImplemented:
                return result
        out = (None,) * self.nout if out is None else out
        outs: list[Any] = list(out) if isinstance(out, tuple) else [out]
        if (len(args), len(outs)) != (self.nin, self.nout):
            raise ValueError(f"{self.__name__} takes {self.nin} inputs and {self.nout} outputs")
        inputs = [clpy.asarray(x) if numpy.isscalar(x) else device_array(x) for x in args]
        if order.upper() == "A":
            order = "F" if all(x.flags.fnc for x in inputs) else "C"
        loop = self._resolve(inputs, dtype, signature, casting)
        places, kept = self._places(axes, axis, keepdims)

        extents: Extents = {}
        for k, (core, wanted) in enumerate(zip(self._inputs, loop.inputs, strict=True)):
            check_casts([inputs[k].dtype], wanted, casting)
            inputs[k] = _core_last(inputs[k].astype(wanted, copy=False), core, places[k], extents)
        ranks = [x.ndim - len(core) for x, core in zip(inputs, self._inputs, strict=True)]
        batch = numpy.broadcast_shapes(*(x.shape[:n] for x, n in zip(inputs, ranks, strict=True)))
        inputs = [x._broadcast_to(batch + x.shape[n:]) for x, n in zip(inputs, ranks, strict=True)]

        targets = []
        for k, (core, given) in enumerate(zip(self._outputs, loop.outputs, strict=True)):
            full = [extents.get(dimension.name, 1) for dimension in core]
            shape = batch + tuple(n for n in full if n is not None) + (1,) * kept
            moves = _moves(len(shape), len(shape) - len(batch), places[self.nin + k])
            stored = tuple(shape[moves.index(place)] for place in range(len(shape)))
            if outs[k] is None:
                outs[k] = clpy.empty(stored, given, "C" if order.upper() == "K" else order)
            elif device_array(outs[k]).shape != stored:
                raise ValueError(f"output {k} has shape {outs[k].shape}, but needs {stored}")
            check_casts([given], outs[k].dtype, casting)
            # Only axes of one element come and go, so this is a view.
            whole = batch + tuple(1 if n is None else n for n in full)
            targets.append(outs[k].transpose(moves).reshape(whole))
        self._run(loop.function, batch, inputs, targets)
        return outs[0] if self.nout == 1 else tuple(outs)

    def _resolve(self, inputs: list[ndarray], dtype: DType, signature: Any, casting: Any) -> Loop:
        given = tuple(x.dtype for x in inputs)
        if signature is not None:
            codes = signature.replace("->", "") if isinstance(signature, str) else signature
            wanted = tuple(map(numpy.dtype, codes))
            for loop in self._loops:
                if wanted in (loop.inputs + loop.outputs, tuple(set(loop.outputs))):
                    return loop
            raise TypeError(f"{self.__name__} has no loop for the signature {signature!r}")
        for loop in self._loops:
            takes = all(map(numpy.can_cast, given, loop.inputs, [casting] * self.nin))
            if takes if dtype is None else set(loop.outputs) == {numpy.dtype(dtype)}:
                return loop
        result = numpy.result_type(*given) if dtype is None else numpy.dtype(dtype)
        return Loop(given, (result,) * self.nout, self._function)

    def _places(self, axes: Any, axis: Any, keepdims: bool) -> tuple[list[Any], int]:
        """Each operand's core axes, or `None` for the last; and how many `keepdims` adds."""
        cores, ranks = self._inputs + self._outputs, set(map(len, self._inputs))
        if keepdims and (len(ranks) != 1 or any(self._outputs)):
            raise ValueError("keepdims needs inputs with cores of one rank, and scalar outputs")
        kept = max(ranks) if keepdims else 0
        if axis is not None:
            if axes is not None or len({d.name for core in cores for d in core}) != 1:
                raise ValueError("axis needs a signature with one core dimension, and no axes")
            return [axis if core or kept else () for core in cores], kept
        if axes is None:
            return [None] * len(cores), kept
        if len(axes) == self.nin and not any(self._outputs):
            axes = [*axes, *[None] * self.nout]
        if len(axes) != len(cores):
            raise ValueError(f"axes needs an entry for each of the {len(cores)} operands")
        return list(axes), kept

    def _run(
        self, function: Function, batch: Any, inputs: list[ndarray], targets: list[ndarray]
    ) -> None:
        for index in [()] if self._is_batched else numpy.ndindex(batch):
            cores, outs = ([x[(*index, ...)] for x in each] for each in (inputs, targets))
            if self._takes_out:
                function(*cores, out=outs[0] if self.nout == 1 else tuple(outs))
                continue
            results = function(*cores)
            results = results if isinstance(results, list | tuple) else [results]
            for out, result in zip(outs, results, strict=True):
                out[...] = result


def _moves(ndim: int, rank: int, places: Shape | None) -> list[int]:
    """The transposition that puts the `rank` core axes, which are at `places`, last."""
    if places is None:
        return list(range(ndim))
    if len(integers(places)) != rank:
        raise numpy.exceptions.AxisError(f"the axes {places} do not match {rank} core dimensions")
    core = some_axes(places, ndim)
    return [axis for axis in range(ndim) if axis not in core] + list(core)


def _core_last(x: ndarray, core: Core, places: Shape | None, extents: Extents) -> ndarray:
    """A view of an input that ends with its whole core. The extents found go into `extents`."""
    missing = max(len(core) - x.ndim, 0)
    absent = [k for k, dimension in enumerate(core) if dimension.mark == "?"][:missing]
    if len(absent) < missing:
        raise ValueError(f"an input of shape {x.shape} has too few dimensions")
    x = x.transpose(_moves(x.ndim, len(core) - missing, places))
    x = clpy.expand_dims(x, tuple(absent))
    for k, (name, mark) in enumerate(core):
        extent = None if k in absent else x.shape[k - len(core)]
        if not (mark == "|1" and extent == 1) and extents.setdefault(name, extent) != extent:
            raise ValueError(f"core dimension {name} is both {extents[name]} and {extent}")
    return x
