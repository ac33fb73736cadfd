#!/usr/bin/env python3
"""Measure the viewer at 1920x1080 on a private Xvfb display, and print the figures as JSON.

    tests/bench/viewer.py [TASK] PROGRAM [SCENE] [OPTIONS]

Without a task it hides the panels, orbits for five seconds, then turns the wheel twenty times while the
picture converges. Needs Xvfb and xdotool. The tasks:

    --panel     the same with the panels shown
    --move      selects a cupboard door of the benchmark's kitchen, and drags it by its handle
    --material  selects it, and drags its roughness
    --hover     moves the pointer over the panel while the picture converges
    --play      presses Space, and lets the scene's animations play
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
SECONDS = 5
POINTER_HZ = 250
WHEEL_TURNS = 20
MIDDLE = (1155, 540)
OBJECT = (1155, 800)
# Where each task circles the pointer.
TASKS = {
    "": MIDDLE,
    "--panel": MIDDLE,
    "--move": (1101, 806),
    "--material": (245, 733),
    "--hover": (195, 800),
    "--play": MIDDLE,
}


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


def circle(desktop: Desktop, centre: tuple[int, int], drag: bool) -> None:
    x, y = centre
    desktop.send(f"mousemove {x} {y} sleep 0.1" + (" mousedown 1" if drag else ""))
    start = time.perf_counter()
    while (seconds := time.perf_counter() - start) < SECONDS:
        angle = 2 * math.pi * seconds
        desktop.send(f"mousemove {x + round(60 * math.sin(angle))} {y + round(30 - 30 * math.cos(angle))}")
        time.sleep(1 / POINTER_HZ)
    # Ends away from the start, so that `unsaved` shows whether the drag took hold.
    desktop.send(f"mousemove {x + 20} {y} sleep 0.05 mouseup 1")


def turn_wheel(desktop: Desktop) -> None:
    for turn in range(WHEEL_TURNS):
        time.sleep(0.3 + 0.0013 * turn)  # lands at different points of the renderer's batch
        desktop.send(f"click {4 + turn % 2}")
    time.sleep(0.3)


def measure(desktop: Desktop, arguments: list[str]) -> str:
    task = arguments.pop(0) if arguments[0] in TASKS else ""
    with running([*arguments, "--size", f"{WIDTH}x{HEIGHT}", "--json"]) as viewer:
        desktop.send(f"mousemove {MIDDLE[0]} {MIDDLE[1]}")
        while len(set(desktop.sample()[200:])) < 8:
            if viewer.poll() is not None:
                sys.exit("the viewer ended early")
            time.sleep(0.1)
        edits = task in ("--move", "--material")
        if not task:
            desktop.send("key p")
        if edits:
            desktop.send(f"mousemove {OBJECT[0]} {OBJECT[1]} sleep 0.2 click 1")
        time.sleep(1)
        if task == "--play":
            desktop.send("key space")
            time.sleep(SECONDS)
        else:
            circle(desktop, TASKS[task], drag=task != "--hover")
        if task in ("", "--panel"):
            turn_wheel(desktop)
        # N declines to save, if the viewer asks.
        desktop.send("key ctrl+q sleep 0.3 key n")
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
            os.environ.update(XDG_STATE_HOME=folder, XDG_CONFIG_HOME=folder)
            os.environ.pop("WAYLAND_DISPLAY", None)
            with running(["xdotool", "-"]) as xdotool:
                print(measure(Desktop(Path(folder, "Xvfb_screen0"), xdotool), sys.argv[1:]), end="")


if __name__ == "__main__":
    main()
