"""Measures how far the ground of MuJoCo exports is from Stillpoint's exact rays, at seeded random places.

The figure for a place is the 99th percentile of its rays' errors.

Usage: python bench/mujoco_ground.py WORLD [RESOLUTION]
"""

import sys
import tempfile
from pathlib import Path

import mujoco
import numpy as np
import stillpoint as sp

PLACES, RAYS, EXTENT = 30, 5000, 20


def main(name: str, resolution: str = "0.1") -> None:
    world, random = sp.World.open(name), np.random.default_rng(1)
    found: dict[str, list[float]] = {"with stones": [], "without stones": []}
    down, geom = np.array([0, 0, -1.0]), np.zeros(1, np.int32)
    for _ in range(PLACES):
        site = world.site(np.degrees(np.arcsin(random.uniform(-1, 1))), random.uniform(-180, 180))
        with tempfile.TemporaryDirectory() as folder:
            site.export(Path(folder) / "site.xml", EXTENT, float(resolution))
            model = mujoco.MjModel.from_xml_path(f"{folder}/site.xml")
        data = mujoco.MjData(model)
        mujoco.mj_forward(model, data)
        origins = random.uniform([-EXTENT / 2, -EXTENT / 2, 50], [EXTENT / 2, EXTENT / 2, 50], (RAYS, 3))
        theirs = [mujoco.mj_ray(model, data, origin, down, None, 1, -1, geom) for origin in origins]
        error = np.percentile(np.abs(site.cast(origins, down).distance - theirs), 99)
        found["without stones" if site.boulders(EXTENT, 0.2).scatter.all() else "with stones"].append(100 * error)
    for kind, errors in found.items():
        if errors:
            print(f"{len(errors)} places {kind}: median {np.median(errors):.2f} cm, worst {max(errors):.2f} cm")


if __name__ == "__main__":
    main(*sys.argv[1:])
