"""Plots a hazard map and an illumination map of a site near the Moon's south pole.

Usage: python polar_site.py [WORLD]
"""

import sys

import matplotlib.pyplot as plt
import numpy as np
import stillpoint as sp
from matplotlib.colors import ListedColormap
from numpy.typing import NDArray

LEG_SPAN = 4.0  # meters
MAX_SLOPE = 12.0  # degrees
MAX_ROUGHNESS = 0.12  # meters from the plane that the legs would stand on
MAX_ROCK = 0.25  # meters high


def hazards(site: sp.Site, ground: sp.SiteMap) -> NDArray[np.uint8]:
    """Returns 0 where a lander can stand, 1 where it is too steep, 2 where it is too rough, and 3 beside a rock."""
    classes = np.where(ground.roughness > MAX_ROUGHNESS, 2, ground.slope > MAX_SLOPE).astype(np.uint8)
    boulders = site.boulders(radius=1.5 * ground.east[-1], min_diameter=MAX_ROCK)
    for rock in boulders[boulders.height > MAX_ROCK]:
        distance = np.hypot(ground.east - rock.position[0], ground.north[:, None] - rock.position[1])
        classes[distance < (LEG_SPAN + rock.diameter) / 2] = 3
    return classes


def illumination(site: sp.Site, ground: sp.SiteMap, mast: float = 2.0, steps: int = 24) -> NDArray[np.float64]:
    """Returns the share of a summer day for which the top of a mast sees the sun, which circles 1.5 degrees up."""
    azimuth = np.linspace(0, 2 * np.pi, steps, endpoint=False)
    suns = np.stack([np.sin(azimuth), np.cos(azimuth), np.full(steps, np.tan(np.radians(1.5)))], axis=-1)
    tops = ground.points + np.array([0, 0, mast])
    hits = site.cast(tops, suns[:, None, None], tolerance=1, spread=0.004, scatter=False)
    return np.asarray(np.mean(hits.what == sp.What.NOTHING, axis=0))


def main(world: str = "moon", output: str = "polar_site.png") -> None:
    site = sp.World.open(world).site(-89.45, -137.3)
    _, (left, right) = plt.subplots(1, 2, figsize=(12, 5), layout="constrained")

    near = site.map(extent=120, resolution=0.25, baseline=LEG_SPAN)
    classes = hazards(site, near)
    colors = ListedColormap(["#e8f0e0", "#e9a23b", "#7b5ea7", "#c0392b"])
    bar = plt.colorbar(left.imshow(classes, extent=near.extent, cmap=colors, vmin=-0.5, vmax=3.5, interpolation="none"))
    bar.set_ticks(range(4), labels=["safe", "steep", "rough", "rock"])
    left.set(title=f"Hazards: {np.mean(classes == 0):.0%} is safe", xlabel="meters east", ylabel="meters north")

    wide = site.map(extent=4000, resolution=40)
    plt.colorbar(right.imshow(100 * illumination(site, wide), extent=wide.extent, cmap="inferno"), label="percent")
    right.set(title="Time in sunlight, 2 m above the ground", xlabel="meters east")
    plt.savefig(output, dpi=100)


if __name__ == "__main__":
    main(*sys.argv[1:])
