"""The `headercvt` command. A C compiler is the oracle."""

import ctypes
import enum
import importlib.util
import re
import shutil
import struct
import subprocess
import sysconfig
from pathlib import Path

import pytest

from clpy import opencl

HERE = Path(__file__).parent
SAMPLE, CL_H = HERE / "sample.h", Path("/usr/include/CL/cl.h")
CLBLAST_H = Path("/usr/include/clblast_c.h")
MACROS = ["-DLEVEL=2", "-DCL_TARGET_OPENCL_VERSION=300"]
HEADERCVT = shutil.which("headercvt", path=sysconfig.get_path("scripts"))

needs_compilers = pytest.mark.skipif(
    not (shutil.which("cc") and shutil.which("rustc")), reason="needs cc and rustc"
)


def installed(header):
    missing = pytest.mark.skipif(not header.exists(), reason=f"{header} is not installed")
    return pytest.param(header, marks=missing, id=header.name)


def run(*command, check=True):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=120)
    assert not check or result.returncode == 0, result.stderr
    return result


def convert(header, language, *options, check=True):
    return run(HEADERCVT, header, "--lang", language, *MACROS, *options, check=check)


def imported(header, folder, *options):
    convert(header, "python", "-o", folder / "bindings.py", *options)
    spec = importlib.util.spec_from_file_location("bindings", folder / "bindings.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def rustc(source, output, *options):
    run("rustc", "--edition=2024", "-Dwarnings", source, "-o", output, *options)


def facts(module, text):
    """Each constant, size and offset: its value in Python, and how C and Rust spell it."""
    for name, value in vars(module).items():
        if name.startswith("_") or not re.search(rf"\b{name}\b", text):
            continue
        if isinstance(value, int):
            rust = f"{name}.0" if isinstance(value, enum.Enum) else name
            yield value % 2**64, name, rust
        elif isinstance(value, float):
            c = f"((union {{ double d; long long bits; }}){{{name}}}).bits"
            yield struct.unpack("Q", struct.pack("d", value))[0], c, f"({name} as f64).to_bits()"
        elif isinstance(value, bytes):
            for at, byte in enumerate(value + b"\0"):
                yield byte, f"(unsigned char){name}[{at}]", f"{name}.to_bytes_with_nul()[{at}]"
        elif hasattr(value, "_fields_"):
            yield ctypes.sizeof(value), f"sizeof({name})", f"size_of::<{name}>()"
            yield None, f"_Alignof({name})", f"align_of::<{name}>()"
            for field, _ in value._fields_:
                if not re.match("anonymous_|padding |bytes$", field):
                    rust = field + "_" * (field in ("type", "box"))
                    rust = f"std::mem::offset_of!({name}, {rust})"
                    yield getattr(value, field).offset, f"offsetof({name}, {field})", rust


@needs_compilers
@pytest.mark.parametrize("header", [*map(installed, [SAMPLE, CL_H, CLBLAST_H])])
def test_constants_and_layouts_are_a_c_compilers(header, tmp_path):
    text = run("cc", "-E", "-dD", *MACROS, header).stdout
    python, c, rust = zip(*facts(imported(header, tmp_path), text), strict=True)
    assert len(python) > 50

    lines = "".join(f'printf("%llu\\n", (unsigned long long)({each}));\n' for each in c)
    (tmp_path / "main.c").write_text(
        f'#include "{header}"\n#include <stdio.h>\nint main() {{\n{lines}}}'
    )
    run("cc", *MACROS, tmp_path / "main.c", "-o", tmp_path / "c")
    convert(header, "rust", "-o", tmp_path / "bindings.rs")
    values = ", ".join(f"{each} as u64" for each in rust)
    (tmp_path / "main.rs").write_text(
        f'mod bindings; use bindings::*;fn main() {{ for x in [{values}] {{ println!("{{x}}") }} }}'
    )
    rustc(tmp_path / "main.rs", tmp_path / "rust")

    expected = dict(zip(c, map(int, run(tmp_path / "c").stdout.split()), strict=True))
    assert dict(zip(c, map(int, run(tmp_path / "rust").stdout.split()), strict=True)) == expected
    known = {name: value for name, value in zip(c, python, strict=True) if value is not None}
    assert known.items() <= expected.items()


@pytest.mark.parametrize("header", [installed(CL_H)])
def test_all_of_cl_h_is_converted_or_reported(header, tmp_path):
    left_out = set(re.findall(r"(\w+) is not converted", convert(header, "python").stderr))
    assert all("VERSION" in name for name in left_out)
    names = set(re.findall(r"^(?:#define (?=CL_)|(?=cl[A-Z]))(\w+)", header.read_text(), re.M))
    assert names - set(vars(imported(header, tmp_path))) - left_out <= {"clSetCommandQueueProperty"}


@needs_compilers
@pytest.mark.parametrize("header", [installed(CL_H)])
def test_a_driver_through_rust(header, tmp_path):
    convert(header, "rust", "-o", tmp_path / "bindings.rs")
    rustc(shutil.copy(HERE / "driver.rs", tmp_path), tmp_path / "driver.so", "--crate-type=cdylib")
    loader = ctypes.c_void_p(opencl._open_loader()._handle)
    round_trip = ctypes.CDLL(tmp_path / "driver.so").round_trip
    assert round_trip(loader, opencl.get_context(), opencl.get_command_queue(), 1234) == 1234


@pytest.fixture(scope="module")
def pens(tmp_path_factory):
    return imported(SAMPLE, tmp_path_factory.mktemp("pens"))


def test_macros_join_the_set_of_their_typedef(pens):
    assert list(pens.pen_style.__members__) == ["PEN_SOLID", "PEN_DOTTED", "PEN_WAVY"]
    assert list(pens.pen_tilt) == [0, -90]
    assert pens.ink_flags is pens.pen_flags
    assert isinstance(pens.PEN_BOLD | pens.PEN_HIGH, pens.pen_flags)
    assert {type(pens.PEN_TOO_TILTED), type(pens.PEN_MAX), type(pens.PEN_AFTER_BEGIN)} == {int}


@needs_compilers
def test_calls(pens, tmp_path):
    run("cc", "-shared", "-fPIC", HERE / "sample.c", "-o", tmp_path / "pens.so")
    pens.load(tmp_path / "pens.so")
    pen = pens.pen_open(pens.PEN_DOTTED, pens.PEN_BOLD | pens.PEN_HIGH)
    assert pen == pens.pen(0x12)
    assert pens.pen_draw(pen, pens.LEFT, b"a") is pens.PEN_OK
    assert pens.pen_next_style(pens.PEN_SOLID) is pens.PEN_DOTTED
    assert pens.pen_next_style(100) == 102
    assert pens.pen_middle(pens.corners((0, 0), (0, 0), (2, 6))).y == 3
    strokes = pens.stroke(style=1, low=10, next=ctypes.pointer(pens.stroke(style=2, low=20)))
    assert pens.pen_walk(strokes, lambda item, style, _: item[0].low * style, None) == 50

    with pytest.raises(pens.DryError, match=r"pen_open failed with PEN_ERROR_DRY \(3\)"):
        pens.pen_open(pens.PEN_SOLID, 0)
    with pytest.raises(pens.BrokenTipError):
        pens.pen_draw(None, pens.LEFT, b"a")
    with pytest.raises(pens.StatusError, match=r"unknown status \(99\)"):
        pens.pen_draw(pen, pens.RIGHT, b"a")
    with pytest.raises(TypeError, match="needs a pen,"):
        pens.pen_draw(pens.ink(1), pens.LEFT, b"a")
    with pytest.raises(TypeError, match="needs a pen_style"):
        pens.pen_next_style(pens.PEN_BOLD)
    with pytest.raises(OverflowError):
        pens.pen_next_style(-1)
    with pytest.raises(NotImplementedError, match="no function pen_absent"):
        pens.pen_absent(None, None)


def test_omissions_are_reported_with_their_place():
    def omitted(language):
        report = convert(SAMPLE, language).stderr
        return dict(re.findall(r"sample\.h:\d+: (\w+) is not converted: (.*)", report))

    rust = omitted("rust")
    assert set(rust) == {
        *["PEN_BEGIN", "PEN_BEGIN_TOO", "PEN_NOWHERE", "PEN_PAIR", "PEN_TWICE", "bits", "spaced"],
        *["pen_print", "pen_print_list", "pen_set", "pen_precise", "pen_one", "pen_count"],
    }
    assert "bit-fields" in rust["bits"] and "long double" in rust["pen_precise"]
    assert set(omitted("python")) - set(rust) == {"pen_first"}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode().replace("Größe".encode(), "Größe".encode("latin-1")),
        lambda text: text.rstrip().encode() + b" // no last line break",
    ],
    ids=["crlf", "cr", "bom", "latin-1", "unended"],
)
def test_the_way_a_header_is_saved_changes_nothing(save, tmp_path):
    (tmp_path / SAMPLE.name).write_bytes(save(SAMPLE.read_text("utf-8")))
    assert convert(tmp_path / SAMPLE.name, "rust").stdout == convert(SAMPLE, "rust").stdout


