"""CUDA's `double` on a device without it."""

import math

import pytest
from support import CAPABILITIES, masked, run_code


def without_fp64(code):
    return run_code(code, CLPY_MASK=masked("fp64=0"))


@pytest.mark.portable
def test_a_kernel_that_names_double_keeps_every_bit():
    without_fp64("""
        kernel = cp.RawKernel('''
            struct Line { float slope; double offset; };
            __constant__ double table[2] = {1 / 3.0, -1e300};
            extern "C" __global__ void go(const double2 *x, double step, int n, double *out) {
                __shared__ double tile[2];
                const Line line = {0.1f, 0.1};
                double sum = tile[threadIdx.x] = x[threadIdx.x].x * x[threadIdx.x].y;
                __syncthreads();
                for (double t = 0; t < 1; t += step) sum += t / n;
                sum++;
                out[threadIdx.x] = sum * line.slope + line.offset - tile[1 - threadIdx.x];
                out[2 + threadIdx.x] = -table[threadIdx.x] * !!sum;
            }''', "go")
        x, out = np.array([[0.7, 1.9], [-2.3, 1e-3]]), cp.empty(4)
        kernel((1,), (2,), (cp.asarray(x), np.float64(0.3), np.int32(-7), out))
        total = products = x.prod(axis=1)
        for t in [0, 0.3, 0.3 + 0.3, 0.3 + 0.3 + 0.3]:
            total = total + t / -7
        expected = (total + 1) * float(np.float32(0.1)) + 0.1 - products[::-1]
        assert out.tolist() == [*expected, -1 / 3, 1e300]
    """)


def test_bare_literals_stay_floats_unless_they_cannot():
    output = without_fp64("""
        x = cp.asarray(np.ones(4, "f"))
        for body in ["y = x * 0.1 + sqrt(2.0)", "y = x * 1e300 / 1e299"]:
            with cp.profile() as profile:
                y = cp.ElementwiseKernel("float32 x", "float32 y", body)(x).get()
            print(f"{y[0]:.4f}", any(launch.software_float64 for launch in profile.kernels))
    """)
    assert output.splitlines() == ["1.5142 False", "10.0000 True"]


def test_users_functions_fuse_with_other_float64_work():
    without_fp64("""
        x = np.linspace(0.1, 3, 1000)
        terms = " + ".join(f"x / {k}" for k in range(1, 301))
        harmonic = cp.ElementwiseKernel("T x", "T y", f"y = {terms}")
        norm = cp.ReductionKernel("T x", "T y", "x * x", "a + b", "y = sqrt(a)", "0")
        expected = np.linalg.norm(sum((x + 1) / k for k in range(1, 301)) * 3)
        np.testing.assert_allclose(norm(harmonic(cp.asarray(x) + 1) * 3).get(), expected, 1e-14)
    """)


@pytest.mark.skipif(not CAPABILITIES["int64_atomics"], reason="the device has no 64-bit atomics")
def test_atomics():
    without_fp64("""
        source = 'extern "C" __global__ void add(double *x) { atomicAdd(x, 1 + 0x1p-40); }'
        total = cp.zeros(1)
        cp.RawKernel(source, "add")((8,), (64,), (total,))
        assert total.item() == 512 * (1 + 2.0**-40)
    """)


def test_without_wide_atomics_only_the_kernels_that_need_them_are_refused():
    code = """
        module = cp.RawModule(code='''extern "C" {
            __global__ void wide(double *x) { atomicAdd(x, 0.1); }
            __global__ void count(unsigned long long *n) { atomicAdd(n, 1); }
            __global__ void plain(double *x) { *x += 0.1; }
        }''')
        x = cp.zeros(1)
        module.get_function("plain")((1,), (1,), (x,))
        assert x.item() == 0.1
        try:
            module.get_function("wide")
        except cp.cuda.compiler.CompileException as error:
            print(error)
    """
    messages = run_code(code, CLPY_MASK="fp64=0,int64_atomics=0").split("\n\n")
    for message, line in zip(messages, (2, 3), strict=True):
        assert message.startswith("error: the device has no 64-bit atomic operations")
        assert f"<kernel source>:{line}:" in message


def test_functions_that_only_kernels_reach():
    without_fp64("""
        import math, mpmath
        mpmath.mp.prec = 100
        oracles = {
            "erf(x)": mpmath.erf, "erfc(x)": mpmath.erfc, "tgamma(x)": mpmath.gamma,
            "lgamma(fabs(x))": lambda x: mpmath.loggamma(abs(x)), "sinpi(x)": mpmath.sinpi,
            "cospi(x)": mpmath.cospi, "exp10(x)": lambda x: 10 ** mpmath.mpf(x),
            "rsqrt(fabs(x))": lambda x: 1 / mpmath.sqrt(abs(x)),
            "remainder(x, 0.7)": lambda x: math.remainder(x, 0.7),
            "frexp(x, &e) + e": lambda x: sum(math.frexp(x)),
            "modf(x, &whole) - whole": lambda x: math.modf(x)[0] - math.trunc(x),
            "__double2ll_ru(x)": math.ceil, "round(x)": lambda x: mpmath.nint(x),
        }
        body = "".join(f"y{k} = {call};" for k, call in enumerate(oracles))
        outputs = ", ".join(f"T y{k}" for k in range(len(oracles)))
        kernel = cp.ElementwiseKernel("T x", outputs, "int e; double whole;" + body)
        random = np.random.default_rng(0)
        x = np.concatenate([random.uniform(-r, r, 100) for r in (1e-9, 2.5, 26, 170)])
        for (call, oracle), y in zip(oracles.items(), kernel(cp.asarray(x))):
            expected = np.array([float(oracle(value)) for value in x.tolist()])
            assert (abs(y.get() - expected) <= np.spacing(abs(expected))).all(), call
    """)


def test_printf_gives_every_digit():
    values = [0.0, -0.1, 2.5, 0.5, 999999.5, 1234567.891, 5e-324, 1.7e308, 9.9996e-5, -math.inf]
    form = "%f|%.0f|%+.17e|%g|%-12.3G|%#.3g|%09.2f|% .20g|%#.0e"
    output = without_fp64(f"""
        from math import inf
        source = r'''extern "C" __global__ void show(double x) {{
            printf("{form}\\n", x, x, x, x, x, x, isinf(x) ? 0 : x, x, x);
        }}'''
        for x in {values}:
            cp.RawKernel(source, "show")((1,), (1,), (np.float64(x),))
            cp.cuda.Device().synchronize()
    """)
    expected = [form % (*[x] * 6, 0 if math.isinf(x) else x, x, x) for x in values]
    assert output.splitlines() == expected


def test_what_has_no_software_form_is_named():
    output = without_fp64("""
        source = 'extern "C" __global__ void show(double x) { printf("%a", x); }'
        try:
            cp.RawKernel(source, "show").compile()
        except cp.cuda.compiler.CompileException as error:
            print(error)
    """)
    assert "`%a` of a `double` needs a device with double precision" in output
