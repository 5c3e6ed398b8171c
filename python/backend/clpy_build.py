"""The build backend: maturin, which leaves executables out of an extension's wheel, plus those."""

import json
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import maturin

COMMANDS = ["ultima", "headercvt"]
SCRIPTS = Path("python/wheel-data/scripts")


def _add_commands(profile: str) -> None:
    packages = [f"--package={name}" for name in COMMANDS]
    build = ["cargo", "build", "--locked", f"--profile={profile}", "--bins", *packages]
    output = subprocess.check_output([*build, "--message-format=json-render-diagnostics"])
    for line in output.splitlines():
        if executable := json.loads(line).get("executable"):
            shutil.copy2(executable, SCRIPTS)


def _hook(name: str, profile: str | None = None) -> Callable[..., Any]:
    def run(*arguments: Any, **keywords: Any) -> Any:
        shutil.rmtree(SCRIPTS, ignore_errors=True)
        SCRIPTS.mkdir(parents=True)
        if profile:
            _add_commands(profile)
        return getattr(maturin, name)(*arguments, **keywords)

    return run


build_wheel = _hook("build_wheel", "release")
build_editable = _hook("build_editable", "develop")
build_sdist = _hook("build_sdist")
prepare_metadata_for_build_wheel = _hook("prepare_metadata_for_build_wheel")
prepare_metadata_for_build_editable = _hook("prepare_metadata_for_build_editable")
