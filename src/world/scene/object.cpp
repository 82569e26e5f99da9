#include "world/scene/object.h"

#include <fmt/format.h>

#include "base/checks.h"
#include "base/errors.h"
#include "base/space/trigonometry.h"
#include "world/scene/field_numbers.h"

namespace stillpoint::engine {
namespace {

void check_vehicle(Object& object) {
  if (object.vehicle && object.vehicle->empty()) object.vehicle = nullptr;
  if (!object.vehicle) return object.wheels.clear();
  const Vehicle& vehicle = *object.vehicle;
  // A client's copy of a vehicle is kinematic.
  if (object.mobility != Mobility::dynamic && object.mobility != Mobility::kinematic)
    throw Error("wheels, wings, engines and a torque are for a dynamic object: give it a mass");
  if (std::max({vehicle.wheels.size(), vehicle.wings.size(), vehicle.engines.size()}) > Vehicle::max_of_each)
    throw_error("a vehicle can have {} wheels, and as many wings and engines: use fewer", Vehicle::max_of_each);
  check_range("the torque", vehicle.torque, any_amount.low, any_amount.high);
  for (const Wheel& wheel : vehicle.wheels) check_fields(wheel);
  for (const Wing& wing : vehicle.wings) check_fields(wing);
  for (const Engine& engine : vehicle.engines) {
    check_fields(engine);
    check_direction("the engine's direction", vector_of(engine.direction));
  }
  if (object.wheels.size() == vehicle.wheels.size()) return;
  object.wheels.clear();
  for (const Wheel& wheel : vehicle.wheels) object.wheels.push_back({wheel.position});
}

void check_links(Object& object) {
  check_range("the artificial gravity", object.gravity, 0.0, 1e3);
  if (object.parent.id) {
    if (object.parent.id == object.id) throw Error("an object cannot be its own parent");
    check_length("the position on the parent", object.parent.position, ParentLink::max_distance);
    check_rotation("the rotation on the parent", object.parent.rotation);
  }
  if (object.joints.size() > Joint::max_per_object) throw Error("the object has too many joints");
  for (const Joint& joint : object.joints) {
    check_joint(joint.settings);
    check_rotation("the joint's rotation", joint.first_from_second);
    check_range("the joint's position", joint.position, -1e18, 1e18);
  }
}

}  // namespace

std::string text_of(const ObjectId& id) { return fmt::format("{:016x}{:016x}", id.issuer, id.serial); }

double ObjectAppearance::bounding_radius() const {
  if (!model) return 0.0;
  return glm::length(glm::max(-(origin + glm::dvec3(model->low) * scale), origin + glm::dvec3(model->high) * scale));
}

double Vehicle::bounding_radius() const {
  double radius = 0.0;
  for (const Wheel& wheel : wheels)
    radius = std::max(radius, glm::length(vector_of(wheel.position)) + wheel.radius + wheel.travel);
  return radius;
}

double Object::bounding_radius() const {
  return std::max({has_feet() ? shape.height : shape.outer_radius(), appearance.bounding_radius(),
                   vehicle ? vehicle->bounding_radius() : 0.0});
}

const Model* Object::mesh() const {
  if (shape.form != Form::mesh) return nullptr;
  const Model* const model = shape.geometry ? shape.geometry->mesh.get() : appearance.model.get();
  return model != nullptr && !model->parts.empty() ? model : nullptr;
}

SurfaceDistance Object::signed_distance(const glm::dvec3& offset, double limit) const {
  SurfaceDistance nearest{HUGE_VAL};
  for_each_convex({}, offset, {}, limit, [&](const Convex& piece) {
    if (const SurfaceDistance own = piece.gap(offset); own.distance < nearest.distance) nearest = own;
  });
  return nearest;
}

std::optional<SweepHit> Object::sweep(const glm::dvec3& offset, const glm::dvec3& direction, double range,
                                      double radius) const {
  // The sweep restarts beside the object, so that a far origin or an unlimited range costs no precision.
  const double middle = -glm::dot(offset, direction);
  const double reach = 1.01 * (bounding_radius() + radius);
  const double skipped = std::max(middle - reach, 0.0);
  const glm::dvec3 from = offset + direction * skipped;
  double left = std::min(range, middle + reach) - skipped;
  if (left < 0.0) return std::nullopt;
  std::optional<SweepHit> first;
  for_each_convex({}, from, direction * left, radius, [&](const Convex& piece) {
    const std::optional<SweepHit> hit = piece.sweep(from, direction, left, radius);
    if (!hit) return;
    const bool behind = piece.kind == Convex::Kind::triangle && radius == 0.0 && glm::dot(hit->normal, direction) > 0.0;
    if (!behind && glm::dot(hit->normal, direction) >= 0.0) return;
    left = hit->distance;
    first = {skipped + left, behind ? -hit->normal : hit->normal};
  });
  return first;
}

Motion motion_on(const Motion& carrier, const glm::dvec3& center, const Motion& relative) {
  const glm::dvec3 offset = relative.position - Position{};
  return {carrier.position + carrier.rotation * offset, glm::normalize(carrier.rotation * relative.rotation),
          carrier.velocity + glm::cross(carrier.spin, carrier.rotation * (offset - center)) +
              carrier.rotation * relative.velocity,
          carrier.spin + carrier.rotation * relative.spin};
}

Motion relative_to(const Motion& carrier, const glm::dvec3& center, const Motion& motion) {
  const glm::dquat own = glm::conjugate(carrier.rotation);
  const glm::dvec3 offset = motion.position - carrier.position;
  return {Position{} + own * offset, own * motion.rotation,
          own * (motion.velocity - carrier.velocity - glm::cross(carrier.spin, offset - carrier.rotation * center)),
          own * (motion.spin - carrier.spin)};
}

void put_on_parent(const Ephemeris& ephemeris, const Object& parent, Object& child) {
  if (!ephemeris.share_space(child.frame, parent.frame))
    throw Error("the object and its parent are on bodies that cannot meet");
  child.motion = ephemeris.convert(child.motion, std::exchange(child.frame, parent.frame), parent.frame);
  const glm::dquat own = glm::conjugate(parent.motion.rotation);
  child.parent = {parent.id, own * (child.motion.position - parent.motion.position), own * child.motion.rotation};
}

void apply_defaults(Object& object) {
  if (object.mass == 0.0 && object.mobility == Mobility::dynamic && object.shape.geometry) {
    double capacity = 0.0;
    for (const Part& part : object.shape.geometry->parts) {
      object.mass += part.mass;
      capacity += part.fuel;
    }
    if (object.fuel == 0.0) object.fuel = capacity;
    if (capacity > 0.0) object.mass += object.fuel - capacity;
  }
  if (object.vehicle && !object.vehicle->wheels.empty() && object.motion.velocity == glm::dvec3(0.0))
    object.control.brake = 1.0;
}

void check_mass(double mass, double fuel) {
  check_range("the mass", mass, 1e-6, 1e15);
  if (!(fuel >= 0.0 && fuel < mass))
    throw_error("the fuel is {} kg, and is part of the mass of {} kg: give less fuel, or more mass", fuel, mass);
}

void check_control(const Control& control) {
  check_length("the velocity", control.velocity, Object::max_speed);
  check_range("the rate of turn", control.turn / radians_per_degree, -6e5, 6e5);
  check_range("the jump's speed", control.jump, 0.0, 1e4);
  for (int axis = 0; axis < 3; ++axis) check_range("the jet", control.jet[axis], -1.0, 1.0);
  check_range("the throttle", control.throttle, -1.0, 1.0);
  check_range("the brake", control.brake, 0.0, 1.0);
  check_range("the steering", control.steer, -1.0, 1.0);
  check_range("the pitch input", control.pitch, -1.0, 1.0);
  check_range("the roll input", control.roll, -1.0, 1.0);
}

void check_motion(Motion& motion, Mobility mobility) {
  if (mobility == Mobility::fixed && (motion.velocity != glm::dvec3(0.0) || motion.spin != glm::dvec3(0.0))) {
    throw Error("a fixed object has no velocity: give it a mass, or make it kinematic");
  }
  motion.rotation = check_rotation("the rotation", motion.rotation);
  check_length("the velocity", motion.velocity, Object::max_speed);
  check_length("the angular velocity", motion.spin / radians_per_degree,
               std::floor(Object::max_spin / radians_per_degree) + 1);
}

void check_data(std::string_view data) {
  if (data.size() > Object::max_data) throw Error("the data is past the limit of 1 MiB: keep it in the host, by tag");
}

void check_frame(Frame& frame, std::size_t bodies) {
  if (frame.body == Frame::no_body) {
    frame = Frame::system();
  } else {
    check_body(frame.body, bodies);
  }
}

void check_object(Object& object, std::size_t bodies) {
  check_frame(object.frame, bodies);
  if (object.parent.id && object.mobility == Mobility::fixed) object.mobility = Mobility::kinematic;
  check_motion(object.motion, object.mobility);
  if (object.name.size() > 256) throw Error("the name is past the limit of 256 bytes: shorten it");
  check_data(object.data);
  check_data(object.secret);
  if (object.lights.size() > Object::max_lights)
    throw_error("an object can have {} lights: use fewer", Object::max_lights);
  for (const Light& light : object.lights) {
    check_fields(light);
    check_direction("the light's direction", vector_of(light.direction));
  }

  if (object.has_feet() && object.shape.form > Form::capsule) throw Error("a walker is a capsule: make it one");
  if (object.has_feet()) object.shape.form = Form::capsule;
  if (object.mobility == Mobility::flyer && object.shape.form != Form::sphere)
    throw Error("a flyer is a sphere: make it one");
  object.shape.check();
  if (object.shape.form == Form::mesh && object.has_mass())
    throw Error("a mesh has no inside, so it cannot be dynamic: make it a hull or a compound");

  if (object.mass == 0.0 && object.mobility > Mobility::dynamic) object.mass = Object::player_mass;
  if (object.has_mass()) {
    if (object.mass == 0.0) throw Error("a dynamic object needs a mass: give one, in kilograms");
    check_mass(object.mass, object.fuel);
  } else if (object.mass != 0.0 || object.fuel != 0.0) {
    throw_error("a {} object has no mass: leave that out, or make it dynamic",
                mobility_names.at(static_cast<int>(object.mobility)));
  }

  check_range("the friction", object.material.friction, 0.0, 10.0);
  check_range("the restitution", object.material.restitution, 0.0, 1.0);
  check_range("the rolling resistance", object.material.rolling_resistance, 0.0, 10.0);

  const double max_step_height = object.mobility == Mobility::walker ? object.shape.height : 1e5;
  check_range("the slope limit", object.walker_settings.max_slope, 1.0, 89.0);
  check_range("the step height", object.walker_settings.step_height, 0.0, max_step_height);
  check_range("the acceleration", object.walker_settings.acceleration, 0.0, 1e9);
  check_range("the jetpack's acceleration", object.walker_settings.jetpack, 0.0, 1e4);

  check_range("the layer", object.filter.layer, 0, 31);
  if (object.filter.trigger && object.has_mass())
    throw Error("a trigger has no mass: leave that out, and give it a parent if it is to move with something");
  if (object.drag) check_range("the drag coefficient", *object.drag, 0.0, 1e3);
  if (object.center_of_mass) check_length("the center of mass", *object.center_of_mass, ColliderShape::max_size);
  check_vehicle(object);
  check_links(object);
}

}  // namespace stillpoint::engine
