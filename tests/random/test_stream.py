"""The generator's bits, and the state that numbers the draws."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import LARGE, masked, run_code

import clpy as cp

WORD = 2**32 - 1
both_routes = pytest.mark.parametrize("size", [37, LARGE], ids=["interpreted", "compiled"])


def philox(index, draw, key):
    """The definition in docs/random.md, on the host: the low and high 64 bits of each block."""
    index = np.asarray(index, "Q")
    x = [
        index & WORD,
        index >> 32,
        np.full_like(index, draw & WORD),
        np.full_like(index, draw >> 32),
    ]
    for step in range(10):
        keys = (key + step * 0x9E3779B9) & WORD, ((key >> 32) + step * 0xBB67AE85) & WORD
        p, q = x[0] * 0xD2511F53, x[2] * 0xCD9E8D57
        x = [q >> 32 ^ x[1] ^ keys[0], q & WORD, p >> 32 ^ x[3] ^ keys[1], p & WORD]
    return x[0] | x[1] << 32, x[2] | x[3] << 32


@pytest.mark.portable
@both_routes
@pytest.mark.parametrize(
    ("counter", "key", "block"),
    [
        # The known answers that come with the Random123 library.
        ("0 0 0 0", "0 0", "6627e8d5 e169c58d bc57ac4c 9b00dbd8"),
        ("ffffffff " * 4, "ffffffff " * 2, "408f276d 41c83b0e a20bc7c6 6d5451fd"),
        (
            "243f6a88 85a308d3 13198a2e 03707344",
            "a4093822 299f31d0",
            "d16cfe09 94fdcceb 5001e420 24126ea1",
        ),
    ],
)
def test_known_answers(counter, key, block, size):
    def halves(words):
        return np.array([int(word, 16) for word in words.split()], "<u4").view("<u8")

    (index, draw), (key,) = halves(counter), halves(key)
    results = cp.ufunc("random_bits")(cp.full(size, index.astype("q")), draw, key)
    for half, expected in zip(results, halves(block), strict=True):
        assert (half.get() == expected).all()


@pytest.mark.portable
@both_routes
def test_a_seed_gives_the_defined_stream(size):
    key = 0xFEDCBA9876543210
    state, blocks = cp.random.RandomState(key), (philox(range(size), n, key) for n in range(3))
    np.testing.assert_array_equal(
        state.rand(size, dtype="f").get(), (next(blocks)[0] >> 40) / 2**24
    )

    low, high = (half.astype(object) for half in next(blocks))
    count = 2**64 - 12345
    assert state.randint(count, size=size, dtype="Q").tolist() == list(
        (high << 64 | low) * count >> 128
    )
    np.testing.assert_array_equal(state.rand(size).get(), (next(blocks)[0] >> 11) / 2**53)


@pytest.mark.portable
def test_values_do_not_depend_on_how_they_are_used():
    def draw():
        return cp.random.RandomState(3).randint(1 << 20, size=(300, 401))

    whole = draw().get()
    np.testing.assert_array_equal(draw().T[::-3, 5::7].get(), whole.T[::-3, 5::7])
    np.testing.assert_array_equal(draw().sum(0).get(), whole.sum(0))
    np.testing.assert_array_equal(
        cp.random.RandomState(3).randint(1 << 20, size=9).get(), whole[0, :9]
    )
    held = draw()
    assert int((held - held).any()) == 0
    np.testing.assert_array_equal(held.get(), whole)


def test_a_draw_fuses_with_its_consumer_and_compiles_once():
    def estimate_pi(seed):
        rng = cp.random.default_rng(seed)
        return 4 * float(
            (rng.random(1 << 20, "f") ** 2 + rng.random(1 << 20, "f") ** 2 < 1).mean(dtype="f")
        )

    estimate_pi(0)
    with cp.profile() as profile:
        held = cp.get_default_memory_pool().used_bytes()
        assert estimate_pi(1) == pytest.approx(np.pi, abs=0.01)
    assert profile.launches <= 3 and profile.uploads == 0 and not profile.builds
    assert profile.peak_memory - held < 1 << 18


def test_threads_never_share_a_draw():
    state = cp.random.RandomState(0)
    with ThreadPoolExecutor(4) as pool:
        drawn = list(pool.map(lambda _: int(state.tomaxint()), range(200)))
    state.seed(0)
    assert sorted(drawn) == sorted(int(state.tomaxint()) for _ in range(200))


@pytest.mark.parametrize("make", [cp.random.RandomState, cp.random.default_rng])
def test_copies_continue_from_the_same_place(make):
    original = make([1, 2, 3])
    first = original.random(4, "f").tolist()
    copies = copy.deepcopy(original), pickle.loads(pickle.dumps(original))
    second = original.random(4, "f").tolist()
    assert first != second and [each.random(4, "f").tolist() for each in copies] == [second] * 2


def test_seeds_and_bit_generators_give_different_streams():
    seeds = [0, 1, 2**32, [0], [0, 0], cp.arange(3), None, None]
    assert len({int(cp.random.RandomState(seed).tomaxint()) for seed in seeds}) == len(seeds)
    kinds = cp.random.Philox4x3210, cp.random.XORWOW, cp.random.MRG32k3a
    assert len({tuple(kind(5).random_raw(2).tolist()) for kind in kinds}) == 3


@pytest.mark.parametrize(
    ("seed", "error"), [(-1, ValueError), (2**64, ValueError), (1.0, TypeError), ("1", TypeError)]
)
def test_bad_seeds(seed, error):
    with pytest.raises(error, match="seed"):
        cp.random.seed(seed)


def test_the_module_draws_from_the_current_state(monkeypatch):
    expected = cp.random.RandomState(8).randint(1000, size=5).tolist()
    cp.random.seed(8)
    assert cp.random.randint(1000, size=5).tolist() == expected
    cp.random.set_random_state(cp.random.RandomState(8))
    assert cp.random.randint(1000, size=5).tolist() == expected
    monkeypatch.setenv("CUPY_SEED", "8")
    cp.random.reset_states()
    assert cp.random.randint(1000, size=5).tolist() == expected
    assert cp.random.bytes(16) != cp.random.bytes(16)


def test_single_precision_needs_no_float64():
    code = """
        r, f = cp.random.RandomState(0), dict(size=50, dtype="f")
        with cp.profile() as profile:
            values = [r.normal(1, 2, **f), r.beta(0.5, 2, **f), r.vonmises(0, 3, **f)]
            values += [r.choice(2, 50), r.randint(9, size=50)]
        assert all(np.isfinite(x.get()).all() and x.get().std() > 0 for x in values)
        print(any(launch.software_float64 for launch in profile.kernels))
    """
    assert run_code(code, CLPY_MASK=masked("fp64=0")) == "False"
