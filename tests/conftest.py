"""Fixtures for the tests of the foucault command and of the Python module."""
import os
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[1]


def pytest_configure(config):
    config.addinivalue_line("markers", "third_party: uses the `shared` fixture")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "shared" in item.fixturenames:
            item.add_marker("third_party")


def pytest_sessionfinish(session):
    """pytest ends in success when it skips, so ctest names the exit code by which it wants to be told."""
    if "SKIP_RETURN_CODE" not in os.environ:
        return
    outcomes = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and "deselected" in outcomes:
        session.exitstatus = pytest.ExitCode.OK  # all of this file's tests run with the third-party ones
    elif session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED) and "skipped" in outcomes:
        session.exitstatus = int(os.environ["SKIP_RETURN_CODE"])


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
