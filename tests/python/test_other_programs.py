"""MuJoCo and GDAL judge a site's exports and maps."""

import xml.etree.ElementTree as ET

import mujoco
import numpy as np
import pytest
import rasterio.warp
import stillpoint as sp
from numpy.testing import assert_allclose
from PIL import Image

ROCKY = "format = 1\n[[body]]\npreset = 'moon'\nextend = true\nscatter = [{{ kind = 'rock', coverage = {} }}]"


def load(path):
    model = mujoco.MjModel.from_xml_path(str(path))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    return model, data


def errors(site, path, low, high):
    """Returns how far MuJoCo's rays and Stillpoint's differ, when both go down at random places."""
    model, data = load(path)
    origins = np.random.default_rng(1).uniform([*low, 60], [*high, 60], (4000, 3))
    down, geom = np.array([0, 0, -1.0]), np.zeros(1, np.int32)
    return np.abs(
        site.cast(origins, down).distance
        - [mujoco.mj_ray(model, data, origin, down, None, 1, -1, geom) for origin in origins]
    )


def test_mujoco_has_the_same_ground_and_rocks_within_a_centimeter(tmp_path):
    site = sp.World.from_memory(ROCKY.format(0.03)).site(-89.45, -137.3)
    site.export(tmp_path / "a & b.xml", extent=(40, 20), resolution=0.1, center=(100, -30))
    assert np.percentile(errors(site, tmp_path / "a & b.xml", (80, -40), (120, -20)), 99) < 0.01
    model, _ = load(tmp_path / "a & b.xml")
    assert_allclose(model.opt.gravity, site.gravity([100, -30, site.height(100, -30)]), atol=1e-9)
    assert model.geom(f"a___b_{site.boulders(9, 0.2, center=(100, -30)).id[0]}_0").type == mujoco.mjtGeom.mjGEOM_MESH


def test_stones_need_a_finer_grid(landing, tmp_path):
    landing.export(tmp_path / "a.xml", extent=20, resolution=0.03)
    assert np.percentile(errors(landing, tmp_path / "a.xml", (-10, -10), (10, 10)), 99) < 0.01


def test_rocks_without_hulls_are_baked_and_not_lost(tmp_path):
    site = sp.World.from_memory(ROCKY.format(0.2)).site(0, 0)
    site.export(tmp_path / "a.xml", extent=10, resolution=0.02, min_size=0.6)
    assert 1 < load(tmp_path / "a.xml")[0].ngeom < len(site.scatter(5)) / 4
    assert np.percentile(errors(site, tmp_path / "a.xml", (-5, -5), (5, 5)), 95) < 0.01
    site.export(tmp_path / "a.xml", extent=50, resolution=0.2)
    assert (tmp_path / "a.xml").read_text().count("<mesh ") == 4000


def test_level_ground_loads_and_holds_a_ball(tmp_path):
    sp.World.from_memory("format = 1\n[[body]]\nsize = 1000\ngravity = 3").site(0, 0).export(tmp_path / "a.xml", 4, 1)
    ball = '<worldbody><body pos="0.3 0.2 1"><freejoint/><geom size="0.2" contype="1"/></body></worldbody>'
    # Published robots often have these.
    ball += '<compiler meshdir="assets"/><default><geom contype="0" conaffinity="0"/></default>'
    (tmp_path / "scene.xml").write_text(f'<mujoco><include file="a.xml"/>{ball}</mujoco>')
    model, data = load(tmp_path / "scene.xml")
    mujoco.mj_step(model, data, nstep=1500)
    assert data.qpos[2] == pytest.approx(0.2, abs=0.002)


def test_an_sdf_worlds_picture_has_the_grounds_heights(landing, tmp_path):
    landing.export(tmp_path / "a.sdf", extent=12, resolution=0.1, center=(3, 4), rocks="none")
    heightmap = ET.parse(tmp_path / "a.sdf").find(".//visual//heightmap")
    (side, _, rise), (east, north, lowest) = (map(float, heightmap.findtext(key).split()) for key in ("size", "pos"))
    heights = lowest + rise * np.asarray(Image.open(tmp_path / heightmap.findtext("uri")), float) / 65535
    assert_allclose(heights, landing.map(side, side / 128, center=(east, north), rocks=False).height, atol=1e-4)


@pytest.mark.parametrize(
    ("body", "datum"), [("preset = 'moon'", "+R=1737400"), ("preset = 'earthlike'\nshape = 'wgs84'", "+datum=WGS84")]
)
@pytest.mark.parametrize("place", [(-89.45, -137.3), (46.5, 368), (90, 20)])
def test_gdal_puts_a_maps_pixels_where_they_are(body, datum, place):
    site = sp.World.from_memory(f"format = 1\n[[body]]\n{body}").site(*place)
    ground = site.map((400, 200), 20, center=(50, 70))
    rows, columns = np.indices(ground.height.shape).reshape(2, -1)
    x, y = rasterio.transform.xy(rasterio.Affine.from_gdal(*ground.geotransform), rows, columns)
    lon, lat = rasterio.warp.transform(ground.crs, f"+proj=longlat {datum}", x, y)
    assert_allclose(site.point(lat, lon, ground.elevation.ravel()), ground.points.reshape(-1, 3), atol=0.02)
