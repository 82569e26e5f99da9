#include <fmt/format.h>

#include "base/space/trigonometry.h"
#include "world/file/keys.h"

namespace stillpoint::engine::world_file {
namespace {

void forbid(const Table& table, std::string_view key, std::string_view owner) {
  if (const auto value = table.find(key))
    value->fail("'{}' is for {}, and this is not one: remove it, or change the object", key, owner);
}

void read_collider(const Table& table, Object& object) {
  const bool walks = object.mobility == Mobility::walker;
  object.shape.form = table.find("size") ? Form::box : walks || table.find("height") ? Form::capsule : Form::sphere;
  if (const auto shape = table.find("shape")) object.shape.form = static_cast<Form>(shape->choice(form_names));
  if (walks && object.shape.form != Form::capsule)
    table.value().fail("a walker is a capsule: give it 'radius' and 'height' alone");
  constexpr Limits limits{ColliderShape::min_size, ColliderShape::max_size};
  if (object.shape.form == Form::box) {
    forbid(table, "radius", "a sphere or a capsule");
    if (const auto size = table.find("size")) object.shape.size = read_vector(*size, limits, "[1, 2, 0.5]");
  } else {
    forbid(table, "size", "a box");
    if (object.shape.form == Form::capsule) object.shape.radius = 0.3;
    table.read("radius", object.shape.radius, {limits.low, limits.high / 2});
  }
  if (object.shape.form != Form::capsule) forbid(table, "height", "a capsule");
  table.read("height", object.shape.height, limits);
}

void read_motion(const Table& table, const Body& body, Object& object) {
  const Place place = read_place(table, body);
  const glm::dmat3 body_from_local = body.ground.shape().body_from_local(place.where);
  Motion& motion = object.motion;
  motion = {place.position, glm::quat_cast(body_from_local * local_from_object(read_attitude(table)))};
  if (const auto velocity = table.find("velocity")) {
    motion.velocity = body_from_local * read_vector(*velocity, {-Object::max_speed, Object::max_speed}, "[0, 0, -5]");
    object.control.velocity = glm::conjugate(motion.rotation) * motion.velocity;
  }
  if (const auto spin = table.find("angular_velocity")) {
    motion.spin = body_from_local * read_vector(*spin, {}, "[0, 0, 90]") * radians_per_degree;
  }
}

void read_appearance(const Table& table, const FindAppearance& find_appearance, Object& object) {
  if (const auto model = table.find("model")) {
    double scale = 1.0;
    table.read("scale", scale, {1e-6, 1e6});
    const std::string path = model->text();
    object.appearance = model->with_location([&] { return find_appearance(path, scale); });
    const bool shaped = table.find("shape") || table.find("radius") || table.find("size") || table.find("height");
    if (!shaped && object.mobility <= Mobility::dynamic) fit_to_model(object);
  } else {
    forbid(table, "scale", "an object with a 'model'");
  }
  if (const auto color = table.find("color")) object.appearance.color = read_color(*color);
}

}  // namespace

Object read_object(const Value& value, const World& world, const FindAppearance& find_appearance) {
  // clang-format off
  const Table table(value, {"at", "name", "body", "position", "above", "heading", "pitch", "roll", "shape", "radius",
                            "size", "height", "motion", "mass", "velocity", "angular_velocity", "friction",
                            "restitution", "rolling_resistance", "max_slope", "step_height", "acceleration", "data",
                            "model", "scale", "color"});
  // clang-format on
  const std::optional<Value> name = table.find("name");
  Object object{.name = name ? name->text() : fmt::format("object{}", world.objects.all().size() + 1)};
  if (const auto data = table.find("data")) {
    if (!data->node().is_string()) data->wrong_type("text in quotes");
    object.data = data->node().as_string()->get();
  }
  if (const auto body = table.find("body")) object.frame.body = static_cast<int>(read_body_name(*body, world.bodies));
  table.read("mass", object.mass, {0.0, 1e15});
  object.mobility = object.mass > 0.0 ? Mobility::dynamic : Mobility::fixed;
  if (const auto motion = table.find("motion")) object.mobility = static_cast<Mobility>(motion->choice(mobility_names));
  read_collider(table, object);
  read_motion(table, world.bodies[object.frame.body], object);
  read_appearance(table, find_appearance, object);
  table.read("friction", object.material.friction, {0.0, 10.0});
  table.read("restitution", object.material.restitution, {0.0, 1.0});
  table.read("rolling_resistance", object.material.rolling_resistance, {0.0, 10.0});
  if (object.mobility != Mobility::walker) {
    for (const char* key : {"max_slope", "step_height", "acceleration"}) forbid(table, key, "a walker");
  }
  table.read("max_slope", object.walker_settings.max_slope, {1.0, 89.0});
  table.read("step_height", object.walker_settings.step_height, {0.0, ColliderShape::max_size});
  table.read("acceleration", object.walker_settings.acceleration, {0.0, 1e9});
  value.with_location([&] { check_object(object, world.bodies.size()); });
  return object;
}

}  // namespace stillpoint::engine::world_file
