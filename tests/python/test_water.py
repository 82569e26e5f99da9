"""Water and rivers, from Python and from the command line."""

import csv
import io
import json
import os
import subprocess

import numpy as np
import pytest
import stillpoint as sp

RIVER = (44.152782, -136.055504)


@pytest.fixture(scope="module")
def terra():
    return sp.World.open("terra")


def run(*arguments, **options):
    command = [os.environ["STILLPOINT_PROGRAM"], *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def test_water_broadcasts_and_is_nan_where_dry(terra):
    ground = terra.ground()
    lat, lon = RIVER[0] + np.linspace(-1e-3, 1e-3, 40)[:, None], RIVER[1] + np.linspace(-1e-3, 1e-3, 30)
    water = ground.water(lat, lon)
    wet = water.kind == sp.WaterKind.RIVER
    assert water.flow.shape == (40, 30, 3)
    assert 0.1 < wet.mean() < 0.9
    assert np.isnan(water.level[~wet]).all()
    assert np.array_equal(water.depth[wet], (water.level - ground.height(lat, lon))[wet])


def test_a_lidar_meets_the_river_at_its_level(terra):
    site = terra.site(*RIVER)
    hits = site.cast([0, 0, 20], [0, 0, -1])
    assert hits.what == sp.What.WATER
    assert hits.distance == pytest.approx(20 - terra.ground().water(*RIVER).depth, abs=1e-3)


def test_height_adds_the_water_to_a_point_list(terra):
    points = f"lat,lon,water\n{RIVER[0]},{RIVER[1]},a\n44.153219,-136.055108,b\n"
    wet, dry = csv.DictReader(io.StringIO(run("height", "terra", "--points", "-", "--water", input=points).stdout))
    water = terra.ground().water(*RIVER)
    assert list(wet) == ["lat", "lon", "input_water", "height", "water", "flow_east", "flow_north"]
    assert [float(wet[name]) for name in ("water", "flow_east", "flow_north")] == pytest.approx(
        [water.level, water.flow_east, water.flow_north], abs=1e-6
    )
    assert (dry["water"], dry["flow_east"], dry["flow_north"]) == ("", "", "")


def test_exported_rivers_run_downstream_in_the_water(terra, tmp_path):
    path = tmp_path / "rivers.geojson"
    command = ("export", "rivers", "terra", "--center", "44.15,-136.05", "--extent", 20000, "-o", path)
    assert run(*command).returncode == 0
    features = json.loads(path.read_text())["features"]
    assert f"+R={terra.ground().body.radius:.0f} " in json.loads(path.read_text())["crs"]["properties"]["name"]
    reaches = terra.ground().rivers(44.15, -136.05, 20000)
    assert len(features) == len(reaches) > 50
    for feature, reach in zip(features, reaches, strict=True):
        lon, lat, level = np.array(feature["geometry"]["coordinates"]).T
        assert feature["properties"]["width"] == pytest.approx(reach.width, rel=1e-3)
        assert (np.diff(level) <= 0).all()
        assert terra.ground().water(lat, lon).level == pytest.approx(level, abs=3e-3)
    assert "--force" in run(*command).stderr
    assert "no rivers" in run("export", "rivers", "moon", "-o", tmp_path / "none.geojson").stderr


def test_a_river_is_cut_at_the_antimeridian(tmp_path):
    path = tmp_path / "rivers.geojson"
    assert run("export", "rivers", "terra", "--center=-44.4,180", "--extent", 20000, "-o", path).returncode == 0
    lines = [np.array(feature["geometry"]["coordinates"]) for feature in json.loads(path.read_text())["features"]]
    assert any(abs(line[0, 0]) == 180 for line in lines)
    assert all(np.ptp(line[:, 0]) < 1 for line in lines)
