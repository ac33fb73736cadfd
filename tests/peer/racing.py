"""What the races against Mitsuba and Cycles share: their options, and Lucida as a timed renderer."""

import argparse
import json
import subprocess
from collections.abc import Callable
from pathlib import Path

from description import Array
from with_lucida import read_pfm

MAX_BOUNCES = 32

#: From samples a pixel and a seed to a picture and its seconds.
Renderer = Callable[[int, int], tuple[Array, float]]


def numbers(text: str) -> list[float]:
    return [float(part) for part in text.split(",")]


def picture_size(args: argparse.Namespace) -> tuple[int, int]:
    width, height = map(int, args.size.split("x"))
    return width, height


def race_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("model", type=Path)
    parser.add_argument("--eye", required=True)
    parser.add_argument("--target", required=True)
    parser.add_argument("--fov", type=float, required=True)
    parser.add_argument("--env", help="an equirectangular .hdr or .exr file")
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cuda")
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--spp", type=int, default=64, help="the peer's error at this count is the target")
    parser.add_argument(
        "--program", type=Path, default=Path(__file__).parents[2] / "build/release/bin/lucida"
    )
    return parser


def lucida(args: argparse.Namespace, model: Path, device: str, output: Path, *flags: str) -> Renderer:
    """Each picture is left in `output`, a .pfm file."""
    options = {name: getattr(args, name) for name in ("size", "eye", "target", "fov")} | {
        "device": device,
        "env": args.env or "none",
        "max-bounces": MAX_BOUNCES,
        "output": output,
    }
    command = [args.program.absolute(), "render", model, "--json", *flags]
    command += [f"--{name}={value}" for name, value in options.items()]

    def render(spp: int, seed: int) -> tuple[Array, float]:
        report = json.loads(subprocess.check_output([*command, f"--spp={spp}", f"--seed={seed}"]))
        return read_pfm(output), report["render_ms"] / 1000

    return render
