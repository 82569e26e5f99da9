"""Edits, objects, physics and sensors, through the binding."""

import dataclasses
import io

import numpy as np
import pytest
import stillpoint as sp
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image


@pytest.fixture
def plain():
    return sp.World.from_memory("format = 1\n[[body]]\nname = 'ball'\nradius = 1e6\ngravity = 2\nday = 0").site(40, 50)


def test_an_edit_changes_new_snapshots_and_can_be_undone(moon):
    before = moon.ground()
    road = moon.flatten([[1, 2], [1.01, 2]], 4, height=[100, 120], surface="snow", color=[1, 0, 0], body="moon")
    assert moon.ground().height(1.005, 2) == pytest.approx(110, abs=0.01)
    assert moon.ground().surface(1.005, 2).type == sp.SurfaceType.SNOW
    assert before.height(1.005, 2) < 50
    moon.undo(road)
    assert moon.ground().hash == before.hash


def test_an_object_keeps_every_field(plain):
    motion = plain.motion(sp.pose_at([1, 2, 30], [0, 0, 1, 1]), velocity=[1, 0, 0], angular_velocity=[0, 0, 9])
    given = sp.Object(
        motion, mass=3, size=[1, 2, 3], friction=0.2, tag=2**63 + 1, name="é", data=b"\0\xff", color=[0, 0.5, 1]
    )
    stored = plain.world.object(plain.world.add(given))
    again = plain.world.object(plain.world.add(stored))
    for field in dataclasses.fields(given)[1:]:
        assert_array_equal(getattr(again, field.name), getattr(stored, field.name))
        if getattr(given, field.name) is not None:
            assert_array_equal(getattr(stored, field.name), getattr(given, field.name))
    assert (stored.form, stored.mobility) == (sp.Form.BOX, sp.Mobility.DYNAMIC)
    assert_allclose(plain.pose(stored.motion), [[0, -1, 0, 1], [1, 0, 0, 2], [0, 0, 1, 30], [0, 0, 0, 1]], atol=1e-4)
    assert_allclose(plain.velocity(stored.motion), [1, 0, 0], atol=1e-9)
    assert plain.world.ground().attitude(40, 50, stored.motion.rotation) == pytest.approx((270, 0, 0), abs=1e-6)


def test_physics(plain):
    world = plain.world
    ball = world.add(sp.Object(plain.motion([0, 0, 4.5]), mass=1, name="ball"))
    rocket = world.add(sp.Object(plain.motion([9, 0, 50]), mass=2))
    walker = world.add(sp.Object(plain.motion([-9, 0, 0]), mobility="walker"))
    lift = world.add(sp.Object(plain.motion([20, 0, 1]), mobility=sp.Mobility.KINEMATIC))
    world.set_thrust(rocket, [0, 0, 4], own_axes=True)
    world.apply_impulse(rocket, plain.axes @ [0, 2, 0])
    world.set_control(walker, [0, 1, 0])
    world.move_to(lift, plain.motion([20, 0, 5]), 1)
    (contact,) = (contact for contact in world.advance(3) if contact.first == ball)
    assert (contact.began, contact.second, contact.time) == (True, None, pytest.approx(2, abs=0.03))
    for id, place in {ball: [0, 0, 0.5], rocket: [9, 3, 50], walker: [-9, 3, 0], lift: [20, 0, 5]}.items():
        assert_allclose(plain.pose(world.state(id).motion)[:3, 3], place, atol=0.05)
    assert world.state(walker).footing == sp.Footing.STANDING
    assert [found.id for found in world.nearest(plain.motion([0, 0, 0]).position, radius=15)] == [ball, walker]
    world.remove(world.find_object("ball"))
    assert ball not in world
    assert world.objects() == [rocket, walker, lift]


def test_the_clock_moves_the_sun_and_the_frames():
    world = sp.World.open("system")
    before = world.sun("home")
    world.time = 43200
    assert world.sun("home") @ before < -0.5
    landed = world.viewpoint("landing")
    assert_allclose(
        world.convert(world.convert(landed, sp.Frame(-1)), landed.frame).position, landed.position, atol=1e-3
    )
    assert world.bodies[1].parent == 0


