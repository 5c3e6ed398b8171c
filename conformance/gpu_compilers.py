"""Compiles a folder of dumped kernels for GPUs that need not be present.

It uses whichever of clang, ptxas and ocloc are on PATH. It fails if a kernel does not build, and
lists the kernels that keep values in private memory, which on a GPU is as slow as any other.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

OPTIONS = ["-w", "-cl-fp32-correctly-rounded-divide-sqrt"]
CLANG = ["clang", "-x", "cl", "-cl-std=CL1.2", "-O3", "-S", *OPTIONS]
CPU_HINTS = r"#pragma .* cl_intel_vec_len_hint .*|__attribute__\(\(intel_vec_len_hint.*"
"""What a kernel has only because Intel's CPU runtime stood in for the GPU."""
NATIVE = ["sin", "cos", "tan", "exp", "exp2", "exp10", "log", "log2", "log10"]
ATOMIC = ["add", "sub", "and", "or", "xor", "min", "max"]
AS_NVIDIA = [
    *(f"-Dnative_{name}={name}" for name in NATIVE),
    *(f"-Datom_{name}(p, x)=__atomic_fetch_{name}(p, x, __ATOMIC_RELAXED)" for name in ATOMIC),
    "-Datom_xchg=__sync_swap",
    "-Datom_cmpxchg=__sync_val_compare_and_swap",
]
"""Stand-ins for the built-in functions that NVIDIA's compiler has, and libclc lacks."""


class Usage(NamedTuple):
    """What one work-item of a kernel takes."""

    kernel: str
    registers: int
    private_bytes: int


def run(*command: str | Path) -> str:
    return subprocess.check_output(command, stderr=subprocess.STDOUT, text=True)


def sections(report: str, start: str) -> list[tuple[str, str]]:
    """Cuts a report at each match of `start`, whose group names a kernel."""
    _, *parts = re.split(start, report)
    return list(zip(parts[::2], parts[1::2], strict=True))


def total(pattern: str, text: str) -> int:
    return sum(map(int, re.findall(pattern, text)))


def usages(report: str, start: str, registers: str, private: str) -> list[Usage]:
    return [
        Usage(name, total(registers, text), total(private, text))
        for name, text in sections(report, start)
    ]


def nvidia(source: Path, options: argparse.Namespace) -> list[Usage]:
    # A product that was dumped with its matrix instructions emulated holds the real ones too.
    source.write_text(source.read_text("utf-8").replace("define PTX 0", "define PTX 1"), "utf-8")
    ptx, cubin = source.with_suffix(".ptx"), source.with_suffix(".cubin")
    target = ["--target=nvptx64-nvidia-nvcl", "-march=sm_90", "--cuda-feature=+ptx80"]
    library = ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", options.libclc]
    run(*CLANG, *target, *AS_NVIDIA, *library, source, "-o", ptx)
    report = run("ptxas", "--verbose", "--gpu-name=sm_90", ptx, "-o", cubin)
    start = r"Compiling entry function '(\w+)'"
    return usages(report, start, r"Used (\d+) registers", r"(\d+) bytes cumulative stack")


def amd(source: Path, options: argparse.Namespace) -> list[Usage]:
    target = ["--target=amdgcn-amd-amdhsa", "-mcpu=gfx1030"]
    assembly = source.with_suffix(".s")
    run(*CLANG, *target, f"--rocm-device-lib-path={options.rocm}", source, "-o", assembly)
    start = r"\.amdhsa_kernel (\w+)"
    private = r"private_segment_fixed_size (\d+)"
    return usages(assembly.read_text("utf-8"), start, r"next_free_vgpr (\d+)", private)


