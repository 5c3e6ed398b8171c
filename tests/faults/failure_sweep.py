"""Makes each call of one driver function fail in turn, under a program that uses every route."""

import itertools

import numpy as np

import clpy as cp

FAILURES = cp.cuda.runtime.CUDARuntimeError, cp.cuda.memory.OutOfMemoryError
HOST = np.arange(300_000, dtype="i") % 1001
TWICE = cp.RawKernel(
    "kernel void twice(global const int *x, global int *y) {"
    " y[get_global_id(0)] = 2 * x[get_global_id(0)]; }",
    "twice",
    backend="opencl",
)


def program(xp, stream):
    """Yields each array once the call that makes it, or last writes it, has returned."""
    yield (large := xp.asarray(HOST))
    yield (small := xp.asarray(HOST[:64]))
    yield (fused := large * 3 + 1)
    yield (scanned := xp.cumsum(small + fused[:64]))
    with stream:
        yield (crossed := scanned[::-1] - fused.max())
        yield xp.sort(crossed)
    shifted = fused + 2
    shifted[1:] += shifted[:-1]
    yield shifted
    yield (total := shifted.sum() + crossed[0])
    int(total)
    doubled = xp.zeros(64, "i")
    if xp is cp:
        TWICE((64,), (1,), (small, doubled))
    else:
        doubled = 2 * small
    yield doubled
    yield doubled + total
    cp.cuda.Device().synchronize()


def sweep(driver, function, code):
    """Gives the failures injected, the exceptions seen, and the arrays that were lost."""
    stream = cp.cuda.Stream()
    expected = list(program(np, stream))
    raised = lost = 0
    for after in itertools.count():
        cp.get_default_memory_pool().free_all_blocks()
        # What a lost launch leaves in its buffer must not be the last round's right answer.
        stale = [cp.full(array.shape, -after, array.dtype) for array in expected]
        cp.cuda.Device().synchronize()
        if function not in ("clCreateBuffer", "clEnqueueMigrateMemObjects"):
            del stale
        driver.fail(function.encode(), after, code)
        made = []
        try:
            made.extend(program(cp, stream))
        except FAILURES:
            raised += 1
        was_reached = driver.disarm()
        for ours, theirs in zip(made, expected, strict=not was_reached):
            try:
                assert np.array_equal(ours.get(), theirs), (function, after)
            except FAILURES:
                assert was_reached
                lost += 1
        if not was_reached:
            return after, raised, lost
        made = ours = None
