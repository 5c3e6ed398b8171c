"""Gray-Scott reaction and diffusion, with rates that vary across the picture."""

import argparse
from typing import Any

import cupy as cp
from PIL import Image


def laplacian(a: Any) -> Any:
    return a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:] - 4 * a[1:-1, 1:-1]


def grow(height: int, width: int, steps: int) -> Any:
    """The concentration of the catalyst, which starts in a few random blots."""
    feed = cp.linspace(0.025, 0.045, height, dtype="f")[:, None]
    decay = cp.linspace(0.056, 0.066, width, dtype="f")
    blots = cp.random.default_rng(0).random((height // 4 + 1, width // 4 + 1)) < 0.05
    v = 0.5 * blots.repeat(4, 0).repeat(4, 1)[: height + 2, : width + 2].astype("f")
    u = 1 - v
    food, catalyst = u[1:-1, 1:-1], v[1:-1, 1:-1]
    for _ in range(steps):
        reaction = food * catalyst**2
        food += 0.16 * laplacian(u) - reaction + feed * (1 - food)
        catalyst += 0.08 * laplacian(v) + reaction - (feed + decay) * catalyst
    return catalyst


def colour(field: Any) -> Any:
    level = cp.clip(field / 0.38, 0, 1)[..., None]
    night, gold = cp.array([12, 20, 60]), cp.array([255, 215, 110])
    return (night + level * (gold - night)).astype("uint8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=6000)
    parser.add_argument("--output", default="patterns.png")
    options = parser.parse_args()
    picture = Image.fromarray(colour(grow(240, 640, options.steps)).get())
    picture.quantize(16).save(options.output)
    print(f"wrote {options.output}")
