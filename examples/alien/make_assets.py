"""Writes the models, the textures and the stamp of alien.toml beside this file. It needs NumPy and Pillow."""

import json
import struct
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Floats = NDArray[np.float64]
HERE = Path(__file__).parent
SIDE = 256
random = np.random.default_rng(7)


class Part(NamedTuple):
    """Triangles of one material, with y up. The colors are linear, and there is one for each vertex."""

    points: Floats
    colors: Floats
    triangles: NDArray[np.int64]
    glow: tuple[float, float, float] = (0, 0, 0)
    roughness: float = 0.8
    smooth: bool = True


def lathe(
    profile: list[tuple[float, float]], colors: list[tuple[float, float, float]], sides: int, **material: Any
) -> Part:
    """Turns pairs of a radius and a height around the y axis. The colors are spread along the profile."""
    radius, height = np.array(profile).T[:, :, None]
    angle = np.arange(sides) * 2 * np.pi / sides
    points = np.stack(np.broadcast_arrays(radius * np.cos(angle), height, -radius * np.sin(angle)), axis=-1)
    along = np.linspace(0, len(colors) - 1, len(profile))
    ramp = np.stack([np.interp(along, range(len(colors)), channel) for channel in np.array(colors).T], axis=-1)
    shades = ramp[:, None] * random.uniform(0.8, 1.1, (1, sides, 1))
    here = np.arange((len(profile) - 1) * sides).reshape(-1, sides)
    beside = np.roll(here, -1, axis=1)
    triangles = np.stack([here, beside, beside + sides, here, beside + sides, here + sides], axis=-1)
    return Part(points.reshape(-1, 3), shades.reshape(-1, 3), triangles.reshape(-1, 3), **material)


def bent(parts: list[Part], lean: float, heading: float, size: float, foot: float = 0) -> list[Part]:
    """Bends parts toward a heading, scales them, and moves their foot that way."""
    way = np.array([np.cos(heading), 0, np.sin(heading)])
    return [
        part._replace(points=(part.points + way * lean * part.points[:, 1:2] ** 2) * size + way * foot)
        for part in parts
    ]


def normals_of(part: Part) -> Floats:
    """Returns the mean of the normals of the triangles around each vertex."""
    first, second, third = part.points[part.triangles.T]
    normals = np.full_like(part.points, 1e-12)
    np.add.at(normals, part.triangles, np.cross(second - first, third - first)[:, None])
    return np.asarray(normals / np.linalg.norm(normals, axis=1, keepdims=True))


def write_glb(name: str, parts: list[Part]) -> None:
    """Writes a binary glTF file."""
    buffer = bytearray()
    file: dict[str, Any] = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}]}
    file.update(meshes=[{"primitives": []}], materials=[], accessors=[], bufferViews=[])

    def accessor(values: NDArray[Any]) -> int:
        vectors = values.ndim == 2
        values = values.astype("<f4" if vectors else "<u4")
        index = len(file["accessors"])
        file["bufferViews"].append({"buffer": 0, "byteOffset": len(buffer), "byteLength": values.nbytes})
        kind = {"type": "VEC3", "componentType": 5126, "min": values.min(0).tolist(), "max": values.max(0).tolist()}
        file["accessors"].append(
            {
                "bufferView": index,
                "count": len(values),
                **(kind if vectors else {"type": "SCALAR", "componentType": 5125}),
            }
        )
        buffer.extend(values.tobytes())
        return index

    for look in sorted({part[3:] for part in parts}):
        same = [part for part in parts if part[3:] == look]
        starts = np.cumsum([0] + [len(part.points) for part in same[:-1]])
        triangles = np.concatenate([part.triangles + start for part, start in zip(same, starts, strict=True)])
        joined = same[0]._replace(points=np.concatenate([part.points for part in same]), triangles=triangles)
        attributes = {
            "POSITION": accessor(joined.points),
            "COLOR_0": accessor(np.concatenate([part.colors for part in same]).clip(0, 1)),
        }
        if joined.smooth:
            attributes["NORMAL"] = accessor(normals_of(joined))
        file["meshes"][0]["primitives"].append(
            {"attributes": attributes, "indices": accessor(triangles.ravel()), "material": len(file["materials"])}
        )
        file["materials"].append(
            {
                "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": joined.roughness},
                "emissiveFactor": joined.glow,
            }
        )
    file["buffers"] = [{"byteLength": len(buffer)}]
    text = json.dumps(file, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(buffer), len(text), b"JSON")
    (HERE / name).write_bytes(header + text + struct.pack("<I4s", len(buffer), b"BIN") + buffer)


def parasol(width: float, dome: float, color: tuple[float, float, float]) -> list[Part]:
    """Returns a tree that is shaped like a mushroom, 1 m high, with glowing gills."""
    rim = 1 - dome
    stem = [(0.075, -0.05), (0.045, 0.04), (0.028, 0.2), (0.02, 0.4), (0.018, 0.6), (0.022, rim - 0.06), (0.05, rim)]
    cap = [(width * np.cos(angle) ** 0.8, rim + dome * np.sin(angle)) for angle in np.linspace(0, 1.57, 7)]
    gills = [(0.02, rim - 0.04), (0.5 * width, rim + 0.01), (width, rim)]
    underside = lathe(gills, [(0.25, 0.1, 0.08), (0.7, 0.45, 0.25)], 44, glow=(0.1, 0.035, 0.01), smooth=False)
    ribs = np.repeat([1, 1, 0], 44)
    return [
        lathe(stem, [(0.07, 0.04, 0.08), (0.32, 0.27, 0.3), (0.5, 0.42, 0.36)], 10),
        lathe(cap, [(0.75, 0.45, 0.2), color, color, (0.1, 0.02, 0.06)], 22),
        underside._replace(
            points=underside.points - np.outer(np.arange(len(underside.points)) % 2 * ribs, [0, 0.02, 0])
        ),
    ]


