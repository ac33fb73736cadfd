"""The examples of a data set and of a surface, as a user runs them."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from shapes import read_png, write_gltf

EXAMPLES = Path(__file__).parents[2] / "examples/python"


def run_example(name, *arguments):
    subprocess.run([sys.executable, "-W", "error", EXAMPLES / name, *map(str, arguments)], check=True)


@pytest.mark.parametrize("models", [[], ["two.gltf"]])
def test_the_labels_of_the_data_set_fit_its_pictures(models):
    write_gltf("two.gltf")
    run_example("dataset.py", *models, "--pictures", 2, "--size", 64)
    for stem in (Path("dataset/000000"), Path("dataset/000001")):
        assert read_png(stem.with_suffix(".png").read_bytes()).std() > 5
        labels = json.loads(stem.with_suffix(".json").read_text())
        assert len(labels["objects"]) == (len(models) or 4)
        with np.load(stem.with_suffix(".npz")) as layers:
            depth, instances = layers["depth"], layers["instance_id"]
        for label in labels["objects"]:
            x, y, width, height = label["bbox"]
            mask = instances == label["id"]
            assert mask[y : y + height, x : x + width].sum() == mask.sum() > 0
            # Each pixel, taken back to the object's own coordinates, lies within its mesh's reach.
            pixels = np.vstack([np.nonzero(mask)[::-1], np.ones(mask.sum())])
            points = np.linalg.solve(labels["intrinsics"], pixels) * depth[mask]
            own = np.linalg.solve(label["to_camera"], np.vstack([points, np.ones(mask.sum())]))
            assert abs(own[:3]).max() < 1.501


def test_the_surface_runs_from_blue_to_red():
    run_example("surface.py", "--width", 90)
    red, _, blue = read_png(Path("surface.png").read_bytes())[..., :3].transpose(2, 0, 1)
    peak, valley = np.argwhere(red > blue + 80), np.argwhere(blue > red + 60)
    assert len(peak) > 5
    assert peak[:, 0].mean() < valley[:, 0].mean()
