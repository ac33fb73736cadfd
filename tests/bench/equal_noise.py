"""Times two builds of Lucida to the same noise. docs/performance.md gives the method.

Arguments other than those below go to `lucida render`: the scene, its camera, its size.
"""

import argparse
import json
import math
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.float32]


@dataclass(frozen=True)
class Result:
    spp: int
    seconds: float
    noise: float
    #: The pictures' mean over the reference's.
    brightness: float

    def __str__(self) -> str:
        picture = f"noise {self.noise:.3g}, brightness {self.brightness:.4f}"
        return f"{self.spp:4} spp, {self.seconds:.3f} s, {picture}"


def render(program: str, scene: list[str], spp: int, seed: int) -> tuple[Picture, float]:
    """The picture's numbers, and the seconds that rendering them took."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "picture.pfm"
        command = [
            program,
            "render",
            *scene,
            f"--spp={spp}",
            f"--seed={seed}",
            "--json",
            f"--output={output}",
        ]
        report = json.loads(subprocess.check_output(command))
        _, _, _, numbers = output.read_bytes().split(b"\n", 3)
    return np.frombuffer(numbers, "<f4"), report["render_ms"] / 1000


def noise_between(a: Picture, b: Picture, reference: Picture) -> float:
    return float(np.mean((a - b) ** 2 / 2 / (reference**2 + 0.01), dtype=np.float64))


def measure(program: str, scene: list[str], spp: int, reference: Picture, pairs: int) -> Result:
    seconds, noises, means = [], [], []
    for pair in range(pairs):
        a, first = render(program, scene, spp, 2 * pair + 1)
        b, second = render(program, scene, spp, 2 * pair + 2)
        seconds += [first, second]
        noises.append(noise_between(a, b, reference))
        means.append(np.mean(a + b, dtype=np.float64) / 2)
    brightness = np.mean(means) / np.mean(reference, dtype=np.float64)
    return Result(spp, float(np.median(seconds)), float(np.median(noises)), float(brightness))


def seconds_at(noise: float, one: Result, other: Result) -> float:
    """On the line through both results, with both axes logarithmic."""
    along = math.log(noise / one.noise) / math.log(other.noise / one.noise)
    return one.seconds * math.pow(other.seconds / one.seconds, along)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("old", help="the program whose noise is the target")
    parser.add_argument("new", help="the program to time")
    parser.add_argument("--spp", type=int, default=64, help="the old program's samples a pixel")
    parser.add_argument("--pairs", type=int, default=3, help="pairs of seeds to take medians over")
    args, scene = parser.parse_known_args()

    reference, _ = render(args.new, scene, 4 * args.spp, 0)
    old = measure(args.old, scene, args.spp, reference, args.pairs)
    new = measure(args.new, scene, args.spp, reference, args.pairs)
    if old.noise == 0 or new.noise == 0:
        raise SystemExit("the picture has no noise")
    # Far enough from the first count that the line through the two is steady.
    ratio = new.noise / old.noise
    spp = max(round(args.spp * (min(ratio, 0.7) if ratio < 1 else max(ratio, 1.4))), 1)
    again = measure(args.new, scene, spp, reference, args.pairs)
    seconds = seconds_at(old.noise, new, again)
    print(f"old {old}\nnew {new}\nnew {again}")
    print(f"new reaches old's noise in {seconds:.3f} s: {old.seconds / seconds:.2f} times as fast")


if __name__ == "__main__":
    main()
