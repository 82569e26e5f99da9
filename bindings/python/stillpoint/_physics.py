"""Vehicles, joints and orbits. A field that is None takes the default of the same key in a world file."""

from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

from ._arrays import ArrayLike, Floats
from ._enums import JointKind
from ._objects import Motion, ObjectId


@dataclass(frozen=True, eq=False)
class WheelState:
    """The part of a wheel that the physics changes.

    Attributes:
        position: The hub, on the vehicle's axes.
        steer: Degrees to the right.
        angle: How far the wheel has rolled forward, from 0 to 360 degrees.
        load: The force with which it presses on the surface, which is zero in the air.
        slip: How fast the tire slides sideways.
    """

    position: Floats
    steer: float
    angle: float
    load: float
    slip: float


class JointId(NamedTuple):
    """Identifies a joint by its second object and a number."""

    object: ObjectId
    number: int


@dataclass(eq=False)
class Joint:
    """Describes a joint for `World.add_joint`. The two objects are joined as they stand.

    The limits, the spring and the motor refer to the joint's position: the angle of a hinge, the offset of a slider,
    the angle between the axes of a ball, or the length of a spring.

    Attributes:
        anchor: This and `axis` are on the first object's axes.
        second_anchor: The other end of a spring, on the second object's axes.
        rest: The position at which `stiffness` exerts nothing. The default is the one at which the joint starts.
        motor_target: Makes the motor a servo, which goes to this position at no more than `motor_speed`.
        collide: Whether the two objects collide. By default they do only if the joint is a spring.
    """

    kind: JointKind | str
    first: ObjectId
    second: ObjectId
    _: KW_ONLY
    anchor: ArrayLike | None = None
    axis: ArrayLike | None = None
    second_anchor: ArrayLike | None = None
    min: float | None = None
    max: float | None = None
    stiffness: float = 0
    damping: float = 0
    rest: float | None = None
    motor_force: float = 0
    motor_speed: float = 0
    motor_target: float | None = None
    break_force: float | None = None
    break_torque: float | None = None
    collide: bool | None = None
    name: str = ""


class JointState(NamedTuple):
    """A joint's position, and the force and the torque that it carried in the last step."""

    position: float
    force: float
    torque: float


@dataclass
class Orbit:
    """Keplerian elements, with angles from the body's equator. The body -1 stands for the sun.

    Attributes:
        semi_major_axis: It is negative for a hyperbola.
        periapsis: The argument of periapsis.
        periapsis_altitude: `World.orbit` derives this and the fields after it, and `World.orbit_motion` ignores them.
    """

    semi_major_axis: float
    eccentricity: float = 0
    _: KW_ONLY
    body: int = 0
    inclination: float = 0
    ascending_node: float = 0
    periapsis: float = 0
    true_anomaly: float = 0
    periapsis_altitude: float = 0
    apoapsis_altitude: float = 0
    period: float = 0
    time_to_periapsis: float = 0


class PathPoint(NamedTuple):
    """A point of a predicted path, in the non-rotating frame of the body that attracts the object at that time."""

    time: float
    motion: Motion
