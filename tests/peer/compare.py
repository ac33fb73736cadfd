"""Compares Lucida's pictures with Mitsuba 3's, pixel by pixel. docs/correctness.md gives the method."""

import argparse
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import with_lucida
import with_mitsuba
from description import Array, Scene
from scenes import SCENES, WRONG_SCENES
from scipy import stats

SIZE = (32, 24)
SEEDS = range(16)
#: The chance that two correct renderers fail the per-pixel test on one scene.
FALSE_ALARM = 1e-4
#: A relative difference that rounding and 8-bit texture filter weights explain, however low the noise.
PIXEL_TOLERANCE = 1e-3
MEAN_TOLERANCE = 0.01
#: The share of a picture that may stay the same without guiding, or without photons.
MOST_UNCHANGED = 0.6


@dataclass(frozen=True)
class Verdict:
    #: Pixels with a channel that differs significantly.
    rejected: int
    #: The largest difference of a pixel's channel, in standard errors.
    worst_t: float
    #: The largest relative difference of a channel's mean over the picture.
    mean_error: float
    #: The standard error of that difference.
    mean_noise: float

    def __str__(self) -> str:
        pixels = f"{self.rejected:3} pixels differ, largest t {self.worst_t:4.1f}"
        return f"{pixels}, mean {self.mean_error:+.2%} +/- {self.mean_noise:.2%}"


def judge(ours: Array, theirs: Array) -> Verdict:
    """Welch's t-test on each channel of each pixel, across seeds, with Bonferroni's correction."""
    runs = len(ours)
    mean, reference = ours.mean(axis=0), theirs.mean(axis=0)
    variances = np.array([pictures.var(axis=0, ddof=1) / runs for pictures in (ours, theirs)]) + 1e-20
    excess = np.maximum(np.abs(mean - reference) - PIXEL_TOLERANCE * reference, 0)
    t = excess / np.sqrt(variances.sum(axis=0))
    freedom = (runs - 1) * variances.sum(axis=0) ** 2 / (variances**2).sum(axis=0)
    agrees = 2 * stats.t.sf(t, freedom) >= FALSE_ALARM / t.size
    means = np.array([ours, theirs]).mean(axis=(2, 3)) / reference.mean(axis=(0, 1))
    errors = means[0].mean(axis=0) - 1
    noise = np.sqrt(means.var(axis=1, ddof=1).sum(axis=0) / runs)
    channel = np.abs(errors).argmax()
    return Verdict(int((~agrees.all(axis=-1)).sum()), t.max(), errors[channel], noise[channel])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "scenes", nargs="*", default=list(SCENES), help=f"of {', '.join(SCENES)}; all by default"
    )
    parser.add_argument(
        "--lucida", type=Path, default=Path(__file__).resolve().parents[2] / "build/release/bin/lucida"
    )
    parser.add_argument("--device", default="auto", help="where Lucida renders")
    parser.add_argument("--spp", type=int, default=256, help="samples a pixel for each seed")
    parser.add_argument("--keep", type=Path, help="a folder to leave the scenes and both mean pictures in")
    args = parser.parse_args()
    if unknown := set(args.scenes) - set(SCENES):
        parser.error(f"unknown scene: {', '.join(sorted(unknown))}")

    outcomes: list[bool] = []

    def compare(label: str, scene: Scene, theirs: Array, should_agree: bool) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            folder = (args.keep or Path(scratch)) / label
            folder.mkdir(parents=True, exist_ok=True)
            ours = with_lucida.render(scene, SIZE, args.spp, SEEDS, args.lucida, args.device, folder)
            for setting in ["render.guiding=false"] + ["render.caustics=off"] * scene.photons:
                plain = with_lucida.render(
                    scene, SIZE, args.spp, SEEDS[:1], args.lucida, args.device, folder, setting
                )
                if np.isclose(plain[0], ours[0], rtol=1e-4).mean() > MOST_UNCHANGED:
                    raise SystemExit(f"{label} hardly changes with {setting}, so it does not test that")
            with_lucida.write_pfm(folder / "lucida.pfm", ours.mean(axis=0))
            with_lucida.write_pfm(folder / "mitsuba.pfm", theirs.mean(axis=0))
        verdict = judge(ours, theirs)
        agrees = verdict.rejected == 0 and abs(verdict.mean_error) <= MEAN_TOLERANCE
        outcomes.append(agrees if should_agree else verdict.rejected > 0)
        print(f"{'ok    ' if outcomes[-1] else 'FAILED'} {label:37} {verdict}", flush=True)

    for name in args.scenes:
        reference = with_mitsuba.render(SCENES[name], SIZE, args.spp, SEEDS)
        compare(name, SCENES[name], reference, should_agree=True)
        if name in WRONG_SCENES:
            error, wrong = WRONG_SCENES[name]
            compare(f"{name} with {error}", wrong, reference, should_agree=False)
    print(f"{sum(outcomes)} passed, {outcomes.count(False)} failed")
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