def cluster(one: list[Part], count: int, lean: float, spread: float) -> list[Part]:
    """Returns a part, and smaller copies of it that lean away from it."""
    others = [
        bent(one, lean * random.uniform(0.4, 1), 2.4 * k, random.uniform(0.35, 0.8), spread) for k in range(count - 1)
    ]
    return sum(others, bent(one, 0.15 * lean, 1, 1))


def noise(falloff: float, side: int = SIDE) -> Floats:
    """Returns noise that tiles, with a deviation of 1. A larger `falloff` makes it smoother."""
    frequency = np.hypot(*np.meshgrid(np.fft.fftfreq(side), np.fft.fftfreq(side))) * side
    values = np.fft.ifft2(
        np.fft.fft2(random.normal(size=(side, side))) * (frequency > 2) / (frequency + 1) ** falloff
    ).real
    return np.asarray(values / values.std())


def cells(count: int) -> tuple[Floats, Floats, Floats]:
    """Returns cells that tile: the distances to a cell's center and to its border, and a shade for each cell."""
    pixels = np.indices((SIDE, SIDE)).transpose(1, 2, 0) / SIDE + 0.004 * np.stack([noise(1.6), noise(1.6)], axis=-1)
    distances = np.linalg.norm((pixels[:, :, None] - random.random((count, 2)) + 0.5) % 1 - 0.5, axis=-1) * count**0.5
    nearest = np.sort(distances, axis=-1)
    return nearest[..., 0], nearest[..., 1] - nearest[..., 0], random.normal(size=count)[distances.argmin(axis=-1)]


def write_material(
    name: str, relief: Floats, low: tuple[int, int, int], high: tuple[int, int, int], depth: float
) -> None:
    """Writes a texture whose color follows a relief from 0 to 1, and the relief's normal map."""
    color = np.array(low) + relief.clip(0, 1)[..., None] * (np.array(high) - low)
    Image.fromarray(color.astype(np.uint8)).save(HERE / f"{name}.jpg", quality=90)
    # The green of a normal map points to the top of the picture.
    right, down = ((np.roll(relief, -1, axis) - np.roll(relief, 1, axis)) * depth for axis in (1, 0))
    normal = np.stack([-right, down, np.ones_like(right)], axis=-1)
    normal /= np.linalg.norm(normal, axis=-1, keepdims=True)
    Image.fromarray((128 + 127 * normal).astype(np.uint8)).save(HERE / f"{name}-normal.jpg", quality=90, subsampling=0)


def main() -> None:
    """Writes every file."""
    write_glb("parasol1.glb", bent(parasol(0.4, 0.13, (0.5, 0.07, 0.04)), 0.08, 0, 1))
    write_glb("parasol2.glb", cluster(parasol(0.2, 0.2, (0.3, 0.04, 0.2)), 3, 0.4, 0.04))
    write_glb("parasol3.glb", cluster(parasol(0.3, 0.07, (0.6, 0.2, 0.03)), 2, 0.5, 0.05))
    tube = lathe(
        [(0.04, -0.05), (0.025, 0.3), (0.03, 0.6), (0.06, 0.85), (0.05, 0.95), (0, 1)],
        [(0.02, 0.08, 0.1), (0.05, 0.3, 0.3), (0.5, 0.75, 0.4)],
        6,
    )
    write_glb("tubes.glb", cluster([tube], 9, 0.8, 0.08))
    prism = lathe(
        [(0.1, -0.2), (0.13, 0.75), (0, 1)],
        [(0.02, 0.1, 0.35), (0.35, 0.8, 0.95)],
        6,
        glow=(0.01, 0.12, 0.22),
        roughness=0.15,
        smooth=False,
    )
    write_glb("crystal.glb", cluster([prism], 7, 0.9, 0.12))

    distance, border, shade = cells(220)
    write_material("moss", 0.75 - 0.7 * distance**2 + 0.09 * shade + 0.1 * noise(0.7), (56, 72, 88), (84, 128, 122), 3)
    distance, border, shade = cells(28)
    write_material(
        "basalt", np.minimum(border * 9, 1) * (0.65 + 0.09 * shade + 0.07 * noise(1)), (34, 26, 30), (104, 92, 100), 3
    )

    # A crater with a central peak. The level of its corners is 0.6.
    radius = np.hypot(*(np.mgrid[:128, :128] / 63.5 - 1)) * (1 + 0.025 * noise(2.2, 128))
    crater = np.interp(radius, [0, 0.1, 0.3, 0.42, 0.5, 0.62, 0.9], [0.4, 0.12, 0.1, 0.5, 0.97, 0.72, 0.6])
    Image.fromarray((65535 * crater).astype(np.uint16)).save(HERE / "crater.png")


if __name__ == "__main__":
    main()
