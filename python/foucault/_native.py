"""Loads the two extension modules. Only the second needs the finite-element libraries."""
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy  # noqa: F401 - its BLAS must start before ours sets the environment


@contextmanager
def _environment_kept() -> Iterator[None]:
    """Each module sets these for its own OpenBLAS as it loads. Other libraries and programs must not see that."""
    try:
        yield
    finally:
        for name in ("OPENBLAS_NUM_THREADS", "OPENBLAS_CORETYPE"):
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
