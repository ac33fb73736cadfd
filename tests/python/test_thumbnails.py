"""The example of thumbnails, as a user runs it."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from shapes import read_png

EXAMPLE = Path(__file__).parents[2] / "examples/python/thumbnails.py"


def test_each_good_model_gets_the_picture_of_the_command_line(program):
    Path("in/more").mkdir(parents=True)
    Path("in/a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    Path("in/bad.glb").write_text("no model")
    corners = "vertex 0 0 0\nvertex 3 0 0\nvertex 0 0 1"
    Path("in/more/b c.STL").write_text(
        f"solid\nfacet normal 0 0 0\nouter loop\n{corners}\nendloop\nendfacet\nendsolid\n"
    )

    command = [sys.executable, EXAMPLE, "in", "out", "--size", "24", "--spp", "4"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "bad.glb" in done.stderr
    assert sorted(map(str, Path("out").rglob("*.png"))) == ["out/a.obj.png", "out/more/b c.STL.png"]
    for model in ("a.obj", "more/b c.STL"):
        options = ["--size", "24x24", "--spp", 4, "--look", "product", "--denoise", "oidn"]
        program("render", f"in/{model}", *options, "-o", "wanted.png")
        made, wanted = (read_png(Path(name).read_bytes()) for name in (f"out/{model}.png", "wanted.png"))
        assert wanted.std() > 2
        np.testing.assert_allclose(made, wanted, atol=2)
