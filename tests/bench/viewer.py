#!/usr/bin/env python3
"""Measure the viewer at 1920x1080 on a private Xvfb display, and print the figures as JSON.

    tests/bench/viewer.py [--panel] PROGRAM [SCENE] [OPTIONS]

It orbits for five seconds, then turns the wheel twenty times while the picture converges. The panel is
hidden, unless --panel keeps it open. Needs Xvfb and xdotool.
"""

import math
import mmap
import os
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

WIDTH, HEIGHT = 1920, 1080
ORBIT_SECONDS = 5
POINTER_HZ = 250
WHEEL_TURNS = 20


@contextmanager
def running(command: list[str]) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


class Desktop:
    """Sends input through one xdotool process, and reads the server's framebuffer."""

    def __init__(self, framebuffer: Path, xdotool: "subprocess.Popen[str]") -> None:
        with framebuffer.open("rb") as file:
            self._pixels = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
        header = struct.unpack_from(">20I", self._pixels)
        self._row = header[0] + 12 * header[19] + header[12] * (HEIGHT * 2 // 3)
        self._xdotool = xdotool

    def send(self, command: str) -> None:
        print(command, file=self._xdotool.stdin, flush=True)

    def sample(self) -> bytes:
        """The green of every fourth pixel along one row."""
        return self._pixels[self._row + 1 : self._row + 4 * WIDTH : 16]


def orbit(desktop: Desktop) -> None:
    desktop.send("mousedown 1")
    start = time.perf_counter()
    while (seconds := time.perf_counter() - start) < ORBIT_SECONDS:
        angle = 2 * math.pi * seconds
        desktop.send(f"mousemove {900 + round(60 * math.cos(angle))} {540 + round(30 * math.sin(angle))}")
        time.sleep(1 / POINTER_HZ)
    desktop.send("mouseup 1")


def turn_wheel(desktop: Desktop) -> None:
    for turn in range(WHEEL_TURNS):
        time.sleep(0.3 + 0.0013 * turn)  # lands at different points of the renderer's batch
        desktop.send(f"click {4 + turn % 2}")
    time.sleep(0.3)


def measure(desktop: Desktop, arguments: list[str]) -> str:
    command = [word for word in arguments if word != "--panel"]
    with running([*command, "--size", f"{WIDTH}x{HEIGHT}", "--json"]) as viewer:
        desktop.send("mousemove 960 540")
        while len(set(desktop.sample()[200:])) < 8:
            if viewer.poll() is not None:
                sys.exit("the viewer ended early")
            time.sleep(0.1)
        if "--panel" not in arguments:
            desktop.send("key h")
        time.sleep(1)
        orbit(desktop)
        turn_wheel(desktop)
        desktop.send("key ctrl+q")
        return viewer.communicate()[0]


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        screen = ["-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", folder]
        with running(
            ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", *screen]
        ) as server:
            assert server.stdout is not None
            os.environ.update(DISPLAY=f":{int(server.stdout.readline())}", XDG_SESSION_TYPE="x11")
            os.environ.pop("WAYLAND_DISPLAY", None)
            with running(["xdotool", "-"]) as xdotool:
                print(measure(Desktop(Path(folder, "Xvfb_screen0"), xdotool), sys.argv[1:]), end="")


if __name__ == "__main__":
    main()
