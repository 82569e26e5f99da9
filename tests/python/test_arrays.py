"""Arrays go in with any dtype, order and shape, and errors come out as Python's own kinds."""

import subprocess
from fractions import Fraction

import numpy as np
import pytest
import stillpoint as sp
from numpy.testing import assert_allclose, assert_array_equal

LATS = np.array([[-80, -3, 0], [7, 45, 90]])


def test_a_height_is_the_programs(moon, program):
    printed = subprocess.run([program, "height", "moon", "--at", "-33.9,151.2"], check=True, capture_output=True).stdout
    assert moon.ground().height(-33.9, 151.2) == pytest.approx(float(printed), abs=1e-3)


@pytest.mark.parametrize(
    "lats",
    [
        *(LATS.astype(dtype) for dtype in ("i1", "i8", "f2", "f4", ">f8", "longdouble", object)),
        LATS.tolist(),
        np.asfortranarray(LATS, float),
        LATS[::-1, ::-1].astype(float)[::-1, ::-1],
        np.repeat(LATS, 2, axis=1)[:, ::2],
        np.ma.masked_array(LATS),
        np.frombuffer(b"x" + LATS.astype(float).tobytes(), offset=1).reshape(2, 3),
        [[Fraction(int(lat)) for lat in row] for row in LATS],
    ],
)
def test_any_array_gives_the_bits_of_single_calls(moon, lats):
    ground = moon.ground()
    assert_array_equal(
        ground.height(lats, [[5], [6]]), [[ground.height(float(lat), 5 + k) for lat in LATS[k]] for k in (0, 1)]
    )
    site = moon.site(1, 2)
    assert_array_equal(site.cast([0, 0, 2], lats).distance, [site.cast([0, 0, 2], row).distance for row in LATS * 1.0])


@pytest.mark.parametrize("shape", [(), (0,), (1,), (3,), (2, 0), (4, 1, 3)])
def test_results_have_the_shape_of_the_arguments(moon, landing, shape):
    zeros, points = np.zeros(shape), np.full((*shape, 3), 3.0)
    ground = moon.ground()
    high = ground.position(zeros, 0, 5)
    # A lidar needs at least one beam.
    scan = landing.scan(sp.Lidar(-points), sp.pose_at([0, 0, 2])) if points.size else None
    hits = landing.cast(points, [0, 0, -1])
    for scalars in (
        ground.height(zeros, 0),
        ground.surface(0, zeros).type,
        ground.locate(high).lat,
        ground.cast(high, -high).elevation,
        moon.cast(high, -high).what,
        moon.line_of_sight(high, 2 * high),
        landing.height(0, zeros),
        landing.locate(points).height,
        hits.id,
        landing.sunlight(points, spread=0.05),
        landing.horizon([0, 0, 2], zeros, spread=0.05),
    ):
        assert np.shape(scalars) == shape
    for triples in (high, ground.normal(zeros, 0, 1), landing.point(zeros, 0, 0), hits.normal):
        assert triples.shape == (*shape, 3)
    assert scan is None or (np.shape(scan.distance), scan.points.shape) == (shape, (*shape, 3))


def test_rays_broadcast_and_results_can_be_indexed(landing):
    origins, directions = np.array([[[0, 0, 2]], [[5, 5, 9]]]), np.array([[0, 0, -1], [1, 0, -1], [0, 0, 1]])
    hits = landing.cast(origins, directions, range=100)
    assert hits[1, 1].distance == landing.cast(origins[1, 0], directions[1]).distance
    assert_array_equal(hits[..., 2].distance, [np.inf, np.inf])
    assert hits[..., 2].normal.shape == (2, 3)
    assert len(hits[hits.what == sp.What.GROUND]) == 4
    assert [row.what.shape for row in hits] == [(3,), (3,)]


def test_a_result_outlives_its_world_and_can_be_written():
    heights = sp.World.open("flat").site(0, 0).map(100, 1).height[5:]
    expected = heights.copy()
    sp.World.open("moon").site(0, 0).map(100, 1)
    heights += 1
    assert_allclose(heights, expected + 1)


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda site: site.world.ground().height([0, 91], 0), ValueError, "latitude"),
        (lambda site: site.height(np.nan, 0), ValueError, "not over the ground"),
        (lambda site: site.height([1, 2], [1, 2, 3]), ValueError, r"'east' \(2,\) and 'north' \(3,\)"),
        (lambda site: site.height("1", 2), TypeError, "'east' must be real numbers"),
        (lambda site: site.height(None, 2), TypeError, "'east' must be real numbers"),
        (lambda site: site.height([1j], 2), TypeError, "complex"),
        (lambda site: site.height(np.ma.masked_equal([1, 2], 2), 2), ValueError, "masked"),
        (lambda site: site.cast([0, 0], [0, 0, 1]), ValueError, "'origins' has the shape"),
        (lambda site: site.cast([0, 0, 1], [[0, 0, 1], [0, 0, 0]]), ValueError, "ray 1: the direction"),
        (lambda site: site.cast([0, 0, 1], [0, 0, 1], range=[1, 2]), TypeError, "'range' must be one number"),
        (lambda site: site.scan(sp.Lidar.altimeter(), np.eye(3)), ValueError, "4 by 4"),
        (lambda site: site.scan(sp.Lidar.altimeter(), 2 * np.eye(4)), ValueError, "last row"),
        (lambda site: site.scan(sp.Lidar.altimeter(), np.eye(4), seed=-1), ValueError, "'seed' is -1"),
        (lambda site: site.render(sp.Pinhole(np.eye(3), (6.5, 4)), np.eye(4)), TypeError, "'width' must be an integer"),
        (lambda site: site.map(9, 1, rocks="none"), TypeError, "'rocks' must be True or False"),
        (lambda site: site.tiles(8, 1, rocks="hull"), ValueError, "'hulls', 'baked', 'none'"),
        (lambda site: site.scatter(5, center=(1, 2, 3)), ValueError, "'center' has 3 numbers: give 2"),
        (lambda site: site.export("/no/such/folder/a.xml", 4, 1), FileNotFoundError, "cannot write"),
        (lambda site: site.world.add(sp.Object([0, 0, 1])), TypeError, "'motion' must be a stillpoint.Motion"),
        (lambda site: site.world.remove(sp.ObjectId(5000, 1)), KeyError, "^there is no"),
        (lambda site: site.world.ground("mars"), KeyError, "moon"),
        (lambda site: sp.World.open("mars"), FileNotFoundError, "the presets are"),
        (lambda site: sp.World.open("mars.toml"), FileNotFoundError, "cannot read 'mars.toml'"),
        (lambda site: sp.World.open(b"\xff.toml"), FileNotFoundError, "cannot read"),
        (lambda site: sp.World.open("/"), IsADirectoryError, "folder"),
        (lambda site: sp.World.from_memory("format = 1\n[[body]]\nradus = 5"), ValueError, "line 3.*radius"),
        (lambda site: sp.World("moon"), TypeError, "World.open"),
    ],
)
def test_errors(landing, call, kind, message):
    with pytest.raises(kind, match=message):
        call(landing)
