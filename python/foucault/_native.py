"""Loads the two extension modules. Only the second needs the finite-element libraries."""
import os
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


@cache
def solver() -> Any:
    with _environment_kept():
        from . import _solver
    return _solver