def test_choosing_what_to_convert(tmp_path):
    umbrella = tmp_path / "all\n'''.h"
    umbrella.write_text("#include <sample.h>\nint paint(pen with);\n")
    assert {"paint", "pen"} <= set(names := vars(imported(umbrella, tmp_path, "-I", HERE)))
    assert "point" not in names
    options = ["-I", HERE, "--also", "sample.h", "--only", "pen_next_style", "-DLEVEL=1"]
    names = vars(imported(umbrella, tmp_path, *options))
    assert {"pen_next_style", "PEN_SOLID"} <= set(names)
    assert not {"paint", "PEN_MAX", "PEN_WAVY"} & set(names)


def test_check_compares_without_writing(tmp_path):
    output = tmp_path / "bindings.rs"
    convert(SAMPLE, "rust", "-o", output)
    convert(SAMPLE, "rust", "-o", output, "--check")
    stale = convert(SAMPLE, "rust", "-o", output, "--check", "-DLEVEL=1", check=False)
    assert stale.returncode == 1 and "out of date" in stale.stderr
    assert "PEN_WAVY" in output.read_text()


@pytest.mark.parametrize(
    "text, options, cause",
    [
        (None, [], "cannot read"),
        ("int f(;", [], "bad.h:1: expected"),
        ("\n#include <absent.h>", [], "bad.h:2: 'absent.h' file not found"),
        ("int f(void);", ["--only", "g"], "no declaration of g"),
        ("int f(void);", ["--also", "other.h"], "no declarations from other.h"),
    ],
)
def test_errors_name_their_cause(text, options, cause, tmp_path):
    if text:
        (tmp_path / "bad.h").write_text(text)
    result = convert(tmp_path / "bad.h", "python", *options, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr
