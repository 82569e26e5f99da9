"""Edits of the ground: their descriptions, and their arguments as the extension module takes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import ArrayLike, Floats, real
from ._enums import EditKind, SurfaceType
from ._results import Location

Heights = ArrayLike | Sequence[float | None] | None


@dataclass(frozen=True, eq=False)
class Edit:
    """An edit that has been made. Its fields are the arguments of `World.flatten`, `World.brush` or `World.clear`.

    Attributes:
        path: A latitude, a longitude and a height for each point. Only a pad or a road has heights.
    """

    id: int
    kind: EditKind
    path: Floats
    radius: float
    falloff: float
    amount: float
    smooth: float
    surface: SurfaceType | None
    color: NDArray[np.float32] | None


@dataclass(frozen=True)
class Stroke:
    """What a stroke of a brush does.

    Attributes:
        edit: The id for `World.undo`.
        removed: The cubic meters that it dug away, by the name of each material that it dug any of.
        added: The same, for what it heaped.
    """

    edit: int
    removed: dict[str, float]
    added: dict[str, float]


def volumes_by_name(ground: _core.Ground, volumes: Floats) -> dict[str, float]:
    """Names the volumes that are not zero."""
    pairs = zip(ground.materials(), volumes.tolist(), strict=False)
    return {material.name: volume for material, volume in pairs if volume}


def stroke_of(ground: _core.Ground, fields: dict[str, Any]) -> Stroke:
    """Converts a stroke of the extension module."""
    return Stroke(fields["edit"], volumes_by_name(ground, fields["removed"]), volumes_by_name(ground, fields["added"]))


def _material(ground: _core.Ground, surface: object) -> object:
    if not isinstance(surface, str):
        return surface
    own = {material.name: material.type for material in ground.materials()}
    if surface in own or len(own) == len(SurfaceType):
        return own.get(surface, surface)
    raise ValueError(f"{surface!r} is not a material: give one of {', '.join(map(repr, own))}")


def _places(at: ArrayLike) -> Floats:
    if isinstance(at, Location):
        at = np.stack([at.lat, at.lon], axis=-1)
    places = np.atleast_2d(real(at, "at"))
    if places.ndim != 2 or places.shape[1] != 2:
        raise ValueError(
            f"'at' has the shape {places.shape}: give places as a latitude and a longitude, with no height"
        )
    return places


def _place(at: ArrayLike) -> Floats:
    places = _places(at)
    if len(places) != 1:
        raise ValueError(f"'at' has {len(places)} places: give one latitude and one longitude")
    return places.reshape(2)


def flatten_fields(
    ground: _core.Ground,
    at: ArrayLike,
    radius: float,
    falloff: float | None,
    height: Heights,
    surface: object,
    color: object,
) -> dict[str, Any]:
    """Returns a pad or a road, without its body."""
    places = _places(at)
    heights: list[float | None] = [None] * len(places)
    if isinstance(height, list | tuple) and len(height) == len(places):
        heights = [None if own is None else float(real(own, "height")) for own in height]
    elif height is not None:
        heights = np.broadcast_to(real(height, "height"), len(places)).tolist()
    return {
        "path": [{"where": where, "height": own} for where, own in zip(places, heights, strict=True)],
        "radius": radius,
        "falloff": radius if falloff is None else falloff,
        "surface": _material(ground, surface),
        "color": color,
    }


def brush_fields(
    ground: _core.Ground, at: ArrayLike, radius: float, amount: float, smooth: float, surface: object, color: object
) -> dict[str, Any]:
    """Returns a brush, without its body."""
    return {
        "where": _place(at),
        "radius": radius,
        "amount": amount,
        "smooth": smooth,
        "surface": _material(ground, surface),
        "color": color,
    }


def clearing_fields(at: ArrayLike, radius: float, instance: int) -> dict[str, Any]:
    """Returns a clearing, without its body."""
    return {"where": _place(at), "radius": radius, "instance": instance}
