"""The fuzzer's programs of views, writes, overlap, casts and reductions."""

import pytest
from support import CAPABILITIES

from fuzz.arrays import generate
from fuzz.arrays.running import compare
from fuzz.shrinking import plain

# Odd seeds use only what fuses. Each expression costs a compile when the interpreter is masked.
FUSING = range(1, 600 if CAPABILITIES["interpret_up_to"] else 12, 2)


@pytest.mark.portable
@pytest.mark.parametrize("seed", FUSING)
def test_a_random_program_gives_numpys_results(seed):
    compare(plain(generate(seed)))
