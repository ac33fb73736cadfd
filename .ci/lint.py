"""Runs clang-format and clang-tidy on C++ and CUDA, and ruff and mypy on Python. Start it as .ci/lint.

clang-tidy takes its flags from the configured build. It checks a header through the sources that
include it, and skips a source that has passed before with the same headers, flags and checks.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLCHAIN = Path(os.environ["CONDA_PREFIX"]).resolve()
CUDA = TOOLCHAIN / "targets/x86_64-linux/include"
TIDY = ROOT / "build/checks/clang/bin/clang-tidy"
CLANG = ROOT / "build/checks/clang/lib/clang/22"
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "lucida/clang-tidy"

HOST_FLAGS = [
    "-std=c++20",
    "--target=x86_64-conda-linux-gnu",
    f"--gcc-toolchain={TOOLCHAIN}",
    f"--sysroot={TOOLCHAIN}/x86_64-conda-linux-gnu/sysroot",
    f"-resource-dir={CLANG}",
    *(f"-isystem{folder}" for folder in (TOOLCHAIN / "include", CUDA, CUDA / "cccl")),
]
# The host pass parses device functions too. Clang does not recognise this toolkit's layout, so
# what it would add for one is spelled out.
CUDA_FLAGS = [
    "-xcuda",
    "--cuda-host-only",
    f"--cuda-path={TOOLCHAIN}",
    "-nocudainc",
    "-nocudalib",
    "-Xclang=-target-sdk-version=12.8",
    f"-isystem{CLANG}/include/cuda_wrappers",
    "-include__clang_cuda_runtime_wrapper.h",
]


def passes(*command: str | Path) -> bool:
    """Runs a command, and shows its output only if it fails."""
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False)
    if done.returncode != 0:
        print(done.stdout.decode(errors="replace"), flush=True)
    return done.returncode == 0


def project_files() -> list[Path]:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).split("\0")
    return [ROOT / name for name in names if (ROOT / name).is_file()]


@functools.cache
def included_by(file: Path) -> list[Path]:
    names = re.findall(r'^\s*#\s*include "(.+?)"', file.read_text(), re.MULTILINE)
    return [ROOT / name for name in names if (ROOT / name).is_file()]


def with_headers(source: Path) -> list[Path]:
    files = [source]
    for file in files:
        files.extend(header for header in included_by(file) if header not in files)
    return files


def layered(files: list[Path]) -> bool:
    """True if no source includes a folder that comes after its own in CMakeLists.txt."""
    folders = re.findall(r"\b(?:kernels|app)/\w+", (ROOT / "CMakeLists.txt").read_text())

    def rank(file: Path) -> int:
        folder = "/".join(file.relative_to(ROOT).parts[:2])
        return folders.index(folder) if folder in folders else len(folders)

    upward = [(file, header) for file in files for header in included_by(file) if rank(header) > rank(file)]
    for file, header in upward:
        print(f"{file.relative_to(ROOT)}: includes {header.relative_to(ROOT)}, which is in a later layer")
    return not upward


def tidy_flags(source: Path, command: str) -> list[str]:
    """Keeps the macros, include folders and instruction sets of a g++ or nvcc command."""
    words = shlex.split(
        command.replace("-isystem ", "-isystem").replace(f"-I{TOOLCHAIN}", f"-isystem{TOOLCHAIN}")
    )
    kept = [
        word for word in words if word.startswith(("-D", "-I", "-isystem", "-m")) and word not in HOST_FLAGS
    ]
    return [*(CUDA_FLAGS if source.suffix == ".cu" else []), *HOST_FLAGS, *kept]


def tidy(source: Path, flags: list[str]) -> bool:
    digest = hashlib.sha256(" ".join(flags).replace(str(TOOLCHAIN), "").replace(str(ROOT), "").encode())
    configs = [folder / ".clang-tidy" for folder in source.parents if folder.is_relative_to(ROOT)]
    for file in (*filter(Path.exists, configs), ROOT / "environment.yml", *with_headers(source)):
        digest.update(file.read_bytes())
    stamp = PASSED / digest.hexdigest()
    if not stamp.exists():
        print("clang-tidy", source.relative_to(ROOT), flush=True)
        if not passes(TIDY, "--quiet", source, "--", *flags):
            return False
        stamp.touch()
    return True


def sources_of(unit: Path) -> list[Path]:
    """The project's sources that a translation unit is made of: itself, or those of a unity build."""
    if "Unity" not in unit.parts:
        return [] if unit.is_relative_to(ROOT / "build") else [unit.resolve()]
    names = re.findall(r'^#include "(.+?)"', unit.read_text(), re.MULTILINE)
    return [(ROOT / name).resolve() for name in names]


def tidy_all(files: list[Path], jobs: int) -> bool:
    database = json.loads((ROOT / "build/release/compile_commands.json").read_text())
    commands = {source: entry["command"] for entry in database for source in sources_of(Path(entry["file"]))}
    named = {file for file in files if file.suffix in (".cpp", ".cu")}
    for source in named - commands.keys():
        print(f"{source}: not in the build; run cmake again")
    sources = named & commands.keys()
    for header in set(files) - named - {file for source in sources for file in with_headers(source)}:
        sources.update(source for source in commands if header in with_headers(source))
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(jobs) as pool:
        results = list(pool.map(lambda file: tidy(file, tidy_flags(file, commands[file])), sorted(sources)))
    return all(results) and named <= commands.keys()


def main() -> int:
    parser = argparse.ArgumentParser(prog=".ci/lint", description=__doc__)
    parser.add_argument(
        "paths", nargs="*", type=Path, default=[ROOT], help="files or folders; all by default"
    )
    parser.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    args = parser.parse_args()
    chosen = [path.resolve(strict=True) for path in args.paths]
    files = [file for file in project_files() if any(file.is_relative_to(path) for path in chosen)]
    cpp = [file for file in files if file.suffix in (".h", ".cuh", ".cpp", ".cu")]
    python = [file for file in files if file.suffix in (".py", ".pyi")]
    typed = [file for file in python if not file.is_relative_to(ROOT / "tests/python")]

    results = {}
    if python:
        results["ruff format"] = passes(sys.executable, "-m", "ruff", "format", "--diff", *python)
        results["ruff"] = passes(sys.executable, "-m", "ruff", "check", *python)
    if typed:
        results["mypy"] = passes(sys.executable, "-m", "mypy", *typed)
    if cpp:
        results["clang-format"] = passes("clang-format", "--dry-run", "--Werror", *cpp)
        results["layers"] = layered(cpp)
        results["clang-tidy"] = tidy_all(cpp, args.jobs)
    for tool, clean in results.items():
        print(f"{tool}: {'clean' if clean else 'FAILED'}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
