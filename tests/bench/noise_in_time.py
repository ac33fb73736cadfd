"""Measures the noise that is left after a given time. docs/performance.md gives the method.

Arguments other than those below go to `lucida render`: the scene, its camera, its size.
"""

import argparse
import statistics

from equal_noise import noise_between, render


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("program")
    parser.add_argument("--seconds", type=float, default=1)
    parser.add_argument("--pairs", type=int, default=3, help="pairs of seeds to take the median over")
    args, scene = parser.parse_known_args()

    endless = 1 << 24
    reference, _ = render(args.program, [*scene, f"--seconds={4 * args.seconds}"], endless, 0)
    timed = [*scene, f"--seconds={args.seconds}"]
    noises = []
    for pair in range(args.pairs):
        a, _ = render(args.program, timed, endless, 2 * pair + 1)
        b, _ = render(args.program, timed, endless, 2 * pair + 2)
        noises.append(noise_between(a, b, reference))
    print(f"noise {statistics.median(noises):.3g}, from {min(noises):.3g} to {max(noises):.3g}")


if __name__ == "__main__":
    main()
