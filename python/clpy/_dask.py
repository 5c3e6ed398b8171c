"""Tells Dask about our arrays, whichever of the two packages is imported first.

Dask has the same for CuPy built in, but looks for it by the name of the class's module.
"""

import sys
from typing import Any

import numpy

from . import _native
from ._creation import asarray
from ._import_hooks import after_import
from ._native import ndarray


@after_import("dask.array.chunk_types")
def _register_chunk_type(chunk_types: Any) -> None:
    chunk_types.register_chunk_type(ndarray)


@after_import("dask.array.dispatch")
def _register_routines(dispatch: Any) -> None:
    """The other routines reach ours through `__array_function__`."""

    @dispatch.empty_lookup.register(ndarray)
    def empty(*arguments: Any, **keywords: Any) -> ndarray:
        return sys.modules["clpy"].empty(*arguments, **keywords)

    @dispatch.einsum_lookup.register(ndarray)
    def einsum(*arguments: Any, casting: Any = None, order: Any = None, **keywords: Any) -> Any:
        return sys.modules["clpy"].einsum(*arguments, **keywords)

    @dispatch.percentile_lookup.register(ndarray)
    def percentile(*arguments: Any, **keywords: Any) -> Any:
        return dispatch.percentile_lookup.dispatch(numpy.ndarray)(*arguments, **keywords)

    @dispatch.numel_lookup.register(ndarray)
    def count(*arguments: Any, **keywords: Any) -> Any:
        from dask.array.backends import _numel_arraylike

        return _numel_arraylike(*arguments, **keywords)

    dispatch.to_numpy_dispatch.register(ndarray, ndarray.get)


@after_import("dask.utils")
def _pass_for_cupy(utils: Any) -> None:
    """Where it knows CuPy's arrays, Dask stays off the host, as in `linalg.solve`."""
    original = utils.is_cupy_type

    def is_cupy_type(x: Any) -> bool:
        is_ours = isinstance(x, ndarray) and sys.modules.get("cupy") is sys.modules["clpy"]
        return is_ours or original(x)

    for name, module in list(sys.modules.items()):
        if name.startswith("dask.") and vars(module).get("is_cupy_type") is original:
            vars(module)["is_cupy_type"] = is_cupy_type


@after_import("dask.sizeof")
def _register_size(module: Any) -> None:
    @module.sizeof.register(ndarray)
    def size(a: ndarray) -> int:
        # A worker asks this as each task ends. Were the result left deferred, workers would
        # compute one after another, each when the next asked for its chunk.
        with a.device:
            _native.Loan([(a, False)]).end()
        return a.nbytes


@after_import("distributed.protocol.serialize")
def _register_serialization(protocol: Any) -> None:
    @protocol.dask_serialize.register(ndarray)
    def serialize(a: ndarray, context: Any = None) -> Any:
        return protocol.dask_dumps(a.get(order="A"), context)

    @protocol.dask_deserialize.register(ndarray)
    def deserialize(header: Any, frames: Any) -> ndarray:
        return asarray(protocol.dask_loads(header, frames))


@after_import("distributed.shuffle._core")
def _size_shards(core: Any) -> None:
    """A rechunk between peers, the default for a large one, sizes its shards by `memoryview`."""
    original = getattr(core, "_mean_shard_size", None)
    if original is None:
        return

    def measurable(shard: Any) -> Any:
        if isinstance(shard, list | tuple):
            return list(map(measurable, shard))
        return numpy.broadcast_to(False, shard.nbytes) if isinstance(shard, ndarray) else shard

    core._mean_shard_size = lambda shards: original(measurable(shards))
