"""How processor time and memory grow when a job is ten times its usual size.

python -m benchmarks.growth [names]

Windows lacks the `wait4` that this measures with.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

_COMMANDS = Path(sys.executable).parent


def _each(pattern: str, count: int, separator: str = "\n") -> str:
    """The pattern for 1 to `count`, with `$` for the number and `@` for the one before."""
    numbers = range(1, count + 1)
    return separator.join(pattern.replace("$", str(n)).replace("@", str(n - 1)) for n in numbers)


def _kernel(body: str, before: str = "") -> str:
    return f"{before}\n__global__ void k(float *x, int n) {{\n{body}\n}}\n"


def _chain(link: str, count: int) -> str:
    first = "__device__ float f0(float *p, float *q) { return *p + *q; }\n"
    links = _each(f"__device__ float f$(float *p, float *q) {{ {link} }}", count)
    return _kernel(f"__shared__ float s; *x = f{count}(x, &s);", first + links)


_OBJECT = "template <int N> struct R { float *p; __device__ ~R() { *p += N; } };"

# Each has its usual size, and makes its input for any size.
Jobs = dict[str, tuple[int, Callable[[int], str]]]

_SOURCES: Jobs = {
    "statements": (2000, lambda n: _kernel(_each("float v$ = x[@] * n; x[$] = sinf(v$);", n))),
    "kernels": (500, lambda n: _each("__global__ void k$(float *x) { x[threadIdx.x] += $; }", n)),
    "call chain": (500, lambda n: _chain("return f@(q, p) + 1;", n)),
    "call lattice": (200, lambda n: _chain("return f@(p, q) + f@(q, p);", n)),
    "pointer parameters": (
        300,
        lambda n: _kernel(
            f"f({_each('x + $', n, ', ')});",
            f"__device__ void f({_each('float *p$', n, ', ')}) {{ {_each('*p$ += 1;', n)} }}",
        ),
    ),
    "pointer fields": (
        300,
        lambda n: _kernel(
            "S s;" + _each("s.p$ = x + $; *s.p$ = 1;", n),
            f"struct S {{ {_each('float *p$;', n)} }};",
        ),
    ),
    "pointer copies": (
        1000,
        lambda n: _kernel(
            f"float *p0 = x, {_each('*p$ = 0', n, ', ')}; while (n--) {{"
            + "".join(reversed(_each("p$ = p@;", n).split("\n")))
            + f"}} *p{n} = 1;"
        ),
    ),
    "terms": (200, lambda n: _kernel(f"*x = {_each('x[$] * n', n, ' + ')};")),
    "nested calls": (10, lambda n: _kernel(f"*x = {'__saturatef(abs(' * n}*x{'))' * n};")),
    "else if": (100, lambda n: _kernel(_each("if (n == $) x[$] = 1;", n, "\nelse "))),
    "cases": (1000, lambda n: _kernel(f"switch (n) {{ {_each('case $: x[$] = 1; break;', n)} }}")),
    "table": (
        20_000,
        lambda n: _kernel("*x = t[n];", f"__device__ int t[] = {{{_each('$,', n)}}};"),
    ),
    "elements with effects": (
        500,
        lambda n: _kernel(f"int a[] = {{{_each('n++,', n)}}}; *x = a[n];"),
    ),
    "template instances": (50, lambda n: _kernel(_each("{ R<$> r{x}; }", n), _OBJECT)),
    "template depth": (
        90,
        lambda n: _kernel(
            f"*x = f<{n}>(*x);",
            "template <int N> __device__ float f(float v) {"
            "if constexpr (N == 0) return v; else return f<N - 1>(v) + 1; }",
        ),
    ),
    "classes": (
        300,
        lambda n: _kernel(
            _each("{ S$ s{x}; *s.p += 1; }", n), _each("struct S$ { float *p; };", n)
        ),
    ),
    "nested classes": (
        4,
        lambda n: _kernel(
            f"*x = ((S{n} *)x)->a->v + sizeof(S{n}); S{n} s = {{}}; x[1] = s.b != 0;",
            "struct S0 { float v; };" + _each("struct S$ { S@ *a, *b; float v; };", n),
        ),
    ),
    "variables": (500, lambda n: _kernel(_each("x[$] = g$;", n), _each("__device__ float g$;", n))),
    "barriers": (
        200,
        lambda n: _kernel(_each("if (x[threadIdx.x] > $) return; __syncthreads(); x[$]++;", n)),
    ),
    "inline PTX": (50, lambda n: _kernel(_each('asm("add.s32 %0, %0, $;" : "+r"(n));', n))),
    "errors": (300, lambda n: _each("__global__ void k$(float *x) { *x = missing$; }", n)),
    "refusals": (
        100,
        lambda n: _each("__global__ void k$(int *x) { int own; *x = atomicAdd(&own, $); }", n),
    ),
}

_HEADERS: Jobs = {
    "functions": (1000, lambda n: _each("typedef struct s$ *h$; int f$(h$ handle);", n)),
    "macro groups": (300, lambda n: _each("typedef unsigned t$;\n#define A$ 1\n#define B$ 2", n)),
    "macro chain": (200, lambda n: "#define M0 1\n" + _each("#define M$ M@", n)),
    "structs": (500, lambda n: "struct s0;" + _each("struct s$ { struct s@ *last; int v; };", n)),
    "enumerators": (2000, lambda n: f"enum e {{ {_each('E$,', n)} }};"),
}

_START = "import clpy as cp\nx = cp.ones(8, 'f')\n(x + 1).get()\n"
_PROGRAMS: Jobs = {
    name: (size, f"{_START}n = {{}}\n{code}\ncp.cuda.Device().synchronize()".format)
    for name, size, code in [
        ("operations", 20_000, "for _ in range(n): x = x * 0.5 + 1"),
        ("live arrays", 5000, "held = [x + i for i in range(n)]"),
        ("reads of live arrays", 3000, "for y in [x + i for i in range(n)]: y.get()"),
        ("readers and writes", 3000, "held = []\nfor i in range(n): held += [x * 2]; x[1] = i"),
        ("views", 20_000, "y = cp.zeros(n, 'f')\nfor v in [y[i:i + 1] for i in range(n)]: v += 1"),
        ("joined arrays", 5000, "y = cp.concatenate([x + i for i in range(n)])"),
        (
            "waits",
            2000,
            "held = []\nfor i in range(n): held += [x + i]; cp.cuda.Device().synchronize()",
        ),
        ("sizes", 2000, "held = [cp.ones(i + 1, 'b') for i in range(n)][::2]"),
    ]
}


class Cost(NamedTuple):
    """Of a process and its children."""

    seconds: float
    megabytes: float


def _cost(command: list[str], text: str) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input")
        path.write_text(text, "utf-8")
        quiet = subprocess.DEVNULL
        process = subprocess.Popen([*command, path], stdout=quiet, stderr=subprocess.PIPE)
        errors = process.stderr.read().decode() if process.stderr else ""
        _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode and not any(word in errors for word in ("missing1", "atomic operation")):
        print(errors[:200].strip(), file=sys.stderr)
    per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / per_megabyte)


def main() -> None:
    """Prints a table. Work that grows like the job has a ratio of at most about 10."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="jobs, or ultima, headercvt or arrays")
    names = parser.parse_args().names
    print("| Job | Usual size | Seconds | At ten times | Ratio | Megabytes | At ten times |")
    print("|---" * 7 + "|")
    for tool, command, jobs in [
        ("ultima", [str(_COMMANDS / "ultima")], _SOURCES),
        ("headercvt", [str(_COMMANDS / "headercvt"), "--lang=python"], _HEADERS),
        ("arrays", [sys.executable], _PROGRAMS),
    ]:
        for name, (size, make) in jobs.items():
            if not names or name in names or tool in names:
                usual, large = _cost(command, make(size)), _cost(command, make(10 * size))
                times = f"{usual.seconds:.2f} | {large.seconds:.2f}"
                memory = f"{usual.megabytes:.0f} | {large.megabytes:.0f}"
                ratio = large.seconds / usual.seconds
                print(
                    f"| {tool}: {name} | {size:,} | {times} | {ratio:.1f} | {memory} |", flush=True
                )


if __name__ == "__main__":
    main()
