"""What a server tells its game, and asks it."""

from dataclasses import dataclass
from typing import Any

from ._arrays import ArrayLike
from ._edits import Heights, Stroke, brush_fields, clearing_fields, flatten_fields, stroke_of
from ._enums import PlayerEventKind, RequestKind, SurfaceType
from ._objects import Contact, Motion, Object, ObjectId
from ._world import World


@dataclass(frozen=True)
class Abilities:
    """How a server lets a player move. The fields are the keys of the same names in a world file's `[server]` table."""

    speed_limit: float | None = None
    jump_speed: float = 6.0
    jetpack: float = 0.0
    flying: bool = False
    no_clip: bool = False


@dataclass(eq=False, slots=True)
class Request:
    """One thing that a client or an HTTP request asks for. A game may change its fields.

    Attributes:
        account: The name of the sender's token, or of the player on a server that has no tokens.
        player: None for an HTTP request.
        target: The object that is to be changed, removed, entered, left or docked to.
        object: What is to be added, what `target` is to become, or what is to be removed. Its `owner` counts too.
        edit: The edit to undo.
        motion: Where the player is to travel to, or to sit or alight on the axes of `target`.
        refusal: Why the request is refused. It starts as the verdict of the world's rules, and is empty if they allow
            the request.
        at: This and the later fields describe an edit, as the arguments of `World.flatten`, `brush` and `clear` do.
    """

    kind: RequestKind
    account: str
    admin: bool
    player: ObjectId | None
    target: ObjectId | None
    object: Object
    edit: int
    motion: Motion
    refusal: str
    at: ArrayLike = ()
    radius: float = 0
    falloff: float = 0
    height: Heights = None
    amount: float = 0
    smooth: float = 0
    surface: SurfaceType | str | None = None
    color: ArrayLike | None = None
    instance: int = 0
    body: int = 0


@dataclass(frozen=True, eq=False)
class RequestResult:
    """What has become of a request that the game allowed.

    Attributes:
        status: An HTTP status, which is 200 once the change is saved. With any other, the change was not made.
        object: The object that was added.
        stroke: The edit that was made, and what a brush has moved.
    """

    request: Request
    status: int
    object: ObjectId | None
    stroke: Stroke


@dataclass(eq=False, slots=True)
class PlayerMove:
    """A move from `start` that a client claims. A game may change `to` and `refusal`, as in a `Request`."""

    player: ObjectId
    start: Motion
    to: Motion
    carrier: ObjectId | None
    refusal: str


@dataclass(frozen=True)
class PlayerEvent:
    """What a player has done.

    Attributes:
        data: A message's bytes.
        height: How far a player who has landed has come down from its highest point.
        object: What it has landed on, or None for the ground, a rock or `water`.
    """

    kind: PlayerEventKind
    player: ObjectId
    name: str
    data: bytes
    height: float
    object: ObjectId | None
    water: bool


@dataclass(frozen=True, eq=False)
class Tick:
    """The events since the previous tick, and its duration."""

    seconds: float
    events: list[PlayerEvent]
    contacts: list[Contact]
    results: list[RequestResult]


_EDIT_KEYS = {RequestKind.FLATTEN: "flatten", RequestKind.BRUSH: "brush", RequestKind.CLEAR: "clearing"}


def request_of(fields: dict[str, Any]) -> Request:
    """Converts a request of the extension module."""
    edit = dict(fields.get(_EDIT_KEYS.get(fields["kind"], ""), {}))
    if "where" in edit:
        edit["at"] = edit.pop("where")
    if "path" in edit:
        path = edit.pop("path")
        heights = [point["height"] for point in path]
        edit.update(at=[point["where"] for point in path], height=heights if set(heights) - {None} else None)
    return Request(**{key: value for key, value in fields.items() if key not in _EDIT_KEYS.values()}, **edit)


def request_fields(world: World, request: Request) -> dict[str, Any]:
    """Returns a request as the extension module takes it."""
    own = {key: getattr(request, key) for key in ("account", "admin", "player", "target", "object", "edit", "motion")}
    own["refusal"] = request.refusal
    if request.kind not in _EDIT_KEYS or request.refusal:
        return own
    ground, at, radius = world.ground(request.body)._core, request.at, request.radius
    if request.kind == RequestKind.FLATTEN:
        edit = flatten_fields(ground, at, radius, request.falloff, request.height, request.surface, request.color)
    elif request.kind == RequestKind.BRUSH:
        edit = brush_fields(ground, at, radius, request.amount, request.smooth, request.surface, request.color)
    else:
        edit = clearing_fields(at, radius, request.instance)
    return {**own, _EDIT_KEYS[request.kind]: {**edit, "body": request.body}}


def tick_of(world: World, fields: dict[str, Any]) -> Tick:
    """Converts a tick of the extension module."""
    results = []
    for result in fields["results"]:
        request = request_of(result["request"])
        stroke = stroke_of(world.ground(request.body)._core, result["stroke"])
        results.append(RequestResult(request, result["status"], result["object"], stroke))
    return Tick(fields["seconds"], fields["events"], fields["contacts"], results)
