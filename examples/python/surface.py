"""Plots a function of two variables as a glazed surface, coloured by height."""

import argparse
from pathlib import Path

import lucida
import numpy as np

# Linear RGB, from the lowest value to the highest.
PALETTE = np.array(
    [(0.02, 0.03, 0.25), (0.02, 0.25, 0.45), (0.2, 0.6, 0.4), (0.9, 0.65, 0.08), (0.8, 0.08, 0.03)]
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--output", type=Path, default=Path("surface.png"))
    parser.add_argument("--width", type=int, default=1200)
    args = parser.parse_args()

    side = 256
    x, z = np.meshgrid(np.linspace(-1, 1, side), np.linspace(-1, 1, side), indexing="ij")
    radius = np.hypot(x, z)
    height = 0.55 * np.sinc(4.5 * radius) + 0.08 * np.sin(3 * x) * np.cos(2 * z)

    index = np.arange(side * side).reshape(side, side)
    faces = np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], axis=-1)
    stops = np.linspace(height.min(), height.max(), len(PALETTE))
    colors = np.stack([np.interp(height.ravel(), stops, channel) for channel in PALETTE.T], axis=-1)

    scene = lucida.Scene()
    scene.add_mesh(
        np.stack([x, height, z], axis=-1).reshape(-1, 3),
        faces.reshape(-1, 4),
        colors=colors,
        smooth=True,
        material=lucida.Material(base_color=1, roughness=0.3),
    )
    scene.camera.look_at(eye=(2.5, 2.3, 3.4), target=(0, -0.1, 0))
    scene.camera.fov = 26
    size = (args.width, args.width * 2 // 3)
    lucida.Renderer().render(scene, size, spp=32, denoise="oidn", look="product").save(args.output)


if __name__ == "__main__":
    main()
