"""The extension module that solves. Only this package calls it, through `_native.solver()`."""
from typing import Any

def __getattr__(name: str) -> Any: ...
