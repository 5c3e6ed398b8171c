"""Images and grids."""

from types import ModuleType

import numpy

from ..program import Array, grids, program


def pixels(random: numpy.random.Generator, size: int) -> tuple[numpy.ndarray]:
    side = int((size / 3) ** 0.5)
    return (random.integers(0, 256, (side, side, 3), numpy.uint8),)


@program(pixels, tolerance=1e-4)
def edges(xp: ModuleType, image: Array) -> Array:
    grey = (image.astype("f") * xp.asarray([0.299, 0.587, 0.114], "f")).sum(axis=2) / 255
    p = xp.pad(grey, 1, mode="edge")
    gx = p[:-2, 2:] + 2 * p[1:-1, 2:] + p[2:, 2:] - p[:-2, :-2] - 2 * p[1:-1, :-2] - p[2:, :-2]
    gy = p[2:, :-2] + 2 * p[2:, 1:-1] + p[2:, 2:] - p[:-2, :-2] - 2 * p[:-2, 1:-1] - p[:-2, 2:]
    magnitude = xp.hypot(gx, gy)
    return magnitude / magnitude.max()


@program(pixels, tolerance=0)
def equalise(xp: ModuleType, image: Array) -> Array:
    cumulative = xp.cumsum(xp.bincount(image.ravel(), minlength=256))
    table = (255 * cumulative // cumulative[-1]).astype("B")
    return table[image]


@program(grids(1, "f"), tolerance=1e-5)
def blur(xp: ModuleType, image: Array) -> Array:
    weights = [0.06, 0.24, 0.4, 0.24, 0.06]
    for _ in range(2):
        padded = xp.pad(image, ((2, 2), (0, 0)), mode="reflect")
        image = xp.transpose(sum(w * padded[k : k + len(image)] for k, w in enumerate(weights)))
    return image


@program(grids(1, "f"), tolerance=0)
def life(xp: ModuleType, noise: Array) -> Array:
    cells = (noise > 0.6).astype("B")
    for _ in range(5):
        rows = cells + xp.roll(cells, 1, 0) + xp.roll(cells, -1, 0)
        around = rows + xp.roll(rows, 1, 1) + xp.roll(rows, -1, 1) - cells
        cells = ((around == 3) | ((cells == 1) & (around == 2))).astype("B")
    return cells


@program(grids(2, share=4))
def reaction_diffusion(xp: ModuleType, u: Array, v: Array) -> Array:
    def laplacian(a: Array) -> Array:
        return sum(xp.roll(a, shift, axis) for shift in (1, -1) for axis in (0, 1)) - 4 * a

    for _ in range(8):
        reaction = u * v * v
        u = u + 0.16 * laplacian(u) - reaction + 0.035 * (1 - u)
        v = v + 0.08 * laplacian(v) + reaction - 0.095 * v
    return v


@program(lambda random, size: (random.random((2 ** (size.bit_length() // 2 - 1),) * 2),))
def spectral_wave(xp: ModuleType, field: Array) -> Array:
    k = xp.fft.fftfreq(len(field))
    propagator = xp.exp(-0.5j * (k[:, None] ** 2 + k[None, :] ** 2))
    psi = field.astype(complex)
    for _ in range(3):
        psi = xp.fft.ifft2(propagator * xp.fft.fft2(psi * xp.exp(-0.1j * xp.abs(psi) ** 2)))
    return xp.abs(psi)
