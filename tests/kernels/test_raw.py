"""RawKernel and RawModule."""

import pickle

import numpy as np
import pytest
from support import CAPABILITIES, masked, run_code, sample

import clpy as cp
from clpy.cuda.compiler import CompileException

pytestmark = pytest.mark.portable
needs_addresses = pytest.mark.skipif(not CAPABILITIES["fixed_addresses"], reason="none are fixed")

SOURCE = r"""
struct Line { float slope; char tag; int offset; };
__constant__ int table[3] = {5, 6, 7};
__device__ int calls;

extern "C" {
__global__ void axpy(float a, const float *x, float *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
}
__global__ void line(Line line, const int *optional, bool twice, size_t count, float *out) {
    *out = (line.slope * count + line.offset + line.tag + (optional ? *optional : 0)) * (1 + twice);
}
__global__ void reverse(int *x) {
    extern __shared__ int tile[];
    tile[threadIdx.x] = x[threadIdx.x];
    __syncthreads();
    x[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}
__global__ void look_up(int *out) { out[threadIdx.x] = table[threadIdx.x]; atomicAdd(&calls, 1); }
__global__ void rows(int **rows) { rows[blockIdx.x][threadIdx.x] += 10 * (blockIdx.x + 1); }
}
template <class T, int N> __global__ void scale(T *x) { x[threadIdx.x] *= N; }
"""
MODULE = cp.RawModule(code=SOURCE, name_expressions=["scale<int, 3>", "scale<float, 2>"])


def launch(name, *arguments, grid=1, block=1, **options):
    MODULE.get_function(name)((grid,), (block,), arguments, **options)


def test_a_kernel_takes_its_place_among_deferred_work():
    x, y = cp.arange(6, dtype="f") * 2, cp.ones(6, "f")
    before = y + 0
    launch("axpy", np.float32(0.5), x[2:], y[1:], 4, grid=2, block=3)
    assert (before.tolist(), (y * 2).tolist()) == ([1] * 6, [2, 6, 8, 10, 12, 2])


def test_reading_an_argument_does_not_force_its_other_readers():
    x, y = (cp.asarray(np.ones(4, "f")) for _ in range(2))
    # A module's first launch also sets its variables.
    launch("axpy", np.float32(1), x, y, 4, block=4)
    with cp.profile() as profile:
        unused = x * 3
        launch("axpy", np.float32(1), x, y, 4, block=4)
        del unused
    assert [kernel.name for kernel in profile.kernels] == ["axpy"]


def test_structs_null_pointers_and_addresses():
    line = np.zeros(1, np.dtype([("slope", "f"), ("tag", "b"), ("offset", "i")], align=True))
    line[0], out, extra = (1.5, 2, 10), cp.zeros(3, "f"), cp.asarray([0, 100], "i")
    launch("line", line, None, False, 4, out)
    launch("line", line[0], extra.data.ptr + 4, True, np.uint64(2), out[1:].data)
    assert out.tolist() == [18, 230, 0]


def test_dynamic_shared_memory():
    x = cp.arange(64, dtype="i")
    launch("reverse", x, block=64, shared_mem=256)
    assert x.tolist() == list(range(64))[::-1]
    with pytest.raises(cp.cuda.runtime.CUDARuntimeError, match="shared memory"):
        launch("reverse", x, block=64, shared_mem=1 << 30)


def test_module_variables():
    table, calls = (
        cp.ndarray(n, "i", MODULE.get_global(v)) for n, v in [(3, "table"), (1, "calls")]
    )
    out = cp.empty(3, "i")
    table[1] += 60
    launch("look_up", out, block=3)
    assert (out.tolist(), calls.tolist()) == ([5, 66, 7], [3])


@needs_addresses
def test_a_table_of_addresses():
    first, second = cp.arange(2, dtype="i"), cp.arange(4, dtype="i")
    table = cp.asarray([first.data.ptr, second[2:].data.ptr], "Q")
    first += 100
    before = second * 1
    launch("rows", table, grid=2, block=2)
    assert (first.tolist(), second.tolist()) == ([110, 111], [0, 1, 22, 23])
    assert before.tolist() == [0, 1, 2, 3]


