"""Makes `import foucault` find the module of the build that holds the program."""
import os
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
MODULE = Path(os.environ.get("FOUCAULT", PROJECT / "build/foucault")).parent / "python"
sys.path.insert(0, str(MODULE))


@pytest.fixture(scope="session")
def command(foucault):
    """Under another name than the module's."""
    return foucault


@pytest.fixture(scope="session")
def python():
    """Runs a program in an interpreter of its own, which must end well and print nothing on stderr."""
    def run(code, **options):
        done = subprocess.run([sys.executable, "-B", "-c", code], capture_output=True, text=True, timeout=900,
                              env=os.environ | {"PYTHONPATH": str(MODULE)}, **options)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout
    return run


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("scenarios", "examples"):
        (tmp_path / folder).symlink_to(PROJECT / folder)
