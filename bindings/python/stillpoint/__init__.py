"""Real-size planets for simulation: terrain, sensors and physics, with the same ground on every machine.

    >>> import stillpoint as sp
    >>> world = sp.World.open("moon")
    >>> site = world.site(-89.45, -137.3)
    >>> sweep = site.scan(sp.Lidar.spinning(), sp.pose_at([0, 0, 2]))

Lengths are in meters, times in seconds, masses in kilograms and angles in degrees. Latitude comes before longitude, and
a quaternion is x, y, z, w.
"""

from . import _core
from ._client import Batch, Client, ClientEvent
from ._content import Material, ScatterRule
from ._edits import Edit, Stroke
from ._enums import (
    Above,
    ClientEventKind,
    EditKind,
    Footing,
    Form,
    JointKind,
    Medium,
    Mobility,
    PlayerEventKind,
    RequestKind,
    Rocks,
    ScatterKind,
    SurfaceType,
    WaterKind,
    What,
)
from ._errors import NotFoundError, PendingError
from ._game import Abilities, PlayerEvent, PlayerMove, Request, RequestResult, Tick
from ._ground import Body, Ground
from ._models import CollisionMesh, ModelPart, ScatterModel, scatter_model
from ._objects import Contact, Frame, Motion, Neighbor, Object, ObjectId, ObjectState
from ._parts import Engine, Light, Part, Wheel, Wing
from ._physics import Joint, JointId, JointState, Orbit, PathPoint, WheelState
from ._results import (
    Boulders,
    Craters,
    GroundHits,
    Hits,
    Location,
    Picture,
    Reach,
    Scan,
    Scatter,
    Surface,
    Water,
    WorldHits,
)
from ._sensors import Lidar, Pinhole, camera_pose, pose_at
from ._server import Server, add_token, revoke_token
from ._site import Site
from ._terrain import Hull, SiteMap, Tile, TileStream
from ._world import World

__version__: str = _core.version

__all__ = [
    "Abilities",
    "Above",
    "Batch",
    "Body",
    "Boulders",
    "Client",
    "ClientEvent",
    "ClientEventKind",
    "CollisionMesh",
    "Contact",
    "Craters",
    "Edit",
    "EditKind",
    "Engine",
    "Footing",
    "Form",
    "Frame",
    "Ground",
    "GroundHits",
    "Hits",
    "Hull",
    "Joint",
    "JointId",
    "JointKind",
    "JointState",
    "Lidar",
    "Light",
    "Location",
    "Material",
    "Medium",
    "Mobility",
    "ModelPart",
    "Motion",
    "Neighbor",
    "NotFoundError",
    "Object",
    "ObjectId",
    "ObjectState",
    "Orbit",
    "Part",
    "PathPoint",
    "PendingError",
    "Picture",
    "Pinhole",
    "PlayerEvent",
    "PlayerEventKind",
    "PlayerMove",
    "Reach",
    "Request",
    "RequestKind",
    "RequestResult",
    "Rocks",
    "Scan",
    "Scatter",
    "ScatterKind",
    "ScatterModel",
    "ScatterRule",
    "Server",
    "Site",
    "SiteMap",
    "Stroke",
    "Surface",
    "SurfaceType",
    "Tick",
    "Tile",
    "TileStream",
    "Water",
    "WaterKind",
    "What",
    "Wheel",
    "WheelState",
    "Wing",
    "World",
    "WorldHits",
    "add_token",
    "camera_pose",
    "pose_at",
    "revoke_token",
    "scatter_model",
]

# Pickles and tracebacks then use the public names, whichever file a class is in.
for _name in __all__:
    globals()[_name].__module__ = __name__
