"""`ReductionKernel`: an elementwise map, a fold by the engine, and an elementwise finish.

The accumulator travels between the three as arrays of plain words, so it may be any struct.
"""

import json
import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy

from .. import _native
from .._arguments import some_axes
from .._native import CompileException, ndarray
from .._typing import Axes
from . import text
from .elementwise import Elementwise, check_outputs, loop_shape, positions
from .memo import code_of
from .parameters import Parameter, Types, as_argument, c_name, check_name, infer_types, parse
from .source import cuda_source
from .text import Body

__all__ = ["ReductionKernel"]

_COUNTS = parse("int64 _in_size, int64 _out_size")
_INDICES = parse("int64 _i_out, int64 _J_in")
_DECLARE_SIZES = "const _Size _in_ind = {_in_size}, _out_ind = {_out_size};"
_MOST_WORDS = 8


class _Stages(NamedTuple):
    map: Elementwise
    merge: _native.Operation
    finish: Elementwise


class ReductionKernel:
    """A reduction from CUDA C++ expressions.

    `map_expr` gives a value of `reduce_type` for each element, `reduce_expr` merges two of them,
    `a` and `b`, in any order, and `post_map_expr` writes the outputs from the total, `a`.
    """

    def __init__(
        self,
        in_params: str,
        out_params: str,
        map_expr: str,
        reduce_expr: str,
        post_map_expr: str,
        identity: Any,
        name: str = "reduce_kernel",
        reduce_type: str | None = None,
        reduce_dims: bool = True,
        preamble: str = "",
        options: Iterable[str] = (),
    ) -> None:
        self.in_params, self.out_params = parse(in_params), parse(out_params)
        self.params = self.in_params + self.out_params
        self.nin, self.nout, self.nargs = (
            len(self.in_params),
            len(self.out_params),
            len(self.params),
        )
        self.map_expr, self.reduce_expr, self.post_map_expr = map_expr, reduce_expr, post_map_expr
        self.identity = "" if identity is None else str(identity)
        self.reduce_type = reduce_type or self.out_params[0].ctype
        self.name, self.preamble, self.options = check_name(name), preamble, tuple(options)
        self.reduce_dims = reduce_dims
        pieces = (map_expr, reduce_expr, post_map_expr, self.identity, self.reduce_type, preamble)
        self._stages: dict[Any, _Stages] = code_of(
            name, in_params, out_params, pieces, self.options
        )

    def __call__(
        self,
        *args: Any,
        out: ndarray | None = None,
        axis: Axes = None,
        keepdims: bool = False,
        stream: Any = None,
    ) -> Any:
        """Reduces the inputs along the axes. The outputs may follow them."""
        if stream is not None:
            with stream:
                return self(*args, out=out, axis=axis, keepdims=keepdims)
        if out is not None and len(args) != self.nin:
            raise ValueError("cannot specify 'out' as both a positional and keyword argument")
        arguments = [as_argument(x) for x in (args if out is None else (*args, out))]
        if len(arguments) not in (self.nin, self.nargs):
            raise TypeError(f"Wrong number of arguments for {self.name}")
        inputs, outputs = arguments[: self.nin], arguments[self.nin :]
        shape = loop_shape(self.in_params, inputs)
        if shape is None:
            raise ValueError("Loop size is undecided.")

        every = range(len(shape))
        axes = some_axes(axis, len(shape))
        kept = tuple(1 if k in axes else shape[k] for k in every)
        run = tuple(shape[k] if k in axes else 1 for k in every)
        result_shape = kept if keepdims else tuple(shape[k] for k in every if k not in axes)
        if 0 in run and not self.identity:
            raise ValueError(
                f"zero-size array to reduction operation {self.name} which has no identity"
            )
        check_outputs(self.out_params, outputs, result_shape)

        types = infer_types(self.params, arguments)
        key = (_native.current_device(), *sorted(types.items()))
        stages = self._stages.get(key) or self._stages.setdefault(key, self._prepare(types))
        counts = [math.prod(shape), math.prod(kept)]
        states = stages.map.run(types, shape, [*inputs, *counts, positions(kept), positions(run)])
        totals = [part.reshape(result_shape) for part in stages.merge.fold(list(states), axes)]
        constants = [x for p, x in zip(self.in_params, inputs, strict=True) if self._finish_sees(p)]
        results = stages.finish.run(types, result_shape, [*totals, *counts, *constants], outputs)
        return results[0] if self.nout == 1 else tuple(results)

    def _finish_sees(self, parameter: Parameter) -> bool:
        """The finish may use the scalars and the `raw` arrays among the inputs."""
        return text.mentions(parameter.name, self.post_map_expr) and parameter.name != "a"

    def _prepare(self, types: Types) -> _Stages:
        preamble = f"""{self.preamble}
typedef {self.reduce_type} _type_reduce;
typedef long IndexT;
struct _Size {{ long count; __device__ long size() const {{ return count; }} }};"""
        word, count = self._state_words(types, preamble)

        def state(prefix: str) -> list[Parameter]:
            return [Parameter(f"{prefix}{k}", c_name(word), word) for k in range(count)]

        def unpack(prefix: str, name: str) -> str:
            words = ", ".join(part.name for part in state(prefix))
            declare = f"alignas(_type_reduce) {c_name(word)} {prefix}[] = {{{words}}};"
            return f"{declare} _type_reduce {name} = *(_type_reduce *){prefix};"

        def pack(value: str) -> str:
            writes = (f"_w{k} = ((const {c_name(word)} *)&_packed)[{k}];" for k in range(count))
            return f"const _type_reduce _packed = {value}; {' '.join(writes)}"

        def stage(inputs: list[Parameter], outputs: Any, operation: str) -> Elementwise:
            return Elementwise(
                self.name, inputs, outputs, Body(operation, preamble, options=self.options)
            )

        start = stage([], state("_w"), pack(f"_type_reduce({self.identity})"))
        identity = [part.get()[()] for part in start.run(types, (), [])]
        merging = f"{unpack('_a', 'a')} {unpack('_b', 'b')} {pack(f'({self.reduce_expr})')}"
        body = Body(merging, preamble, options=self.options)
        code = text.function(state("_a") + state("_b"), state("_w"), types, body, False, False)
        merge = cuda_source(self.name, code, self.options).operation(
            text.ENTRY, [word] * 2 * count, [word] * count, identity
        )
        if merge is None:
            raise CompileException(f"the reduce_expr of {self.name} must depend on a and b alone")

        indices = "const long _i = _i_out, _J = _J_in, _j = _J * _out_size + _i;"
        mapping = (
            f"{_DECLARE_SIZES} {indices} {pack(f'static_cast<_type_reduce>({self.map_expr})')}"
        )
        # CuPy's POST_MAP is a macro, so an output may also be called `a`.
        finishing = f"""{_DECLARE_SIZES} const long _i = i; {unpack("_t", "_total")}
#define _FINISH(a) ({" ".join(self.post_map_expr.splitlines())})
_FINISH(_total);"""
        seen = [parameter for parameter in self.in_params if self._finish_sees(parameter)]
        return _Stages(
            stage([*self.in_params, *_COUNTS, *_INDICES], state("_w"), mapping),
            merge,
            stage([*state("_t"), *_COUNTS, *seen], self.out_params, finishing),
        )

    def _state_words(self, types: Types, preamble: str) -> tuple[numpy.dtype, int]:
        """The dtype and the number of the words that hold a `reduce_type`."""
        head = text.head(self.params, types, Body(self.reduce_type, preamble))
        probe = f"{head}\n__device__ void _probe(_type_reduce &total) {{ total = total; }}"
        reflection = json.loads(
            cuda_source(self.name, probe, self.options, export=["_probe"]).reflect()
        )
        layout = reflection["functions"][0]["parameters"][0]["layout"]["pointee"]
        # A float stays one, so that the engine keeps long float32 sums accurate.
        if layout.get("scalar") in ("f32", "f64"):
            return numpy.dtype(f"f{layout['size']}"), 1
        size = math.gcd(layout["size"], 8)
        if layout["size"] // size > _MOST_WORDS:
            raise CompileException(
                f"the reduce_type of {self.name} has more than {_MOST_WORDS} words"
            )
        return numpy.dtype(f"u{size}"), layout["size"] // size
