"""A Gymnasium environment in which a lander must touch down softly, somewhere on the Moon.

Usage: python lander.py [WORLD]
"""

import sys
from typing import Any

import gymnasium as gym
import numpy as np
import stillpoint as sp
from numpy.typing import NDArray

MASS = 600.0  # kilograms
THRUST = np.array([600.0, 600.0, 1200.0])  # newtons east, north and up, for each unit of the action
Values = NDArray[np.float32]


class LanderEnv(gym.Env[Values, Values]):
    """Each episode starts 60 m above a new place, and ends at the first contact.

    The observation is the velocity east, north and up, and the distances that five beams measure downward. The action
    is the thrust east, north and up, each from -1 to 1, where an upward thrust of -1 turns the engine off.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 5}  # noqa: RUF012

    def __init__(self, world: str = "moon", render_mode: str | None = None) -> None:
        self.world = sp.World.open(world, threads=1)
        self.render_mode = render_mode
        beams = np.array([[0, 0, -1], [0.4, 0, -1], [-0.4, 0, -1], [0, 0.4, -1], [0, -0.4, -1]])
        self.lidar = sp.Lidar(beams, 200, tolerance=0, spread=0)
        self.action_space = gym.spaces.Box(-1, 1, (3,))
        self.observation_space = gym.spaces.Box(
            np.array([-50] * 3 + [0] * 5, "f4"), np.array([50] * 3 + [200] * 5, "f4")
        )

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Values, dict[str, Any]]:
        super().reset(seed=seed)
        for old in self.world.objects():
            self.world.remove(old)
        self.world.time = 0
        self.site = self.world.site(self.np_random.uniform(-60, 60), self.np_random.uniform(-180, 180))
        start = self.site.motion([0, 0, 60], velocity=self.np_random.uniform([-3, -3, -5], [3, 3, 0]))
        self.lander = self.world.add(sp.Object(start, mass=MASS, size=[3, 3, 1]))
        return self.observe(), {}

    def step(self, action: Values) -> tuple[Values, float, bool, bool, dict[str, Any]]:
        throttle = np.clip(action, -1, 1) + np.array([0, 0, 1])
        self.world.set_thrust(self.lander, self.site.axes @ (THRUST * throttle))
        speed = float(np.linalg.norm(self.velocity()))
        landed = any(contact.began for contact in self.world.advance(0.2))
        reward = -0.02 * float(np.abs(throttle).sum()) + (100 - 40 * speed if landed else 0)
        return self.observe(), reward, landed, self.world.time >= 120, {"speed": speed}

    def velocity(self) -> NDArray[np.float64]:
        return self.site.velocity(self.world.state(self.lander).motion)

    def observe(self) -> Values:
        distances = self.site.scan(self.lidar, np.eye(4), carrier=self.lander).distance
        return np.concatenate([self.velocity().clip(-50, 50), distances.clip(0, 200)]).astype(np.float32)

    def render(self) -> Any:
        camera = sp.Pinhole.with_fov(70, (160, 120))
        return self.site.render(
            camera, sp.camera_pose([0, 0, 0], pitch=-90), carrier=self.lander, sun=[1, 0, 0.5]
        ).color


def autopilot(observation: Values) -> Values:
    """Cancels the drift, and descends more and more slowly."""
    wanted = np.array([0, 0, -0.3 - 0.1 * observation[3:].min()])
    acceleration = wanted - observation[:3] + [0, 0, 1.62]
    return np.asarray(np.clip(MASS * acceleration / THRUST - [0, 0, 1], -1, 1), np.float32)


def fly(env: LanderEnv, seed: int) -> float:
    """Runs one episode with the autopilot, and returns the speed at its end."""
    observation, _ = env.reset(seed=seed)
    while True:
        observation, _, landed, timed_out, info = env.step(autopilot(observation))
        if landed or timed_out:
            return float(info["speed"])


if __name__ == "__main__":
    environment = LanderEnv(*sys.argv[1:2])
    for episode in range(3):
        print(f"Touchdown at {fly(environment, episode):.2f} m/s, after {environment.world.time:.0f} s.")
