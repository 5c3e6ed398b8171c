"""The fuzzer's programs give NumPy's results, wherever memory runs out."""

import contextlib
import random

import clpy as cp
from fuzz.arrays import generate
from fuzz.arrays.running import compare
from fuzz.shrinking import plain

# A loop cannot be repeated from its middle.
PROGRAMS = [text for seed in range(1, 80, 2) if "for _" not in (text := plain(generate(seed)))]


def test_a_statement_that_ran_out_of_memory_can_be_repeated():
    pool, chance, ballast, refusals = cp.cuda.MemoryPool(), random.Random(0), [], []
    pool.set_limit(16 << 20)

    def run(program, names):
        for line in program.splitlines():
            for size in (1 << 18, 1 << 13, 200) * (chance.random() < 0.4):
                with contextlib.suppress(MemoryError):
                    while True:
                        ballast.append(pool.malloc(size))
            del ballast[len(ballast) - chance.randrange(3) :]
            try:
                exec(line, names)
            except cp.cuda.memory.OutOfMemoryError:
                refusals.append(line)
                ballast.clear()
                exec(line, names)
        ballast.clear()

    with cp.cuda.using_allocator(pool.malloc):
        for program in PROGRAMS:
            compare(program, run)
    assert len(refusals) > 10