def test_without_fixed_addresses_plain_ones_work_and_tables_are_refused():
    code = f"""
        module, x = cp.RawModule(code={SOURCE!r}), cp.ones(2, "f")
        module.get_function("axpy")((1,), (1,), (np.float32(2), x, x.data.ptr + 4, 1))
        cp.ElementwiseKernel("", "raw T x", "x[i] *= 2")(x, size=2)
        try:
            module.get_function("rows")
        except NotImplementedError:
            print(x)
        """
    assert run_code(code, CLPY_MASK=masked("fixed_addresses=0")) == "[2. 6.]"


def test_name_expressions():
    whole, real = cp.ones(2, "i"), cp.ones(2, "f")
    launch("scale<int, 3>", whole, block=2)
    launch("scale<float, 2>", real, block=2)
    assert (whole.tolist(), real.tolist()) == ([3, 3], [2, 2])
    with pytest.raises(cp.cuda.driver.CUDADriverError, match="scale<char, 1>"):
        MODULE.get_function("scale<char, 1>")


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        (lambda a: a[:3], TypeError, "takes 4 arguments, but 3"),
        (lambda a: [0.5, *a[1:]], TypeError, "'a' is a float32 of 4 bytes, but float64 of 8"),
        (lambda a: [1, *a[1:]], TypeError, "Python int"),
        (lambda a: [*a[:3], 2**40], OverflowError, "cannot hold"),
        (lambda a: [*a[:3], np.int8(1)], TypeError, "int8 of 1 bytes"),
        (lambda a: [*a[:3], a[1]], TypeError, "device array"),
        (lambda a: [a[0], 12345, *a[2:]], ValueError, "not in any array"),
        (lambda a: [a[0], a[1].view("B")[1:], *a[2:]], ValueError, "multiple of 4"),
        (lambda a: [a[0], np.ones(4, "f"), *a[2:]], TypeError, "asarray"),
        (lambda a: [a[0], "text", *a[2:]], TypeError, "Unsupported type"),
    ],
)
def test_wrong_arguments_are_exceptions(change, error, message):
    with pytest.raises(error, match=message):
        launch("axpy", *change([np.float32(1), cp.ones(4, "f"), cp.ones(4, "f"), 4]))


def test_blocks_beyond_the_devices_limit():
    code = f"""
        module, x = cp.RawModule(code={SOURCE!r}), cp.ones(2000, "f")
        module.get_function("axpy")((2,), (1000,), (np.float32(2), x, x, 2000))
        print(x.sum())
        try:
            module.get_function("reverse")((1,), (512,), (x,), shared_mem=2048)
        except cp.cuda.runtime.CUDARuntimeError as error:
            print("512" in str(error) and "256" in str(error))
        """
    mask = masked("max_group_size=256,max_required_group_size=256")
    assert run_code(code, CLPY_MASK=mask).split() == ["6000.0", "True"]


def test_a_block_that_needs_its_size_named():
    code = f"""
        x = cp.arange(512, dtype="i")
        cp.RawKernel({SOURCE!r}, "reverse")((1,), (512,), (x,), shared_mem=2048)
        print(x[0])
        """
    mask = masked("max_group_size=256,max_required_group_size=1024")
    assert run_code(code, CLPY_MASK=mask) == "511"


def test_one_name_with_two_sources_and_options():
    source, out = "__global__ void store(int *x) { *x = VALUE; }", cp.zeros(3, "i")
    for index, kernel in enumerate(
        [
            cp.RawKernel(source.replace("VALUE", "1"), "store"),
            cp.RawKernel(source.replace("VALUE", "2"), "store", ("--use_fast_math", "-std=c++11")),
            pickle.loads(pickle.dumps(cp.RawKernel(source, "store", ("-D", "VALUE=1 + 2")))),
        ]
    ):
        kernel((1,), (1,), (out[index:],))
    assert out.tolist() == [1, 2, 3]
    with pytest.raises(CompileException, match="--frobnicate"):
        cp.RawKernel(source, "store", ("--frobnicate",)).compile()


