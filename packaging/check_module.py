"""Checks an installed package: that it needs little of its host, and renders what its program does."""

import ctypes
import os
import re
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

import numpy as np

#: What every Linux with a Python has.
HOST = re.compile(r"lib(c|m|dl|rt|pthread|gcc_s|z)\.so")


def check_files() -> None:
    files = {str(file): Path(str(file.locate())) for file in metadata.files("lucida") or ()}
    for end in ("py.typed", "_lucida.pyi", "licenses/README", "licenses/font-ttf-ibm-plex-sans/LICENSE.txt"):
        assert any(name.endswith(end) for name in files), f"{end} is missing"
    for name in ("lucida/bin/lucida", "lucida/_lucida.abi3.so"):
        links = re.findall(r"(\S+) => (.*)", subprocess.check_output(["ldd", files[name]], text=True))
        foreign = [link for link in links if not (HOST.match(link[0]) or link[1].startswith(sys.prefix))]
        assert not foreign, f"{name} needs {foreign}"


def check_pictures() -> None:
    # As PyTorch does, which puts the host's symbols before the module's own.
    if sys.argv[1:] == ["global"]:
        ctypes.CDLL("libstdc++.so.6", ctypes.RTLD_GLOBAL)
    import lucida

    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        frame = lucida.Renderer().render(lucida.Scene.open("builtin:gem"), (32, 24), 2, denoise="oidn")
        options = ["--size", "32x24", "--spp", "2", "--denoise", "oidn"]
        subprocess.run(["lucida", "render", "builtin:gem", *options, "-o", "gem.pfm"], check=True)
        saved = np.frombuffer(Path("gem.pfm").read_bytes()[-32 * 24 * 12 :], "<f4").reshape(24, 32, 3)[::-1]
        assert saved.mean() > 0.01
        np.testing.assert_allclose(np.asarray(frame.color)[..., :3], saved, rtol=0.01, atol=0.001)

        # Streams, locales and exceptions, in the module and in its libraries.
        frame.save("gem.exr")
        assert lucida.Scene.open("gem.exr").size == (32, 24)
        Path("bad.dae").write_text("<COLLADA")
        try:
            lucida.Scene().load("bad.dae")
        except lucida.Error as error:
            assert "not a readable" in str(error), error
        else:
            raise AssertionError("a bad file was loaded")


if __name__ == "__main__":
    if not sys.argv[1:]:
        check_files()
        subprocess.run([sys.executable, __file__, "global"], check=True)
    check_pictures()
    print("The module renders what the program does.")
