"""Serves a world, with a game's own rules."""

import json
import logging
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from . import _core
from ._arrays import ArrayLike, FilePath, path_bytes
from ._game import Abilities, PlayerMove, Request, Tick, request_fields, request_of, tick_of
from ._objects import Frame, ObjectId
from ._world import World

_logger = logging.getLogger("stillpoint.server")


def add_token(database: FilePath, name: str, *, admin: bool = False) -> str:
    """Returns a new token of a saved world, even while it is being served. It creates the file if there is none."""
    return _core.add_token(path_bytes(database), name, admin)


def revoke_token(database: FilePath, name: str) -> None:
    """Revokes the token of a name, which disconnects its players."""
    _core.revoke_token(path_bytes(database), name)


class Server:
    """Runs the same server as `stillpoint serve`, whose options these are. Close it, or use it in a `with` block.

    Any thread may use it. Its log goes to the logger `stillpoint.server`.
    """

    def __init__(
        self,
        file_or_preset: FilePath,
        *,
        database: FilePath | None = None,
        listen: str = "127.0.0.1:7420",
        public_url: str = "",
        allowed_origins: Sequence[str] = (),
        certificate: FilePath | None = None,
        key: FilePath | None = None,
        no_tls: bool = False,
        accept_new_ground: bool = False,
        bandwidth: float | None = None,
    ) -> None:
        files = {"database": database, "certificate": certificate, "key": key}
        options = {
            "listen": listen,
            "public_url": public_url,
            "allowed_origins": [allowed_origins] if isinstance(allowed_origins, str) else allowed_origins,
            "no_tls": no_tls,
            "accept_new_ground": accept_new_ground,
            "bandwidth": bandwidth,
            **{name: path_bytes(path or "") for name, path in files.items()},
        }
        self._core = _core.serve(path_bytes(file_or_preset), options)
        self._url = self._core.url()
        self._world = World(self._core.world(), str(file_or_preset))

    def close(self) -> None:
        """Stops the server, and frees its port and its saved world once `run` has returned."""
        self._core.close()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *exception: Any) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Server cannot be pickled")

    def __repr__(self) -> str:
        return f"<stillpoint.Server at {self._url!r}>"

    @property
    def url(self) -> str:
        """The server's URL, with the port that it is bound to."""
        return self._url

    @property
    def world(self) -> World:
        """The authoritative world. Changes to it reach the clients and are saved. Do not call its `advance`."""
        return self._world

    def run(
        self,
        on_tick: Callable[[Tick], object] | None = None,
        *,
        on_request: Callable[[Request], object] | None = None,
        on_move: Callable[[PlayerMove], object] | None = None,
    ) -> None:
        """Serves until `stop` is called, and then saves the world. So it does after an exception, such as Ctrl-C's.

        Args:
            on_tick: Is called 20 times a second, after the physics.
            on_request: Is called for each request, and decides on it by changing its fields.
            on_move: Does the same for each move of a player.
        """

        def tick(fields: dict[str, Any]) -> None:
            self._write_log()
            if on_tick:
                on_tick(tick_of(self._world, fields))

        def decide_request(fields: dict[str, Any]) -> dict[str, Any]:
            request = request_of(fields)
            if on_request:
                on_request(request)
            return request_fields(self._world, request)

        def decide_move(move: PlayerMove) -> PlayerMove:
            if on_move:
                on_move(move)
            return move

        try:
            self._core.run(tick, decide_request if on_request else None, decide_move if on_move else None)
        finally:
            self._write_log()

    def stop(self) -> None:
        """Makes `run` return."""
        self._core.stop()

    def send(self, player: ObjectId, data: bytes) -> None:
        """Sends up to 1 MiB to a player. It is dropped if the player is not connected."""
        self._core.send(player, data)

    def send_near(self, center: ArrayLike, radius: float, data: bytes, frame: Frame | None = None) -> None:
        """Sends a message to every player within `radius` meters of a position."""
        self._core.send_near(center, radius, data, frame or Frame())

    def push(self, player: ObjectId, velocity: ArrayLike) -> None:
        """Adds a velocity to a player's, on the axes of its frame."""
        self._core.push(player, velocity)

    def abilities(self, player: ObjectId) -> Abilities:
        """Returns how a player may move."""
        return self._core.abilities(player)

    def set_abilities(self, player: ObjectId, abilities: Abilities) -> None:
        """Replaces the abilities that the world file gives a player, until it leaves."""
        self._core.set_abilities(player, abilities)

    def driver(self, vehicle: ObjectId) -> ObjectId | None:
        """Returns the player who drives a vehicle."""
        return self._core.driver(vehicle)

    def carrier(self, player: ObjectId) -> ObjectId | None:
        """Returns the object in which a player has a seat, or on which it rides."""
        return self._core.carrier(player)

    def set_team(self, account: str, team: str) -> None:
        """Puts an account in a team, or in none for an empty name. This is saved, and overrides the world file."""
        self._core.set_team(account, team)

    def team(self, account: str) -> str:
        """Returns the name of an account's team, which is empty if it has none."""
        return self._core.team(account)

    def set_owner(self, id: ObjectId, owner: str) -> None:
        """Gives an object to an account, to a team as `team/NAME`, or to no one."""
        self._core.set_owner(id, owner)

    def _write_log(self) -> None:
        for line in self._core.take_log():
            _logger.log(getattr(logging, json.loads(line)["level"].upper()), "%s", line.rstrip())
