"""`ElementwiseKernel`.

A pure body becomes an operation of the engine, and fuses with the array code around it. Any
other runs as a kernel of its own, exactly once and in order.
"""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy

from .. import _native
from .._creation import empty
from .._index_maps import dense_steps
from .._native import ndarray
from .._records import bytes_under
from .._records.layout import is_records
from . import text
from .memo import code_of
from .parameters import Parameter, Types, as_argument, check_name, infer_types, parse, typed
from .source import cuda_source
from .text import Body, Layout

__all__ = ["ElementwiseKernel"]

Shape = tuple[int, ...]

_INT64 = numpy.dtype("int64")


def positions(shape: Shape) -> ndarray:
    """Each element's position in C order."""
    return _native.ramp(shape, 0, dense_steps(shape))


class Elementwise:
    """A body with its parameters, and the code made from it for each device and set of types."""

    def __init__(
        self,
        name: str,
        inputs: Sequence[Parameter],
        outputs: Sequence[Parameter],
        body: Body,
        reduce_dims: bool = True,
    ) -> None:
        self.name, self.inputs, self.outputs, self.body = name, inputs, outputs, body
        self.reduce_dims = reduce_dims
        self._made = code_of(name, tuple(inputs), tuple(outputs), body)
        self._may_fuse = bool(outputs) and not (
            any(parameter.raw for parameter in (*inputs, *outputs))
            or body.loop_prep.strip()
            or body.after_loop.strip()
            or text.mentions(r"(_ind|_raw_\w+)", body.operation, body.preamble)
        )

    def run(
        self,
        types: Types,
        shape: Shape,
        inputs: Sequence[Any],
        outputs: Sequence[ndarray] = (),
        block_size: int = 128,
    ) -> Sequence[ndarray]:
        """Runs the body over `shape`, and returns the outputs, which it makes if there are none."""
        inputs = [typed(x, p.dtype_in(types)) for p, x in zip(self.inputs, inputs, strict=True)]
        key = (_native.current_device(), *sorted(types.items()))
        if self._may_fuse and 0 not in shape:
            if (key, bool(outputs)) not in self._made:
                self._made[key, bool(outputs)] = self._operation(types, bool(outputs))
            if operation := self._made[key, bool(outputs)]:
                results = operation([*inputs, *outputs, positions(shape)], list(outputs))
                return outputs or results
        outputs = outputs or [empty(shape, p.dtype_in(types)) for p in self.outputs]
        if 0 not in shape:
            self._launch(key, types, shape, inputs, outputs, block_size)
        return outputs

    def _operation(self, types: Types, updates: bool) -> _native.Operation | None:
        if any(map(is_records, types.values())):
            return None
        code = text.function(self.inputs, self.outputs, types, self.body, updates)
        inputs, outputs = (
            [p.dtype_in(types) for p in side] for side in (self.inputs, self.outputs)
        )
        # A body need not write an output that it was given, so the old value goes in too.
        taken = [*inputs, *(outputs if updates else ()), _INT64]
        source = cuda_source(self.name, code, self.body.options)
        return source.operation(text.ENTRY, taken, outputs, [])

    def _launch(
        self,
        key: Any,
        types: Types,
        shape: Shape,
        inputs: Sequence[Any],
        outputs: Sequence[ndarray],
        block_size: int,
    ) -> None:
        size, values = math.prod(shape), [*inputs, *outputs]
        parameters = [*self.inputs, *self.outputs]
        stepped = [
            k for k, x in enumerate(values) if isinstance(x, ndarray) and not parameters[k].raw
        ]
        for k in stepped:
            if k < len(inputs) and any(_overlaps_out_of_step(values[k], out) for out in outputs):
                values[k] = values[k].copy()
            values[k] = values[k]._broadcast_to(shape)
        if self.reduce_dims and len(shape) > 1 and all(values[k]._c_contiguous for k in stepped):
            shape = (size,)
            for k in stepped:
                values[k] = values[k].reshape(size)

        layouts = tuple(_layout(x) if isinstance(x, ndarray) else None for x in values)
        loop = Layout(len(shape), True, size < 2**30)
        if (key, layouts, loop) not in self._made:
            code = text.kernel(self.inputs, self.outputs, types, self.body, layouts, loop)
            program = cuda_source(self.name, code, self.body.options).build()
            program.check()
            self._made[key, layouts, loop] = program.function(text.ENTRY)
        arguments = []
        for x in values:
            arguments += [x, _struct(x.shape, x.strides)] if isinstance(x, ndarray) else [x]
        arguments.append(_struct(shape, shape))
        self._made[key, layouts, loop]((-(-size // block_size),), (block_size,), arguments, 0)


def _overlaps_out_of_step(a: ndarray, out: ndarray) -> bool:
    a, out = bytes_under(a), bytes_under(out)
    same = (a._offset, a.shape, a.strides, a.itemsize) == (
        out._offset,
        out.shape,
        out.strides,
        out.itemsize,
    )
    return a._shares_storage(out) and not same


def _layout(a: ndarray) -> Layout:
    span = sum(abs(stride) * extent for stride, extent in zip(a.strides, a.shape, strict=True))
    return Layout(a.ndim, a._c_contiguous, max(span, a.size) < 2**31)


def _struct(shape: Shape, strides: Shape) -> numpy.ndarray:
    words = numpy.array([*shape, *strides] or [0, 0], _INT64)
    return words.view(f"V{words.nbytes}")


def loop_shape(parameters: Iterable[Parameter], arguments: Iterable[Any]) -> Shape | None:
    """The shape to which the arrays that are not `raw` broadcast, if there are any."""
    pairs = zip(parameters, arguments, strict=False)
    shapes = {x.shape for parameter, x in pairs if isinstance(x, ndarray) and not parameter.raw}
    if len(shapes) <= 1:
        return shapes.pop() if shapes else None
    return numpy.broadcast_shapes(*shapes)


def check_outputs(parameters: Sequence[Parameter], outputs: Sequence[Any], shape: Shape) -> None:
    for parameter, out in zip(parameters, outputs, strict=False):
        if not isinstance(out, ndarray):
            raise TypeError(f"the output {parameter.name} must be an array")
        if not parameter.raw and out.shape != shape:
            raise ValueError(
                f"Out shape is mismatched: {parameter.name} is {out.shape}, not {shape}"
            )


class ElementwiseKernel:
    """A kernel from the CUDA C++ statements for one element.

    Parameters are written as `float32 x, T y, raw T table`. One letter is a placeholder for a
    type. The body sees each element by its parameter's name, a `raw` array as a whole, and the
    element's position as `i`.
    """

    def __init__(
        self,
        in_params: str,
        out_params: str,
        operation: str,
        name: str = "kernel",
        reduce_dims: bool = True,
        preamble: str = "",
        no_return: bool = False,
        return_tuple: bool = False,
        *,
        options: Iterable[str] = (),
        loop_prep: str = "",
        after_loop: str = "",
    ) -> None:
        self.in_params, self.out_params = parse(in_params), parse(out_params)
        self.params = self.in_params + self.out_params
        self.nin, self.nout, self.nargs = (
            len(self.in_params),
            len(self.out_params),
            len(self.params),
        )
        self.name, self.operation, self.preamble = check_name(name), operation, preamble
        self.reduce_dims, self.no_return, self.return_tuple = reduce_dims, no_return, return_tuple
        body = Body(operation, preamble, loop_prep, after_loop, tuple(options))
        self._code = Elementwise(name, self.in_params, self.out_params, body, reduce_dims)

    def __call__(
        self, *args: Any, size: int | None = None, stream: Any = None, block_size: int = 128
    ) -> Any:
        """Runs the kernel on the inputs, which the outputs may follow.

        `size` gives the number of elements when every array is `raw`.
        """
        if stream is not None:
            with stream:
                return self(*args, size=size, block_size=block_size)
        if block_size <= 0:
            raise ValueError("block_size must be greater than zero")
        if len(args) not in (self.nin, self.nargs):
            raise TypeError(
                f"Wrong number of arguments for {self.name!r}. It must be either {self.nin} or "
                f"{self.nargs} (with outputs), but given {len(args)}."
            )
        arguments = [as_argument(argument) for argument in args]
        inputs, outputs = arguments[: self.nin], arguments[self.nin :]

        shape, has_size = loop_shape(self.params, arguments), size not in (None, -1)
        if has_size and shape is not None:
            raise ValueError("Specified 'size' can be used only if all of the ndarray are 'raw'.")
        if shape is None:
            if size is None or size < 0:
                raise ValueError("Loop size is undecided. Pass `size`.")
            shape = (int(size),)
        if not outputs and not has_size and any(parameter.raw for parameter in self.out_params):
            raise ValueError("Output array size is undecided. Pass the outputs.")
        check_outputs(self.out_params, outputs, shape)

        types = infer_types(self.params, arguments)
        results = self._code.run(types, shape, inputs, outputs, block_size)
        if self.no_return:
            return None
        return results[0] if self.nout == 1 and not self.return_tuple else tuple(results)
