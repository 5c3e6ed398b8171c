"""Random programs of views, writes, overlap, casts and reductions, read only at the end."""

import os
import random

import numpy as np
import pytest
from support import CAPABILITIES, assert_matches

import clpy as cp

pytestmark = pytest.mark.portable

# Every distinct expression costs a compile when the interpreter is masked.
PROGRAMS = int(os.getenv("CLPY_TEST_PROGRAMS", 400 if CAPABILITIES["interpret_up_to"] else 6))
# Arithmetic in these is exact or correctly rounded, so results must be equal.
DTYPES = "?bBhiIqef"
BINARY = [np.add, np.subtract, np.multiply, np.maximum, np.minimum, np.less, np.not_equal]


class Program:
    """Applies each step to a NumPy array and to its twin on the device."""

    def __init__(self, seed):
        self.random, self.pairs = random.Random(seed), []
        self.streams = [cp.cuda.Stream.null] + ([cp.cuda.Stream()] if seed % 4 == 0 else [])
        self.extent = self.random.choice([3, 4, 6, 19])
        for _ in range(3):
            self.create()

    def step(self):
        steps = [self.create, self.forget, self.reduce, self.cast, self.reinterpret, self.upload]
        steps += [self.view, self.combine, self.update, self.assign] * 3
        with self.random.choice(self.streams), np.errstate(all="ignore"):
            self.random.choice(steps)()

    def pick(self, shape=None):
        """A view of some array; with `shape`, one that broadcasts to it."""
        for _ in range(20):
            pair = self.viewed(self.random.choice(self.pairs[-8:]))
            if shape is None:
                return pair
            key = tuple(
                self.window(n, m) for n, m in zip(pair[0].shape[::-1], shape[::-1], strict=False)
            )
            if pair[0].ndim <= len(shape) and all(shape):
                return tuple(x[..., *key[::-1]] for x in pair)
        return (np.array(3, "h"), cp.array(3, "h"))

    def window(self, available, wanted):
        wanted = wanted if wanted <= available else 1
        start = self.random.randint(0, available - wanted)
        return slice(start, start + wanted)

    def viewed(self, pair):
        host = pair[0]
        match self.random.randrange(6):
            case 0:
                axes = self.random.sample(range(host.ndim), host.ndim)
                return tuple(x.transpose(axes) for x in pair)
            case 1 | 2:
                key = [self.subscript(extent) for extent in host.shape]
                return tuple(x[*key, ...] for x in pair)
            case 3 if host.flags.c_contiguous:
                divisors = [n for n in range(1, 20) if host.size % n == 0]
                shape = self.random.choice([(-1,), (self.random.choice(divisors), -1)])
                return tuple(x.reshape(shape) for x in pair)
        return pair

    def subscript(self, extent):
        start = self.random.randrange(extent)
        every = slice(None)
        return self.random.choice(
            [
                start,
                slice(start, None),
                slice(None, start + 1),
                slice(start, None, -2),
                slice(None, None, -1),
                every,
                every,
            ]
        )

    def values(self, shape, dtype):
        values = np.random.default_rng(self.random.getrandbits(32)).integers(0, 9, shape)
        return np.asarray(values, dtype)

    def create(self):
        shape = [
            self.random.choice([self.extent] * 3 + [1, 2]) for _ in range(self.random.randint(1, 3))
        ]
        dtype, size = self.random.choice(DTYPES), int(np.prod(shape))
        host = self.values(shape, dtype)
        makers = [
            lambda xp: xp.array(host),
            lambda xp: xp.ones(shape, dtype),
            lambda xp: xp.arange(size).astype(dtype).reshape(shape),
        ]
        self.pairs.append(tuple(map(self.random.choice(makers), (np, cp))))

    def forget(self):
        if len(self.pairs) > 2:
            self.pairs.pop(self.random.randrange(len(self.pairs)))

    def view(self):
        self.pairs.append(self.pick())

    def cast(self):
        pair, dtype = self.pick(), self.random.choice(DTYPES)
        if pair[0].dtype.kind != "f" or dtype in "?ef":
            self.pairs.append(tuple(x.astype(dtype, order="C") for x in pair))

    def reinterpret(self):
        pair = self.pick()
        if pair[0].dtype.kind in "iu" and pair[0].ndim and pair[0].flags.c_contiguous:
            self.pairs.append(tuple(x.view("B") for x in pair))

    def apply(self, left, out):
        right, ufunc = self.pick(left[0].shape), self.random.choice(BINARY)
        if self.random.random() < 0.25:
            right = (self.random.randint(1, 5),) * 2
        try:
            # The copies keep NumPy's result out of the way of its own handling of overlap.
            result = np.asarray(
                ufunc(left[0].copy(), np.copy(right[0]) if np.ndim(right[0]) else right[0]),
                order="C",
            )
        except TypeError:
            return
        if result.dtype.char == "d" or np.result_type(left[0], right[0]).char == "d":
            return
        ours = getattr(cp, ufunc.__name__)
        if not out:
            self.pairs.append((result, ours(left[1], right[1])))
        elif np.can_cast(result.dtype, left[0].dtype, "same_kind"):
            left[0][...] = result
            ours(left[1], right[1], out=left[1])

    def combine(self):
        self.apply(self.pick(), out=False)

    def update(self):
        self.apply(self.pick(), out=True)

    def assign(self):
        target = self.pick()
        source = self.pick(target[0].shape)
        if source[0].dtype.kind != "f" or target[0].dtype.kind in "bf":
            target[0][...] = source[0].copy()
            target[1][...] = source[1]

    def upload(self):
        host, device = self.pick()
        host[...] = self.values(host.shape, host.dtype)
        device.set(host)

    def reduce(self):
        pair = self.pick()
        name = self.random.choice(["max", "argmin", "any"] + ["sum"] * (pair[0].dtype.kind in "bi"))
        options = {
            "axis": self.random.choice([None, *range(pair[0].ndim)]),
            "keepdims": self.random.random() < 0.5,
        }
        host, device = (getattr(x, name)(**options) for x in pair)
        self.pairs.append((np.array(host, order="C"), device))


@pytest.mark.parametrize("seed", range(PROGRAMS))
def test_a_random_program_gives_numpys_results(seed):
    program = Program(seed)
    for _ in range(400 if seed % 50 == 49 else 50):
        program.step()
    program.random.shuffle(program.pairs)
    if seed % 2:
        cp.cuda.Device().synchronize()
    while program.pairs:
        host, device = program.pairs.pop()
        assert_matches(device, host)
