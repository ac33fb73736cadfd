"""Times Lucida and Mitsuba 3 to the same error on a glTF model. docs/performance.md gives the method."""

import argparse
import statistics
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import drjit as dr
import mitsuba as mi
import numpy as np
from description import Array
from racing import MAX_BOUNCES, Renderer, lucida, numbers, picture_size, race_parser
from shared_model import SharedModel
from with_lucida import read_pfm
from with_mitsuba import environment_map

VARIANTS = {"cuda": ["cuda_ad_rgb"], "cpu": ["llvm_ad_rgb", "scalar_rgb"]}
SAMPLERS = ["independent", "multijitter"]
#: Renderers whose means differ by more than this, besides noise, are not rendering the same picture.
BRIGHTNESS_TOLERANCE = 0.005


@dataclass(frozen=True)
class Result:
    name: str
    spp: int
    seconds: float
    error: float
    #: The picture's mean over the reference's.
    brightness: float
    #: The standard error of that in one run.
    uncertainty: float

    def __str__(self) -> str:
        figures = f"{self.seconds:8.3f} s, relative MSE {self.error:.3e}, brightness {self.brightness:.4f}"
        return f"{self.name:34}{self.spp:5} spp {figures}"


def check_brightness(result: Result) -> None:
    if not abs(result.brightness - 1) <= BRIGHTNESS_TOLERANCE + 4 * result.uncertainty:
        raise SystemExit(f"{result.name} is {result.brightness:.4f} times as bright as Lucida's reference")


def mitsuba_scene(args: argparse.Namespace, model: SharedModel) -> Any:
    nodes = {"type": "scene", "integrator": {"type": "path", "max_depth": MAX_BOUNCES + 1}}
    if args.env:
        image = np.array(mi.Bitmap(args.env))[..., :3]
        nodes["environment"] = {"type": "envmap", "bitmap": environment_map(image)}
    return mi.load_dict(nodes | model.mitsuba_shapes())


def mitsuba(args: argparse.Namespace, scene: Any, sampler: str) -> Renderer:
    width, height = picture_size(args)
    sensor = mi.load_dict(
        {
            "type": "perspective",
            "fov": args.fov,
            "fov_axis": "y",
            "to_world": mi.ScalarTransform4f().look_at(numbers(args.eye), numbers(args.target), (0, 1, 0)),
            "film": {"type": "hdrfilm", "width": width, "height": height, "rfilter": {"type": "box"}},
            "sampler": {"type": sampler},
        }
    )

    def render(spp: int, seed: int) -> tuple[Array, float]:
        start = time.perf_counter()
        with dr.scoped_set_flag(dr.JitFlag.KernelHistory):
            picture = np.array(mi.render(scene, sensor=sensor, spp=spp, seed=seed), dtype=float)
        # Where it compiles kernels, only their running counts: not tracing, compiling or the download.
        running_ms = sum(kernel["execution_time"] for kernel in dr.kernel_history())
        return picture, running_ms / 1000 if running_ms else time.perf_counter() - start

    return render


def measure(name: str, render: Renderer, spp: int, runs: int, reference: Array) -> Result:
    figures = []
    for seed in range(1, runs + 1):
        picture, seconds = render(spp, seed)
        error = np.mean((picture - reference) ** 2 / (reference**2 + 0.01))
        greys = (picture - reference).mean(axis=2) / reference.mean()
        figures.append((seconds, float(error), 1 + float(greys.mean()), float(greys.std() / greys.size**0.5)))
    result = Result(name, spp, *map(statistics.median, zip(*figures, strict=True)))
    print(result, f"({runs} run{'s' * (runs > 1)})", flush=True)
    return result


def best_of_mitsuba(args: argparse.Namespace, model: SharedModel, reference: Array) -> Result:
    """One run of each variant and sampler picks the one with the least error for its time."""
    trials = []
    for variant in args.variant or VARIANTS[args.device]:
        mi.set_variant(variant)
        scene = mitsuba_scene(args, model)
        for sampler in SAMPLERS:
            render = mitsuba(args, scene, sampler)
            trial = measure(f"Mitsuba {variant} {sampler}", render, args.spp, 1, reference)
            trials.append((trial.seconds * trial.error, trial.name, variant, render))
    _, name, variant, render = min(trials)
    mi.set_variant(variant)
    return measure(name, render, args.spp, args.runs, reference)


def lucida_at(error: float, args: argparse.Namespace, render: Renderer, reference: Array) -> Result:
    """At a sample count whose median error is no more than `error`."""
    spp = args.spp
    for _ in range(2):
        trial = measure("Lucida", render, spp, 1, reference)
        spp = max(1, round(spp * trial.error / error))
    while (result := measure("Lucida", render, spp, args.runs, reference)).error > error:
        if spp > 16 * args.spp:
            raise SystemExit("Lucida does not reach Mitsuba's error: the reference is too noisy, or wrong")
        spp = int(1.05 * spp * result.error / error) + 1
    return result


def main() -> None:
    parser = race_parser(__doc__)
    parser.add_argument("--variant", action="append", help="of Mitsuba; by default all for the device")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--reference-spp", type=int, default=2048)
    parser.add_argument("--reference", type=Path, help="a .pfm file that keeps the reference between races")
    args = parser.parse_args()

    model = SharedModel(args.model)
    with tempfile.TemporaryDirectory() as folder:
        path, output = Path(folder) / "model.gltf", Path(folder) / "lucida.pfm"
        model.write_gltf(path)
        like_mitsuba = "--set=render.multiscatter=false"
        kept = args.reference or Path(folder) / "reference.pfm"
        if not kept.exists():
            lucida(args, path, "auto", output, like_mitsuba)(args.reference_spp, 0)
            kept.write_bytes(output.read_bytes())
        reference = read_pfm(kept)
        theirs = best_of_mitsuba(args, model, reference)
        check_brightness(theirs)
        ours = lucida_at(theirs.error, args, lucida(args, path, args.device, output, like_mitsuba), reference)
        check_brightness(ours)
    print(f"Lucida reaches Mitsuba's error {theirs.seconds / ours.seconds:.2f} times as fast.")


if __name__ == "__main__":
    main()
