"""Renders on all the GPUs of a Ray cluster: a thumbnail of each model, and then a poster of the first.

RAY_ADDRESS=head:6379 python cluster.py models/*.glb --output pictures

Without RAY_ADDRESS, Ray takes a cluster that runs on this machine, or starts one.
"""

import argparse
from pathlib import Path
from typing import Any

import ray
from lucida.ray import Job, render_jobs, render_picture


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="+")
    parser.add_argument("--output", type=Path, default=Path("pictures"))
    parser.add_argument("--size", type=int, default=512)
    parser.add_argument("--spp", type=int, default=64)
    args = parser.parse_args()
    ray.init(include_dashboard=False)

    style: dict[str, Any] = {"look": "product", "denoise": "oidn"}
    size = args.size
    jobs = [
        Job(model, args.output / "small" / f"{model.stem}.png", size=(size, size), spp=args.spp, **style)
        for model in args.models
    ]
    render_jobs(jobs, skip_existing=True, progress=lambda share: print(f"{share:.0%}"))

    poster = args.output / "poster.png"
    render_picture(args.models[0], poster, size=(4 * size, 3 * size), spp=4 * args.spp, **style)


if __name__ == "__main__":
    main()
