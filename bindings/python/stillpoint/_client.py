"""Joins a server's world."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import ArrayLike, FilePath, Floats, path_bytes
from ._edits import Heights, brush_fields, clearing_fields, flatten_fields
from ._enums import ClientEventKind, SurfaceType
from ._game import Abilities
from ._objects import Contact, Motion, Object, ObjectId
from ._world import World


@dataclass(frozen=True)
class ClientEvent:
    """A change in the connection, or a message from the server.

    Attributes:
        data: A message's bytes, the reason for a disconnection, or the error of a failed request.
        request: In an `ANSWERED` event, the number that the request returned.
        status: Its HTTP status: 200 once the change is saved, 503 if the client was not connected, or 0 if the
            connection was lost and the change may or may not have been made.
        object: The object that `add` created.
        edit: The edit that `flatten`, `brush` or `clear` created.
        removed: The cubic meters that the brush dug, for each of `Ground.materials`. `added` is what it heaped.
        objects: For a batch that has succeeded, the object of each change. `edits` has its edit, or zero.
    """

    kind: ClientEventKind
    data: bytes
    request: int
    status: int
    object: ObjectId | None
    edit: int
    removed: Floats = field(compare=False)
    added: Floats = field(compare=False)
    objects: list[ObjectId | None] = field(compare=False)
    edits: NDArray[np.uint64] = field(compare=False)

    @property
    def text(self) -> str:
        """The `data` as text."""
        return self.data.decode(errors="replace")


@dataclass
class Batch:
    """What `Client.batch` gives. Once its block has ended, `request` is the number of the batch's request."""

    request: int = 0


class Client:
    """Joins a server's world as a player, and keeps a replica of that world. Close it, or use it in a `with` block.

    The client receives only during `update`. Each request returns a number, and `update` later returns one `ANSWERED`
    event that has it.

    Args:
        url: The server's URL, or those of several servers of one world, separated by commas.
        token: The access token, if the server needs one.
        name: The player's name. The default is the token's, or a guest's.
        flies: Whether the player is a flyer instead of a walker.
        authorities: A PEM file of the certificate authorities to trust. The default is that of the `ssl` module.
        cache: A folder that keeps up to 1 GiB of the server's files between runs.
    """

    def __init__(
        self,
        url: str,
        *,
        token: str = "",
        name: str = "",
        flies: bool = False,
        authorities: FilePath | None = None,
        cache: FilePath | None = None,
    ) -> None:
        # The wheel's own OpenSSL would look for authorities where the system that built it keeps them.
        trusted = authorities or ssl.get_default_verify_paths().cafile or ""
        files = {"authorities": path_bytes(trusted), "cache": path_bytes(cache or "")}
        self._url = url
        self._core = _core.connect(url, {"token": token, "name": name, "flies": flies, **files})
        self._world = World(self._core.world(), url)

    def close(self) -> None:
        """Leaves the server. The replica stays as it is."""
        self._core.close()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: Any) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Client cannot be pickled: make one in each process")

    def __repr__(self) -> str:
        return f"<stillpoint.Client of {self._url!r}, {'connected' if self.connected else 'not connected'}>"

    @property
    def world(self) -> World:
        """The replica, which has the server's ground and clock, and the objects near the player.

        A query raises `PendingError` until the edits and the elevation data that it needs have arrived. Only the
        player's own motion goes from the replica to the server: make other changes with the client's requests.
        """
        return self._world

    @property
    def player(self) -> ObjectId:
        """The player's object. Move it with the replica's `set_control` or `set_motion`."""
        return self._core.player()

    @property
    def vehicle(self) -> ObjectId | None:
        """The object in which the player has a seat."""
        return self._core.vehicle()

    @property
    def abilities(self) -> Abilities:
        """How the server lets the player move."""
        return self._core.abilities()

    @property
    def connected(self) -> bool:
        """False while the client is reconnecting, and after the connection has ended."""
        return self._core.is_connected()

    def update(self, seconds: float) -> list[ClientEvent]:
        """Exchanges messages with the server, and advances the replica. Returns the events since the previous call.

        It never waits for the network. Call it in place of `World.advance`, and at least every few seconds.
        """
        return self._core.update(seconds)

    def contacts(self) -> list[Contact]:
        """Returns the contacts that began or ended in the most recent `update`."""
        return self._core.contacts()

    def go_to(self, place: str | Motion) -> int:
        """Asks the server to move the player to a viewpoint of this name, or to a motion's position and rotation."""
        return self._core.go_to_viewpoint(place) if isinstance(place, str) else self._core.go_to(place)

    def add(self, object: Object) -> int:
        """Asks the server to add an object. The answer may come before the object is in the replica."""
        return self._core.add(object)

    def remove(self, id: ObjectId) -> int:
        """Asks the server to remove an object."""
        return self._core.remove(id)

    def set_motion(self, id: ObjectId, motion: Motion) -> int:
        """Asks the server to teleport an object."""
        return self._core.set_motion(id, motion)

    def set_data(self, id: ObjectId, data: bytes) -> int:
        """Asks the server to replace an object's `data`."""
        return self._core.set_data(id, data)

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
        """Asks the server to level a pad or a road. The arguments are those of `World.flatten`."""
        ground = self._world.ground(body)
        return self._core.flatten(
            {**flatten_fields(ground._core, at, radius, falloff, height, surface, color), "body": ground._index}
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
    ) -> int:
        """Asks the server to dig, heap, smooth or paint. The arguments are those of `World.brush`."""
        ground = self._world.ground(body)
        return self._core.brush(
            {**brush_fields(ground._core, at, radius, amount, smooth, surface, color), "body": ground._index}
        )

    def clear(self, at: ArrayLike, radius: float = 0, *, instance: int = 0, body: int | str = 0) -> int:
        """Asks the server to remove rocks or plants. The arguments are those of `World.clear`."""
        return self._core.clear({**clearing_fields(at, radius, instance), "body": self._world._index(body)})

    def undo(self, edit: int) -> int:
        """Asks the server to revert an edit."""
        return self._core.undo(edit)

    @contextmanager
    def batch(self) -> Iterator[Batch]:
        """Makes the changes in a `with` block one request, which succeeds or fails as a whole.

        Nothing is sent if the block raises an exception.
        """
        batch = Batch()
        self._core.begin_batch()
        try:
            yield batch
        except BaseException:
            self._core.cancel_batch()
            raise
        batch.request = self._core.end_batch()

    def drive(self, vehicle: ObjectId) -> int:
        """Asks for the driver's seat. Once it is the client's `vehicle`, steer it with the replica's `set_control`."""
        return self._core.drive(vehicle)

    def ride(self, vehicle: ObjectId) -> int:
        """Asks for a passenger's seat."""
        return self._core.ride(vehicle)

    def alight(self) -> int:
        """Asks to leave the seat."""
        return self._core.alight()

    def dock(self, other: ObjectId) -> int:
        """Asks to join the vehicle that the player drives to an object that is within a meter of it."""
        return self._core.dock(other)

    def undock(self, other: ObjectId) -> int:
        """Asks to part the vehicle that the player drives from an object."""
        return self._core.undock(other)

    def send(self, data: bytes) -> None:
        """Sends up to 1 MiB to the server's game. It is dropped if the client is not connected."""
        self._core.send(data)

    def model_file(self, model: str, name: str = "") -> bytes | None:
        """Returns the glTF file of an object's `model`, or a file that it refers to. It is None until it arrives."""
        return self._core.model_file(model, name)