def test_sensors_agree_with_each_other_and_with_the_lists(landing):
    rock = landing.scatter(radius=50)[0]
    above = rock.position + np.array([0, 0, 6])
    crate = landing.world.add(sp.Object(landing.motion(above), size=[1, 1, 1]))
    camera = sp.Pinhole([[40, 0, 20], [0, 40, 10], [0, 0, 1]], size=(41, 21))
    shot = landing.render(camera, sp.camera_pose([0, 0, 0], pitch=-90), carrier=crate, radiance=True, sun=[0, 1, 1])
    scan = landing.scan(sp.Lidar.altimeter(), np.eye(4), carrier=crate)
    hit = landing.cast(above, [0, 0, -1], ignore=crate)
    assert shot.id[10, 20] == scan.id[0] == hit.id == rock.id
    assert hit.what == sp.What.SCATTER
    assert_allclose([shot.depth[10, 20], above[2] - scan.points[0, 2]], hit.distance, atol=1e-3)
    assert shot.color.shape == shot.radiance.shape == shot.normal.shape == (21, 41, 3)
    assert landing.cast(above + np.array([0, 0, 5]), [0, 0, -1]).id == crate.serial
    assert rock.id in landing.world.ground().scatter(*landing.origin[:2], 51).id
    assert rock.id in landing.boulders(51, 0.1).id

    model = sp.scatter_model(rock.kind, rock.variant)
    hull = (model.hull_vertices * rock.scale) @ sp.pose_at([0, 0, 0], rock.rotation)[:3, :3].T + rock.position
    assert hull[:, 2].max() == pytest.approx(above[2] - hit.distance, abs=0.3 * rock.scale[0])
    assert model.parts[0].triangles.max() == len(model.parts[0].positions) - 1


@pytest.mark.parametrize(
    "distortion", [None, [-0.2, 0.05, 0.01, -0.02], [0.1, 0, 0, 0, 0, 0.2, 0, 0, 0.01, 0, 0.02, 0, 0.05, -0.1]]
)
def test_a_point_is_projected_to_the_pixel_that_sees_it(plain, distortion):
    camera = sp.Pinhole([[200, 3, 70], [0, 190, 65], [0, 0, 1]], (160, 120), distortion)
    pose = sp.camera_pose([1, 2, 20], heading=30, pitch=-70, roll=10)
    points = np.array([[7.0, 7, 5], [-1, 9, 4], [1, 2, 30]])
    balls = [plain.world.add(sp.Object(plain.motion(point), radius=0.25)) for point in points]
    shot, pixels = plain.render(camera, pose, color=False), camera.project(points, pose)
    for ball, (column, row, depth) in zip(balls[:2], pixels, strict=False):
        assert_allclose(np.argwhere(shot.id == ball.serial).mean(axis=0), [row, column], atol=0.3)
        assert shot.depth[round(row), round(column)] == pytest.approx(depth - 0.24, abs=0.02)
    assert np.isnan(pixels[2, :2]).all()


def test_a_catalog_has_flat_columns_and_a_site_a_usual_longitude(moon):
    site = moon.site(10, 350)
    craters = site.craters(50, 3)
    assert_array_equal(craters.columns()["position_y"], craters.position[:, 1])
    assert {name: column.shape for name, column in craters[:0].columns().items()}["id"] == (0,)
    assert site.origin.lon == -10
    moon.flatten(site.locate([[0, 0, 9], [20, 0, 9]]), 3)
    assert site.height(0, 2) == pytest.approx(0, abs=1e-3)


def test_the_sea_is_water():
    site = sp.World.from_memory("format = 1\n[[body]]\nsize = 1000\nsea_level = 3").site(0, 0)
    assert site.cast([0, 0, 9], [0, 0, -1]).what == sp.What.WATER
    assert site.cast([0, 0, 9], [0, 0, -1], sea=False).distance == pytest.approx(9, abs=1e-3)


def test_a_lidar_moves_and_has_seeded_noise(plain):
    lidar = sp.Lidar([[0, 0, -1]] * 2, times=[0, 1])
    scan = plain.scan(lidar, sp.pose_at([0, 0, 2]), end=sp.pose_at([1, 0, 3]))
    assert_allclose(scan.points, [[0, 0, 0], [1, 0, 0]], atol=0.02)
    noisy = [plain.scan(sp.Lidar.named("vlp-16"), sp.pose_at([0, 0, 2]), seed=seed).distance for seed in (1, 1, 2)]
    assert_array_equal(noisy[0], noisy[1])
    assert not np.array_equal(noisy[0], noisy[2])


def test_a_collision_mesh_is_on_the_ground(moon):
    mesh = moon.ground().collision_mesh(1, 2, extent=10, spacing=1)
    assert mesh.triangles.shape == (200, 3)
    assert_allclose(mesh.vertices[:, 2], moon.site(1, 2).height(*mesh.vertices[:, :2].T), atol=1e-3)


def test_pictures_and_maps_show_themselves(landing, tmp_path):
    camera, pose = sp.Pinhole.with_fov(60, (32, 24)), sp.camera_pose([0, 0, 2], pitch=-20)
    shot = landing.render(camera, pose, sun=[1, 0, 1])
    shot.save(tmp_path / "a.png")
    assert_array_equal(Image.open(tmp_path / "a.png"), shot.color)
    for thing, size in [(landing.render(camera, pose, color=False), (32, 24)), (landing.map((4, 2), 0.1), (41, 21))]:
        image = Image.open(io.BytesIO(thing._repr_png_()))
        assert image.size == size
        assert np.std(image) > 5
