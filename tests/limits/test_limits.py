"""Within a limit the job works. Past it the refusal names it, under a cap on memory and time."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import clpy as cp
from clpy.cuda.compiler import CompileException

ULTIMA = [Path(sys.executable).with_name("ultima")]
HEADERCVT = [Path(sys.executable).with_name("headercvt"), "--lang=python"]
# Of the 4 GB of addresses, one is a stack that is mostly never touched.
CAPPED = ["sh", "-c", 'ulimit -v 4000000 && ulimit -t 30 && exec "$@"', "sh"]


def kernel(body, before=""):
    return f"{before}\n__global__ void k(int *x, int n) {{ {body} }}"


def doubling(line, count):
    return "\n".join(line.format(n + 1, n) for n in range(count))


def recursion(depth):
    body = "if constexpr (N) return f<N - 1>() + 1; else return 0;"
    return kernel(f"*x = f<{depth}>();", f"template <int N> __device__ int f() {{ {body} }}")


def refusal(command, path):
    done = subprocess.run([*CAPPED, *command, path], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, ""), done.stderr[:1000]
    return done.stderr


MACRO_BOMB = "#define M0 1,\n" + doubling("#define M{0} M{1} M{1}", 40) + "\nint a[] = {M40};"
PAST = {
    "longer than 16 MB": lambda: " " * 16_000_001,
    "more than 1000 MB of memory": lambda: kernel(f"*x = {'~' * 5_000_000}n;"),
    "bracket nesting level exceeded maximum of 256": lambda: kernel("{" * 300 + "}" * 300),
    "statements nest more than 240 deep": lambda: kernel("while (*x) " * 241 + "--*x;"),
    "chain of operators or of `else if` is longer than 10000": lambda: kernel(
        f"*x = {'n+' * 10_001}n;"
    ),
    "`else if` is longer than 10000": lambda: kernel("if (n); else " * 10_001 + "*x = 1;"),
    "instantiation exceeded maximum depth of 1024": lambda: recursion(2000),
    "#include nested too deeply": lambda: "#include __FILE__",
    "524292 bytes, more than 524288": lambda: kernel("int a[131073]; a[n] = 1; *x = a[*x];"),
}


@pytest.mark.parametrize("message", PAST)
def test_ultima_refuses_what_is_past_a_limit(message, tmp_path):
    (tmp_path / "k.cu").write_text(PAST[message]())
    assert message in refusal(ULTIMA, tmp_path / "k.cu")


def test_a_translation_that_would_not_end_is_given_up(tmp_path):
    (tmp_path / "k.cu").write_text(MACRO_BOMB)
    assert "took more than 200ms" in refusal([*ULTIMA, "--time-limit=0.2"], tmp_path / "k.cu")


def test_headercvt_has_the_same_limits(tmp_path):
    assert "longer than 16 MB" in refusal(HEADERCVT, "/dev/zero")
    (tmp_path / "deep.h").write_text(f"enum {{ A = {'~' * 10_000_000}1 }};")
    assert "more than 1000 MB of memory" in refusal(HEADERCVT, tmp_path / "deep.h")


def result_of(source):
    x = cp.zeros(1, "i")
    cp.RawKernel(source, "k")((1,), (1,), (x, 3))
    return int(x[0])


def classes_that_point_twice(count):
    classes = "struct S0 { int v; };" + doubling("struct S{0} {{ S{1} *a, *b; int v; }};", count)
    return kernel(
        f"S{count - 1} low = {{0, 0, n}}; S{count} top = {{0, &low}}; *x = top.b->v;", classes
    )


WITHIN = {
    "operators": (kernel(f"*x = {'n+' * 9_900}n;"), 3 * 9_901),
    "prefixes": (kernel(f"*x = {'~' * 9_900}n;"), 3),
    "statements": (kernel("if (n) {" * 238 + "*x = 1;" + "}" * 238), 1),
    "templates": (recursion(1000), 1000),
    "variables": (kernel("volatile int a[131000]; a[n] = 4; *x = a[3];"), 4),
    "asm": (kernel(doubling('asm("add.s32 %0, %0, {0};" : "+r"(*x));', 300)), 45150),
    "destructors": (
        kernel(
            doubling("R<{0}> r{0}{{x}};", 300),
            "template <int N> struct R { int *p; __device__ ~R() { *p += N; } };",
        ),
        45150,
    ),
    "classes": (classes_that_point_twice(60), 3),
}


@pytest.mark.parametrize("name", WITHIN)
def test_a_kernel_within_the_limits_runs(name):
    source, expected = WITHIN[name]
    assert result_of(source) == expected


def test_python_gets_the_refusal_as_an_exception():
    with pytest.raises(CompileException, match="longer than 10000"):
        result_of(kernel(f"*x = {'n+' * 20_000}n;"))


def test_an_array_has_up_to_64_dimensions():
    shape = (2, 1) * 10 + (1,) * 44
    host = np.arange(1024).reshape(shape)
    np.testing.assert_array_equal((cp.asarray(host).T + 1).sum(-1).get(), (host.T + 1).sum(-1))


FULL = (1,) * 64


@pytest.mark.parametrize(
    "make",
    [
        lambda: cp.zeros((*FULL, 1)),
        lambda: cp.zeros(FULL)[None],
        lambda: cp.zeros(1).reshape(*FULL, 1),
        lambda: cp.expand_dims(cp.zeros(FULL), 0),
        lambda: cp.broadcast_to(cp.zeros(1), (*FULL, 2)),
        lambda: cp.stack([cp.zeros(FULL)] * 2),
        lambda: cp.zeros(FULL)[cp.zeros((1, 1), int)],
        lambda: cp.add.outer(cp.zeros(FULL), cp.zeros(1)),
        lambda: cp.tensordot(cp.zeros(FULL), cp.zeros(FULL), 0),
        lambda: cp.array(cp.zeros(1), ndmin=65),
        lambda: cp.lib.stride_tricks.as_strided(cp.zeros(1), (*FULL, 1), (0,) * 65),
    ],
)
def test_no_routine_makes_more_dimensions(make):
    with pytest.raises((ValueError, IndexError), match="64"):
        make()


@pytest.mark.parametrize(
    "make",
    [
        lambda: cp.zeros((1 << 40, 1 << 40)),
        lambda: cp.zeros(1 << 62),
        lambda: cp.arange(1 << 62),
        lambda: cp.broadcast_to(cp.zeros(1), (1 << 40, 1 << 40)),
        lambda: cp.broadcast_to(cp.zeros(1), (1 << 40, 1)) + cp.broadcast_to(cp.zeros(1), 1 << 40),
        lambda: cp.tile(cp.zeros(4), (1 << 40, 1 << 40)),
        lambda: cp.repeat(cp.zeros(4), 1 << 62),
        lambda: cp.concatenate([cp.broadcast_to(cp.zeros(1, "b"), 1 << 62)] * 4),
        lambda: cp.pad(cp.zeros((1, 1)), 1 << 40),
        lambda: cp.eye(1 << 40),
    ],
)
def test_a_size_that_overflows_is_refused_at_the_call(make):
    with pytest.raises((ValueError, MemoryError), match=r"too (big|large)|memory"):
        make()


def test_counts_that_the_host_would_loop_over_for_ever_are_refused():
    from clpyx.scipy import ndimage, signal, special

    for call in (
        lambda: ndimage.gaussian_filter(cp.ones(3), 1, order=10**12),
        lambda: signal.windows.taylor(5, nbar=10**12),
        lambda: special.multigammaln(1e15, 10**12),
    ):
        with pytest.raises(ValueError, match="at most"):
            call()
