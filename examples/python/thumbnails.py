"""Renders a thumbnail of every model under a folder, into another with the same layout.

python thumbnails.py models thumbnails --size 512
"""

import argparse
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import lucida

MODELS = {".gltf", ".glb", ".obj", ".ply", ".stl", ".fbx", ".dae", ".3mf", ".zip"}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--size", type=int, default=512)
    parser.add_argument("--spp", type=int, default=64)
    args = parser.parse_args()
    models = sorted(path for path in args.models.rglob("*") if path.suffix.lower() in MODELS)
    if not models:
        parser.error(f"there is no model under {args.models}")

    renderer = lucida.Renderer()

    def make(model: Path) -> bool:
        # The whole name, so that chair.obj and chair.glb get a picture each.
        picture = args.output / f"{model.relative_to(args.models)}.png"
        try:
            scene = lucida.Scene.open(model, {"scene.look": "product"})
            frame = renderer.render(scene, (args.size, args.size), args.spp, denoise="oidn")
            picture.parent.mkdir(parents=True, exist_ok=True)
            frame.save(picture)
        except lucida.Error as error:
            print(error, file=sys.stderr)
            return False
        print(picture)
        return True

    # The threads take turns with the renderer, so one loads or saves while another renders.
    with ThreadPoolExecutor(3) as threads:
        return 0 if all(list(threads.map(make, models))) else 1


if __name__ == "__main__":
    sys.exit(main())
