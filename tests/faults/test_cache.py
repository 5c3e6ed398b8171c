"""Whatever happens to the disk cache, the only result is a rebuild."""

import os
import stat
import subprocess
import sys

import pytest
from support import run_code

SUM = "print(cp.arange(10).sum())"
COUNTED = f"with cp.profile() as p: {SUM}\nprint(p.compiles > 0)"

on_unix = pytest.mark.skipif(sys.platform == "win32", reason="uses Unix's files")


def compiles(cache, before=""):
    total, did_compile = run_code(before + COUNTED, CLPY_CACHE_DIR=cache).split()
    assert total == "45"
    return did_compile == "True"


def test_processes_share_one_cache_and_survive_its_damage(tmp_path):
    cache = tmp_path / "a caché"
    environment = os.environ | {"CLPY_CACHE_DIR": str(cache)}
    command = [sys.executable, "-c", f"import clpy as cp; {SUM}"]
    children = [
        subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) for _ in range(4)
    ]
    assert [child.communicate()[0].strip() for child in children] == [b"45"] * 4
    assert not compiles(cache)
    for damage in (
        lambda old: old[:-100],
        lambda old: old[:99] + bytes([~old[99] & 255]) + old[100:],
    ):
        for entry in cache.iterdir():
            entry.write_bytes(damage(entry.read_bytes()))
        assert compiles(cache)
    assert not compiles(cache)


def test_a_cache_that_cannot_be_written_is_no_error(tmp_path):
    (tmp_path / "file").touch()
    assert run_code(SUM, CLPY_CACHE_DIR=tmp_path / "file" / "cache") == "45"


@on_unix
def test_a_full_disk_leaves_no_part_of_an_entry(tmp_path):
    # The driver may need files of its own, so it starts before there is no room.
    fill = """import resource
cp.empty(1)
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, resource.RLIM_INFINITY))
"""
    if "Intel" not in run_code("print(cp._native.Device(0).describe())"):
        pytest.skip("other drivers build through files")
    assert compiles(tmp_path, fill)
    assert not list(tmp_path.iterdir())


@on_unix
def test_the_cache_is_private_and_trusts_nothing_that_others_could_write(tmp_path):
    cache = tmp_path / "cache"
    assert compiles(cache)
    entries = list(cache.iterdir())
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [cache, *entries])

    def make_pipe(entry):
        entry.unlink()
        os.mkfifo(entry)

    changes = [lambda entry: entry.chmod(0o666), make_pipe]
    changes += [lambda entry: os.chown(entry, 54321, -1)] * (os.geteuid() == 0)
    for change in changes:
        for entry in entries:
            change(entry)
        assert compiles(cache)

    for entry in entries:
        entry.chmod(0o400)
    cache.chmod(0o500)
    assert not compiles(cache), "a read-only cache still serves"
    cache.chmod(0o700)


def test_what_a_killed_process_left_is_swept_up(tmp_path):
    names = ["partialAbc123.clpy", "notes.clpy", "partialDef456.clpy"]
    abandoned, foreign, being_written = (tmp_path / name for name in names)
    for path in abandoned, foreign, being_written:
        path.write_bytes(b"half")
    for path in abandoned, foreign:
        os.utime(path, (0, 0))
    assert compiles(tmp_path)
    assert [path.exists() for path in (abandoned, foreign, being_written)] == [False, True, True]
