"""What the tests of the module share."""

import subprocess
import sys
import textwrap
from pathlib import Path

import lucida
import pytest

PROGRAM = Path(lucida.__file__).parent / "bin" / "lucida"


@pytest.fixture(params=["cpu", "cuda"])
def renderer(request):
    if request.param == "cuda" and len(lucida.devices()) == 1:
        pytest.skip("no GPU")
    with lucida.Renderer(request.param) as made:
        yield made


@pytest.fixture
def cpu():
    return lucida.Renderer("cpu")


@pytest.fixture
def gpu():
    if len(lucida.devices()) == 1:
        pytest.skip("no GPU")
    return lucida.Renderer("cuda")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def program():
    """Runs `lucida` with these arguments."""

    def run(*arguments):
        return subprocess.run(
            [PROGRAM, *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    return run


@pytest.fixture
def script():
    """Runs code in an interpreter of its own, which must end cleanly, and returns what it printed."""

    def run(code):
        done = subprocess.run(
            [sys.executable, "-c", "import lucida, numpy as np\n" + textwrap.dedent(code)],
            capture_output=True,
            text=True,
            timeout=60,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run
