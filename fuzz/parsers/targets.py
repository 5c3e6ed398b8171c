"""Each parser, reached as a user reaches it, with valid inputs to start from."""

import os
import re
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy

import clpy
import clpyx
from clpy.cuda.compiler import CompileException

_ROOT = Path(__file__).parents[2]


class Refused(Exception):
    """A command ended in good order, with this message."""


class Target(NamedTuple):
    """`weight` is its share of the seeds. Those that start a process get fewer."""

    run: Callable[[str], object]
    examples: Callable[[], list[str]]
    weight: int


REFUSALS = ValueError, TypeError, CompileException, Refused
"""The exceptions by which input may be turned down."""


def _build(source: str, options: list[str] | None = None, backend: str = "nvrtc") -> None:
    """What ultima accepts, the driver must build."""
    clpy.RawModule(code=source, options=options or [], backend=backend).compile()


def _literal(text: str) -> str:
    return '"' + "".join(f"\\{byte:03o}" for byte in text.encode()) + '"'


def _ptx(text: str) -> None:
    operands = '"+r"(*a), "+f"(*f), "+l"(*w) : "r"(a[1]), "f"(f[1]), "l"(a), "n"(5)'
    body = f"asm volatile({_literal(text)} : {operands});"
    _build(f"__global__ void k(unsigned *a, float *f, long long *w) {{ {body} }}")


def _printf(text: str) -> None:
    """Spaces only part the tokens of a conversion, and are dropped."""
    body = f'printf({_literal(text.replace(" ", ""))}, n, f, "text", w, s, 7);'
    _build(f"__global__ void k(int n, float f, long long w, char *s) {{ {body} }}")


def _options(text: str) -> None:
    _build("__global__ void k() {}", text.split(" "))


def _opencl_options(text: str) -> None:
    try:
        _build("kernel void k() {}", text.split("|"), "opencl")
    except CompileException as error:
        raise Refused("the driver judges its own options") from error


def _instance(text: str) -> None:
    source = "namespace n { template <class T, int N> __global__ void k(T *x) { *x = N; } }"
    clpy.RawModule(code=source, name_expressions=[text]).get_function(text)


def _parameters(text: str) -> None:
    kernel = clpy.ElementwiseKernel(text, "float32 result", "result = 1", "k")
    kernel(*[clpy.ones(2, "f")] * kernel.nin)


def _signature(text: str) -> None:
    function = clpyx.GeneralizedUFunc(lambda *cores: cores[0].sum(), text)
    function(*[clpy.ones((2, 2), "f")] * function.nin)


def _einsum(text: str) -> None:
    """Whatever NumPy computes, ClPy must too."""
    terms = text.partition("->")[0].split(",")
    ranks = [min(len(re.findall(r"\w|\.\.\.", term)), 4) for term in terms]
    operands = [numpy.arange(2**rank).reshape([2] * rank) for rank in ranks]
    try:
        expected = numpy.einsum(text, *operands)
    except ValueError:
        clpy.einsum(text, *map(clpy.asarray, operands))
        return
    try:
        actual = clpy.einsum(text, *map(clpy.asarray, operands)).get()
    except ValueError as error:
        # NumPy reads its subscripts only up to a NUL.
        assert "\0" in text, f"NumPy takes these subscripts: {error}"
        raise
    numpy.testing.assert_array_equal(actual, expected, strict=True)


def _command(*arguments: str | Path, **environment: str) -> str:
    done = subprocess.run(
        arguments, env=os.environ | environment, capture_output=True, text=True, errors="replace"
    )
    assert done.returncode in (0, 1), f"status {done.returncode}: {done.stderr}"
    if done.returncode:
        raise Refused(done.stderr)
    return done.stdout


def _with_setting(name: str) -> Callable[[str], object]:
    def run(text: str) -> None:
        code = "import clpy; print(clpy.cuda.Device().mem_info)"
        try:
            _command(sys.executable, "-c", code, **{name: text})
        except Refused as error:
            assert name in str(error), f"the error does not name {name}: {error}"
            raise

    return run


_CACHED = """import clpy
x = clpy.asarray([0])
clpy.RawKernel("__global__ void k(long *x) { *x = 7; }", "k")((1,), (1,), (x,))
print(x.get())"""


