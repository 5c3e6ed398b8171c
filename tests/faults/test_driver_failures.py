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


@pytest.mark.parametrize("refused", ["void sequence", "void interpreter"])
def test_jobs_run_alone_where_a_shared_kernel_does_not_build(run_with_faults, tmp_path, refused):
    code = f"""
        def program(xp, table, line):
            for _ in range(1000):
                line = (line + line[::-1] + 1) % 1000
            table = table - table.max(axis=1, keepdims=True)
            return table + table.sum(axis=1, keepdims=True) + line

        driver.refuse({refused.encode()})
        arrays = np.arange(1 << 22, dtype="i").reshape(-1, 64) % 1001, np.arange(64, dtype="i")
        with cp.profile() as profile:
            result = program(cp, *map(cp.asarray, arrays)).get()
        np.testing.assert_array_equal(result, program(np, *arrays))
        print(*{{kernel.name.split("_")[0] for kernel in profile.kernels}})
        """
    kinds = run_with_faults(code, CLPY_CACHE_DIR=tmp_path).split()
    assert "fused" in kinds and refused.split()[1] not in kinds


def test_a_product_changes_method_where_its_kernel_does_not_build(run_with_faults, tmp_path):
    code = """
        def multiply(dtype, refused):
            a = (np.arange(40 * 48).reshape(40, 48) % 7).astype(dtype)
            x = cp.asarray(a)
            driver.refuse(refused)
            with cp.profile() as profile:
                np.testing.assert_array_equal((x @ x.T).get(), a @ a.T)
            return {kernel.name for kernel in profile.kernels}

        cp.ones((40, 48), "e") @ cp.ones((48, 40), "e")
        print("product" in multiply("e", b"on_matrix_units"))
        print("product" in multiply("i", b"#define DEPTH 8"))
        try:
            multiply("l", b"#define NAME product")
        except RuntimeError as error:
            print("clBuildProgram" in str(error))
        """
    options = {"CLPY_BLAS": "matrix_units", "CLPY_MASK": masked("schedule=gpu")}
    assert run_with_faults(code, CLPY_CACHE_DIR=tmp_path, **options).split() == ["True"] * 3


def test_a_kernel_does_without_inline_ptx_that_does_not_build(run_with_faults, tmp_path):
    code = """
        driver.pose_as_nvidia()
        driver.refuse(b"__asm__")
        source = "__global__ void turn(int* x) { int i = threadIdx.x; x[i] = __shfl(x[i], i ^ 1); }"
        x = cp.arange(64, dtype="i")
        cp.RawKernel(source, "turn")((1,), (64,), (x,))
        np.testing.assert_array_equal(x.get(), np.arange(64) ^ 1)
        """
    run_with_faults(code, CLPY_CACHE_DIR=tmp_path / "cache", CLPY_DUMP_DIR=tmp_path)
    assert any("shfl.sync" in file.read_text() for file in tmp_path.glob("*.cl"))
