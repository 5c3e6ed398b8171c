"""Under a mask, the driver refuses what the imitated device would."""

import pytest
from support import CAPABILITIES, run_code

ATTEMPTS = """
    attempts = {
        "atomics": ("atom_add(x, 1L);", 1, 0),
        "group": ("x[get_local_id(0)] = 1;", 512, 0),
        "local": ("volatile local long a[6000]; a[x[0]] = 1; x[1] = a[x[2]];", 1, 0),
        "arguments": ("x[0] = a0.s0;", 1, 9),
    }
    for name, (body, threads, count) in attempts.items():
        source = "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\\n"
        more = "".join(f", long16 a{k}" for k in range(count))
        kernel = cp.RawKernel(
            f"{source}kernel void k(global long *x{more}) {{ {body} }}", "k", backend="opencl"
        )
        try:
            kernel((1,), (threads,), (cp.zeros(512, "q"), *[np.zeros(1, "16q,")] * count))
        except (cp.cuda.compiler.CompileException, RuntimeError):
            print(name)
    """


@pytest.mark.skipif(
    not CAPABILITIES["int64_atomics"]
    or CAPABILITIES["max_group_size"] < 1024
    or CAPABILITIES["local_memory"] < 1 << 16
    or CAPABILITIES["max_argument_bytes"] < 2048,
    reason="a mask can only take away",
)
@pytest.mark.parametrize(
    "profile, refused",
    [("apple", "atomics group local arguments"), ("arc", ""), ("AMD", "group arguments")],
)
def test_a_profile_enforces_its_limits(profile, refused):
    assert run_code(ATTEMPTS, CLPY_MASK=profile).split() == refused.split()


def test_opencl_kernels_are_refused_what_would_crash_a_driver():
    code = """
        most = cp.cuda.Device().capabilities["local_memory"]
        for head, values in [("local int *a, local int *b", (most, most)), ("sampler_t s", (8,))]:
            kernel = cp.RawKernel(f"kernel void k({head}) {{}}", "k", backend="opencl")
            try:
                kernel((1,), (1,), values)
            except RuntimeError as error:
                print(error)
        """
    too_much, sampler = run_code(code).splitlines()
    assert "bytes of shared memory" in too_much and "sampler_t" in sampler
