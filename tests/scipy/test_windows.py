"""`clpyx.scipy.signal.windows`. SciPy is the oracle."""

import pytest
import scipy.signal
from support import assert_matches

from clpyx.scipy import signal

PLAIN = """barthann bartlett blackman blackmanharris bohman boxcar cosine exponential flattop
hamming hann lanczos nuttall parzen taylor triang tukey""".split()
WINDOWS = [(name,) for name in PLAIN] + [
    ("chebwin", 80),
    ("gaussian", 2.5),
    ("general_cosine", [0.5, 0.3, 0.2]),
    ("general_gaussian", 1.5, 3),
    ("general_hamming", 0.7),
    ("kaiser", 8),
    ("taylor", 6, 45, False),
    ("tukey", 0),
    ("tukey", 0.3),
    ("tukey", 2),
]


@pytest.mark.parametrize("window", WINDOWS, ids=str)
def test_windows(window):
    name, *parameters = window
    for length in (0, 1, 2, 3, 8, 33):
        for sym in (True, False):
            ours, theirs = (
                getattr(module.windows, name)(length, *parameters, sym=sym)
                for module in (signal, scipy.signal)
            )
            assert_matches(ours, theirs, 200, 1)


@pytest.mark.parametrize(
    "window",
    ["hann", "tri", "hamming_symmetric", 4.0, ("general gaussian", 1, 2), ("poisson", 2, 3.0)],
    ids=str,
)
def test_windows_by_name(window):
    assert_matches(signal.get_window(window, 9), scipy.signal.get_window(window, 9), 16, 1)


def test_the_derived_window_is_symmetric_and_even():
    expected = scipy.signal.get_window(("kbd", 4), 10, False)
    assert_matches(signal.get_window(("kbd", 4), 10, False), expected, 16, 1)
    for length, periodic in ((9, False), (10, True)):
        with pytest.raises(ValueError, match="even"):
            signal.get_window(("kbd", 4), length, periodic)


@pytest.mark.parametrize(
    "arguments",
    [("kaiser", 4), ("round", 4), (("hann", 1), 4), ((), 4), ([1], 4), ("hann", -1), ("hann", 2.5)],
    ids=str,
)
def test_bad_windows(arguments):
    with pytest.raises(ValueError):
        signal.get_window(*arguments)
