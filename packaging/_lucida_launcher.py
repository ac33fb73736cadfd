"""The `lucida` command that pip installs. It is outside the package, whose import would only delay it."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    """Replaces this process with the program."""
    # Python ignores it, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    program = str(Path(__file__).resolve().parent / "lucida/bin/lucida")
    os.execv(program, [program, *sys.argv[1:]])
