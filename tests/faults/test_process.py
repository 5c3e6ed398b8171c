"""Ctrl-C, the end of the process, and child processes."""

import os
import signal
import sys

import pytest
from support import IS_CPU, run_code, run_python

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses signals and fork")

SUM = "print(cp.arange(10).sum())"
CTRL_C_SOON = """
        import os, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        def ctrl_c_soon():
            threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
"""


def test_ctrl_c_ends_every_kind_of_wait_and_loses_nothing(run_with_faults):
    code = """
        add = "kernel void add(global int *x, int n) { *x += n; }"
        add, x = cp.RawKernel(add, "add", backend="opencl"), cp.zeros(1, "i")
        stream, host = cp.cuda.Stream(), np.ones(1 << 20, "f")
        def on_another_stream():
            with stream:
                (x + 1).get()
        def far_ahead():
            for _ in range(2000):
                add((1,), (1,), (x, 0))
        waits = [
            x.get, cp.cuda.Device().synchronize, on_another_stream, far_ahead,
            lambda: cp.cuda.Stream.null.record().synchronize(), lambda: cp.asarray(host),
        ]
        for step, wait in enumerate(waits, 1):
            wait()
            cp.cuda.Device().synchronize()
            driver.hold_queue(*map(ctypes.c_void_p, cp._native.opencl_handles()[1:]))
            add((1,), (1,), (x, step))
            ctrl_c_soon()
            try:
                wait()
            except KeyboardInterrupt:
                driver.release_queue()
                print(x.item())
        """
    assert run_with_faults(CTRL_C_SOON + code).split() == ["1", "3", "6", "10", "15", "21"]


def test_ctrl_c_ends_the_wait_for_a_build_which_exit_lets_finish(run_with_faults, tmp_path):
    code = """
        x = cp.asarray(np.ones(1 << 21, "f"))
        for y in x * 3, cp.sin(x):
            driver.hold_builds(1)
            ctrl_c_soon()
            try:
                y.get()
            except KeyboardInterrupt:
                driver.hold_builds(0)
                print((x * 3).get().min())
        """
    assert run_with_faults(CTRL_C_SOON + code, CLPY_CACHE_DIR=tmp_path).split() == ["3.0"] * 2
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.skipif(not IS_CPU, reason="an endless kernel can freeze a display")
@pytest.mark.parametrize("ending", ["x.get()", "pass"])
def test_ctrl_c_ends_a_process_whose_kernel_never_does(ending):
    code = f"""if True:
        import os, signal, subprocess, clpy as cp
        signal.signal(signal.SIGINT, signal.default_int_handler)
        spin = "kernel void spin(volatile global int *x) {{ while (*x == 0); }}"
        x = cp.zeros(1, "i")
        cp.RawKernel(spin, "spin", backend="opencl")((1,), (1,), (x,))
        # On a slow machine, the first may come while Python is stopping, and be ignored.
        sender = f"for _ in 1 2 3 4 5 6 7 8; do sleep 0.5; kill -INT {{os.getpid()}} || exit; done"
        subprocess.Popen(sender, shell=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        {ending}
        """
    assert run_python("-c", code, check=False).returncode == -signal.SIGINT


@pytest.mark.portable
def test_exit_with_work_pending_and_running():
    code = """
        x = cp.asarray(np.ones(1 << 22, "f"))
        for _ in range(400):
            x = x * 1.0001
        print("end")
        """
    assert run_code(code) == "end"


@pytest.mark.portable
def test_exit_with_products_forgotten_streams_and_daemon_threads():
    code = """
        import atexit, threading
        a = cp.ones((256, 256), "f")
        kept = a @ a
        with cp.cuda.Stream():
            cp.cumsum(cp.ones(1 << 22, "f"))
        cp.get_default_memory_pool().free_all_blocks()
        started = threading.Event()
        def work():
            for power in range(2, 10**9):
                (a @ a + kept**power).get()
                started.set()
        threading.Thread(target=work, daemon=True).start()
        started.wait()
        atexit.register(lambda: print(int(kept[0, 0])))
        """
    assert run_code(code) == "256"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_works_only_if_the_parent_had_not_started():
    code = f"""
        import os, sys
        def in_child():
            if os.fork() == 0:
                try:
                    {SUM}
                except RuntimeError as error:
                    print("spawn" in str(error))
                sys.exit()
            print(os.wait()[1], flush=True)
        in_child()
        kept = cp.ones(3, "f").sum()
        kept.get()
        in_child()
        """
    assert run_code(code).split() == ["45", "0", "True", "0"]


def test_a_forked_child_can_touch_and_drop_all_that_it_inherits():
    code = """
        import os, sys
        x, stream = cp.arange(9) * 2, cp.cuda.Stream()
        event, pending, pool = stream.record(), x + 1, cp.cuda.MemoryPool()
        x.get()
        uses = [
            x.get, lambda: x + 1, lambda: x.data.ptr, stream.synchronize, lambda: stream.done,
            event.synchronize, lambda: event.done, cp.cuda.Stream, pool.used_bytes,
            cp.RawKernel("__global__ void k() {}", "k").compile,
        ]
        if os.fork() == 0:
            for use in uses:
                try:
                    use()
                except RuntimeError as error:
                    print("spawn" in str(error))
            del x, stream, event, pending, pool, uses, use
            sys.exit()
        print(os.wait()[1], pending[-1])
        """
    assert run_code(code).split() == [*["True"] * 10, "0", "17"]


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_arrays_travel_to_new_processes_and_back(method):
    code = f"""
        import multiprocessing
        x = cp.arange(4) + 1
        x.get()
        with multiprocessing.get_context({method!r}).Pool(1) as pool:
            print(pool.apply(cp.cumsum, (x * 2,)))
        """
    assert run_code(code) == "[ 2  6 12 20]"
