"""A site's maps, and its tiles for other simulators."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Floats
from ._results import Arrays, png_of


def _axes_of(grid: dict[str, Any]) -> tuple[Floats, Floats]:
    west, south = grid["corner"]
    return west + np.arange(grid["columns"]) * grid["spacing"], south + np.arange(grid["rows"]) * grid["spacing"]


@dataclass(frozen=True, repr=False, eq=False)
class SiteMap(Arrays):
    """Rasters of a site, with north in the first row, as in an image. A notebook shows it as shaded relief.

    Attributes:
        east: The x of each column.
        north: The y of each row.
        height: The surface's z in the site's frame.
        elevation: The surface's height above the datum.
        slope: Degrees between the local horizontal and the plane that best fits the surface over the baseline.
        roughness: The root mean square distance of the surface from that plane.
        crs: The coordinate reference system as a PROJ string, or None on a plane.
        geotransform: From pixels to that system's meters, in GDAL's order.
    """

    east: Floats
    north: Floats
    resolution: float
    height: Floats
    elevation: Floats
    slope: Floats
    roughness: Floats
    crs: str | None
    geotransform: tuple[float, ...]

    @classmethod
    def _of(cls, fields: dict[str, Any]) -> "SiteMap":
        east, north = _axes_of(fields["grid"])
        rasters = (
            fields[name].reshape(len(north), len(east)) for name in ("height", "elevation", "slope", "roughness")
        )
        height, elevation, slope, roughness = rasters
        return cls(
            east,
            north[::-1],
            fields["grid"]["spacing"],
            height,
            elevation,
            slope,
            roughness,
            fields["crs"] or None,
            tuple(fields["geotransform"].tolist()),
        )

    @property
    def extent(self) -> tuple[float, float, float, float]:
        """The west, east, south and north edges of the pixels, for the `extent` of Matplotlib's `imshow`."""
        half = self.resolution / 2
        return (
            float(self.east[0] - half),
            float(self.east[-1] + half),
            float(self.north[-1] - half),
            float(self.north[0] + half),
        )

    @property
    def points(self) -> Floats:
        """The east, north and up of each sample, as the last axis."""
        return np.stack(np.broadcast_arrays(self.east, self.north[:, None], self.height), axis=-1)

    def _repr_png_(self) -> bytes:
        southward, eastward = np.gradient(self.height, self.resolution)
        # The light is from the northwest, 30 degrees up.
        lit = (0.5 + 0.61 * (eastward + southward)) / np.sqrt(1 + eastward**2 + southward**2)
        return png_of(255 * lit.clip(0, 1))


@dataclass(frozen=True, repr=False, eq=False)
class Hull(Arrays):
    """The convex hull of the rock with this `id`, or of a part of the plant.

    Its `vertices` are in meters from `position`, on the site's axes, and its `color` is sRGB from 0 to 1.
    """

    id: int
    position: Floats
    vertices: NDArray[np.float32]
    triangles: NDArray[np.uint32]
    color: NDArray[np.float32]


@dataclass(frozen=True, repr=False, eq=False)
class Tile(Arrays):
    """One square of a site, with south in the first row, as in a physics engine's height field.

    Attributes:
        slot: An index below `TileStream.slots`. The tile replaces the previous one with this slot.
        column: The tile's southwest corner is at `column` times the size east, and `row` times the size north.
        east: The x of each column of `heights`.
        north: The y of each row.
        colors: The ground's sRGB bytes at each height.
        hulls: The rocks and plants that are centered in the tile, with `rocks="hulls"`.
        gravity: At the tile's middle. Far from the site's origin, it leans toward the origin.
    """

    slot: int
    column: int
    row: int
    east: Floats
    north: Floats
    heights: Floats
    colors: NDArray[np.uint8]
    hulls: list[Hull]
    gravity: Floats

    @classmethod
    def _of(cls, slot: int, column: int, row: int, terrain: dict[str, Any]) -> "Tile":
        east, north = _axes_of(terrain["grid"])
        hulls = [
            Hull(
                hull["id"],
                hull["position"],
                hull["vertices"].reshape(-1, 3),
                hull["indices"].reshape(-1, 3),
                hull["color"],
            )
            for hull in terrain["hulls"]
        ]
        heights = terrain["heights"].reshape(len(north), len(east))
        return cls(
            slot,
            column,
            row,
            east,
            north,
            heights,
            terrain["colors"].reshape(*heights.shape, 3),
            hulls,
            terrain["gravity"],
        )


class TileStream:
    """Hands out the tiles around a moving point, for a fixed number of slots. `Site.tiles` makes one."""

    def __init__(self, core: _core.TileStream, size: float) -> None:
        self._core = core
        self._size = size

    @property
    def size(self) -> float:
        """The side of a tile, in meters."""
        return self._size

    @property
    def slots(self) -> int:
        """How many tiles the host holds at once."""
        return self._core.slots()

    @property
    def samples(self) -> int:
        """The number of heights along each side of a tile."""
        return self._core.samples()

    def update(self, east: float, north: float) -> list[Tile]:
        """Returns the tiles that the host lacks for this point, and those that an edit has changed.

        The first call fills every slot, and most later calls return nothing.
        """
        return [Tile._of(**tile) for tile in self._core.update(east, north)]

    def __repr__(self) -> str:
        return f"<stillpoint.TileStream: {self.slots} tiles of {self.size:g} m, with {self.samples} heights on a side>"
