"""Loads the two extension modules. Only the second needs the finite-element libraries."""
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy  # noqa: F401 - its BLAS must start before ours sets the environment


# Debian 13's MPI loads UCX, which would take the hang-up and the error signals from Python.
_WHILE_LOADING = {"UCX_ERROR_SIGNALS": "", "UCX_DEBUG_SIGNO": "0"}


@contextmanager
def _environment_kept() -> Iterator[None]:
    """Each module also sets up its own OpenBLAS by the environment. Other libraries and programs must not see that."""
    for name, value in _WHILE_LOADING.items():
        os.putenv(name, os.environ.get(name, value))
    try:
        yield
    finally:
        for name in ("OPENBLAS_NUM_THREADS", "OPENBLAS_CORETYPE", *_WHILE_LOADING):
            if name in os.environ:
                os.putenv(name, os.environ[name])
            else:
                os.unsetenv(name)


with _environment_kept():
    from . import _core as core

__all__ = ["core", "solver"]

_loading = threading.Lock()


@cache
def solver() -> Any:
    with _loading:
        return _load_solver()


def _load_solver() -> Any:
    # Python would bind every symbol of some two hundred libraries at once, which takes a third longer.
    flags = sys.getdlopenflags()
    sys.setdlopenflags(flags & ~os.RTLD_NOW | os.RTLD_LAZY)
    try:
        with _environment_kept():
            from . import _solver
    finally:
        sys.setdlopenflags(flags)
    return _solver
