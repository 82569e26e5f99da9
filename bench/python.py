"""Compares batches from Python with the same calls in C++, which are in batches.cpp. `scripts/bench python` runs it."""

import json
import subprocess
import sys
import timeit
from collections.abc import Callable

import numpy as np
import stillpoint as sp

ROUNDS = 7


def milliseconds_in_cpp(program: str, name: str) -> float:
    arguments = [f"--benchmark_filter=^batch/{name}$", f"--benchmark_repetitions={ROUNDS}", "--benchmark_format=json"]
    report = subprocess.run([program, *arguments], check=True, capture_output=True).stdout
    return min(float(run["real_time"]) for run in json.loads(report)["benchmarks"] if run["run_type"] == "iteration")


def main(program: str) -> None:
    world = sp.World.open("moon", threads=1)
    ground, site = world.ground(), world.site(-89.45, -137.3)
    rows, columns = np.indices((500, 500)) * 0.1
    directions = np.stack([rows / 10, columns / 10, np.full_like(rows, -1)], axis=-1)
    lidar, camera = sp.Lidar.spinning(), sp.Pinhole.with_fov(60, (320, 240))
    calls: dict[str, Callable[[], object]] = {
        "ground_height": lambda: ground.height(rows, columns),
        "site_height": lambda: site.height(rows, columns),
        "cast": lambda: site.cast([0, 0, 2], directions, range=100, tolerance=0.02),
        "scan": lambda: site.scan(lidar, sp.pose_at([0, 0, 2])),
        "render": lambda: site.render(camera, sp.camera_pose([0, 0, 2], pitch=-40), color=False),
    }
    print(f"{'Batch':16}{'C++, ms':>10}{'Python, ms':>12}{'Ratio':>8}")
    for name, call in calls.items():
        cpp = milliseconds_in_cpp(program, name)
        python = min(timeit.repeat(call, repeat=ROUNDS, number=3)) * 1000 / 3
        print(f"{name:16}{cpp:10.1f}{python:12.1f}{python / cpp:8.2f}")
    print(
        f"One height takes {min(timeit.repeat(lambda: ground.height(1.0, 2.0), number=100000)) * 10:.2f} microseconds."
    )


if __name__ == "__main__":
    main(sys.argv[1])
