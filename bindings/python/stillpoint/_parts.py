"""The pieces of an object. All are on its axes, and a field that is None takes the default of a world file."""

from dataclasses import KW_ONLY, dataclass

from ._arrays import ArrayLike
from ._enums import Form, Medium


@dataclass(eq=False)
class Part:
    """One convex piece of a compound. Its form and its dimensions are as for an `Object`.

    Attributes:
        attitude: The heading, the pitch and the roll.
        mass: The parts that have none share what is left of the object's mass, by their volumes.
        fuel: Makes it a tank. This much of its mass is fuel when it is full. The last tank empties first.
    """

    position: ArrayLike = (0, 0, 0)
    _: KW_ONLY
    attitude: ArrayLike | None = None
    form: Form | str | None = None
    radius: float | None = None
    height: float | None = None
    size: ArrayLike | None = None
    points: ArrayLike | None = None
    mass: float = 0
    fuel: float = 0
    name: str = ""
    color: ArrayLike | None = None


@dataclass(eq=False)
class Wheel:
    """A wheel on a suspension. `position` is its hub when it hangs free.

    Attributes:
        travel: How far the hub can rise.
        stiffness: In N/m. By default, the vehicle's weight on Earth takes up a third of the travel.
        damping: The damping ratio.
        steer: Degrees at full steering.
        drive: The torque at full throttle.
        power: The most watts that the drive gives it.
        brake: The share of the tire's grip that the full brake uses.
    """

    position: ArrayLike
    _: KW_ONLY
    radius: float | None = None
    width: float | None = None
    travel: float | None = None
    stiffness: float | None = None
    damping: float | None = None
    friction: float | None = None
    steer: float | None = None
    drive: float | None = None
    power: float | None = None
    brake: float | None = None


@dataclass(eq=False)
class Wing:
    """A wing, a fin, a keel or a rudder, which works in air and in water.

    Attributes:
        roll: A fin has 90.
        drag: The drag coefficient at zero lift.
        elevator: This, `aileron` and `rudder` are the degrees by which a full input changes the angle of attack.
    """

    position: ArrayLike
    _: KW_ONLY
    area: float | None = None
    aspect_ratio: float | None = None
    incidence: float | None = None
    roll: float | None = None
    drag: float | None = None
    stall: float | None = None
    elevator: float | None = None
    aileron: float | None = None
    rudder: float | None = None


@dataclass(eq=False)
class Engine:
    """A rocket, a propeller or a screw, which pushes in proportion to the throttle.

    Attributes:
        power: The most that its force times its speed can be.
        exhaust_speed: It burns its force divided by this in kilograms of fuel each second. By default it needs none.
        gimbal: Degrees by which it swivels at a full input.
    """

    position: ArrayLike = (0, 0, 0)
    _: KW_ONLY
    direction: ArrayLike | None = None
    force: float | None = None
    power: float | None = None
    exhaust_speed: float | None = None
    gimbal: float | None = None
    medium: Medium | str | None = None


@dataclass(eq=False)
class Light:
    """A lamp. It lights pictures, and casts no shadows.

    Attributes:
        direction: Where a spotlight points.
        intensity: How bright it is at one meter, as a multiple of full sunlight.
        range: It has faded to nothing at this distance.
        cone: The full angle that it shines into. One below 360 makes a spotlight.
    """

    position: ArrayLike = (0, 0, 0)
    _: KW_ONLY
    direction: ArrayLike | None = None
    color: ArrayLike | None = None
    intensity: float | None = None
    range: float | None = None
    cone: float | None = None
