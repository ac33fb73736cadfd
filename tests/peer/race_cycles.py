"""Times Lucida and Cycles to the same noise on a glTF model. docs/performance.md gives the method."""

import resource
import statistics
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from description import Array
from racing import Renderer, lucida, race_parser
from with_cycles import cycles

#: A reference has this many times the samples.
REFERENCE_FACTOR = 4


@dataclass(frozen=True)
class Point:
    spp: int
    seconds: float
    noise: float

    def __str__(self) -> str:
        return f"{self.spp:5} spp {self.seconds:8.3f} s, noise {self.noise:.3e}"


def measure(render: Renderer, spp: int, pairs: int, reference: Array) -> Point:
    """Medians. The noise comes from pairs of pictures, and the reference only weights their pixels."""
    times, noises = [], []
    for pair in range(pairs):
        (a, a_seconds), (b, b_seconds) = render(spp, 2 * pair + 1), render(spp, 2 * pair + 2)
        times += [a_seconds, b_seconds]
        noises.append(float(np.mean((a - b) ** 2 / 2 / (reference**2 + 0.01))))
    return Point(spp, statistics.median(times), statistics.median(noises))


def time_cycles(render: Renderer, spp: int, pairs: int) -> tuple[Point, Array]:
    """Its time a sample is the slope up to its reference, which leaves out all set-up."""
    render(1, 0)
    reference, reference_seconds = render(REFERENCE_FACTOR * spp, 0)
    point = measure(render, spp, pairs, reference)
    return Point(spp, (reference_seconds - point.seconds) / (REFERENCE_FACTOR - 1), point.noise), reference


def seconds_to(noise: float, render: Renderer, spp: int, pairs: int, reference: Array) -> float:
    """Halves or doubles the samples until two counts lie on either side, and interpolates the logarithms."""
    points: list[Point] = []
    for _ in range(7):
        points.append(measure(render, spp, pairs, reference))
        print(f"Lucida {points[-1]}", flush=True)
        if min(point.noise for point in points) <= noise < max(point.noise for point in points):
            ends = sorted((point.noise, point.seconds) for point in points[-2:])
            return float(np.exp(np.interp(np.log(noise), *np.log(ends).T)))
        spp = 2 * spp if points[-1].noise > noise else max(spp // 2, 1)
    raise SystemExit("Lucida's noise does not cross Cycles': fireflies may rule both")


def in_cpu_seconds(render: Renderer) -> Renderer:
    """For a program. What it takes to start and load is told from runs of one sample."""

    def whole(spp: int, seed: int) -> tuple[Array, float]:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        picture, _ = render(spp, seed)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return picture, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    first = statistics.median(whole(1, seed)[1] for seed in range(3))

    def rendering(spp: int, seed: int) -> tuple[Array, float]:
        if spp < 2:
            raise SystemExit("one sample cannot be timed in CPU seconds: raise --spp")
        picture, seconds = whole(spp, seed)
        return picture, (seconds - first) * spp / (spp - 1)

    return rendering


def main() -> None:
    parser = race_parser(__doc__)
    parser.add_argument("--back-end", choices=("CUDA", "OPTIX"), default="CUDA", help="of Cycles on a GPU")
    parser.add_argument("--pairs", type=int, default=3, help="of pictures at each count of samples")
    parser.add_argument("--cpu-seconds", action="store_true", help="in place of wall time, on a busy machine")
    args = parser.parse_args()
    if args.cpu_seconds and args.device != "cpu":
        parser.error("--cpu-seconds needs --device cpu")

    with tempfile.TemporaryDirectory() as folder:
        clock = time.process_time if args.cpu_seconds else time.perf_counter
        peer = cycles(args, Path(folder) / "cycles.exr", clock)
        theirs, their_reference = time_cycles(peer, args.spp, args.pairs)
        print(f"Cycles {theirs}", flush=True)
        render = lucida(args, args.model, args.device, Path(folder) / "lucida.pfm")
        reference, _ = render(REFERENCE_FACTOR * args.spp, 0)
        if args.cpu_seconds:
            render = in_cpu_seconds(render)
        seconds = seconds_to(theirs.noise, render, max(args.spp // 2, 1), args.pairs, reference)
    difference = np.abs(reference - their_reference).sum() / their_reference.sum()
    print(f"Lucida's mean is {reference.mean() / their_reference.mean():.4f} of Cycles'.", end=" ")
    print(f"With their noise, the references' pixels differ by {difference:.1%}.")
    print(f"Lucida reaches Cycles' noise in {seconds:.3f} s, {theirs.seconds / seconds:.2f} times as fast.")


if __name__ == "__main__":
    main()
