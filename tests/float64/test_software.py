"""float64 on a device without it. The rest of the suite tests it too, when run under that mask."""

from pathlib import Path

import pytest
from support import masked, run_code, run_python

ROOT = Path(__file__).parents[2]


def without_fp64(code, mask=""):
    environment = {"CLPY_MASK": masked(f"fp64=0,{mask}"), "PYTHONPATH": ROOT / "tests"}
    return run_code(code, **environment)


@pytest.mark.parametrize(
    ("mask", "count"),
    [pytest.param("", 50_000, marks=pytest.mark.portable), ("schedule=gpu", 300_000)],
)
def test_operations_are_the_hosts_and_functions_are_within_an_ulp(mask, count):
    sizes = [f"--operands={count}", "--arguments=20000"]
    result = run_python(
        "-m", "conformance.float64", *sizes, cwd=ROOT, check=False, CLPY_MASK=masked(mask)
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.count(f"0 of {count:,} differ") == 20


def test_results_that_a_double_can_hold_are_exact():
    without_fp64("""
        from support import assert_matches
        k = np.arange(23.0)
        whole = cp.asarray(k)
        tens = np.array([float(10**n) for n in range(23)])
        assert_matches(10**whole, tens)
        assert_matches(cp.log10(cp.asarray(tens)), k)
        assert_matches(cp.log2(cp.exp2(whole * 90 - 1074)), k * 90 - 1074)
        assert_matches(cp.cbrt((-whole) ** cp.full(23, 3.0)), -k)
        assert_matches(cp.hypot(3 * whole, 4 * whole), 5 * k)
        assert_matches(cp.arange(-11, 12, dtype="i") / 7, np.arange(-11, 12, dtype="i") / 7)
    """)


@pytest.mark.parametrize("schedule", ["cpu", "gpu"])
def test_every_kind_of_kernel_has_a_software_form(schedule):
    code = """
        import scipy.ndimage, scipy.special, clpyx.scipy.ndimage, clpyx.scipy.special
        from support import assert_like_numpy, sample

        def compute(xp, x, z):
            own = clpyx.scipy if xp is cp else scipy
            square = x[:12, :12] + 20 * xp.eye(12)
            return [
                x.sum(axis=0), x.argmax(), x.cumsum(), xp.sort(x.ravel()), x @ x.T, xp.exp(z) / z,
                xp.fft.fft(z), xp.linalg.solve(square, x[0, :12]), own.special.erfinv(x / 5),
                own.ndimage.gaussian_filter(x, 1.5), xp.bincount((x[0] > 0) + 1, x[1]),
            ]

        assert_like_numpy(compute, sample((40, 30), "d"), sample(60, "D"), ulps=100, scale=10)
        assert abs(cp.random.RandomState(0).gamma(3, size=4000).mean() - 3) < 0.1
    """
    without_fp64(code, f"schedule={schedule}")


def test_nothing_is_narrowed_on_the_way():
    without_fp64("""
        from support import assert_like_numpy
        def compute(xp, n):
            return [
                xp.isclose(n, n + 1, 0, 0.5), xp.isclose(n / 1, n + 1e-3, 0, 0),
                xp.linspace(0, 2**40 + 2, 3, dtype="q"), xp.pad(n, 1, "mean"), xp.gradient(n),
            ]
        assert_like_numpy(compute, 2**30 + np.array([1, 3, 8]))
    """)


def test_the_profile_shows_the_time_in_software():
    report = without_fp64("""
        x, y = cp.asarray(np.ones(500)), cp.asarray(np.ones(600, "f"))
        with cp.profile() as profile:
            (x + 1).get()
            (y + 1).get()
        wide, narrow = profile.kernels
        assert wide.software_float64 and not narrow.software_float64
        assert profile.software_float64_seconds == wide.seconds
        print(profile)
    """)
    assert "float64    1 launches in software" in report
    assert report.count("[software float64]") == 1


def test_the_drivers_own_double_is_out_of_reach():
    code = """
        source = "kernel void twice(global double* x) { *x *= 2; }"
        try:
            cp.RawKernel(source, "twice", backend="opencl").compile()
        except cp.cuda.compiler.CompileException as error:
            print(error)
    """
    assert "cl_khr_fp64" in without_fp64(code)
