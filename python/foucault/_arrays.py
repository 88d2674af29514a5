"""Between the library's named arrays and xarray's and pandas' types."""
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from ._native import core
from .errors import InputError

GivenArray = tuple[str, Sequence[str], Sequence[int], list[str] | NDArray[Any]]

DIMENSIONS = ("case", "frequency", "time", "position", "channel", "parameter")


def dataset_of(arrays: core.Arrays) -> xr.Dataset:
    """As xarray would open their file. It shares the library's memory."""
    variables = {}
    coordinates: set[str] = set()
    for array in arrays.variables():
        texts = array.texts()
        attributes = array.attributes
        coordinates.update(attributes.pop("coordinates", "").split())
        values = np.asarray(array) if texts is None else np.array(texts, dtype=object)
        variables[array.name] = xr.Variable(array.dimensions, values, attributes, fastpath=True)
    attributes_of_all = arrays.attributes()
    if "format_version" in attributes_of_all:
        attributes_of_all["format_version"] = int(attributes_of_all["format_version"])
    own = {name: variables.pop(name) for name in list(variables) if name in coordinates}
    return xr.Dataset(variables, own, attributes_of_all)


def _text_of(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if pd.isna(value) is True else str(value)


def _given(name: str, dimensions: Sequence[object], values: NDArray[Any]) -> GivenArray:
    """Arrays of doubles that lie in order are not copied."""
    flat: list[str] | NDArray[Any]
    if values.dtype.kind in "biufc":
        flat = np.require(values, complex if values.dtype.kind == "c" else float, ["C", "A"])
    else:
        flat = [value if type(value) is str else _text_of(value) for value in values.ravel().tolist()]
        "".join(flat).encode()  # names the character, where the library would only refuse the list
    return name, [str(dimension) for dimension in dimensions], values.shape, flat


def variables_of(signals: xr.Dataset) -> list[GivenArray]:
    given = []
    for name, variable in signals.variables.items():
        if isinstance(name, str) and core.is_database_variable(name):
            if variable.dtype.names:
                raise InputError(f"signals: '{name}' has fields; open the file with foucault.read, or with "
                                 "engine=\"h5netcdf\"")
            if variable.ndim > 1:
                variable = variable.transpose(*(known for known in DIMENSIONS if known in variable.dims), ...)
            given.append(_given(name, variable.dims, variable.values))
    return given


def attributes_of(signals: xr.Dataset) -> dict[str, float | str]:
    return {str(name): float(value) if isinstance(value, Real) else value
            for name, value in signals.attrs.items() if isinstance(value, (Real, str))}


def _heading(name: object) -> str:
    """pandas gives two header rows as tuples, and calls an empty heading 'Unnamed: 3'."""
    parts = map(str, name if isinstance(name, tuple) else [name])
    return " ".join(part for part in parts if not part.startswith("Unnamed: "))


def frame_of(table: pd.DataFrame | Mapping[str, Any] | NDArray[Any]) -> pd.DataFrame:
    if isinstance(table, pd.DataFrame):
        return table.reset_index() if any(table.index.names) else table
    if isinstance(table, Mapping):
        # scipy.io.loadmat adds entries such as __header__, and makes every vector and number a matrix.
        columns = {name: np.squeeze(values) for name, values in table.items() if not str(name).startswith("__")}
        shapes = {name: values.shape for name, values in columns.items() if values.ndim}
        if len(set(shapes.values())) > 1 or any(len(shape) > 1 for shape in shapes.values()):
            raise InputError(f"table: its columns must be vectors of one length, and have the shapes {shapes}; "
                             "foucault.from_arrays takes arrays with more axes")
        return pd.DataFrame({name: values[()] for name, values in columns.items()}, index=None if shapes else [0],
                            copy=False)
    if table.ndim != (1 if table.dtype.names else 2):
        raise InputError(f"table: it has the shape {table.shape}, and a table has rows and columns; "
                         "foucault.from_arrays takes other arrays")
    return pd.DataFrame(table)


def columns_of(frame: pd.DataFrame) -> tuple[list[GivenArray], bool]:
    """Also whether they have headings, and not only pandas' numbers."""
    columns = [_given(_heading(name), ["row"], column.to_numpy()) for name, column in frame.items()]
    return columns, list(frame.columns) != list(range(len(columns)))
