"""Writes an OBJ file of a pillared hall that is lit by 2,000 small panels, which face every way."""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
PANELS = 2000
COLOURS = [(60, 40, 20), (15, 30, 60), (50, 15, 15), (20, 50, 25)]


def quad(material: str, centre: Vector, right: Vector, up: Vector) -> str:
    corners = [centre - right - up, centre + right - up, centre + right + up, centre - right + up]
    return f"usemtl {material}\n" + "".join(f"v {x} {y} {z}\n" for x, y, z in corners) + "f -4 -3 -2 -1\n"


def box(centre: Vector, half_size: Vector) -> str:
    axes = np.diag(half_size)
    return "".join(
        quad("wall", centre + side * axes[i], side * axes[i - 2], axes[i - 1])
        for i in range(3)
        for side in (-1, 1)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    output = parser.parse_args().output
    materials = output.with_suffix(".mtl")
    lamps = (f"newmtl lamp{i}\nKd 0 0 0\nKe {r} {g} {b}\n" for i, (r, g, b) in enumerate(COLOURS))
    materials.write_text("newmtl wall\nKd 0.4 0.4 0.4\n" + "".join(lamps))

    parts = [f"mtllib {materials.name}\n", box(np.array([0.0, 3, 0]), np.array([8.0, 3, 16]))]
    parts += [box(np.array([x, 3.0, z]), np.array([0.4, 3, 0.4])) for x in (-3, 3) for z in range(-12, 13, 4)]
    random = np.random.default_rng(1)
    for i in range(PANELS):
        axes = 0.03 * np.linalg.qr(random.normal(size=(3, 3)))[0]
        centre = random.uniform((-7.5, 0.5, -15.5), (7.5, 5.5, 15.5))
        parts.append(quad(f"lamp{i % len(COLOURS)}", centre, axes[0], axes[1]))
    output.write_text("".join(parts))


if __name__ == "__main__":
    main()
