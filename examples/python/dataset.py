"""Makes a labelled data set: pictures of models in random poses, with depth, masks, boxes and cameras."""

import argparse
import json
from pathlib import Path
from typing import Any

import lucida
import numpy as np


def toy(scene: lucida.Scene, name: str, profile: list[tuple[float, float]], sides: int) -> lucida.Node:
    """A solid of revolution, from (radius, height) pairs that run upwards."""
    radius, height = np.array(profile).T[..., None]
    angle = np.arange(sides) * 2 * np.pi / sides
    vertices = np.stack(np.broadcast_arrays(radius * np.sin(angle), height, radius * np.cos(angle)), axis=-1)
    index = np.arange(len(profile) * sides).reshape(-1, sides)
    after = np.roll(index, -1, axis=1)
    faces = np.stack([index[:-1], after[:-1], after[1:], index[1:]], axis=-1)
    return scene.add_mesh(vertices.reshape(-1, 3), faces.reshape(-1, 4), name=name)


def add_toys(scene: lucida.Scene) -> list[lucida.Node]:
    return [
        toy(scene, "box", [(0, 0), (0.7, 0), (0.7, 1), (0, 1)], 4),
        toy(scene, "cone", [(0, 0), (0.5, 0), (0, 1.2)], 128),
        toy(scene, "can", [(0, 0), (0.4, 0), (0.4, 1.2), (0, 1.2)], 128),
        toy(scene, "nut", [(0.3, 0), (0.6, 0), (0.6, 0.4), (0.3, 0.4), (0.3, 0)], 6),
    ]


def stand(node: lucida.Node, x: float, z: float, size: float, degrees: float) -> None:
    """Puts it on the floor, whatever its file's units and origin."""
    node.position, node.rotation, node.scale = (0, 0, 0), (0, degrees, 0), 1
    assert node.bounds is not None
    low, high = node.bounds
    scale = size / (high - low).max()
    node.scale = scale
    node.position = np.array([x, 0, z]) - scale * np.array(
        [(low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2]
    )


def labels(frame: lucida.Frame) -> dict[str, Any]:
    instances = np.asarray(frame.instance_id)
    seen = []
    for node in frame.scene.children:
        rows, columns = np.nonzero(instances == node.id)
        if len(rows):
            box = np.array([columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1])
            to_camera = frame.camera.extrinsics @ node.matrix
            seen.append(
                {"name": node.name, "id": node.id, "bbox": box.tolist(), "to_camera": to_camera.tolist()}
            )
    return {"intrinsics": frame.camera.intrinsics().tolist(), "objects": seen}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", type=Path, help="four toys by default")
    parser.add_argument("-o", "--output", type=Path, default=Path("dataset"))
    parser.add_argument("--pictures", type=int, default=10)
    parser.add_argument("--size", type=int, default=512)
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)

    scene = lucida.Scene()
    objects = [scene.load(path) for path in args.models] or add_toys(scene)
    light = scene.add_light("rect", size=(1.5, 1.5), intensity=130)
    scene.environment = "studio"
    scene.params.update(
        {
            "env.strength": 0.35,
            "ground.mode": "matte",
            "ground.height": 0,
            "view.auto_exposure": False,
            "view.tone_map": "neutral",
        }
    )
    # The cells of a grid, so that no two objects overlap.
    side = int(np.ceil(np.sqrt(1.5 * len(objects))))
    cells = 1.3 * (np.indices((side, side)).reshape(2, -1).T - (side - 1) / 2)

    def arranged(number: int) -> lucida.Scene:
        rng = np.random.default_rng(number)
        scene.params["render.seed"] = number
        for node, (x, z) in zip(objects, rng.permutation(cells), strict=False):
            stand(node, x, z, rng.uniform(0.7, 1.1), rng.uniform(0, 360))
            if not args.models:
                node.material = lucida.Material(
                    base_color=rng.random(3) ** 2, roughness=rng.uniform(0.1, 0.7)
                )
        scene.params["ground.color"] = rng.uniform(0.2, 0.5) + rng.uniform(0, 0.1, 3)
        angle = rng.uniform(0, 2 * np.pi)
        beside = angle + rng.choice([-1, 1]) * rng.uniform(0.6, 1.6)
        light.update(position=(5 * np.sin(beside), rng.uniform(3, 6), 5 * np.cos(beside)), target=(0, 0, 0))
        scene.camera.look_at(
            1.8 * side * np.array([np.sin(angle), rng.uniform(0.6, 1), np.cos(angle)]), (0, 0.3, 0)
        )
        return scene

    scenes = map(arranged, range(args.pictures))
    frames = lucida.Renderer().render_many(
        scenes, (args.size, args.size), spp=16, denoise="oidn", layers=["depth", "instance_id"]
    )
    for number, frame in enumerate(frames):
        stem = args.output / f"{number:06}"
        frame.save(stem.with_suffix(".png"))
        np.savez_compressed(stem.with_suffix(".npz"), depth=frame.depth, instance_id=frame.instance_id)
        stem.with_suffix(".json").write_text(json.dumps(labels(frame)))


if __name__ == "__main__":
    main()
