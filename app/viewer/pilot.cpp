#include "viewer/pilot.h"

#include <algorithm>

namespace stillpoint::engine::viewer {
namespace {

/// A held key moves the steering, and an engine's lever, by this much each second.
constexpr double steering_rate = 4.0;
constexpr double lever_rate = 0.6;
/// The steering of a car is halved at this speed in meters per second.
constexpr double half_lock_speed = 10.0;
/// Below this speed, a lander that holds retrograde stands up more and more.
constexpr double upright_speed = 6.0;

double toward(double value, double target, double most) { return value + std::clamp(target - value, -most, most); }

glm::dvec3 up_at(const World& world, const Object& vehicle) {
  const Shape& shape = world.bodies[vehicle.frame.body].ground.shape();
  return shape.up(shape.locate(vehicle.motion.position).site);
}

/// Returns the inputs about a vehicle's own axes that turn its first engine against its motion.
glm::dvec3 turn_to_retrograde(const World& world, const Object& vehicle) {
  const Motion& motion = vehicle.motion;
  glm::dvec3 wanted = -motion.velocity;
  if (vehicle.frame.spinning) {
    // A lander that has started to rise must not turn over.
    const glm::dvec3 up = up_at(world, vehicle);
    const double rising = glm::length(wanted) < 10.0 * upright_speed ? std::max(-glm::dot(wanted, up), 0.0) : 0.0;
    wanted += up * (upright_speed + rising);
  }
  if (wanted == glm::dvec3(0.0)) return wanted;
  const glm::dvec3 thrust = glm::normalize(vector_of(vehicle.vehicle->engines.front().direction));
  return rotation_vector(rotation_between(thrust, glm::conjugate(motion.rotation) * glm::normalize(wanted)));
}

}  // namespace

bool can_fly(const Object& vehicle) {
  const auto steers_in_air = [](const Wing& wing) { return wing.elevator > 0.0 || wing.aileron > 0.0; };
  return vehicle.vehicle &&
         (vehicle.vehicle->torque > 0.0 || std::ranges::any_of(vehicle.vehicle->wings, steers_in_air));
}

Control Pilot::steer(const World& world, const Object& vehicle, const CameraInput& input, double seconds) {
  const Vehicle& parts = *vehicle.vehicle;
  const double speed = glm::dot(vehicle.motion.velocity, vehicle.motion.rotation * glm::dvec3(0.0, 1.0, 0.0));
  const double pedal = input.move.y;
  control_.brake = input.jump ? 1.0 : 0.0;
  if (parts.engines.empty()) {
    // The pedal that is against the motion brakes, and reverses once the car has stopped.
    const bool brakes = pedal * speed < 0.0 && std::abs(speed) > 1.0;
    control_.throttle = brakes ? 0.0 : pedal;
    if (brakes) control_.brake = std::max(control_.brake, std::abs(pedal));
  } else {
    const bool reverses =
        std::ranges::any_of(parts.engines, [](const Engine& engine) { return engine.medium == Medium::water; });
    control_.throttle =
        input.jump ? 0.0 : std::clamp(control_.throttle + pedal * lever_rate * seconds, reverses ? -1.0 : 0.0, 1.0);
  }
  if (control_.throttle == 0.0 && std::abs(speed) < 0.5 && !parts.wheels.empty()) control_.brake = 1.0;

  const bool is_car = !parts.wheels.empty() && !can_fly(vehicle);
  const double lock = is_car ? 1.0 / (1.0 + std::pow(speed / half_lock_speed, 2)) : 1.0;
  glm::dvec3 turning(input.tilt.y, input.tilt.x, -input.move.x * lock);
  if (turning != glm::dvec3(0.0) || parts.torque == 0.0 || parts.engines.empty()) holds_retrograde = false;
  if (holds_retrograde) turning = glm::clamp(turn_to_retrograde(world, vehicle), -1.0, 1.0);
  const double most = steering_rate * seconds;
  control_.pitch = toward(control_.pitch, turning.x, most);
  control_.roll = toward(control_.roll, turning.y, most);
  control_.steer = toward(control_.steer, -turning.z, most * lock);
  return control_;
}

Motion righted(const World& world, const Object& vehicle) {
  const Motion& motion = vehicle.motion;
  const glm::dvec3 up = up_at(world, vehicle);
  const glm::dvec3 right = glm::cross(motion.rotation * glm::dvec3(0.0, 1.0, 0.0), up);
  const glm::dmat3 axes = glm::length(right) > 1e-3
                              ? glm::dmat3(glm::normalize(right), glm::cross(up, glm::normalize(right)), up)
                              : axes_around(up);
  double depth = -vehicle.shape.bounds().low.z;
  for (const Wheel& wheel : vehicle.vehicle->wheels) depth = std::max(depth, wheel.radius - wheel.position.z);
  return {motion.position + up * (depth + 0.5 - world.bodies[vehicle.frame.body].altitude(motion.position)),
          glm::quat_cast(axes)};
}

}  // namespace stillpoint::engine::viewer
