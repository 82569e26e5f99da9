"""The materials and the scatter rules of a world file."""

from dataclasses import dataclass

from ._enums import ScatterKind, SurfaceType


@dataclass(frozen=True)
class Material:
    """One of the built-in materials, or a `[[material]]` of the world file.

    Attributes:
        type: Its number, which `Ground.surface` reports.
        pattern: The built-in material whose fine pattern it is drawn with.
        texture: This and `normal_map` are paths as the file gives them, or empty.
        texture_size: The width of one repeat of the textures.
        data: The text that the world file gives for your own use.
    """

    name: str
    type: SurfaceType
    pattern: SurfaceType
    friction: float
    texture: str
    normal_map: str
    texture_size: float
    data: str


@dataclass(frozen=True)
class ScatterRule:
    """A `[[body.scatter]]` entry of the world file.

    Attributes:
        models: For the kind `MODEL`, the path of each variant.
        unit_height: Whether an instance's scale is for its model once that is scaled to a height of 1.
    """

    name: str
    kind: ScatterKind
    models: list[str]
    unit_height: bool
