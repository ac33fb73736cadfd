"""The `lucida` command that pip installs. It is outside the package, whose import would only delay it."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    """Replaces this process with the program."""
    packages = Path(__file__).resolve().parent
    # Python ignores it, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    # Where the extra `kernels` puts nvdisasm.
    os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), str(packages / "nvidia/cu13/bin")])
    program = str(packages / "lucida/bin/lucida")
    os.execv(program, [program, *sys.argv[1:]])
