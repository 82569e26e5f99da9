"""Named values. An argument may give one by its name, such as "walker", and an array holds their numbers."""

from enum import IntEnum
from numbers import Integral


class _Named(IntEnum):
    @classmethod
    def _missing_(cls, value: object) -> "_Named":
        if isinstance(value, str) and value.upper() in cls.__members__:
            return cls[value.upper()]
        names = ", ".join(repr(name.lower()) for name in cls.__members__)
        raise ValueError(f"{value!r} is not a {cls.__name__}: give one of {names}")


class What(_Named):
    """What a ray, a beam or a pixel met."""

    NOTHING = 0
    GROUND = 1
    WATER = 2
    OBJECT = 3
    SCATTER = 4


class ScatterKind(_Named):
    """The kind of a rock or a plant."""

    ROCK = 0
    CONIFER = 1
    BROADLEAF = 2
    BUSH = 3
    PALM = 4
    SCRUB = 5
    CACTUS = 6
    ACACIA = 7
    BIRCH = 8
    KAPOK = 9
    OAK = 10
    PINE = 11
    SPRUCE = 12
    MODEL = 13


class SurfaceType(_Named):
    """What the ground is covered with. A world's own materials are numbered on from these: see `Ground.materials`."""

    SAND = 0
    GRASS = 1
    FOREST = 2
    SNOW = 3
    SOIL = 4
    ROCK = 5

    @classmethod
    def _missing_(cls, value: object) -> _Named:
        if not isinstance(value, Integral) or not len(cls) <= int(value) < 256:
            return super()._missing_(value)
        member = int.__new__(cls, int(value))
        member._name_, member._value_ = f"MATERIAL_{value}", int(value)
        return member

    def __reduce_ex__(self, protocol: object) -> tuple[type, tuple[int]]:
        return SurfaceType, (int(self),)


class EditKind(_Named):
    """Whether an edit is a pad or a road, a stroke of a brush, or a removal of rocks and plants."""

    FLATTEN = 0
    BRUSH = 1
    CLEARING = 2


class WaterKind(_Named):
    """What water there is at a place."""

    NONE = 0
    SEA = 1
    LAKE = 2
    RIVER = 3


class Above(_Named):
    """What an altitude is measured from. The surface is the ground, or any water above it."""

    SURFACE = 0
    SEA = 1
    DATUM = 2
    GROUND = 3


class Rocks(_Named):
    """How boulders go into another simulator: the larger ones as convex hulls, all baked into the heights, or none."""

    HULLS = 0
    BAKED = 1
    NONE = 2


class Mobility(_Named):
    """What moves an object: nothing, its velocity alone, forces and contacts, or a walker's or a flyer's control."""

    FIXED = 0
    KINEMATIC = 1
    DYNAMIC = 2
    WALKER = 3
    FLYER = 4


class Form(_Named):
    """An object's collision shape."""

    SPHERE = 0
    BOX = 1
    CAPSULE = 2
    CYLINDER = 4
    HULL = 5
    MESH = 6
    COMPOUND = 7


class Medium(_Named):
    """Where an engine works."""

    ANY = 0
    AIR = 1
    WATER = 2


class JointKind(_Named):
    """How a joint lets its second object move."""

    FIXED = 0
    HINGE = 1
    BALL = 2
    SLIDER = 3
    SPRING = 4


class Footing(_Named):
    """Whether a walker is off the ground, standing, sliding down a slope that is too steep, or swimming."""

    NONE = 0
    STANDING = 1
    SLIDING = 2
    SWIMMING = 3


class ClientEventKind(_Named):
    """What a `ClientEvent` reports.

    The client has joined or rejoined (CONNECTED), lost its connection and is trying again (INTERRUPTED), or given up
    (ENDED). The server has put the player somewhere (PLACED), moved it back (CORRECTED), finished a request (ANSWERED)
    or sent bytes from its game (MESSAGE).
    """

    CONNECTED = 0
    INTERRUPTED = 1
    ENDED = 2
    PLACED = 3
    CORRECTED = 4
    ANSWERED = 5
    MESSAGE = 6


class PlayerEventKind(_Named):
    """What a `PlayerEvent` reports. LANDED ends a jump or a fall."""

    JOINED = 0
    LEFT = 1
    MESSAGE = 2
    LANDED = 3


class RequestKind(_Named):
    """What a `Request` asks for. Each is named for the method of `Client`, but TRAVEL is `go_to`."""

    ADD = 0
    CHANGE = 1
    REMOVE = 2
    FLATTEN = 3
    BRUSH = 4
    CLEAR = 5
    UNDO = 6
    TRAVEL = 7
    DRIVE = 8
    RIDE = 9
    ALIGHT = 10
    DOCK = 11
    UNDOCK = 12