def test_files(tmp_path):
    folder, out = tmp_path / "my kernels", cp.zeros(1, "i")
    folder.mkdir()
    (folder / "value.h").write_text("#define VALUE 9")
    text = '#include "value.h"\r\n// größe\r\n__global__ void store(int *x) { *x = VALUE; }\r\n'
    (folder / "k.cu").write_bytes(text.encode("utf-8-sig"))
    cp.RawModule(path=folder / "k.cu").get_function("store")((1,), (1,), (out,))
    assert out[0] == 9
    (folder / "value.h").write_text("#define VALUE 10")
    cp.RawKernel(text, "store", (f"-I{folder}",))((1,), (1,), (out,))
    assert out[0] == 10
    (folder / "k.ptx").write_text(".version 7.0")
    with pytest.raises(NotImplementedError, match="PTX and cubin"):
        cp.RawModule(path=folder / "k.ptx").compile()


def test_an_error_points_at_the_users_line():
    kernel = cp.RawKernel("__global__ void k(int *x) {\n  *x = missing;\n}", "k")
    with pytest.raises(CompileException, match=r"(?s)missing.*:2:8"):
        kernel((1,), (1,), (cp.zeros(1, "i"),))


def test_no_source_takes_the_process_down():
    with pytest.raises(CompileException):
        cp.RawKernel("int x = " + "(" * 100_000, "k").compile()


def test_a_failed_assertion_raises():
    kernel = cp.RawKernel("__global__ void k(int n) { assert(n > 0); }", "k")
    kernel((1,), (1,), (1,))
    with pytest.raises(cp.cuda.runtime.CUDARuntimeError, match="assertion"):
        kernel((1,), (1,), (0,))


def test_opencl_source():
    source = """kernel void shift(global const int *x, global int *y, int by, local int *tile) {
        tile[get_local_id(0)] = x[get_global_id(0)];
        y[get_global_id(0)] = tile[get_local_id(0)] + by;
    }"""
    kernel, x, y = (
        cp.RawKernel(source, "shift", backend="opencl"),
        cp.arange(6, dtype="i"),
        cp.zeros(6, "i"),
    )
    kernel((2,), (2,), (x[2:], y[1:5], 10, 8))
    assert y.tolist() == [0, 12, 13, 14, 15, 0]
    with pytest.raises(TypeError, match="pointer"):
        kernel((1,), (1,), (1.5, y, 1, 8))
    with pytest.raises(CompileException, match="undeclared"):
        cp.RawKernel("kernel void k() { x = 1; }", "k", backend="opencl").compile()


@needs_addresses
def test_cstruct_is_a_carray():
    source = """
        #include <cupy/carray.cuh>
        __global__ void number(CArray<int, 2> a) { a[threadIdx.x] = threadIdx.x + a.shape()[1]; }"""
    a = cp.zeros((3, 2), "i")
    cp.RawKernel(source, "number")((1,), (4,), (a[1:].T.cstruct,))
    assert a.tolist() == [[0, 0], [2, 4], [3, 5]]


def test_complex_division_gives_the_bits_of_arrays():
    source = """
        #include <cuComplex.h>
        __global__ void divide(cuComplex *a, const cuComplex *b) {
            a[threadIdx.x] = cuCdivf(a[threadIdx.x], b[threadIdx.x]);
        }"""
    a, b = (cp.asarray(sample(64, "F", seed)) for seed in (0, 1))
    expected = (a / b).get()
    cp.RawKernel(source, "divide")((1,), (64,), (a, b))
    assert a.tolist() == expected.tolist()


def test_translate_cucomplex_gives_the_c_types_operators():
    source = """
        #include <cuComplex.h>
        __global__ void turn(cuComplex *z) { *z = cuCmul(*z, make_cuComplex(0, 1)) + z->real(); }"""
    z = cp.array(2 + 3j, "F")
    cp.RawKernel(source, "turn", translate_cucomplex=True)((1,), (1,), (z,))
    assert z.item() == -1 + 2j


def test_a_running_sum_is_added_in_the_order_written():
    source = """__device__ void add(float &total, float x) { total += x; }
    extern "C" __global__ void k(const float *x, float *totals, int n) {
        float plain = 0, through_call = 0;
        for (int i = 0; i < n; i++) plain += x[i];
        for (int i = 0; i < n; i++) add(through_call, x[i]);
        totals[0] = plain, totals[1] = through_call;
    }"""
    x, totals = sample(10_000, "f") * 1000, cp.zeros(2, "f")
    cp.RawKernel(source, "k")((1,), (1,), (cp.asarray(x), totals, len(x)))
    assert totals.tolist() == [x.cumsum()[-1]] * 2
