"""Triangles for other renderers and physics engines."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Floats
from ._enums import ScatterKind
from ._results import Arrays


@dataclass(frozen=True, repr=False, eq=False)
class CollisionMesh(Arrays):
    """A grid of triangles whose vertices are on the exact ground.

    Attributes:
        origin: The ground at the middle, in the body's frame.
        rotation: The quaternion from east, north and up there to the body's frame.
        vertices: Meters east, north and up from the origin, in `rows` of `columns` from the southwest corner.
        triangles: Indices of vertices, counterclockwise when seen from above.
        error: No part of the ground is farther than this from the triangles.
    """

    origin: Floats
    rotation: Floats
    columns: int
    rows: int
    vertices: NDArray[np.float32]
    triangles: NDArray[np.uint32]
    error: float


@dataclass(frozen=True, repr=False, eq=False)
class ModelPart(Arrays):
    """The triangles of a model that share one material.

    Attributes:
        colors: Linear RGB for each vertex, which multiplies the texture.
        texture: Rows of sRGB and alpha from the top, or None. The triangles have holes where alpha is below `cutoff`.
        tinted: Whether an instance's color multiplies the part's.
    """

    positions: NDArray[np.float32]
    normals: NDArray[np.float32]
    uvs: NDArray[np.float32]
    colors: NDArray[np.float32]
    triangles: NDArray[np.uint32]
    texture: NDArray[np.uint8] | None
    cutoff: float
    double_sided: bool
    tinted: bool


@dataclass(frozen=True, repr=False, eq=False)
class ScatterModel(Arrays):
    """The shape of a rock or a plant before an instance's scale, rotation and position, and its convex hull."""

    parts: list[ModelPart]
    hull_vertices: NDArray[np.float32]
    hull_triangles: NDArray[np.uint32]


def _part_of(fields: dict[str, Any]) -> ModelPart:
    side = fields.pop("texture_side")
    fields["texture"] = fields["texture"].reshape(-1, side, 4) if side else None
    fields["triangles"] = fields.pop("indices")
    for name, width in {"positions": 3, "normals": 3, "uvs": 2, "colors": 3, "triangles": 3}.items():
        fields[name] = fields[name].reshape(-1, width)
    return ModelPart(**fields)


def model_of(model: dict[str, Any]) -> ScatterModel:
    """Converts a model of the extension module."""
    parts = [_part_of(part) for part in model["parts"]]
    return ScatterModel(parts, model["hull_positions"].reshape(-1, 3), model["hull_indices"].reshape(-1, 3))


def scatter_model(kind: ScatterKind | str | int, variant: int) -> ScatterModel:
    """Returns the built-in model that pictures draw and rays meet for an instance of `Scatter`. Its z axis points up.

    `Ground.scatter_model` also has a world's own.
    """
    return model_of(_core.scatter_model(kind, variant))
