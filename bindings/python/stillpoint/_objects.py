"""Objects, and their places and motions."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple

import numpy as np

from ._arrays import ArrayLike, Floats
from ._enums import Footing, Form, Mobility
from ._parts import Engine, Light, Part, Wheel, Wing


class ObjectId(NamedTuple):
    """Identifies an object. Sensors report its `serial`."""

    issuer: int
    serial: int


class Frame(NamedTuple):
    """A reference frame.

    A body's ground is at rest in its spinning frame, which has z through the north pole and x through latitude 0,
    longitude 0. Its other frame has the same center and does not rotate. The body -1 stands for the system's frame.
    """

    body: int = 0
    spinning: bool = True


@dataclass(eq=False)
class Motion:
    """A position, a rotation and velocities in one frame. `Site.motion` and `Ground.motion` make one for a place.

    Attributes:
        position: Meters from the frame's origin.
        rotation: The quaternion from an object's axes (x right, y forward, z up) to the frame's.
        velocity: On the frame's axes.
        angular_velocity: Degrees per second, on the frame's axes.
    """

    position: Floats
    rotation: Floats = field(default_factory=lambda: np.array([0.0, 0.0, 0.0, 1.0]))
    velocity: Floats = field(default_factory=lambda: np.zeros(3))
    angular_velocity: Floats = field(default_factory=lambda: np.zeros(3))
    frame: Frame = field(default_factory=Frame)


@dataclass(eq=False)
class Object:
    """Describes an object for `World.add`. A field that is None takes the default of a world file's `[[object]]`.

    A `mass` makes the object dynamic, and otherwise it is fixed. It is a compound if it has `parts`, a mesh if it has
    `triangles`, a hull if it has `points`, a box if it has a `size`, a capsule if it has a `height`, and otherwise a
    sphere. With a `model` and no dimensions, a fixed object is the model's mesh, and a dynamic one its bounding box.

    Attributes:
        max_slope: This, `step_height` and `acceleration` are for walkers.
        tag: A number of your own, which `World.cast` reports.
        data: Up to 1 MiB of your own.
        model: The path of a glTF file, from the world file's folder. `scale` and `model_origin` place it.
        color: sRGB, from 0 to 1.
        owner: A server sets this and `player`.
        triangles: Three indices into `points` for each triangle.
        drag: The drag coefficient in air and water. Zero turns drag off.
        layer: From 0 to 31. Two objects collide if each has the bit of the other's layer in `collides_with`.
        trigger: Whether objects pass through it, and cause a `Contact` as they enter and leave.
        parent: The object that it is attached to or, if it has a mass, a passenger of. See `World.motion_on`.
        interior: Whether what is inside it becomes its passenger. `gravity` pulls its passengers down its z axis.
        jetpack: The acceleration of a walker's jetpack.
        fuel: How much of the mass its engines can burn.
        torque: The torque of its attitude control.
    """

    motion: Motion
    _: KW_ONLY
    mass: float | None = None
    mobility: Mobility | str | None = None
    form: Form | str | None = None
    radius: float | None = None
    height: float | None = None
    size: ArrayLike | None = None
    friction: float | None = None
    restitution: float | None = None
    rolling_resistance: float | None = None
    max_slope: float | None = None
    step_height: float | None = None
    acceleration: float | None = None
    tag: int = 0
    name: str = ""
    data: bytes = b""
    model: str = ""
    scale: float | None = None
    model_origin: ArrayLike | None = None
    color: ArrayLike | None = None
    owner: str = ""
    player: bool = False
    points: ArrayLike | None = None
    triangles: ArrayLike | None = None
    parts: Sequence[Part] = ()
    center_of_mass: ArrayLike | None = None
    drag: float | None = None
    layer: int = 0
    collides_with: int | None = None
    trigger: bool = False
    parent: ObjectId | None = None
    interior: bool = False
    gravity: float = 0
    jetpack: float = 0
    wheels: Sequence[Wheel] = ()
    wings: Sequence[Wing] = ()
    engines: Sequence[Engine] = ()
    fuel: float = 0
    torque: float = 0
    lights: Sequence[Light] = ()
    secret: bytes = b""


@dataclass(frozen=True, eq=False)
class ObjectState:
    """The part of an object that the physics changes.

    Attributes:
        asleep: Whether it rests until something disturbs it.
        on_rails: Whether it follows its orbit in closed form.
        submerged: The share of its volume that is under water.
    """

    motion: Motion
    footing: Footing
    asleep: bool
    on_rails: bool
    parent: ObjectId | None
    mass: float
    fuel: float
    submerged: float


@dataclass(frozen=True, eq=False)
class Contact:
    """An object has begun or ceased to touch something.

    Attributes:
        second: The other object, or None if `first` touched the ground, a rock or a plant.
        normal: It points toward `first`. This and `position` are in `frame`.
        impulse: The impulse along the normal that stopped the approach, including any bounce.
        scatter: Whether `first` touched a rock or a plant.
        trigger: Whether `second` is a trigger, which `first` has entered or left.
    """

    began: bool
    time: float
    first: ObjectId
    second: ObjectId | None
    frame: Frame
    position: Floats
    normal: Floats
    impulse: float
    scatter: bool
    trigger: bool


class Neighbor(NamedTuple):
    """An object that `World.nearest` or `World.within` found, and the distance to its position."""

    id: ObjectId
    distance: float
