"""Times a loop that makes training data: 20 objects, a light and the camera move for every picture.

Each picture is 512x512 with 16 samples, denoised by the network, and goes into PyTorch with depth and ids.
Run it as `./run python tests/bench/training_loop.py`, with PyTorch installed.
"""

import argparse
import importlib
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lucida
import numpy as np

OBJECTS = 20


def ring(rng: np.random.Generator) -> tuple[Any, Any]:
    """A lobed torus of 16,384 triangles, about a unit wide."""
    rows, columns = 128, 64
    u, v = np.meshgrid(
        np.arange(rows) / rows * 2 * np.pi, np.arange(columns) / columns * 2 * np.pi, indexing="ij"
    )
    tube = rng.uniform(0.1, 0.2) * (1 + 0.3 * np.sin(rng.integers(2, 8) * u))
    reach = 0.3 + tube * np.cos(v)
    vertices = np.stack([reach * np.sin(u), tube * np.sin(v), reach * np.cos(u)], axis=-1)
    index = np.arange(rows * columns).reshape(rows, columns)
    corners = [np.roll(index, shift, (0, 1)) for shift in ((0, 0), (-1, 0), (-1, -1), (0, -1))]
    return vertices.reshape(-1, 3), np.stack(corners, axis=-1).reshape(-1, 4)


class Stage:
    """A floor, a softbox, the studio's light, and the objects: plastic, every fourth metal, or glass."""

    def __init__(self, models: list[Path], glass: int) -> None:
        self.rng = np.random.default_rng(0)
        self.scene = lucida.Scene()
        self.scene.environment = "studio"
        floor = np.array([[-1, 0, -1], [-1, 0, 1], [1, 0, 1], [1, 0, -1]]) * 20
        self.scene.add_mesh(floor, [[0, 1, 2, 3]], material=lucida.Material(base_color=0.6, specular=0))
        self.light = self.scene.add_light("rect", size=1, intensity=20)
        self.objects = [
            self.model(models[i % len(models)]) if models else self.shape(i, glass) for i in range(OBJECTS)
        ]

    def model(self, path: Path) -> lucida.Node:
        node = self.scene.load(path)
        assert node.bounds is not None
        node.scale = 1 / np.ptp(node.bounds, axis=0).max()
        return node

    def shape(self, number: int, glass: int) -> lucida.Node:
        material = lucida.Material("glass")
        if number >= glass:
            color, roughness = self.rng.uniform(0.1, 0.9, 3), self.rng.uniform(0.1, 0.6)
            material = lucida.Material(base_color=color, roughness=roughness, metallic=float(number % 4 == 3))
        return self.scene.add_mesh(*ring(self.rng), smooth=True, material=material)

    def shuffled(self) -> lucida.Scene:
        rng = self.rng
        positions = rng.uniform((-2, 0.5, -2), (2, 1.5, 2), (OBJECTS, 3))
        rotations = rng.uniform(0, 360, (OBJECTS, 3))
        for node, position, rotation in zip(self.objects, positions, rotations, strict=True):
            node.position, node.rotation = position, rotation
        self.light.update(position=rng.uniform((-3, 4, -3), (3, 5, 3)), target=(0, 0, 0))
        angle = rng.uniform(0, 2 * np.pi)
        self.scene.camera.look_at((5 * np.sin(angle), rng.uniform(2, 4), 5 * np.cos(angle)), (0, 0.7, 0))
        return self.scene


def resident_mib() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", type=Path, help="in place of the generated objects")
    parser.add_argument("--pictures", type=int, default=10_000)
    parser.add_argument("--glass", type=int, default=0, help="how many of the generated objects are glass")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument(
        "--at-once", type=int, help="for render_many; 0 calls render for each picture instead"
    )
    args = parser.parse_args()
    torch = importlib.import_module("torch")
    stage, renderer = Stage(args.models, args.glass), lucida.Renderer("cuda")
    stage.scene.params.update(assignment.split("=", 1) for assignment in args.set)
    device = renderer.device
    total = torch.zeros((), device=device)
    options: dict[str, Any] = {
        "size": (512, 512),
        "spp": 16,
        "denoise": "oidn",
        "layers": ["depth", "object_id"],
    }

    def seconds_for(pictures: int) -> float:
        start = time.perf_counter()
        scenes = (stage.shuffled() for _ in range(pictures))
        if args.at_once == 0:
            frames: Iterator[lucida.Frame] = (renderer.render(scene, **options) for scene in scenes)
        else:
            frames = renderer.render_many(scenes, at_once=args.at_once, **options)
        for frame in frames:
            color, depth, ids = map(torch.from_dlpack, (frame.color, frame.depth, frame.object_id))
            total.add_(color.mean() + depth.min() + ids.max())
        torch.cuda.synchronize(device)
        return time.perf_counter() - start

    seconds_for(100)
    print(torch.cuda.get_device_name(device), stage.scene)
    seconds, tenth = 0.0, args.pictures // 10
    for step in range(1, 11):
        seconds += seconds_for(tenth)
        free, whole = torch.cuda.mem_get_info(device)
        memory = f"GPU {(whole - free) / 2**20:.0f} MiB, host {resident_mib():.1f} MiB"
        print(f"{step * tenth} pictures: {step * tenth / seconds:.1f} a second, {memory}")


if __name__ == "__main__":
    main()
