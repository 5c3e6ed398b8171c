"""The build backend: maturin, which leaves executables out of an extension's wheel, plus those.

With the setting `glibc=2.28`, zig links everything for that version, and the wheel is manylinux.
"""

import json
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import maturin

COMMANDS = ["ultima", "headercvt"]
SCRIPTS = Path("python/wheel-data/scripts")

Settings = dict[str, Any] | None


def _add_commands(profile: str, glibc: str | None) -> None:
    build = ["cargo", "build"]
    if glibc:
        host = subprocess.check_output(["rustc", "--print", "host-tuple"], text=True).strip()
        build = ["cargo", "zigbuild", f"--target={host}.{glibc}"]
    build += ["--locked", f"--profile={profile}", "--bins", *(f"--package={n}" for n in COMMANDS)]
    output = subprocess.check_output([*build, "--message-format=json-render-diagnostics"])
    for line in output.splitlines():
        if executable := json.loads(line).get("executable"):
            shutil.copy2(executable, SCRIPTS)


def _portable_arguments(glibc: str) -> list[str]:
    # Python ends a daemon thread by unwinding it with the system's library. Left alone, zig would
    # link in another one, and the two together crash.
    unwinder = subprocess.check_output(["cc", "-print-file-name=libgcc_s.so.1"], text=True).strip()
    tag = f"manylinux_{glibc.replace('.', '_')}"
    return ["--zig", f"--compatibility={tag}", "--", f"-Clink-arg={Path(unwinder).resolve()}"]


def _hook(name: str, profile: str | None = None) -> Callable[..., Any]:
    def run(folder: str, config_settings: Settings = None, *more: Any, **keywords: Any) -> Any:
        shutil.rmtree(SCRIPTS, ignore_errors=True)
        SCRIPTS.mkdir(parents=True)
        settings = dict(config_settings or {})
        if glibc := settings.get("glibc"):
            settings["build-args"] = _portable_arguments(glibc)
        if profile:
            _add_commands(profile, glibc)
        return getattr(maturin, name)(folder, settings, *more, **keywords)

    return run


def get_requires_for_build_wheel(config_settings: Settings = None) -> list[str]:
    return ["cargo-zigbuild", "ziglang"] if "glibc" in (config_settings or {}) else []


build_wheel = _hook("build_wheel", "release")
build_editable = _hook("build_editable", "develop")
build_sdist = _hook("build_sdist")
prepare_metadata_for_build_wheel = _hook("prepare_metadata_for_build_wheel")
prepare_metadata_for_build_editable = _hook("prepare_metadata_for_build_editable")
