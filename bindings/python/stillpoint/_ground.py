"""One body's terrain, by latitude and longitude."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, overload

from numpy.typing import NDArray

from . import _core
from ._arrays import ArrayLike, Floats, all_shaped, paired, shaped, stacked, vectors
from ._content import Material, ScatterRule
from ._edits import Edit, Stroke, brush_fields, stroke_of
from ._enums import Above, SurfaceType
from ._models import CollisionMesh, ScatterModel, model_of
from ._objects import Motion
from ._results import GroundHits, Location, Reach, Scatter, Surface, Water, location_of, with_coordinates

if TYPE_CHECKING:
    from ._world import World


@dataclass(frozen=True)
class Body:
    """Describes a planet, a moon or a plane.

    Attributes:
        parent: The index of the parent body, or -1.
        flat: Whether it is a plane, whose `radius` is half of its side.
        gravity: At the datum, in m/s².
        sea_level: The sea's height, or None.
        day: The seconds that one turn takes, or zero if the body does not spin.
    """

    name: str
    parent: int
    flat: bool
    radius: float
    polar_radius: float
    gravity: float
    sea_level: float | None
    day: float


class Ground:
    """A snapshot of one body's terrain, from `World.ground`. Later edits do not change it.

    Latitudes and longitudes are numbers or arrays that broadcast. On a plane, they are meters east and north of its
    center. Positions and vectors are in the body's spinning frame, in meters from its center.
    """

    def __init__(self, world: "World", index: int) -> None:
        self._world = world
        self._index = index
        self._core: _core.Ground = world._core.ground(index)

    @property
    def body(self) -> Body:
        """The body's name, size, gravity and sea level."""
        return self._core.body()

    @property
    def hash(self) -> int:
        """A hash of the ground and its edits. Two machines that get the same hash compute the same ground."""
        return self._core.hash()

    @property
    def materials(self) -> list[Material]:
        """The six built-in materials and then the world file's own, so that a surface's `type` is an index."""
        return self._core.materials()

    @property
    def signal_names(self) -> list[str]:
        """The names that `signal` accepts."""
        return self._core.signal_names()

    @property
    def scatter_rules(self) -> list[ScatterRule]:
        """The world file's scatter rules, so that an instance's `rule` is an index."""
        return self._core.scatter_rules()

    @property
    def edits(self) -> list[Edit]:
        """The pads, roads, strokes and clearings, oldest first."""
        return self._core.edits()

    @overload
    def height(self, lat: float, lon: float) -> float: ...
    @overload
    def height(self, lat: ArrayLike, lon: ArrayLike) -> Floats: ...
    def height(self, lat: ArrayLike, lon: ArrayLike) -> Any:
        """Returns the exact height of the ground above the datum."""
        if isinstance(lat, float | int) and isinstance(lon, float | int):
            return self._core.height(lat, lon)
        places, shape = stacked(lat=lat, lon=lon)
        return shaped(self._core.heights(places), shape)

    def normal(self, lat: ArrayLike, lon: ArrayLike, scale: float) -> NDArray[Any]:
        """Returns the ground's unit normal, measured between points that are `scale` meters apart."""
        places, shape = stacked(lat=lat, lon=lon)
        return self._core.normals(places, scale).reshape(*shape, 3)

    def surface(self, lat: ArrayLike, lon: ArrayLike) -> Surface:
        """Returns the ground's surface type and color."""
        places, shape = stacked(lat=lat, lon=lon)
        return Surface(**all_shaped(self._core.surfaces(places), shape))

    def signal(self, name: str, lat: ArrayLike, lon: ArrayLike) -> Any:
        """Returns the value of a named layer or field, or of a built-in signal such as "slope"."""
        places, shape = stacked(lat=lat, lon=lon)
        return shaped(self._core.signals(name, places), shape)

    def water(self, lat: ArrayLike, lon: ArrayLike) -> Water:
        """Returns the kind, the level, the depth and the current of the water at a place."""
        places, shape = stacked(lat=lat, lon=lon)
        return Water(**all_shaped(self._core.waters(places), shape))

    def rivers(self, lat: float, lon: float, extent: float, *, min_catchment: float = 0) -> list[Reach]:
        """Returns the rivers in a square of `extent` meters around a place. `min_catchment` is in m²."""
        return [Reach(**reach) for reach in self._core.rivers((lat, lon), extent, min_catchment)]

    def scatter(self, lat: float, lon: float, radius: float, *, min_size: float = 0) -> Scatter:
        """Returns the rocks and plants within `radius` meters of a place that are at least `min_size` meters large."""
        return Scatter(**self._core.scatter((lat, lon), radius, min_size))

    def scatter_model(self, rule: int, variant: int) -> ScatterModel:
        """Returns the model of an instance of `Scatter`, which may be one of the world's own."""
        return model_of(self._core.scatter_model(rule, variant))

    def measure(
        self,
        at: ArrayLike,
        radius: float,
        amount: float = 0,
        *,
        smooth: float = 0,
        surface: SurfaceType | str | None = None,
        color: ArrayLike | None = None,
    ) -> Stroke:
        """Returns what `World.brush` would move, without changing anything."""
        return stroke_of(
            self._core, self._core.measure(brush_fields(self._core, at, radius, amount, smooth, surface, color))
        )

    def position(
        self, lat: ArrayLike, lon: ArrayLike, altitude: ArrayLike = 0, *, above: Above | str = "surface"
    ) -> Floats:
        """Returns the position that is `altitude` meters above a place."""
        places, shape = stacked(lat=lat, lon=lon, altitude=altitude)
        return self._core.positions(places, above).reshape(*shape, 3)

    def locate(self, positions: ArrayLike) -> Location:
        """Returns the coordinates of positions, and their heights above the datum."""
        points = vectors(positions, "positions")
        return location_of(self._core.locations(points).reshape(points.shape))

    def motion(
        self,
        lat: float,
        lon: float,
        altitude: float = 0,
        *,
        heading: float = 0,
        pitch: float = 0,
        roll: float = 0,
        above: Above | str = "surface",
    ) -> Motion:
        """Returns the motion of an object at rest over a place. By default, it is upright and faces north."""
        return self._core.motion((lat, lon), altitude, (heading, pitch, roll), above)

    def attitude(self, lat: float, lon: float, rotation: ArrayLike) -> tuple[float, float, float]:
        """Returns the heading, the pitch and the roll that a quaternion in the body's frame has at a place."""
        heading, pitch, roll = self._core.attitude((lat, lon), rotation).tolist()
        return heading, pitch, roll

    def cast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        range: float = math.inf,
        *,
        sea: bool = False,
        tolerance: float = 0,
        spread: float = 0,
    ) -> GroundHits:
        """Finds where rays first meet the ground, or with `sea` any water. They pass through all else.

        The origins and the directions broadcast. `tolerance` and `spread` are as in `Site.cast`.
        """
        starts, ways, shape = paired(origins=origins, directions=directions)
        hits = self._core.cast(starts, ways, {"range": range, "sea": sea, "tolerance": tolerance, "spread": spread})
        return GroundHits(**with_coordinates(all_shaped(hits, shape)))

    def collision_mesh(self, lat: float, lon: float, extent: float, spacing: float) -> CollisionMesh:
        """Triangulates a square of `extent` meters around a place, with vertices at most `spacing` meters apart."""
        mesh = self._core.collision_mesh((lat, lon), extent, spacing)
        mesh.update(vertices=mesh["vertices"].reshape(-1, 3), triangles=mesh.pop("indices").reshape(-1, 3))
        return CollisionMesh(**mesh)

    def __reduce__(self) -> tuple[Any, ...]:
        if self._world.ground(self._index).hash != self.hash:
            raise ValueError(
                "this ground is from before an edit of its world: pickle the world, or a new world.ground()"
            )
        return Ground, (self._world, self._index)

    def __repr__(self) -> str:
        body = self.body
        size = f"a plane {2 * body.radius:.0f} m wide" if body.flat else f"a globe with a radius of {body.radius:.0f} m"
        return f"<stillpoint.Ground of {body.name!r}, {size}, hash {self.hash:016x}>"
