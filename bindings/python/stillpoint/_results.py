"""What queries return. Each result has one array for each field."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import FilePath, Floats

_Rows = TypeVar("_Rows", bound="Rows")


class Location(NamedTuple):
    """Points on a body. On a plane, `lat` is meters east of the center and `lon` is meters north."""

    lat: Any
    lon: Any
    height: Any
    """Meters above the datum."""


def location_of(numbers: Floats) -> Location:
    """Splits the last axis into a `Location`."""
    return Location(*np.moveaxis(numbers, -1, 0))


def with_coordinates(columns: dict[str, Any]) -> dict[str, Any]:
    """Replaces the column `location` with `lat`, `lon` and `elevation`."""
    columns["lat"], columns["lon"], columns["elevation"] = location_of(columns.pop("location"))
    return columns


@dataclass(frozen=True, repr=False, eq=False)
class Arrays:
    """A result whose `repr` gives the type and the shape of each large array."""

    def __repr__(self) -> str:
        def summary(value: object) -> str:
            if isinstance(value, np.ndarray):
                return f"<{value.dtype} {value.shape}>" if value.size > 4 else np.array2string(value, separator=", ")
            if isinstance(value, list):
                return f"<list of {len(value)}>"
            return repr(value.item() if isinstance(value, np.generic) else value)

        values = ((field.name, getattr(self, field.name)) for field in dataclasses.fields(self))
        return f"{type(self).__name__}({', '.join(f'{name}={summary(value)}' for name, value in values)})"


@dataclass(frozen=True, repr=False, eq=False)
class Rows(Arrays):
    """A result whose fields share their leading axes. Index it with anything that indexes those axes."""

    def __len__(self) -> int:
        first = getattr(self, dataclasses.fields(self)[0].name)
        if np.ndim(first) == 0:
            raise TypeError(f"this {type(self).__name__} is a single row, which has no length")
        return len(first)

    def __getitem__(self: _Rows, index: Any) -> _Rows:
        if isinstance(index, str):
            raise TypeError(f"a field is an attribute: write .{index}")
        # With this, an ellipsis in the index leaves out the last axis of a field of vectors.
        index = index if isinstance(index, tuple) else (index,)
        columns = [getattr(self, field.name) for field in dataclasses.fields(self)]
        axes = np.ndim(columns[0])
        return type(self)(*(column[index + (slice(None),) * (column.ndim - axes)] for column in columns))

    def __iter__(self) -> Iterator[Any]:
        # A row is of this same class, but its fields may be numbers, which their annotations do not allow for.
        return (self[index] for index in range(len(self)))

    def columns(self) -> dict[str, NDArray[Any]]:
        """Returns one flat array for each number of a row, such as `position_x`, for `pandas.DataFrame`."""
        fields = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        axes = np.ndim(next(iter(fields.values())))
        flat = {}
        for name, values in fields.items():
            if values.ndim == axes:
                flat[name] = values.ravel()
            else:
                parts = zip("rgb" if name == "color" else "xyzw", np.moveaxis(values, -1, 0), strict=False)
                flat.update({f"{name}_{letter}": part.ravel() for letter, part in parts})
        return flat


@dataclass(frozen=True, repr=False, eq=False)
class Surface(Rows):
    """What covers the ground. `type` has values of `SurfaceType`, and `color` is sRGB from 0 to 1."""

    type: NDArray[np.uint8]
    color: NDArray[np.float32]


@dataclass(frozen=True, repr=False, eq=False)
class Water(Rows):
    """The sea, a lake or a river at some places.

    Attributes:
        kind: Values of `WaterKind`.
        level: The height of the water above the datum, which is NaN on dry ground.
        depth: From the level down to the ground.
        flow_east: The current at the surface, in m/s.
        flow: The same current, as a vector in the body's frame.
    """

    kind: NDArray[np.uint8]
    level: Floats
    depth: Floats
    flow_east: Floats
    flow_north: Floats
    flow: Floats


@dataclass(frozen=True, eq=False)
class Reach:
    """A stretch of river with no confluence in it.

    Attributes:
        points: The center line from upstream to downstream, in rows of latitude, longitude and the water's level.
        catchment: The area that drains to it, in m².
        discharge: In m³/s.
    """

    points: Floats = field(repr=False)
    width: float
    catchment: float
    discharge: float


@dataclass(frozen=True, repr=False, eq=False)
class Hits(Rows):
    """What rays met.

    Attributes:
        distance: It is infinite for a miss.
        normal: The surface's unit normal, or zero for a miss.
        what: Values of `What`.
        id: The id of a rock or a plant, or the `serial` of an object's id. It is 0 for anything else.
        kind: Values of `ScatterKind`, where `what` is `SCATTER`.
    """

    distance: Floats
    normal: Floats
    what: NDArray[np.uint8]
    id: NDArray[np.uint64]
    kind: NDArray[np.uint8]


@dataclass(frozen=True, repr=False, eq=False)
class Scan(Hits):
    """What a lidar's beams met. It has the fields of `Hits`, and `points` in the site's frame, with NaN for a miss."""

    points: Floats


@dataclass(frozen=True, repr=False, eq=False)
class WorldHits(Hits):
    """What the rays of `World.cast` met.

    It has the fields of `Hits`, the `position` of each hit in the rays' frame, its `lat`, `lon` and `elevation` on the
    body with the index `body`, and the `tag` of an object that was hit.
    """

    position: Floats
    lat: Floats
    lon: Floats
    elevation: Floats
    body: NDArray[np.int32]
    tag: NDArray[np.uint64]


@dataclass(frozen=True, repr=False, eq=False)
class GroundHits(Rows):
    """Where the rays of `Ground.cast` met the ground or the `sea`. A miss has an infinite `distance`."""

    distance: Floats
    normal: Floats
    sea: NDArray[np.bool_]
    position: Floats
    lat: Floats
    lon: Floats
    elevation: Floats


@dataclass(frozen=True, repr=False, eq=False)
class Scatter(Rows):
    """Rocks and plants.

    Attributes:
        id: The id that sensors report. It is the same in every run.
        kind: Values of `ScatterKind`.
        variant: With `kind`, it chooses the `scatter_model`.
        position: A plant's foot or a rock's center.
        rotation: Quaternions as x, y, z, w.
        scale: The factors on the model's x, y and z.
        color: sRGB, from 0 to 1.
        rule: An index into `Ground.scatter_rules`.
    """

    id: NDArray[np.uint64]
    kind: NDArray[np.uint8]
    variant: NDArray[np.int32]
    position: Floats
    rotation: Floats
    scale: Floats
    color: NDArray[np.float32]
    rule: NDArray[np.int32]


@dataclass(frozen=True, repr=False, eq=False)
class Craters(Rows):
    """A catalog of craters, largest first.

    Attributes:
        id: It is the same in every run.
        position: The ground at the center, in the site's frame. `lat`, `lon` and `elevation` are the same point.
        diameter: From rim to rim.
        depth: From the rim to the floor, as it would be on flat ground with no other crater over it.
        age: From 0 for a fresh crater to 1 for the most worn.
    """

    id: NDArray[np.uint64]
    position: Floats
    lat: Floats
    lon: Floats
    elevation: Floats
    diameter: Floats
    depth: Floats
    age: Floats


@dataclass(frozen=True, repr=False, eq=False)
class Boulders(Rows):
    """A catalog of stones and rocks, largest first.

    Attributes:
        id: The id that sensors report. For a stone, they do so only with `stone_ids=True`.
        position: The ground under the center, in the site's frame. `lat`, `lon` and `elevation` are the same point.
        diameter: That of a circle with the area of the outline, as seen from above.
        height: The height of the top above `position`.
        scatter: True for a rock of a scatter rule, and False for a stone, which is part of the ground's height.
    """

    id: NDArray[np.uint64]
    position: Floats
    lat: Floats
    lon: Floats
    elevation: Floats
    diameter: Floats
    height: Floats
    scatter: NDArray[np.bool_]


def png_of(image: NDArray[Any]) -> bytes:
    """Encodes rows of RGB or gray levels from 0 to 255."""
    rgb = np.broadcast_to(np.atleast_3d(image).astype(np.uint8), (*image.shape[:2], 3))
    return _core.encode_png(rgb.tobytes(), image.shape[1], image.shape[0])


@dataclass(frozen=True, repr=False, eq=False)
class Picture(Arrays):
    """What a camera recorded, in rows from the top. A notebook shows it as an image.

    Attributes:
        color: sRGB bytes, or None if it was not asked for.
        radiance: Linear RGB, where 1 is a white matte surface that faces the sun, or None if it was not asked for.
        depth: Meters along the camera's z axis, or infinity.
        normal: In the site's frame.
        what: This, `id` and `kind` are as in `Hits`.
    """

    depth: NDArray[np.float32]
    normal: NDArray[np.float32]
    what: NDArray[np.uint8]
    id: NDArray[np.uint64]
    kind: NDArray[np.uint8]
    # With `Any` in place of `None`, a type checker does not make every user of a channel test for its absence.
    color: NDArray[np.uint8] | Any = None
    radiance: NDArray[np.float32] | Any = None

    def save(self, path: FilePath) -> None:
        """Writes the color as a PNG file. Without color, it writes the depth as shades of gray, with near as light."""
        if Path(path).suffix.lower() != ".png":
            raise ValueError(f"'{path}' would be a PNG file: give a name that ends in .png")
        Path(path).write_bytes(self._repr_png_())

    def _repr_png_(self) -> bytes:
        if self.color is not None:
            return png_of(self.color)
        nearness = 1.0 / np.maximum(self.depth, 1e-3)
        return png_of(255 * np.sqrt(nearness / max(nearness.max(), 1e-30)))
