"""Drives a rover across the Moon in MuJoCo, on tiles that follow it, and steers it with Stillpoint's lidar.

Usage: python rover.py [WORLD]
"""

import sys

import mujoco
import numpy as np
import stillpoint as sp
from numpy.typing import NDArray

SPEED = 1.8  # meters per second
WHEEL = 0.5  # the radius of a wheel
RELIEF = 40.0  # the most that the ground may rise within one tile
BEARINGS = np.radians(np.arange(-75, 76, 5))  # from straight ahead, counterclockwise


def make_model(site: sp.Site, tiles: sp.TileStream) -> mujoco.MjModel:
    """Returns a four-wheeled rover, and one height field on a movable body for each slot of the stream."""
    half, samples = tiles.size / 2, tiles.samples
    fields = ground = wheels = motors = ""
    for slot in range(tiles.slots):
        fields += f'<hfield name="tile{slot}" nrow="{samples}" ncol="{samples}" size="{half} {half} {RELIEF} 1"/>'
        ground += f'<body mocap="true"><geom type="hfield" hfield="tile{slot}"/></body>'
    for index, (x, y) in enumerate([(1.3, 1.3), (-1.3, 1.3), (1.3, -1.3), (-1.3, -1.3)]):
        wheels += f"""<body pos="{x} {y} -0.1">
            <joint type="slide" axis="0 0 1" stiffness="500" damping="350"/>
            <joint name="wheel{index}" axis="0 1 0" armature="2"/>
            <geom size="{WHEEL}" mass="40" friction="1.2"/></body>"""
        motors += f'<velocity joint="wheel{index}" kv="150" forcerange="-130 130"/>'
    return mujoco.MjModel.from_xml_string(f"""<mujoco>
        <option timestep="0.01" integrator="implicitfast"/>
        <asset>{fields}</asset>
        <worldbody>{ground}
          <body name="rover" pos="0 0 {site.height(0, 0) + 1.2}"><freejoint/>
            <geom type="box" size="1.1 0.7 0.1" pos="0 0 0.3" mass="80"/>{wheels}</body>
        </worldbody>
        <actuator>{motors}</actuator></mujoco>""")


def load(model: mujoco.MjModel, data: mujoco.MjData, tile: sp.Tile) -> None:
    """Puts a tile in its slot. MuJoCo's heights go from 0 to 1."""
    lowest = tile.heights.min()
    model.hfield(tile.slot).data[:] = (tile.heights - lowest) / RELIEF
    data.mocap_pos[tile.slot] = tile.east.mean(), tile.north.mean(), lowest


def choose_bearing(scan: sp.Scan, position: NDArray[np.float64], heading: float) -> float:
    """Returns the bearing that best combines smooth, level ground with progress to the east."""
    ahead = scan.points - position + [0, 0, WHEEL]
    grade = np.abs(ahead[..., 2]) / np.hypot(ahead[..., 0], ahead[..., 1])
    cost = np.nan_to_num(grade, nan=0.5).max(axis=1) ** 2 + 0.3 * (1 - scan.normal[..., 2]).mean(axis=1)
    cost = np.convolve(np.pad(cost, 2, mode="edge"), np.ones(5) / 5, mode="valid")
    return float(BEARINGS[np.argmin(cost + 0.06 * (1 - np.cos(heading + BEARINGS)) + 0.01 * BEARINGS**2)])


def drive(site: sp.Site, distance: float) -> NDArray[np.float64]:
    """Drives until the rover is `distance` meters east of the site. Returns its positions, two for each second."""
    tiles = site.tiles(size=8, resolution=0.25, radius=3)
    model = make_model(site, tiles)
    data = mujoco.MjData(model)
    mujoco.mj_kinematics(model, data)
    rover = data.body("rover")
    # The rover's x is forward. From a mast 2 m up, the beams reach flat ground 3 to 10 m ahead.
    beams = np.broadcast_arrays(np.cos(BEARINGS)[:, None], np.sin(BEARINGS)[:, None], -2.5 / np.linspace(3, 10, 8))
    lidar = sp.Lidar(np.stack(beams, axis=-1), range=25, noise=0.01)
    path: list[NDArray[np.float64]] = []
    reverse_until = 0
    while rover.xpos[0] < distance:
        for tile in tiles.update(*rover.xpos[:2]):
            load(model, data, tile)
            model.opt.gravity = tile.gravity
        axes = rover.xmat.reshape(3, 3)
        if axes[2, 2] < 0.3 or data.time > 60 + 3 * distance / SPEED:
            raise RuntimeError(f"the rover has overturned or is stuck at {rover.xpos}")
        pose = sp.pose_at(rover.xpos + 2 * axes[:, 2], np.roll(rover.xquat, -1))  # MuJoCo's quaternions have w first
        scan = site.scan(lidar, pose, seed=len(path))
        turn = 1.5 * choose_bearing(scan, rover.xpos, np.arctan2(axes[1, 0], axes[0, 0]))
        if len(path) > reverse_until + 20 and np.linalg.norm(path[-1] - path[-20]) < 2:
            reverse_until = len(path) + 8  # it is stuck, so it backs away
        speed, turn = (-SPEED, 0.7) if len(path) < reverse_until else (SPEED * axes[2, 2] ** 4, turn)
        data.ctrl = (speed + turn * np.array([-1, -1, 1, 1])) / WHEEL
        mujoco.mj_step(model, data, nstep=50)
        path.append(rover.xpos.copy())
    return np.array(path)


if __name__ == "__main__":
    positions = drive(sp.World.open(sys.argv[1] if len(sys.argv) > 1 else "moon").site(0.674, 23.473), 2000)
    length = np.linalg.norm(np.diff(positions, axis=0), axis=1).sum()
    print(f"The rover drove {length:.0f} m in {len(positions) / 2:.0f} s, and stopped at {positions[-1].round(1)}.")