@cache
def _cache_files() -> dict[Path, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        _command(sys.executable, "-c", _CACHED, CLPY_CACHE_DIR=folder)
        files = filter(Path.is_file, Path(folder).rglob("*"))
        return {file.relative_to(folder): file.read_bytes() for file in files}


def _cache(text: str) -> None:
    """The text overwrites a piece of each file, or its whole end. The result must stay right."""
    number = zlib.crc32(text.encode())
    with tempfile.TemporaryDirectory() as folder:
        for name, contents in _cache_files().items():
            start = number % ((64 if number & 64 else len(contents)) or 1)
            rest = contents[start + len(text) :] if number & 128 else b""
            Path(folder, name).parent.mkdir(0o700, parents=True, exist_ok=True)
            Path(folder, name).write_bytes(contents[:start] + text.encode() + rest)
        try:
            output = _command(sys.executable, "-c", _CACHED, CLPY_CACHE_DIR=folder)
        except Refused as error:
            raise AssertionError(f"a damaged cache is an error: {error}") from error
    assert output == "[7]\n", output


def _header(text: str) -> None:
    """The bindings must be Python that runs."""
    with tempfile.TemporaryDirectory() as folder:
        header = Path(folder, "input.h")
        header.write_text(text)
        bindings = _command(Path(sys.executable).with_name("headercvt"), header, "--lang=python")
    try:
        exec(bindings, {"__name__": __name__})
    except Exception as error:
        raise AssertionError(f"the bindings fail: {error!r}") from error


@cache
def _corpus() -> list[str]:
    texts = (file.read_text() for file in sorted(_ROOT.glob("corpus/*/*.cu")))
    return [re.sub(r"//.*\n", "", text) for text in texts if "#include" not in text]


@cache
def _headers() -> list[str]:
    paragraphs = (_ROOT / "tests/headercvt/sample.h").read_text().split("\n\n")
    ends = range(2, len(paragraphs))
    return [re.sub(r"#(if|endif).*", "", "\n\n".join(paragraphs[:end])) for end in ends]


def _listed(*examples: str) -> Callable[[], list[str]]:
    return lambda: list(examples)


TARGETS = {
    "source": Target(_build, _corpus, 6),
    "ptx": Target(
        _ptx,
        _listed(
            "mad.lo.cc.s32 %0, %0, %3, -%6; addc.u32 %0, %0, 0x10;",
            "{ .reg .pred p; .reg .b32 t0, t1; setp.lt.and.s32 p, %3, 4, !p; @!p mov.b32 t1, %0; }",
            "ld.global.nc.v2.u32 {%0, _}, [%5+8]; st.global.f32 [%5], %4;",
            "fma.rn.f32 %1, %4, %4, 0f3F800000; cvt.rni.sat.s32.f32 %0, %1;",
            "mov.b64 %2, {%0, %3}; mul.wide.u32 %2, %0, 3; mov.u32 %0, %%laneid;",
            "bfe.u32 %0, %3, 4, 8; prmt.b32 %0, %0, %3, 0x5410; shf.l.wrap.b32 %0, %0, %3, 3;",
            "shfl.sync.bfly.b32 %0, %3, 16, 31, 0xffffffff; bar.sync 0;",
        ),
        4,
    ),
    "printf": Target(
        _printf,
        _listed("% d % f % s % lld % s\n", "%+ 5 . 2 hh x %- 8 . 3 e %10s %# ll o %p %%"),
        2,
    ),
    "options": Target(_options, _listed("-DN=4 -U N -I . --std=c++17 --fmad=false -arch sm_70"), 1),
    "opencl options": Target(_opencl_options, _listed("-DN=4|-I.|-DS=a b|-cl-mad-enable"), 1),
    "instance": Target(_instance, _listed("n::k<float, 4>", "&n::k<unsigned int, (1 > 2)>"), 1),
    "parameters": Target(_parameters, _listed("T x, raw float32 y", "raw T a, float32 i, U b"), 3),
    "signature": Target(_signature, _listed("(m,n),(n)->()", "(n?,k),(k|1)->()", "(2),()->()"), 3),
    "einsum": Target(
        _einsum, _listed("i j,j k->i k", "...i i->...i", "i,i j...,j", "a B ->B a"), 4
    ),
    "header": Target(_header, _headers, 3),
    "mask": Target(
        _with_setting("CLPY_MASK"), _listed("fp64=0,max_group_size=256,schedule=gpu", "amd,fp16"), 1
    ),
    "memory limit": Target(_with_setting("CUPY_GPU_MEMORY_LIMIT"), _listed("50.5%", "1000000"), 1),
    "cache": Target(_cache, _listed('{"Ok": {"source": ""}}', "\0\0\0\0\0\0\0\1"), 1),
}
