// Engines, wings and attitude control.

#include <algorithm>

#include "base/space/trigonometry.h"
#include "world/physics/forces.h"

namespace stillpoint::engine::physics {
namespace {

/// The density at which an engine in air has its stated force.
constexpr double standard_density = 1.225;
/// Attitude control turns a vehicle at this many radians per second at full input.
constexpr double max_turn_rate = 45.0 * radians_per_degree;
/// Oswald's efficiency factor, for the drag that lift induces.
constexpr double span_efficiency = 0.9;
/// The flow has wholly left a wing this many radians past the stall.
constexpr double stall_width = 10.0 * radians_per_degree;

/// Returns the sign of a lever arm, or zero for one that is negligible beside `size`.
double sign_of(double lever, double size) { return std::abs(lever) > 1e-3 * size ? std::copysign(1.0, lever) : 0.0; }

/// Sums forces on a vehicle's own axes.
struct Wrench {
  glm::dvec3 force{0.0};
  glm::dvec3 torque{0.0};

  void add(const glm::dvec3& push, const glm::dvec3& arm) {
    force += push;
    torque += glm::cross(arm, push);
  }
  void apply_to(RigidBody& rigid_body, double scale) const {
    rigid_body.force += rigid_body.motion().rotation * force * scale;
    rigid_body.torque += rigid_body.motion().rotation * torque * scale;
  }
};

/// Returns the velocity of a point of a vehicle through the fluid there, on the vehicle's axes.
glm::dvec3 velocity_through(const RigidBody& rigid_body, const Fluids& fluids, const glm::dvec3& arm, bool in_water) {
  const glm::dquat& rotation = rigid_body.motion().rotation;
  return glm::conjugate(rotation) *
         (rigid_body.velocity_at(rotation * arm) - (in_water ? fluids.current : glm::dvec3(0.0)));
}

void run_engines(RigidBody& rigid_body, const Fluids& fluids, double seconds) {
  Object& object = *rigid_body.object;
  const Control& control = object.control;
  if (control.throttle == 0.0) return;
  Wrench fueled;
  Wrench unfueled;
  double flow = 0.0;
  for (const Engine& engine : object.vehicle->engines) {
    const glm::dvec3 arm = vector_of(engine.position) - rigid_body.center;
    const bool in_water = fluids.depth_at(object.motion.rotation * vector_of(engine.position)) > 0.0;
    glm::dvec3 direction = glm::normalize(vector_of(engine.direction));
    if (engine.gimbal > 0.0 && glm::length(arm) > 0.0) {
      // A force along this vector turns the vehicle as the input asks.
      const glm::dvec3 sideways = glm::cross(control.turning(), glm::normalize(arm));
      direction =
          rotation_by(clamp_length(glm::cross(direction, sideways), 1.0) * (engine.gimbal * radians_per_degree)) *
          direction;
    }
    const double speed = std::abs(glm::dot(velocity_through(rigid_body, fluids, arm, in_water), direction));
    double force = engine.power > 0.0 ? std::min(engine.force, engine.power / speed) : engine.force;
    if (engine.medium == Medium::air) force *= in_water ? 0.0 : std::min(fluids.air_density / standard_density, 1.0);
    if (engine.medium == Medium::water && !in_water) force = 0.0;
    force *= engine.medium == Medium::any ? std::max(control.throttle, 0.0) : control.throttle;
    (engine.exhaust_speed > 0.0 ? fueled : unfueled).add(direction * force, arm);
    if (engine.exhaust_speed > 0.0) flow += std::abs(force) / engine.exhaust_speed;
  }
  unfueled.apply_to(rigid_body, 1.0);
  const double burned = std::min(flow * seconds, object.fuel);
  if (burned <= 0.0) return;
  const double before = object.mass;
  object.fuel -= burned;
  object.mass = std::max(before - burned, object.fuel + 1e-6);
  if (object.shape.form == Form::compound) {
    // The tanks empty one after another, which moves the center of mass.
    const glm::dvec3 center = rigid_body.center_offset();
    rigid_body.measure();
    rigid_body.motion().velocity = rigid_body.velocity_at(rigid_body.center_offset() - center);
  } else {
    rigid_body.inverse_mass = 1.0 / object.mass;
    rigid_body.inertia *= object.mass / before;
  }
  // The force acts on the final mass, so this scale gives the speed of the rocket equation.
  fueled.apply_to(rigid_body, object.mass * std::log1p(burned / object.mass) / (flow * seconds));
}

/// Returns the coefficients of lift and drag at an angle of attack. They are those of a finite wing up to the stall,
/// and then blend into those of a flat plate.
glm::dvec2 lift_and_drag(const Wing& wing, double slope, double attack) {
  const double stall = wing.stall * radians_per_degree;
  const double lift = slope * std::clamp(attack, -stall, stall);
  const glm::dvec2 attached(lift, lift * lift / (pi * span_efficiency * wing.aspect_ratio));
  const glm::dvec2 separated = 1.6 * std::sin(attack) * glm::dvec2(std::cos(attack), std::sin(attack));
  return glm::mix(attached, separated, glm::smoothstep(stall, stall + stall_width, std::abs(attack))) +
         glm::dvec2(0.0, wing.drag);
}

void run_wings(RigidBody& rigid_body, const Fluids& fluids, double seconds) {
  const Object& object = *rigid_body.object;
  const glm::dquat& rotation = object.motion.rotation;
  Wrench wrench;
  double stiffness = 0.0;
  for (const Wing& wing : object.vehicle->wings) {
    const glm::dvec3 arm = vector_of(wing.position) - rigid_body.center;
    const bool in_water = fluids.depth_at(rotation * vector_of(wing.position)) > 0.0;
    const SinCos roll = sin_cos(wing.roll);
    const glm::dvec3 span(roll.cos, 0.0, -roll.sin);
    const glm::dvec3 normal(roll.sin, 0.0, roll.cos);
    glm::dvec3 velocity = velocity_through(rigid_body, fluids, arm, in_water);
    velocity -= span * glm::dot(velocity, span);
    // This is the dynamic pressure times the area, divided by the speed.
    const double factor =
        0.5 * (in_water ? fluids.water_density : fluids.air_density) * glm::length(velocity) * wing.area;
    if (factor == 0.0) continue;
    const glm::dvec3 lever = glm::cross(arm, normal);
    const double size = glm::length(arm);
    const glm::dvec3 throws(wing.elevator * sign_of(lever.x, size), wing.aileron * sign_of(lever.y, size),
                            wing.rudder * sign_of(lever.z, size));
    const double set_angle = (wing.incidence + glm::dot(throws, object.control.turning())) * radians_per_degree;
    const double attack = std::remainder(std::atan2(-glm::dot(velocity, normal), velocity.y) + set_angle, 2.0 * pi);
    const double slope = 2.0 * pi / (1.0 + 2.0 / wing.aspect_ratio);
    const glm::dvec2 coefficients = lift_and_drag(wing, slope, attack);
    wrench.add((glm::cross(span, velocity) * coefficients.x - velocity * coefficients.y) * factor, arm);
    stiffness += factor * std::max(slope, 2.0 * coefficients.y) *
                 rigid_body.inverse_mass_at(rotation * arm, rotation * normal) * seconds;
  }
  // The forces are explicit, so they are limited to what would stop the flow across the wings in one step.
  wrench.apply_to(rigid_body, 1.0 / std::max(stiffness / 1.5, 1.0));
}

void control_attitude(const Ephemeris& ephemeris, RigidBody& rigid_body, double seconds) {
  const Object& object = *rigid_body.object;
  const Motion& motion = object.motion;
  // Near the ground it holds still relative to the ground, and in space relative to the stars.
  glm::dvec3 wanted = motion.rotation * object.control.turning() * max_turn_rate;
  if (!rigid_body.low && object.frame.spinning) wanted -= ephemeris.bodies[object.frame.body].frame.spin();
  const glm::dquat axes = motion.rotation * rigid_body.own_from_principal;
  const glm::dvec3 needed = axes * (rigid_body.inertia * (glm::conjugate(axes) * (wanted - motion.spin))) / seconds;
  rigid_body.torque += clamp_length(needed - rigid_body.torque, object.vehicle->torque);
}

}  // namespace

void apply_vehicle_forces(const Ephemeris& ephemeris, RigidBody& rigid_body, const Fluids& fluids, double seconds) {
  run_engines(rigid_body, fluids, seconds);
  run_wings(rigid_body, fluids, seconds);
  if (rigid_body.object->vehicle->torque > 0.0) control_attitude(ephemeris, rigid_body, seconds);
}

}  // namespace stillpoint::engine::physics
