"""Turns arguments into the contiguous arrays of doubles that the library takes, and gives results their shapes back."""

import math
import os
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt
from numpy.typing import NDArray

# A type checker takes nested lists that mix integers and floats for lists of objects, which NumPy's own type refuses.
ArrayLike: TypeAlias = npt.ArrayLike | Sequence[object]
Floats: TypeAlias = NDArray[np.float64]
Shape: TypeAlias = tuple[int, ...]
FilePath: TypeAlias = str | os.PathLike[str]


def real(value: ArrayLike, name: str) -> NDArray[Any]:
    """Returns an array of real numbers, without a copy if the value is one already."""
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        raise ValueError(f"'{name}' has masked elements: fill them, or leave them out")
    array = np.asarray(value)
    if array.dtype == object and value is not None:
        array = array.astype(np.float64)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"'{name}' must be real numbers, not {type(value).__name__} of {array.dtype}")
    return array


def contiguous(value: ArrayLike, name: str) -> Floats:
    """Returns the numbers as aligned doubles in C order. The extension module calls this."""
    array = np.asarray(real(value, name), np.float64, order="C")
    return array if array.flags.aligned else array.copy()


def _common_shape(shapes: dict[str, Shape]) -> Shape:
    try:
        return np.broadcast_shapes(*shapes.values())
    except ValueError:
        listed = " and ".join(f"'{name}' {shape}" for name, shape in shapes.items())
        raise ValueError(f"the shapes of {listed} do not broadcast together") from None


def stacked(**columns: ArrayLike) -> tuple[Floats, Shape]:
    """Broadcasts the arguments, and returns them as the last axis of one array, with their common shape."""
    arrays = {name: real(value, name) for name, value in columns.items()}
    shape = _common_shape({name: array.shape for name, array in arrays.items()})
    rows = np.empty((*shape, len(arrays)))
    for index, array in enumerate(arrays.values()):
        rows[..., index] = array
    return rows, shape


def vectors(value: ArrayLike, name: str) -> NDArray[Any]:
    """Checks that the last axis has x, y and z."""
    array = real(value, name)
    if array.shape[-1:] != (3,):
        raise ValueError(f"'{name}' has the shape {array.shape}: its last axis must be x, y and z")
    return array


def paired(**two: ArrayLike) -> tuple[NDArray[Any], NDArray[Any], Shape]:
    """Broadcasts two arrays of vectors, and returns them with their common shape without the last axis."""
    arrays = {name: vectors(value, name) for name, value in two.items()}
    shape = _common_shape({name: array.shape for name, array in arrays.items()})
    first, second = (np.broadcast_to(array, shape) for array in arrays.values())
    return first, second, shape[:-1]


def shaped(flat: NDArray[Any], shape: Shape) -> Any:
    """Replaces the first axis with a shape. A single number becomes a NumPy scalar."""
    return flat.reshape(shape + flat.shape[1:])[()]


def all_shaped(columns: dict[str, NDArray[Any]], shape: Shape) -> dict[str, Any]:
    """Does the same for each column that has an element for each place of the shape."""
    return {name: shaped(column, shape) for name, column in columns.items() if len(column) == math.prod(shape)}


def extent_pair(extent: ArrayLike) -> Floats:
    """Returns a width and a length, from those or from the side of a square."""
    sides = contiguous(extent, "extent")
    return np.repeat(sides, 2) if sides.size == 1 else sides


def path_bytes(path: FilePath) -> bytes:
    """Returns a path as the file system has it."""
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError("the path has a null character")
    return encoded


def flat_list(values: ArrayLike) -> list[Any]:
    """Returns the elements of an array of any shape, with their types unchanged."""
    return list(np.asarray(values).ravel().tolist())
