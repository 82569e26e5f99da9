#pragma once

#include <array>

namespace stillpoint::engine::fuzz {

/// Parts of a world file that have every kind of object between them, near the place 10, 20.
inline constexpr std::array objects_texts{R"([[object]]
name = "car"
at = [10, 20, 1]
mass = 800
center_of_mass = [0, 0, -0.3]
drag = 0.6
part = [{ size = [1.5, 3, 0.5], mass = 9 }, { position = [0, 0, 1], shape = "cylinder", radius = 0.4, height = 1, roll = 5 }]
wheel = [{ position = [-1, 1, -0.5], radius = 0.45, width = 0.3, travel = 0.4, drive = 500, power = 9000, steer = 30 },
  { position = [1, -1, -0.5], stiffness = 9000, damping = 0.5, friction = 1.2, brake = 0.5 }]
light = [{ position = [0, 2, 0], intensity = 14, range = 45, cone = 30, direction = [0, 1, 0] }]
)",
                                          R"([[object]]
at = [10, 20, 9]
mass = 700
fuel = 50
torque = 900
velocity = [0, 30, -5]
angular_velocity = [1, 2, 3]
points = [[0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 1], [1, 1, 1]]
wing = [{ position = [0, 1, 0], area = 7, aspect_ratio = 7, incidence = 3, roll = 4, aileron = 2, drag = 0.02, stall = 15 }]
engine = [{ position = [0, 2, 0], direction = [0, 1, 0], force = 2600, exhaust_speed = 3100, gimbal = 9 },
  { force = 900, power = 8000, medium = "air" }]
)",
                                          R"([[object]]
name = "post"
at = [10, 20, 1]
size = [0.2, 0.2, 2]
[[object]]
name = "gate"
at = [10, 20.0005, 2]
size = [2, 0.05, 1.2]
mass = 30
restitution = 0.5
[[object]]
name = "lamp"
parent = "gate"
position = [1, 0, 1]
radius = 0.2
[[joint]]
kind = "hinge"
objects = ["post", "gate"]
anchor = [0.1, 0, 0]
axis = [0, 0, 1]
min = -80
max = 80
motor_force = 50
motor_speed = 20
break_force = 9000
[[joint]]
kind = "spring"
objects = ["post", "gate"]
stiffness = 100
damping = 5
rest = 1
)",
                                          R"([[object]]
at = [10, 20, 0.2]
shape = "mesh"
points = [[-3, -3, 0], [3, -3, 0], [0, 3, 0.5]]
triangles = [[0, 1, 2]]
[[object]]
at = [10, 20, 1]
motion = "walker"
height = 1.8
radius = 0.3
max_slope = 45
step_height = 0.3
acceleration = 20
jetpack = 4
[[object]]
at = [10, 20, 0.9]
radius = 0.5
mass = 2
friction = 0.5
rolling_resistance = 0.1
layer = 2
)",
                                          R"([[object]]
name = "ship"
orbit = { altitude = 9000, inclination = 10, eccentricity = 0.01 }
size = [4, 9, 3]
mass = 8000
interior = true
gravity = 5
[[object]]
parent = "ship"
position = [0, 1, 0]
motion = "walker"
)"};

}  // namespace stillpoint::engine::fuzz
