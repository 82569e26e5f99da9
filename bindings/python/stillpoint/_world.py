"""Worlds: their bodies, edits, objects and physics."""

import math
import os
import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import ArrayLike, FilePath, Floats, all_shaped, paired, path_bytes
from ._edits import Heights, Stroke, brush_fields, clearing_fields, flatten_fields, stroke_of
from ._enums import SurfaceType
from ._ground import Body, Ground
from ._objects import Contact, Frame, Motion, Neighbor, Object, ObjectId, ObjectState
from ._parts import Part
from ._physics import Joint, JointId, JointState, Orbit, PathPoint, WheelState
from ._results import WorldHits, with_coordinates
from ._site import Site

_FIRST_BODY = Frame()


class World:
    """A set of bodies, the objects on and around them, and the physics that moves those objects.

    Make one with `World.open` or `World.from_memory`. Threads may share a world. A pickle, a copy or a forked process
    has a separate world, with the edits, the objects and the clock that this one had at that moment.

    A `body` is a body's index or its name.
    """

    def __init__(self, core: _core.World, name: str = "", queries: dict[str, Any] | None = None) -> None:
        if not isinstance(core, _core.World):
            raise TypeError("make a world with World.open or World.from_memory")
        self._core = core
        self._name = name
        self._queries = queries or {}
        self._warned: set[str] = set()
        self._warn(stacklevel=4)

    @classmethod
    def open(
        cls, file_or_preset: FilePath, *, threads: int = 0, cache_budget: int | None = None, step_rate: int = 60
    ) -> "World":
        """Opens a world file, or one of the presets "terra", "earthlike", "moon", "desert", "flat" and "system".

        Args:
            file_or_preset: A file comes before a preset of the same name.
            threads: How many threads share a large query. Zero means one for each core. Give 1 in worker processes.
            cache_budget: The bytes for cached ground and scatter. The default is 256 MiB.
            step_rate: Physics steps per second.
        """
        queries = {"threads": threads, "cache_budget": cache_budget}
        core = _core.open_world(path_bytes(file_or_preset), {"step_rate": step_rate, "queries": queries})
        return cls(core, os.fsdecode(file_or_preset), queries)

    @classmethod
    def from_memory(
        cls,
        text: str | bytes,
        name: FilePath = "world",
        *,
        threads: int = 0,
        cache_budget: int | None = None,
        step_rate: int = 60,
    ) -> "World":
        """Opens the text of a world file. `name` serves as its path, in errors and for the files that it refers to.

        The other arguments are those of `World.open`.
        """
        queries = {"threads": threads, "cache_budget": cache_budget}
        core = _core.world_from_memory(text, path_bytes(name), {"step_rate": step_rate, "queries": queries})
        return cls(core, os.fsdecode(name), queries)

    @classmethod
    def load(
        cls,
        saved: FilePath,
        file_or_preset: FilePath | None = None,
        *,
        accept_new_ground: bool = False,
        threads: int = 0,
        cache_budget: int | None = None,
        step_rate: int = 60,
    ) -> "World":
        """Opens what `save` or a server wrote, with the ids that its objects and edits had.

        It is applied to `file_or_preset` or, by default, to the world file that it was saved from. That must still have
        the same ground, unless you set `accept_new_ground`. The other arguments are those of `World.open`.
        """
        queries = {"threads": threads, "cache_budget": cache_budget}
        options = {"step_rate": step_rate, "queries": queries, "accept_new_ground": accept_new_ground}
        core = _core.load_world(path_bytes(saved), path_bytes(file_or_preset or ""), options)
        return cls(core, os.fsdecode(file_or_preset or saved), queries)

    def save(self, path: FilePath) -> None:
        """Writes the clock, the edits and the objects. If it fails, or the process dies, the file keeps what it had."""
        self._core.save(path_bytes(path))

    def checkpoint(self) -> bytes:
        """Returns the world file, the clock, the edits and the objects, for `World.restore`.

        It leaves out which objects are touching or asleep, so objects in contact may go on slightly differently.
        """
        return self._core.checkpoint()

    @classmethod
    def restore(cls, checkpoint: bytes, *, threads: int = 0, cache_budget: int | None = None) -> "World":
        """Makes a separate world from a checkpoint, in any process. The other arguments are those of `World.open`."""
        return cls._restore(checkpoint, "checkpoint", {"threads": threads, "cache_budget": cache_budget})

    @classmethod
    def _restore(cls, checkpoint: bytes, name: str, queries: dict[str, Any]) -> "World":
        # Stored pickles call this by name.
        return cls(_core.restore_world(checkpoint, {"queries": queries}), name, queries)

    def __reduce__(self) -> tuple[Any, ...]:
        return World._restore, (self.checkpoint(), self._name, self._queries)

    def __repr__(self) -> str:
        names = ", ".join(body.name for body in self.bodies)
        return f"<stillpoint.World {self._name!r}: bodies [{names}], {len(self.objects())} objects, at {self.time:g} s>"

    def _warn(self, stacklevel: int) -> None:
        for message in self._core.warnings():
            if message not in self._warned:
                self._warned.add(message)
                warnings.warn(message, stacklevel=stacklevel)

    def _index(self, body: int | str) -> int:
        return self._core.find_body(body) if isinstance(body, str) else body

    # Bodies and frames.

    @property
    def bodies(self) -> list[Body]:
        """The planets, moons and planes, in the order of their indices."""
        return [self._core.ground(index).body() for index in range(self._core.body_count())]

    @property
    def time(self) -> float:
        """The clock, in seconds. Setting it moves the bodies and the sun, and objects keep their places on them."""
        return self._core.time()

    @time.setter
    def time(self, seconds: float) -> None:
        self._core.set_time(seconds)

    def ground(self, body: int | str = 0) -> Ground:
        """Returns a snapshot of a body's terrain. Call this again after an edit."""
        return Ground(self, self._index(body))

    def site(self, lat: float, lon: float, *, body: int | str = 0, height: float | None = None) -> Site:
        """Returns a Cartesian frame whose origin is on the ground at a place, or at a `height` above the datum."""
        return Site(self, lat, lon, self._index(body), height)

    def sun(self, body: int | str = 0) -> Floats:
        """Returns the unit vector from a body's center toward the sun, in the body's spinning frame."""
        return self._core.sun(self._index(body))

    def viewpoint(self, name: str) -> Motion:
        """Returns the position and the rotation of one of the world file's viewpoints."""
        return self._core.viewpoint(name)

    def convert(self, motion: Motion, frame: Frame) -> Motion:
        """Expresses a motion in another frame, at the present time."""
        return self._core.convert(motion, frame)

    # Rays.

    def cast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        range: float = math.inf,
        *,
        radius: float = 0,
        frame: Frame = _FIRST_BODY,
        tolerance: float = 0,
        spread: float = 0,
        sea: bool = False,
        scatter: bool = True,
        objects: bool = True,
        ignore: ObjectId | None = None,
        layers: int | None = None,
    ) -> WorldHits:
        """Casts rays in a body's frame or, with a `radius`, sweeps spheres. They can meet any body.

        `layers` has a bit for each layer whose objects they can hit. The other arguments are as in `Site.cast`,
        which is simpler near one place.
        """
        starts, ways, shape = paired(origins=origins, directions=directions)
        ray = {"range": range, "radius": radius, "frame": frame, "tolerance": tolerance, "spread": spread}
        targets = {"sea": sea, "scatter": scatter, "objects": objects, "ignore": ignore, "layers": layers}
        return WorldHits(**with_coordinates(all_shaped(self._core.cast(starts, ways, ray | targets), shape)))

    def line_of_sight(self, starts: ArrayLike, ends: ArrayLike, *, frame: Frame = _FIRST_BODY) -> NDArray[np.bool_]:
        """Returns whether nothing lies between pairs of positions, which may be on the ground or inside objects."""
        first, second, shape = paired(starts=starts, ends=ends)
        clear = self._core.lines_of_sight(np.concatenate([first, second], axis=-1), frame)
        return clear.view(np.bool_).reshape(shape)[()]

    # Edits.

    def flatten(
        self,
        at: ArrayLike,
        radius: float,
        *,
        falloff: float | None = None,
        height: Heights = None,
        surface: SurfaceType | str | None = None,
        color: ArrayLike | None = None,
        body: int | str = 0,
    ) -> int:
        """Levels a pad around one place, or a road through several. Returns an id for `undo`.

        Args:
            at: A latitude and a longitude, a list of such pairs, or what `Site.locate` returns, less its heights.
            radius: The radius of a pad, or half the width of a road.
            falloff: The distance over which the edit blends into the ground. The default is the radius.
            height: The height above the datum, for all places or for each. None stands for the ground's.
            surface: A surface type for the level part.
            color: Its sRGB color, from 0 to 1.
            body: The body to edit.
        """
        index = self._index(body)
        return self._core.flatten(
            {**flatten_fields(self._core.ground(index), at, radius, falloff, height, surface, color), "body": index}
        )

    def brush(
        self,
        at: ArrayLike,
        radius: float,
        amount: float = 0,
        *,
        smooth: float = 0,
        surface: SurfaceType | str | None = None,
        color: ArrayLike | None = None,
        body: int | str = 0,
    ) -> Stroke:
        """Digs, heaps, smooths or paints within a circle. Returns how much of each material that moved.

        Args:
            at: A latitude and a longitude.
            radius: From 0.1 to 1,000 meters.
            amount: The meters to raise the center by, or to lower it by if negative. It fades to zero at the radius.
            smooth: How much of the bumps to take away, from 0 to 1.
            surface: The material to paint with.
            color: The sRGB color to paint with, from 0 to 1.
            body: The body to edit.
        """
        index = self._index(body)
        ground = self._core.ground(index)
        return stroke_of(
            ground,
            self._core.brush({**brush_fields(ground, at, radius, amount, smooth, surface, color), "body": index}),
        )

    def clear(self, at: ArrayLike, radius: float = 0, *, instance: int = 0, body: int | str = 0) -> int:
        """Removes the rocks and plants within a circle, or the one whose id is `instance`, which `at` must be on.

        Returns an id for `undo`.
        """
        return self._core.clear({**clearing_fields(at, radius, instance), "body": self._index(body)})

    def undo(self, edit: int) -> None:
        """Reverts an edit of any kind, whatever has come after it. `Ground.edits` lists them."""
        self._core.undo(edit)

    # Objects.

    def add(self, object: Object) -> ObjectId:
        """Adds an object. One that can move is lifted out of the ground if it is placed under it."""
        added = self._core.add(object)
        if object.model:
            self._warn(stacklevel=3)
        return added

    def remove(self, id: ObjectId) -> None:
        """Removes an object, with its joints and whatever is attached to it."""
        self._core.remove(id)

    def change(self, id: ObjectId, object: Object) -> None:
        """Gives an object a new description, except for its motion. It keeps its id, its input and its joints."""
        self._core.change(id, object)

    def set_mass(self, id: ObjectId, mass: float, fuel: float = 0) -> None:
        """Sets an object's mass, and how much of it is fuel."""
        self._core.set_mass(id, mass, fuel)

    def add_part(self, id: ObjectId, part: Part) -> int:
        """Adds a part and its mass to an object, which becomes a compound if it is none. Returns the part's index."""
        return self._core.add_part(id, part)

    def remove_part(self, id: ObjectId, index: int) -> Object:
        """Takes a part out of a compound. Returns it as an object with its mass and its motion, ready for `add`."""
        return self._core.remove_part(id, index)

    def __contains__(self, id: ObjectId) -> bool:
        return self._core.contains(id)

    def objects(self) -> list[ObjectId]:
        """Returns the ids of all objects, oldest first."""
        return self._core.objects()

    def find_object(self, name: str) -> ObjectId:
        """Returns the oldest object that has this name."""
        return self._core.find_object(name)

    def object(self, id: ObjectId) -> Object:
        """Returns a copy of an object's description, with its present motion and with its defaults filled in."""
        return self._core.object(id)

    def state(self, id: ObjectId) -> ObjectState:
        """Returns the part of an object that the physics changes."""
        return self._core.state(id)

    def set_data(self, id: ObjectId, data: bytes) -> None:
        """Replaces an object's `data`."""
        self._core.set_data(id, data)

    def set_secret(self, id: ObjectId, secret: bytes) -> None:
        """Replaces an object's `secret`, which is like its `data` but never leaves a server."""
        self._core.set_secret(id, secret)

    def nearest(
        self, center: ArrayLike, count: int | None = None, *, radius: float = math.inf, frame: Frame = _FIRST_BODY
    ) -> list[Neighbor]:
        """Returns the objects within `radius` of a position in a frame, nearest first, and up to `count` of them."""
        return self._core.nearest(center, sys.maxsize if count is None else count, radius, frame)

    def within(self, center: ArrayLike, radius: float, *, frame: Frame = _FIRST_BODY) -> list[Neighbor]:
        """Returns the objects that have any part of their shapes within `radius` of a position."""
        return self._core.within(center, radius, frame)

    def overlapping(self, probe: Object) -> list[ObjectId]:
        """Returns the objects that `probe` would overlap if it were added."""
        return self._core.overlapping(probe)

    # Physics.

    def advance(self, seconds: float, before_step: Callable[[float], Any] | None = None) -> list[Contact]:
        """Runs as many physics steps as fit in `seconds`, and returns the contacts that began or ended.

        The rest of the time is carried over to the next call. `before_step` is called with the length of each step
        just before it, and may use anything of the world except `advance`.
        """
        return self._core.advance(seconds) if before_step is None else self._core.advance_steps(seconds, before_step)

    def interpolated(self, id: ObjectId) -> Motion:
        """Returns an object's motion for drawing: between its last two steps, by the time that was carried over."""
        return self._core.interpolated(id)

    def wheels(self, id: ObjectId) -> list[WheelState]:
        """Returns the state of each of a vehicle's wheels."""
        return self._core.wheels(id)

    def air_density(self, position: ArrayLike, *, frame: Frame = _FIRST_BODY) -> float:
        """Returns the density of the air at a position, in kilograms per cubic meter."""
        return self._core.air_density(position, frame)

    def set_motion(self, id: ObjectId, motion: Motion) -> None:
        """Teleports an object, and sets its velocities."""
        self._core.set_motion(id, motion)

    def move_to(self, id: ObjectId, motion: Motion, seconds: float) -> None:
        """Moves a kinematic object so that it stops at a motion's position and rotation after `seconds`."""
        target = self.convert(motion, self.state(id).motion.frame)
        self._core.move_to(id, target.position, target.rotation, seconds)

    def set_control(
        self,
        id: ObjectId,
        velocity: ArrayLike = (0, 0, 0),
        *,
        turn: float = 0,
        jump: float = 0,
        jet: ArrayLike = (0, 0, 0),
        throttle: float = 0,
        brake: float = 0,
        steer: float = 0,
        pitch: float = 0,
        roll: float = 0,
    ) -> None:
        """Sets the input of a walker, a flyer or a vehicle, which lasts until you change it.

        Args:
            id: The object.
            velocity: The velocity to reach, on the object's axes: right, forward and, to fly or swim, up.
            turn: Degrees per second, clockwise.
            jump: The takeoff speed of one jump, if the walker is standing.
            jet: The share of a walker's jetpack to use on each of its axes.
            throttle: A vehicle's throttle, from -1 to 1.
            brake: From 0 to 1.
            steer: From -1 to 1. Positive turns right.
            pitch: From -1 to 1. Positive raises the nose.
            roll: From -1 to 1. Positive lowers the right side.
        """
        on_foot = {"velocity": velocity, "turn": turn, "jump": jump, "jet": jet}
        driving = {"throttle": throttle, "brake": brake, "steer": steer, "pitch": pitch, "roll": roll}
        self._core.set_control(id, on_foot | driving)

    def set_thrust(
        self, id: ObjectId, force: ArrayLike = (0, 0, 0), torque: ArrayLike = (0, 0, 0), *, own_axes: bool = False
    ) -> None:
        """Sets the lasting force and torque on a dynamic object.

        They are on the axes of the object's frame or, with `own_axes`, on the object's own, like an engine's thrust.
        """
        self._core.set_thrust(id, {"force": force, "torque": torque, "own_axes": own_axes})

    def apply_impulse(
        self,
        id: ObjectId,
        linear: ArrayLike = (0, 0, 0),
        *,
        offset: ArrayLike = (0, 0, 0),
        angular: ArrayLike = (0, 0, 0),
    ) -> None:
        """Gives an object a sudden push, which acts at `offset` from its position. All are on its frame's axes."""
        self._core.apply_impulse(id, {"linear": linear, "offset": offset, "angular": angular})

    def apply_force(
        self,
        id: ObjectId,
        linear: ArrayLike = (0, 0, 0),
        *,
        offset: ArrayLike = (0, 0, 0),
        torque: ArrayLike = (0, 0, 0),
    ) -> None:
        """Adds a force for the next step alone. The vectors are as in `apply_impulse`."""
        self._core.apply_force(id, {"linear": linear, "offset": offset, "torque": torque})

    # Joints.

    def add_joint(self, joint: Joint) -> JointId:
        """Joins two objects as they stand. At least one must be dynamic."""
        return self._core.add_joint(joint)

    def remove_joint(self, id: JointId) -> None:
        """Removes a joint."""
        self._core.remove_joint(id)

    def joints(self) -> list[JointId]:
        """Returns the ids of all joints."""
        return self._core.joints()

    def find_joint(self, name: str) -> JointId:
        """Returns the first joint that has this name."""
        return self._core.find_joint(name)

    def joint(self, id: JointId) -> Joint:
        """Returns a copy of a joint's description."""
        return self._core.joint(id)

    def joint_state(self, id: JointId) -> JointState:
        """Returns a joint's position and its load."""
        return self._core.joint_state(id)

    def set_motor(self, id: JointId, speed: float, force: float, *, target: float | None = None) -> None:
        """Sets a joint's `motor_speed`, `motor_force` and `motor_target`."""
        self._core.set_motor(id, speed, force, target)

    def broken_joints(self) -> list[JointId]:
        """Returns the joints that broke during the last call of `advance`."""
        return self._core.broken_joints()

    # Objects aboard others.

    def set_parent(self, id: ObjectId, parent: ObjectId | None) -> None:
        """Sets or clears an object's parent. The object stays where it is."""
        self._core.set_parent(id, parent)

    def motion_on(self, id: ObjectId, relative: Motion) -> Motion:
        """Converts a motion on an object's own axes to its frame."""
        return self._core.motion_on(id, relative)

    def relative_to(self, id: ObjectId, motion: Motion) -> Motion:
        """Converts a motion to an object's own axes."""
        return self._core.relative_to(id, motion)

    # Orbits.

    def orbit(self, motion: Motion) -> Orbit:
        """Returns the orbit that a motion would follow around the body of its frame, if it coasted in a vacuum."""
        return self._core.orbit(motion)

    def orbit_motion(self, orbit: Orbit) -> Motion:
        """Returns the motion of an object on an orbit. It faces forward, with its z axis outward."""
        return self._core.orbit_motion(orbit)

    def predict(self, motion: Motion, seconds: float, count: int = 256) -> list[PathPoint]:
        """Returns evenly spaced points of the path that a motion would coast along. It ends early at the ground."""
        return self._core.predict(motion, seconds, count)
