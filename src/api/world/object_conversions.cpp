// Converts the public description of an object to the engine's, and back.

#include "api/world/state.h"
#include "base/checks.h"
#include "base/errors.h"
#include "world/scene/models.h"

namespace stillpoint {
namespace {

const Object default_object;

engine::Mobility mobility_of(const Object& object) {
  if (object.mobility != Mobility::automatic)
    return checked_enum("the mobility", object.mobility, engine::Mobility::flyer);
  const bool has_mass =
      object.mass != 0.0 || std::ranges::any_of(object.parts, [](const Part& part) { return part.mass != 0.0; });
  return has_mass ? engine::Mobility::dynamic : object.parent ? engine::Mobility::kinematic : engine::Mobility::fixed;
}

engine::ColliderShape shape_of(const Object& object, const engine::Geometry* known) {
  Form form = checked_enum("the form", object.form, Form::compound);
  if (form == Form::automatic && object.mobility == Mobility::walker) form = Form::capsule;
  if (form == Form::automatic && !object.parts.empty()) form = Form::compound;
  if (form == Form::automatic && !object.triangles.empty()) form = Form::mesh;
  if (form != Form::compound && !object.parts.empty()) throw Error("parts are for a compound: leave the form out");
  if (form != Form::mesh && !object.triangles.empty()) throw Error("triangles are for a mesh: leave the form out");
  if (form == Form::compound) return engine::ColliderShape::compound(object.parts, known);
  const bool is_of_model = !object.model.empty() && object.points.empty() && object.triangles.empty();
  if (form == Form::hull && is_of_model) return {.form = form};
  if (form == Form::mesh && !is_of_model) {
    std::vector<glm::dvec3> points;
    points.reserve(object.points.size());
    for (const Vec3& point : object.points) points.push_back(to_engine(point));
    return engine::ColliderShape::mesh(std::move(points), object.triangles);
  }
  if (object.mobility == Mobility::walker && form < Form::capsule) form = Form::capsule;
  return engine::ColliderShape::of(
      {.form = form, .radius = object.radius, .height = object.height, .size = object.size, .points = object.points});
}

}  // namespace

bool takes_shape_of_model(const Object& object) {
  if (object.model.empty() || !object.points.empty() || !object.parts.empty() ||
      mobility_of(object) > engine::Mobility::dynamic)
    return false;
  if (object.form == Form::hull || (object.form == Form::mesh && object.size == default_object.size)) return true;
  return object.form == Form::automatic && object.radius == default_object.radius &&
         object.height == default_object.height && object.size == default_object.size && object.model_origin == Vec3{};
}

engine::Object to_engine(const Object& object, const engine::Geometry* known) {
  engine::Object result{.name = object.name,
                        .data = object.data,
                        .tag = object.tag,
                        .frame = to_engine(object.motion.frame),
                        .motion = to_engine(object.motion),
                        .shape = shape_of(object, known),
                        .material = {object.friction, object.restitution, object.rolling_resistance},
                        .mobility = mobility_of(object),
                        .mass = object.mass,
                        .walker_settings = {object.max_slope, object.step_height, object.acceleration, object.jetpack},
                        .filter = {object.layer, object.collides_with, object.trigger},
                        .drag = object.drag,
                        .interior = object.interior,
                        .gravity = object.gravity,
                        .fuel = object.fuel,
                        .lights = object.lights,
                        .secret = object.secret};
  result.appearance = {.scale = object.scale,
                       .origin = engine::check_length("the model's origin", to_engine(object.model_origin),
                                                      engine::ColliderShape::max_size),
                       .color = to_engine(object.color)};
  if (object.center_of_mass) result.center_of_mass = to_engine(*object.center_of_mass);
  engine::Vehicle vehicle{object.wheels, object.wings, object.engines, object.torque};
  if (!vehicle.empty()) result.vehicle = std::make_shared<engine::Vehicle>(std::move(vehicle));
  engine::apply_defaults(result);
  return result;
}

engine::Object with_model(const Object& object, engine::World& world, const engine::Geometry* known) {
  engine::Object result = to_engine(object, known);
  if (object.model.empty()) return result;
  result.parent.id = to_engine(object.parent);
  result.appearance.path = object.model;
  result.appearance.model = world.models.appearance_of(object.model, object.scale).model;
  if (takes_shape_of_model(object)) {
    engine::check_rotation("the rotation", result.motion.rotation);
    engine::fit_to_model(result, object.form == Form::automatic ? engine::model_form(result) : object.form);
  }
  return result;
}

void carry_state_over(const engine::Object& old, engine::Object& next) {
  std::tie(next.id, next.network, next.stands, next.thrust, next.joints, next.wheels) =
      std::tie(old.id, old.network, old.stands, old.thrust, old.joints, old.wheels);
  // An object that has just become a vehicle keeps the brake that it has been given.
  if (old.vehicle || !next.vehicle) next.control = old.control;
}

engine::Motion checked_motion(const Motion& motion) {
  engine::Motion converted = to_engine(motion);
  engine::check_motion(converted, engine::Mobility::dynamic);
  return converted;
}

Object to_public(const engine::Object& stored) {
  const std::optional<glm::vec3>& color = stored.appearance.color;
  Object object{.motion = to_public(stored.frame, stored.motion),
                .mobility = static_cast<Mobility>(stored.mobility),
                .mass = stored.mass,
                .form = stored.shape.form,
                .radius = stored.shape.radius,
                .height = stored.shape.height,
                .size = to_public(stored.shape.size),
                .friction = stored.material.friction,
                .restitution = stored.material.restitution,
                .rolling_resistance = stored.material.rolling_resistance,
                .max_slope = stored.walker_settings.max_slope,
                .step_height = stored.walker_settings.step_height,
                .acceleration = stored.walker_settings.acceleration,
                .tag = stored.tag,
                .name = stored.name,
                .data = stored.data,
                .model = stored.appearance.path,
                .scale = stored.appearance.scale,
                .model_origin = to_public(stored.appearance.origin),
                .color = color ? std::optional(std::array{color->r, color->g, color->b}) : std::nullopt,
                .owner = stored.network.owner,
                .player = stored.network.player,
                .points = stored.shape.as_part().points,
                .drag = stored.drag,
                .layer = stored.filter.layer,
                .collides_with = stored.filter.collides_with,
                .trigger = stored.filter.trigger,
                .parent = to_public(stored.parent.id),
                .interior = stored.interior,
                .gravity = stored.gravity,
                .jetpack = stored.walker_settings.jetpack,
                .fuel = stored.fuel,
                .lights = stored.lights,
                .secret = stored.secret};
  if (const engine::Geometry* const geometry = stored.shape.geometry.get())
    std::tie(object.triangles, object.parts) = std::tie(geometry->triangles, geometry->parts);
  if (stored.center_of_mass) object.center_of_mass = to_public(*stored.center_of_mass);
  if (const engine::Vehicle* const vehicle = stored.vehicle.get())
    std::tie(object.wheels, object.wings, object.engines, object.torque) =
        std::tie(vehicle->wheels, vehicle->wings, vehicle->engines, vehicle->torque);
  return object;
}

}  // namespace stillpoint
