"""Shapes, vehicles, joints, parents and orbits, through the binding."""

import os

import numpy as np
import pytest
import stillpoint as sp
from numpy.testing import assert_allclose


@pytest.fixture
def world():
    return sp.World.from_memory(
        "format = 1\n[[body]]\nradius = 1e6\ngravity = 2\nday = 0\nsurface = [{type = 'rock', color = '#808080'}]"
    )


def test_a_vehicle_drives_and_is_read_back_as_it_was_described(world):
    site = world.site(40, 50)
    wheels = [sp.Wheel([x, y, -0.5], drive=35) for x in (-1, 1) for y in (-1, 1)]
    parts = [sp.Part(size=[1.5, 3, 0.5]), sp.Part(points=[*np.eye(3) / 2, [0, 0, 0]], mass=10, name="load")]
    car = world.add(sp.Object(site.motion([0, 0, 0.9]), mass=400, parts=parts, wheels=wheels))
    world.advance(5)
    world.set_control(car, throttle=1)
    world.advance(4)
    assert_allclose(site.velocity(world.state(car).motion), [0, 4 * (1 - 0.015 * 2), 0], atol=0.05)
    assert sum(wheel.load for wheel in world.wheels(car)) == pytest.approx(800, abs=5)
    twin = world.object(world.add(world.object(car)))
    assert [part.form for part in twin.parts] == [sp.Form.BOX, sp.Form.HULL]
    assert [(wheel.radius, wheel.drive) for wheel in twin.wheels] == [(0.35, 35)] * 4
    assert world.remove_part(car, 1).mass == 10
    assert world.state(car).mass == 390


def test_a_joint_has_a_motor_and_breaks(world):
    site = world.site(40, 50)
    post = world.add(sp.Object(site.motion([0, 0, 5])))
    arm = world.add(sp.Object(site.motion([1, 0, 5]), mass=3, size=[2, 0.1, 0.1]))
    hinge = world.add_joint(sp.Joint("hinge", post, arm, axis=[0, 0, 1], break_force=100, name="elbow"))
    world.set_motor(world.find_joint("elbow"), 45, 50, target=60)
    world.advance(3)
    assert world.joint_state(hinge).position == pytest.approx(60, abs=0.1)
    assert (world.joint(hinge).kind, world.joint(hinge).max) == (sp.JointKind.HINGE, None)
    world.set_mass(arm, 100)
    world.advance(1)
    assert (world.broken_joints(), world.joints()) == ([hinge], [])


def test_an_orbit_goes_on_rails_with_an_attachment_and_follows_its_prediction(world):
    craft = world.add(sp.Object(world.orbit_motion(sp.Orbit(1.5e6, 0.1, inclination=20)), mass=100))
    lamp = world.add(sp.Object(world.motion_on(craft, sp.Motion([0, 2, 0])), parent=craft))
    assert world.orbit(world.state(craft).motion).periapsis_altitude == pytest.approx(350000)
    end = world.predict(world.state(craft).motion, 20000, 5)[-1]
    world.advance(20000)
    assert world.state(craft).on_rails
    assert_allclose(world.convert(world.state(craft).motion, end.motion.frame).position, end.motion.position, atol=1)
    assert_allclose(world.relative_to(craft, world.state(lamp).motion).position, [0, 2, 0], atol=1e-3)


def test_a_callback_applies_forces_and_may_raise_or_fork(world):
    site = world.site(40, 50)
    ball = world.add(sp.Object(site.motion([0, 0, 5]), mass=3))
    up = world.state(ball).motion.position / (1e6 + 5)
    world.advance(2, lambda _: world.apply_force(ball, 6 * up))
    assert site.pose(world.interpolated(ball))[2, 3] == pytest.approx(5, abs=0.01)
    with pytest.raises(ZeroDivisionError):
        world.advance(1, lambda _: 1 / 0)
    with pytest.raises(ValueError, match="advance"):
        world.advance(1, world.advance)
    statuses = []
    world.advance(0.02, lambda _: statuses.append(os.waitpid(os.fork() or os._exit(7), 0)[1]))
    assert os.waitstatus_to_exitcode(statuses[0]) == 7