def intel(source: Path, options: argparse.Namespace) -> list[Usage]:
    target = ["-device", "dg2-g10", "--format", "zebin", "-options", " ".join(OPTIONS)]
    output = ["-out_dir", str(source.parent), "-output", source.stem, "-output_no_suffix"]
    run("ocloc", "compile", "-q", "-file", source, *target, *output)
    binary = next(each for each in map(source.with_suffix, [".bin", ""]) if each.exists())
    # The binary describes its kernels in YAML.
    text = binary.read_bytes().decode("latin-1").partition("kernels_misc_info:")[0]
    found = []
    for kernel, about in sections(text, r"\n  - name: +(\w+)"):
        # Registers of 8 words, and scratch space, are shared by a thread's work-items.
        lanes = total(r"simd_size: +(\d+)", about)
        private = total(r"usage: +\w+\s+size: +(\d+)\s+is_simt_thread", about)
        shared = total(r"usage: +\w+\s+size: +(\d+)", about) - private
        if lanes and not kernel.startswith("Intel_Symbol_Table"):
            registers = 8 * total(r"grf_count: +(\d+)", about) // lanes
            found.append(Usage(kernel, registers, private + shared // lanes))
    return found


class Target(NamedTuple):
    compile: Callable[[Path, argparse.Namespace], list[Usage]]
    programs: list[str]
    foreign: str
    """A pattern that shows a source to have been written for another kind of device."""


TARGETS = {
    "nvidia": Target(nvidia, ["clang", "ptxas"], "EXTENSION cl_intel_"),
    "amd": Target(amd, ["clang"], "EXTENSION cl_intel_|__asm__"),
    "intel": Target(intel, ["ocloc"], "EXTENSION cl_khr_fp64|__asm__"),
}


def check(name: str, files: list[Path], options: argparse.Namespace, output: Path) -> bool:
    target = TARGETS[name]
    if missing := [program for program in target.programs if not shutil.which(program)]:
        print(f"{name}: skipped, since PATH lacks {' and '.join(missing)}")
        return not options.target
    (output / name).mkdir(parents=True, exist_ok=True)
    sources = {file: re.sub(CPU_HINTS, "", file.read_text("utf-8")) for file in files}
    suited = [file for file in files if not re.search(target.foreign, sources[file])]
    failures, with_private = 0, 0
    for file in suited:
        copy = output / name / file.name
        copy.write_text(sources[file], "utf-8")
        try:
            found = target.compile(copy, options)
        except subprocess.CalledProcessError as error:
            failures += 1
            print(f"{name}: {file.name} does not build:\n{error.output[:1000]}", flush=True)
            continue
        with_private += any(usage.private_bytes for usage in found)
        for kernel, registers, private_bytes in found:
            if private_bytes or options.all:
                figures = f"{registers:4} registers {private_bytes:6} private bytes"
                within = "" if file.name.startswith(kernel) else f": {kernel}"
                print(f"{name}: {figures}  {file.name}{within}", flush=True)
    print(
        f"{name}: {len(suited) - failures} built, {with_private} of them with private memory; "
        f"{failures} failed; {len(files) - len(suited)} are for other devices"
    )
    return failures == 0


def main() -> None:
    parser = argparse.ArgumentParser("python -m conformance.gpu_compilers", description=__doc__)
    parser.add_argument("folder", type=Path, help="what CLPY_DUMP_DIR named")
    parser.add_argument("--target", action="append", choices=TARGETS, help="by default, all")
    parser.add_argument("--all", action="store_true", help="list every kernel")
    parser.add_argument("--keep", type=Path, help="a folder for the compilers' output")
    parser.add_argument(
        "--libclc", default="/usr/lib/clc/nvptx64--nvidiacl.bc", help="libclc's file for NVIDIA"
    )
    parser.add_argument(
        "--rocm",
        default="/usr/lib/x86_64-linux-gnu/amdgcn/bitcode",
        help="the folder of ROCm's device libraries",
    )
    options = parser.parse_args()
    if not (files := sorted(options.folder.glob("*.cl"))):
        parser.error(f"{options.folder} holds no .cl file")
    with tempfile.TemporaryDirectory() as scratch:
        output = options.keep or Path(scratch)
        outcomes = [check(name, files, options, output) for name in options.target or TARGETS]
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    main()
