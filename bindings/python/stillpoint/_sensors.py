"""Descriptions of sensors, and their poses. A `Site` runs them."""

from typing import Any

import numpy as np

from . import _core
from ._arrays import ArrayLike, Floats, contiguous, real, vectors


def pose_at(position: ArrayLike, rotation: ArrayLike = (0, 0, 0, 1)) -> Floats:
    """Returns the 4 by 4 pose with this position and this quaternion, which is x, y, z, w."""
    if np.shape(real(rotation, "rotation")) != (4,):
        raise ValueError("the rotation must be a quaternion, as x, y, z, w: put a 3 by 3 matrix in the pose's [:3, :3]")
    return _core.pose_at(position, rotation)["matrix"].reshape(4, 4)


def camera_pose(position: ArrayLike, heading: float = 0, pitch: float = 0, roll: float = 0) -> Floats:
    """Returns the 4 by 4 pose of a camera, which is level and looks north by default.

    The heading is clockwise from north, the pitch is up from level, and the roll lowers the right side.
    """
    return _core.camera_pose(position, (heading, pitch, roll))["matrix"].reshape(4, 4)


def pose_fields(pose: ArrayLike, carrier: object = None) -> dict[str, Any]:
    """Returns a pose as the extension module takes it."""
    matrix = real(pose, "pose")
    if matrix.shape != (4, 4):
        raise ValueError(f"the pose has the shape {matrix.shape}: give a 4 by 4 matrix, as from pose_at or camera_pose")
    return {"matrix": matrix, "carrier": carrier}


class Pinhole:
    """A calibrated camera, with OpenCV's conventions.

    Its axes are x right, y down and z forward, and the center of its top left pixel is at (0, 0).

    Attributes:
        K: The 3 by 3 intrinsic matrix.
        size: The width and the height in pixels.
        distortion: Nothing, or the first 4, 5, 8, 12 or 14 of OpenCV's coefficients.
    """

    def __init__(self, K: ArrayLike, size: tuple[int, int], distortion: ArrayLike | None = None) -> None:  # noqa: N803
        self.K: Floats = contiguous(K, "K").copy()
        self.size = size
        self.distortion: Floats = np.zeros(0) if distortion is None else contiguous(distortion, "distortion").flatten()

    @classmethod
    def with_fov(cls, fov: float, size: tuple[int, int]) -> "Pinhole":
        """Returns a camera with square pixels and no distortion, whose vertical field of view is `fov` degrees."""
        return cls(_core.pinhole_with_fov(fov, *size)["intrinsics"].reshape(3, 3), size)

    def project(self, points: ArrayLike, pose: ArrayLike) -> Floats:
        """Returns where points of the site appear from a pose, with the column, the row and the depth as the last axis.

        The column and the row may be outside the picture. They are NaN for a point that is behind the camera. A point
        is hidden if its depth is greater than the picture's there.
        """
        given = vectors(points, "points")
        return _core.project(self._fields(), pose_fields(pose), given).reshape(given.shape)

    def _fields(self) -> dict[str, Any]:
        width, height = self.size
        return {"intrinsics": self.K, "width": width, "height": height, "distortion": self.distortion}

    def __repr__(self) -> str:
        distortion = f", distortion={np.ravel(self.distortion).tolist()}" if np.size(self.distortion) else ""
        return f"Pinhole({np.asarray(self.K).tolist()}, size={self.size}{distortion})"


class Lidar:
    """A range sensor with any pattern of beams.

    Attributes:
        directions: The beams on the sensor's axes, with x, y and z as the last axis. A scan has their other axes.
        range: The greatest distance that gives a return.
        min_range: A beam that is blocked nearer than this gives no return.
        times: When each beam fires, from 0 at the start of the sweep to 1 at its end. By default, all fire at 0.
        period: The seconds that one sweep takes.
        tolerance: How far from the true ground a return may be, plus `spread` for each meter. With both at 0, the
            beams are exact, and many times slower.
        noise: The standard deviation of each distance.
        dropout: The probability that a beam gives no return.
    """

    def __init__(
        self,
        directions: ArrayLike,
        range: float = 100.0,
        *,
        min_range: float = 0.0,
        times: ArrayLike | None = None,
        period: float = 0.1,
        tolerance: float = 0.02,
        spread: float = 0.001,
        noise: float = 0.0,
        dropout: float = 0.0,
    ) -> None:
        self.directions: Floats = vectors(directions, "directions").astype(np.float64, order="C")
        self.range = range
        self.min_range = min_range
        self.times: Floats | None = None if times is None else contiguous(times, "times").copy()
        self.period = period
        self.tolerance = tolerance
        self.spread = spread
        self.noise = noise
        self.dropout = dropout

    @classmethod
    def spinning(
        cls, channels: int = 32, columns: int = 1024, lowest: float = -25, highest: float = 15, *, range: float = 100.0
    ) -> "Lidar":
        """Returns a lidar that spins counterclockwise about its z axis, starting along x.

        Beam `column * channels + channel` has that column and channel. The channels are evenly spaced from the `lowest`
        elevation to the `highest`.
        """
        return cls(**{**_core.spinning_lidar(channels, columns, lowest, highest), "range": range})

    @classmethod
    def named(cls, name: str) -> "Lidar":
        """Returns a lidar with the pattern, the range and the noise of "vlp-16", "hdl-32e", "os1-64" or "os1-128"."""
        return cls(**_core.named_lidar(name))

    @classmethod
    def altimeter(cls) -> "Lidar":
        """Returns one exact beam along -z, with no limit on its range."""
        return cls(**{**_core.altimeter(), "times": None})

    def _fields(self) -> dict[str, Any]:
        directions = vectors(self.directions, "directions")
        times = None if self.times is None else np.broadcast_to(real(self.times, "times"), directions.shape[:-1])
        return {**vars(self), "directions": directions, "times": times}

    def __repr__(self) -> str:
        numbers = (f"{name}={value}" for name, value in vars(self).items() if name not in ("directions", "times"))
        return f"Lidar(<{np.size(self.directions) // 3} beams>, {', '.join(numbers)})"
