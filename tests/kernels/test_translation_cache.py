"""Translations are kept on disk, and never outlive what they were made from."""

import json
import os
import shlex

import pytest

import clpy as cp
from clpy import _native
from clpy._kernels.source import translator_path

SOURCE = '#include "outer.h"\nextern "C" __global__ void fill(int *x) { *x = VALUE; }'


class Project:
    """Headers in two folders, and a translator that counts its runs."""

    def __init__(self, root):
        self.first, self.second = root / "first é", root / "second"
        self.first.mkdir()
        self.second.mkdir()
        (self.second / "outer.h").write_bytes(b"\xef\xbb\xbf#include <inner.h>\r\n")
        (self.second / "inner.h").write_text("#define VALUE (1 + EXTRA)")
        self.command, self.log = root / "ultima", root / "log"
        log, real = shlex.quote(str(self.log)), shlex.quote(translator_path())
        self.command.write_text(f'#!/bin/sh\necho "$1" >> {log}\nexec {real} "$@"\n')
        self.command.chmod(0o755)

    def run(self, source=SOURCE, extra=0):
        """What the kernel writes, and how many translations there have been."""
        options = {"include": [str(self.first), str(self.second)], "define": [f"EXTRA={extra}"]}
        program = _native.Source(self.command, "fill.cu", source, json.dumps(options)).build()
        x = cp.zeros(1, "i")
        program.function("fill")((1,), (1,), (x,), 0)
        return x.item(), self.log.read_text().count("--machine")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_a_translation_is_repeated_only_after_a_change(project):
    assert project.run() == project.run() == (1, 1)
    assert project.run(extra=1) == (2, 2)

    inner = project.second / "inner.h"
    before = inner.stat()
    inner.write_text("#define VALUE (2 + EXTRA)")
    os.utime(inner, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.run() == (2, 3)

    (project.first / "inner.h").write_text("#define VALUE 1")
    assert project.run() == project.run() == (1, 4)

    project.command.write_text(project.command.read_text() + "# Another version.\n")
    assert project.run() == (1, 5)


def test_a_header_that_a_macro_names_is_read_each_time(project):
    source = "#define NAME <inner.h>\n" + SOURCE.replace('"outer.h"', "NAME")
    assert project.run(source) == (1, 1)
    (project.second / "inner.h").write_text("#define VALUE 2")
    assert project.run(source) == (2, 2)
