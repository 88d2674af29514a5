"""Fixtures for the tests that run the foucault command."""
import os
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def project():
    return PROJECT


@pytest.fixture(scope="session")
def program():
    return os.environ.get("FOUCAULT", str(PROJECT / "build/foucault"))


@pytest.fixture(scope="session")
def foucault(program):
    """Runs the command, checks its exit code and returns the finished process."""
    def run(*arguments, code=0, **options):
        done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, timeout=900, **options)
        assert done.returncode == code, done.stderr
        return done
    return run


@pytest.fixture(scope="session")
def shared():
    """Third-party files that may not be copied into the project."""
    folder = PROJECT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("there is no ../shared folder with the third-party files")
    return folder
