"""Whenever the driver fails, an array gives the right values or raises, and later work is fine."""

import json

import pytest
from support import masked

NO_MEMORY, NO_RESOURCES = -4, -5
REFUSALS = {
    "clCreateBuffer": NO_MEMORY,
    "clEnqueueMigrateMemObjects": NO_MEMORY,
    "clSetKernelArg": NO_RESOURCES,
    "clEnqueueNDRangeKernel": NO_MEMORY,
}
OTHERS = ["clEnqueueWriteBuffer", "clEnqueueReadBuffer", "clEnqueueMarkerWithWaitList"]
OTHERS += ["clFlush", "clFinish", "lost", "stopped"]


@pytest.mark.parametrize("is_unified", [1, 0])
def test_a_failure_at_any_call(run_with_faults, is_unified):
    faults = REFUSALS | dict.fromkeys(OTHERS, NO_RESOURCES)
    del faults["clEnqueueMigrateMemObjects" if is_unified else "clSetKernelArg"]
    code = f"""
        import json
        from failure_sweep import sweep
        print(json.dumps({{f: sweep(driver, f, code) for f, code in {faults}.items()}}))
        """
    results = json.loads(run_with_faults(code, CLPY_MASK=masked(f"unified_memory={is_unified}")))
    assert all(injected for injected, _, _ in results.values()), results
    assert results["clCreateBuffer"][1:] == [0, 0], "a passing lack of memory is retried"
    for function in "lost", "stopped":
        injected, raised, lost = results[function]
        assert raised == injected and lost, results


def test_a_failed_build_leaves_the_work_pending(run_with_faults, tmp_path):
    code = """
        y = cp.asarray(np.ones(1 << 21, "f")) * 3
        driver.fail(b"clBuildProgram", 0, -6)
        try:
            y.get()
        except MemoryError as error:
            print("unexpected", error)
        z = y + y
        driver.fail(b"clBuildProgram", 0, -11)
        try:
            z.get()
        except RuntimeError as error:
            print("clBuildProgram" in str(error), error.__notes__[0].split(":")[-1])
        print(y.get().min(), z.get().max())
        """
    assert run_with_faults(code, CLPY_CACHE_DIR=tmp_path).split() == ["True", "10", "3.0", "6.0"]


def test_a_late_failure_spares_what_had_been_waited_for(run_with_faults):
    code = """
        old = cp.arange(5) + 1
        old.get()
        driver.fail(b"lost", 0, -5)
        bad = old.cumsum()
        for array in bad, bad + 1, bad, old * 2:
            try:
                print(array.tolist())
            except cp.cuda.runtime.CUDARuntimeError as error:
                print("CL_OUT_OF_RESOURCES" in str(error))
        bad[...] = 7
        print(bad.tolist())
        """
    assert run_with_faults(code).splitlines() == [*["True"] * 3, "[2, 4, 6, 8, 10]", str([7] * 5)]


def test_a_launch_that_a_watchdog_stopped_is_noticed_from_another_stream(run_with_faults):
    code = """
        one = cp.RawKernel("kernel void one(global int *x) { *x = 1; }", "one", backend="opencl")
        x = cp.asarray([0, 0], "i")
        driver.fail(b"stopped", 0, -5)
        with cp.cuda.Stream():
            one((1,), (1,), (x,))
        try:
            print(x + 1)
        except RuntimeError:
            print("raised")
        """
    assert run_with_faults(code) == "raised"
