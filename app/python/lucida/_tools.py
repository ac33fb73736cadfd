"""What the `lucida` program does besides rendering: listing devices, merging parts, and the viewer."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from . import _lucida
from ._params import param_values
from ._renderer import open_device
from ._scene import Scene
from ._values import PathLike, path_text, warn

_PROGRAM = Path(__file__).parent / "bin" / "lucida"
_lucida.set_import_program(os.fsencode(_PROGRAM))


def devices() -> list[str]:
    """The names that `Renderer` takes on this machine: "cpu", and then "cuda:N" for each GPU."""
    return ["cpu", *(f"cuda:{number}" for number in range(_lucida.gpu_count()))]


def _paths(paths: PathLike | Iterable[PathLike], name: str) -> list[str]:
    texts = [path_text(paths)] if isinstance(paths, str | os.PathLike) else list(map(path_text, paths))
    if not texts:
        raise ValueError(f"{name} names no file")
    return texts


def merge(
    parts: Iterable[PathLike],
    output: PathLike | Iterable[PathLike],
    *,
    denoise: str | None = None,
    params: Mapping[str, Any] | None = None,
    allow_gaps: bool = False,
    device: str = "auto",
) -> None:
    """Joins the .exr files of `render(samples=...)` or `--samples` into one picture, as `lucida merge` does.

    `output` is one file or several. `denoise` and `params` can change only how the samples are shown.
    """
    values = param_values(params) | param_values({"render.denoise": denoise})
    files = _paths(parts, "parts"), _paths(output, "output")
    warn(_lucida.merge(open_device(device), *files, values, bool(allow_gaps)))


def view(scene: Scene, *, wait: bool = True) -> Path:
    """Opens a copy of the scene in the viewer, and with `wait` returns once that is closed.

    Returns the copy's project file, in a temporary folder. What the viewer saves there, `Scene.open` reads.
    """
    if not _PROGRAM.exists():
        raise _lucida.Error(f"the viewer is missing: {_PROGRAM} has not been built")
    project = Path(tempfile.mkdtemp(prefix="lucida-")) / "scene.lucida"
    scene.save(project)
    if not wait:
        subprocess.Popen([_PROGRAM, project], stdin=subprocess.DEVNULL)
        return project
    done = subprocess.run([_PROGRAM, project], stderr=subprocess.PIPE, errors="replace", check=False)
    if done.returncode != 0:
        raise _lucida.Error(f"the viewer ended with status {done.returncode}. {done.stderr}".strip())
    warn(done.stderr.splitlines())
    return project
