#!/usr/bin/env python3
"""Measure live kernels on a GPU, and print a line for each figure.

    tests/bench/live_kernels.py PROGRAM [copies] [saving] [pictures] [tutorial] [--set=KEY=VALUE...]

    copies    an unedited copy of each variant against the built-in one, or only those of --task=NAME
    saving    the time from saving a kernel to its result, in the window
    pictures  the frames a second of the picture examples, in a 1920x1080 window
    tutorial  each step of docs/reduction-tutorial.md

The window opens on $DISPLAY, and is worked with xdotool. An Xvfb needs -noreset.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

TASKS = ["vector-add", "reduction", "dot", "transpose", "unroll", "fill"]
TUTORIAL = Path(__file__).resolve().parents[2] / "docs/reduction-tutorial.md"
RUNS = 25
SAVES = 8
SECONDS = 5


def xdotool(*words: str) -> str:
    return subprocess.run(["xdotool", *words], capture_output=True, text=True, check=False).stdout


class Lucida:
    def __init__(self, program: Path, settings: list[str], tasks: list[str]) -> None:
        self.program = program
        self.settings = settings
        self.tasks = tasks

    def run(self, *words: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run([self.program, *words], capture_output=True, text=True, check=False)

    def starter(self, task: str, variant: str = "") -> Path:
        file = Path("kernel.cu")
        file.unlink(missing_ok=True)
        self.run("kernel", "new", task, str(file), "--from", variant).check_returncode()
        return file

    def bench(self, file: Path) -> dict[str, Any]:
        """The rows by name."""
        done = self.run("bench", "--kernel", str(file), "--json", f"--set=bench.runs={RUNS}", *self.settings)
        if done.returncode != 0:
            sys.exit(done.stderr)
        return {row["variant"]: row for row in json.loads(done.stdout)["results"]}

    def in_window(self, options: list[str], ready: str, work: Callable[[], None]) -> Any:
        """The closing report, after `work` is done in a window whose title had `ready`."""
        command = [str(self.program), *options, "--size", "1920x1080", "--json", *self.settings]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as viewer:
            while ready not in xdotool("search", "--class", "Lucida", "getwindowname"):
                if viewer.poll() is not None:
                    sys.exit("the viewer ended early")
                time.sleep(0.1)
            xdotool("mousemove", "600", "500", "search", "--class", "Lucida", "windowfocus", "--sync")
            work()
            xdotool("key", "ctrl+q")
            return json.loads(viewer.communicate()[0])


def copies(lucida: Lucida) -> None:
    for task in lucida.tasks:
        refusal = lucida.run("kernel", "new", task, "none.cu", "--from", "none").stderr
        for variant in re.findall(r'"(.+?)"', refusal.partition("use one of")[2]):
            rows = lucida.bench(lucida.starter(task, variant))
            built_in, copy = rows[variant]["median_ms"], rows["kernel.cu"]["median_ms"]
            print(f"{task}, {variant}: {built_in:.4f} ms, copy {copy:.4f} ms, {copy / built_in - 1:+.1%}")


def saving(lucida: Lucida) -> None:
    for task in lucida.tasks:
        file = lucida.starter(task)

        def save_often(file: Path = file) -> None:
            for _ in range(SAVES):
                file.write_text(file.read_text() + "\n")
                time.sleep(1.1)

        attempts = lucida.in_window(["--kernel", str(file)], "Right", save_often)["attempts"][1:]
        seconds = [attempt["latency_ms"] / 1000 for attempt in attempts if attempt["outcome"] == "ok"]
        compiling = statistics.median(attempt["compile_ms"] / 1000 for attempt in attempts)
        print(
            f"{task}: {len(seconds)} of {SAVES} saves right, after {statistics.median(seconds):.2f} s "
            f"(at most {max(seconds):.2f} s, compiling {compiling:.2f} s)"
        )


def pictures(lucida: Lucida) -> None:
    def watch() -> None:
        xdotool("key", "h")
        time.sleep(SECONDS)

    def orbit() -> None:
        xdotool("key", "h", "sleep", "0.5", "mousedown", "1")
        xdotool(*["mousemove_relative", "1", "0", "sleep", "0.005"] * (200 * SECONDS), "mouseup", "1")

    for example, work in (("fractal", watch), ("life", watch), ("occlusion", orbit)):
        report = lucida.in_window(["--demo", "picture", f"--set=picture.example={example}"], "Running", work)
        moving, size = report["moving"], f"{report['width']}x{report['height']}"
        print(
            f"{example}: {moving['pictures_per_s']:.1f} pictures a second at {size}, "
            f"divided by {moving['divider']['median']:.0f}, through {report['display_path']}"
        )
    for example in ("fractal", "life", "spheres", "occlusion"):
        row = lucida.bench(lucida.starter("picture", example))["kernel.cu"]
        print(f"{example}: {row['median_ms']:.3f} ms a launch")


def tutorial(lucida: Lucida) -> None:
    for step, text in enumerate(re.findall(r"```cuda\n(.*?)```", TUTORIAL.read_text(), re.DOTALL), 1):
        file = Path("kernel.cu")
        file.write_text(text)
        rows = lucida.bench(file)
        own, cub = rows["kernel.cu"], rows["cub"]
        print(
            f"step {step}: {own['median_ms']:.4f} ms, {own['gb_per_s']:.0f} GB/s, "
            f"{own['gb_per_s'] / cub['gb_per_s']:.1%} of CUB's {cub['gb_per_s']:.0f}"
        )


def main() -> None:
    parts = [part for part in (copies, saving, pictures, tutorial) if part.__name__ in sys.argv[2:]]
    if not parts:
        sys.exit(__doc__)
    tasks = [task for task in TASKS if f"--task={task}" in sys.argv] or TASKS
    lucida = Lucida(
        Path(sys.argv[1]).resolve(), [word for word in sys.argv if word.startswith("--set=")], tasks
    )
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ.update(XDG_STATE_HOME=folder, XDG_CONFIG_HOME=folder)
        for part in parts:
            part(lucida)


if __name__ == "__main__":
    main()
