"""A Cartesian frame at one place, and the sensors, catalogs and maps that work in it."""

import math
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from . import _core
from ._arrays import (
    ArrayLike,
    FilePath,
    Floats,
    all_shaped,
    contiguous,
    extent_pair,
    paired,
    path_bytes,
    real,
    shaped,
    stacked,
    vectors,
)
from ._enums import Rocks
from ._objects import Frame, Motion, ObjectId
from ._results import Boulders, Craters, Hits, Location, Picture, Scan, Scatter, location_of, with_coordinates
from ._sensors import Lidar, Pinhole, pose_at, pose_fields
from ._terrain import SiteMap, TileStream

if TYPE_CHECKING:
    from ._world import World


class Site:
    """A Cartesian frame whose x, y and z are east, north and up at its origin. `World.site` makes one.

    Its axes are straight, so a globe's ground curves down from them. A site always sees its world's present objects and
    edits. A point or a direction is an array whose last axis is x, y and z, and a pose is the 4 by 4 matrix from a
    sensor's axes to the site's.
    """

    def __init__(self, world: "World", lat: float, lon: float, body: int, height: float | None) -> None:
        self._world = world
        self._body = body
        self._core: _core.Site = world._core.site(lat, lon, {"body": body, "height": height})
        self._axes = pose_at((0, 0, 0), self._core.motion({}).rotation)[:3, :3]

    def __reduce__(self) -> tuple[Any, ...]:
        lat, lon, height = self.origin
        return Site, (self._world, lat, lon, self._body, height)

    def __repr__(self) -> str:
        lat, lon, height = self.origin
        name = self._world.ground(self._body).body.name
        return f"<stillpoint.Site at {lat}, {lon} on {name!r}, {height:.2f} m above the datum>"

    # The frame.

    @property
    def world(self) -> "World":
        """The world that the site is in."""
        return self._world

    @property
    def origin(self) -> Location:
        """The origin's coordinates and height."""
        return Location(*self._core.origin().tolist())

    @property
    def axes(self) -> Floats:
        """The 3 by 3 matrix from the site's axes to those of the body's spinning frame."""
        return self._axes.copy()

    def locate(self, points: ArrayLike) -> Location:
        """Returns the coordinates of points, and their heights above the datum."""
        given = vectors(points, "points")
        return location_of(self._core.locations(given).reshape(given.shape))

    def point(self, lat: ArrayLike, lon: ArrayLike, height: ArrayLike) -> Floats:
        """Returns the points that have these coordinates and heights above the datum."""
        locations, shape = stacked(lat=lat, lon=lon, height=height)
        return self._core.points(locations).reshape(*shape, 3)

    def motion(
        self, pose: ArrayLike, velocity: ArrayLike = (0, 0, 0), angular_velocity: ArrayLike = (0, 0, 0)
    ) -> Motion:
        """Returns the motion of an object at a pose, or upright at a point. The velocities are on the site's axes."""
        motion = self._core.motion(pose_fields(pose_at(pose) if real(pose, "pose").ndim == 1 else pose))
        motion.velocity = self._axes @ vectors(velocity, "velocity")
        motion.angular_velocity = self._axes @ vectors(angular_velocity, "angular_velocity")
        return motion

    def pose(self, motion: Motion) -> Floats:
        """Returns the pose in the site of an object that has this motion."""
        return self._core.pose(motion)["matrix"].reshape(4, 4)

    def velocity(self, motion: Motion) -> Floats:
        """Returns the velocity over the ground of an object that has this motion, on the site's axes."""
        return self._world.convert(motion, Frame(self._body)).velocity @ self._axes

    def gravity(self, point: ArrayLike = (0, 0, 0)) -> Floats:
        """Returns the acceleration of an object at rest at one point, including the effect of the body's spin."""
        return self._core.gravity(point)

    # The ground.

    @overload
    def height(self, east: float, north: float) -> float: ...
    @overload
    def height(self, east: ArrayLike, north: ArrayLike) -> Floats: ...
    def height(self, east: ArrayLike, north: ArrayLike) -> Any:
        """Returns the z of the exact ground at this x and y, which broadcast. It leaves out scatter and objects."""
        if isinstance(east, float | int) and isinstance(north, float | int):
            return self._core.height(east, north)
        places, shape = stacked(east=east, north=north)
        return shaped(self._core.heights(places), shape)

    def scatter(self, radius: float, *, center: ArrayLike = (0, 0)) -> Scatter:
        """Returns the rocks and plants of the scatter rules within `radius` of a center, which is east and north."""
        return Scatter(**self._core.scatter(radius, center))

    def craters(self, radius: float, min_diameter: float, *, center: ArrayLike = (0, 0)) -> Craters:
        """Returns the craters that are centered within `radius` of a center, measured along the ground.

        It lists those of `craters` layers, and not those that are in elevation data.
        """
        return Craters(**with_coordinates(self._core.craters(radius, min_diameter, center)))

    def boulders(self, radius: float, min_diameter: float, *, center: ArrayLike = (0, 0)) -> Boulders:
        """Returns the stones of `stones` layers and the rocks of scatter rules within `radius` of a center."""
        return Boulders(**with_coordinates(self._core.boulders(radius, min_diameter, center)))

    def map(
        self,
        extent: ArrayLike,
        resolution: float,
        *,
        center: ArrayLike = (0, 0),
        rocks: bool = True,
        baseline: float | None = None,
    ) -> SiteMap:
        """Returns maps of height, slope and roughness.

        Args:
            extent: The side of a square, or a width and a length. It is rounded up to whole steps.
            resolution: The distance between samples.
            center: The map's middle, as east and north.
            rocks: Whether the surface includes stones and scatter rocks.
            baseline: The diameter of the disc over which slope and roughness are measured, such as the span of a
                lander's legs. The default, which is also the least, is twice the resolution.
        """
        options = {"extent": extent_pair(extent), "resolution": resolution, "center": center}
        return SiteMap._of(self._core.map(options | {"rocks": rocks, "baseline": baseline}))

    # Other simulators.

    def export(
        self,
        path: FilePath,
        extent: ArrayLike,
        resolution: float,
        *,
        center: ArrayLike = (0, 0),
        rocks: Rocks | str = "hulls",
        min_size: float | None = None,
        overwrite: bool = False,
    ) -> None:
        """Writes a world for MuJoCo if the path ends in .xml, or for Gazebo if it ends in .sdf.

        It has a height field, its colors, the rocks and gravity, in the site's frame.

        Args:
            path: What the file refers to goes in a folder beside it.
            extent: The side of a square, or a width and a length. It is rounded up to whole steps.
            resolution: The distance between heights. Gazebo needs a square of 2^n steps, so it may get a finer one.
            center: The middle, as east and north.
            rocks: With "hulls", plants and the larger scatter rocks are convex hulls, and other boulders are in the
                heights. With "baked", all boulders are in the heights. With "none", the ground is bare.
            min_size: The length of the smallest rock that gets a hull. The default leaves 4,000 of them at most.
            overwrite: Whether to replace a file even if it is not an earlier export.
        """
        terrain = {"resolution": resolution, "rocks": rocks, "min_size": min_size}
        self._core.export(
            path_bytes(path),
            {"extent": extent_pair(extent), "center": center, "terrain": terrain, "overwrite": overwrite},
        )

    def tiles(
        self,
        size: float,
        resolution: float,
        *,
        radius: float | None = None,
        rocks: Rocks | str = "baked",
        min_size: float | None = None,
    ) -> TileStream:
        """Returns a stream of the tiles around a moving point, for a drive with no end in another simulator.

        Args:
            size: The side of a tile, which must be a whole number of steps.
            resolution: The distance between heights.
            radius: The tiles cover at least this far east, west, north and south of the point. The default is the size.
            rocks: As in `export`.
            min_size: As in `export`, but the default is a quarter of the resolution.
        """
        terrain = {"resolution": resolution, "rocks": rocks, "min_size": min_size}
        core = self._core.tiles({"size": size, "radius": radius, "terrain": terrain})
        return TileStream(core, size)

    # Sensors.

    def cast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        range: float = math.inf,
        *,
        tolerance: float = 0,
        spread: float = 0,
        sea: bool = True,
        scatter: bool = True,
        objects: bool = True,
        ignore: ObjectId | None = None,
        stone_ids: bool = False,
    ) -> Hits:
        """Casts rays. A ray that starts underground hits at a distance of 0.

        Args:
            origins: They broadcast with the directions.
            directions: They may have any length except zero.
            range: The greatest distance at which to report a hit.
            tolerance: How far from the true ground a hit may be, plus `spread` for each meter. With both at 0, the
                rays are exact. Many rays near one place are far faster with a tolerance.
            spread: See `tolerance`.
            sea: Whether the rays stop at the surface of water.
            scatter: Whether they meet rocks and plants.
            objects: Whether they meet objects.
            ignore: An object to pass through.
            stone_ids: Whether a hit on a stone of a `stones` layer has its id from `boulders`. It is still `GROUND`.
        """
        starts, ways, shape = paired(origins=origins, directions=directions)
        if real(origins, "origins").size == 3:
            starts = np.asarray(origins)
        targets = {"sea": sea, "scatter": scatter, "objects": objects, "ignore": ignore, "stone_ids": stone_ids}
        hits = self._core.cast(
            starts, ways, {"range": range, "tolerance": tolerance, "spread": spread, "targets": targets}
        )
        del hits["point"]
        return Hits(**all_shaped(hits, shape))

    def scan(
        self,
        lidar: Lidar,
        pose: ArrayLike,
        *,
        end: ArrayLike | None = None,
        carrier: ObjectId | None = None,
        seed: int = 0,
        sea: bool = True,
        scatter: bool = True,
        objects: bool = True,
        ignore: ObjectId | None = None,
        stone_ids: bool = False,
    ) -> Scan:
        """Runs one sweep of a lidar.

        Args:
            lidar: The sensor.
            pose: Its pose at the start of the sweep.
            end: Its pose at the end. Without one, it stands still in the site or on its carrier.
            carrier: An object that the sensor rides on and sees through. The poses are then on that object's axes,
                which are x right, y forward and z up.
            seed: Chooses the noise. Give each sweep its own.
            sea: This and the rest are as in `cast`.
        """
        if not isinstance(lidar, Lidar):
            raise TypeError(f"'lidar' must be a stillpoint.Lidar, not {type(lidar).__name__}")
        fields = lidar._fields()
        targets = {"sea": sea, "scatter": scatter, "objects": objects, "ignore": ignore, "stone_ids": stone_ids}
        options = {"end": None if end is None else pose_fields(end, carrier), "seed": seed, "targets": targets}
        returns = self._core.scan(fields, pose_fields(pose, carrier), options)
        returns["points"] = returns.pop("point")
        return Scan(**all_shaped(returns, fields["directions"].shape[:-1]))

    def render(
        self,
        camera: Pinhole,
        pose: ArrayLike,
        *,
        carrier: ObjectId | None = None,
        color: bool = True,
        radiance: bool = False,
        exposure: float | None = None,
        shadows: bool = True,
        samples: int = 1,
        sun: ArrayLike | None = None,
        sea: bool = True,
        ignore: ObjectId | None = None,
        stone_ids: bool = False,
    ) -> Picture:
        """Takes a picture, on the CPU.

        Args:
            camera: The sensor.
            pose: Its pose, as from `camera_pose`.
            carrier: As in `scan`. The camera still sees its shadow.
            color: Whether to make the color. Without it or `radiance`, a picture is several times faster.
            radiance: Whether to make the linear radiance.
            exposure: If this is given, the color is the radiance times this factor, as from a real camera with a fixed
                exposure. Otherwise, the color is adjusted to look good.
            shadows: Whether to cast shadows.
            samples: The samples of color along each side of a pixel, from 1 to 4.
            sun: The direction toward the sun. By default, the world's clock determines it.
            sea: Whether the depth, the normals and the labels stop at water.
            ignore: An object to leave out, with its shadow.
            stone_ids: As in `cast`.
        """
        if not isinstance(camera, Pinhole):
            raise TypeError(f"'camera' must be a stillpoint.Pinhole, not {type(camera).__name__}")
        light = {
            "color": color,
            "radiance": radiance,
            "exposure": exposure,
            "shadows": shadows,
            "samples": samples,
            "sun": sun,
        }
        channels = self._core.render(
            camera._fields(), pose_fields(pose, carrier), light | {"sea": sea, "unseen": ignore, "stone_ids": stone_ids}
        )
        for name in ("color", "radiance", "normal"):
            channels[name] = channels[name].reshape(-1, 3)
        return Picture(**all_shaped(channels, (camera.size[1], camera.size[0])))

    # The sun.

    def sun(self) -> Floats:
        """Returns the unit vector toward the sun at the world's present time."""
        return self._core.sun()

    def horizon(
        self,
        point: ArrayLike,
        azimuths: ArrayLike,
        *,
        spread: float = 1e-3,
        sea: bool = True,
        scatter: bool = False,
        objects: bool = False,
        ignore: ObjectId | None = None,
    ) -> Any:
        """Returns the elevation of the horizon at each azimuth, as seen from one point.

        Azimuths are clockwise from north. `spread` is the greatest error in radians, and a larger one is faster.
        """
        angles = contiguous(azimuths, "azimuths")
        targets = {"sea": sea, "scatter": scatter, "objects": objects, "ignore": ignore}
        return shaped(self._core.horizon(point, angles, {"spread": spread, "targets": targets}), angles.shape)

    def sunlight(
        self,
        points: ArrayLike,
        *,
        sun: ArrayLike | None = None,
        spread: float = 1e-3,
        sea: bool = True,
        scatter: bool = True,
        objects: bool = True,
        ignore: ObjectId | None = None,
    ) -> Any:
        """Returns the share of the sun's disc that each point sees, from 0 to 1.

        `sun` is the direction toward the sun, which the clock determines by default. `spread` is as in `horizon`.
        """
        given = vectors(points, "points")
        targets = {"sea": sea, "scatter": scatter, "objects": objects, "ignore": ignore}
        return shaped(self._core.sunlight(given, {"sun": sun, "spread": spread, "targets": targets}), given.shape[:-1])
