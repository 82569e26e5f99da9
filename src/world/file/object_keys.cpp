#include <fmt/format.h>

#include "base/space/trigonometry.h"
#include "world/file/field_keys.h"
#include "world/scene/mass_properties.h"
#include "world/scene/orbits.h"

namespace stillpoint::engine::world_file {
namespace {

/// Reads the keys that place an object in the world. Returns the axes that its velocities are given on.
glm::dmat3 read_pose(const Table& table, const World& world, Object& object) {
  const glm::dmat3 attitude = local_from_object(read_attitude(table));
  if (const auto value = table.find("orbit")) {
    for (const char* key : {"at", "above", "position", "velocity"}) {
      if (const auto other = table.find(key)) other->fail("'orbit' replaces '{}': keep one or the other", key);
    }
    const Table keys(*value, {"altitude", "semi_major_axis", "eccentricity", "inclination", "ascending_node",
                              "periapsis", "true_anomaly"});
    stillpoint::Orbit orbit{.body = object.frame.body};
    keys.read("eccentricity", orbit.eccentricity, {0.0, 1e6});
    if (const auto axis = keys.find("semi_major_axis")) {
      if (keys.find("altitude")) axis->fail("'semi_major_axis' replaces 'altitude': keep one or the other");
      orbit.semi_major_axis = axis->number({-1e14, 1e14});
    } else {
      const double altitude = keys.require("altitude", "400000").number({0.0, 1e14});
      orbit.semi_major_axis =
          (world.bodies[orbit.body].ground.shape().radius() + altitude) / (1.0 - orbit.eccentricity);
    }
    keys.read("inclination", orbit.inclination);
    keys.read("ascending_node", orbit.ascending_node);
    keys.read("periapsis", orbit.periapsis);
    keys.read("true_anomaly", orbit.true_anomaly);
    std::tie(object.frame, object.motion) =
        value->with_location([&] { return motion_on_orbit(world.ephemeris(), orbit); });
    const glm::dmat3 axes = glm::mat3_cast(object.motion.rotation);
    object.motion.rotation = glm::quat_cast(axes * attitude);
    return axes;
  }
  const Body& body = world.bodies[object.frame.body];
  const Place place = read_place(table, body);
  const glm::dmat3 body_from_local = body.ground.shape().body_from_local(place.where);
  object.motion = {place.position, glm::quat_cast(body_from_local * attitude)};
  return body_from_local;
}

/// Does the same for an object that is placed on its parent's axes, which start at the origin of the parent's model.
glm::dmat3 read_pose_on(const Table& table, const Object& parent, Object& object) {
  for (const char* key : {"at", "above", "body", "orbit"}) {
    if (const auto other = table.find(key))
      other->fail("an object with a 'parent' has no '{}': give a 'position' on the parent's axes", key);
  }
  const auto position = table.find("position");
  const glm::dvec3 offset = position ? read_vector(*position, {-1e6, 1e6}, "[0, 2, 0]") : glm::dvec3(0.0);
  const Motion relative{Position{} + (offset + parent.appearance.origin),
                        glm::quat_cast(local_from_object(read_attitude(table)))};
  object.frame = parent.frame;
  object.motion =
      motion_on(parent.motion, parent.has_mass() ? mass_properties(parent).center : glm::dvec3(0.0), relative);
  object.parent.id = parent.id;
  return glm::mat3_cast(parent.motion.rotation);
}

void read_velocities(const Table& table, const glm::dmat3& axes, Object& object) {
  Motion& motion = object.motion;
  if (const auto given = table.find("velocity")) {
    const glm::dvec3 velocity = axes * read_vector(*given, {-Object::max_speed, Object::max_speed}, "[0, 0, -5]");
    motion.velocity += velocity;
    if (!object.vehicle) object.control.velocity = glm::conjugate(motion.rotation) * velocity;
  }
  if (const auto spin = table.find("angular_velocity"))
    motion.spin += axes * read_vector(*spin, {}, "[0, 0, 90]") * radians_per_degree;
}

void read_filter(const Table& table, CollisionFilter& filter) {
  if (const auto layer = table.find("layer")) filter.layer = static_cast<int>(layer->integer(0, 31));
  if (const auto layers = table.find("collides_with")) {
    filter.collides_with = 0;
    for (const Value& layer : layers->list(0, 32, "[0, 2]"))
      filter.collides_with |= std::uint32_t{1} << layer.integer(0, 31);
  }
  table.read("trigger", filter.trigger);
}

void read_vehicle(const Table& table, Object& object) {
  const auto read_all = [&]<class Record>(std::vector<Record>& records) {
    for (const Value& value : table.tables(Fields<Record>::name, Vehicle::max_of_each))
      records.push_back(read_record<Record>(record_table<Record>(value)));
  };
  Vehicle vehicle;
  read_all(vehicle.wheels);
  read_all(vehicle.wings);
  read_all(vehicle.engines);
  table.read("torque", vehicle.torque, {any_amount.low, any_amount.high});
  if (!vehicle.empty()) object.vehicle = std::make_shared<Vehicle>(std::move(vehicle));
  table.read("fuel", object.fuel, {0.0, 1e15});
}

void read_appearance(const Table& table, const FindAppearance& find_appearance, Object& object) {
  if (const auto model = table.find("model")) {
    double scale = 1.0;
    table.read("scale", scale, {1e-6, 1e6});
    const std::string path = model->text();
    object.appearance = model->with_location([&] { return find_appearance(path, scale); });
    const ColliderShape& shape = object.shape;
    const bool is_named = table.find("shape").has_value();
    const bool is_of_model = is_named ? shape.form == Form::hull || shape.form == Form::mesh
                                      : !table.find("radius") && !table.find("size") && !table.find("height");
    if (is_of_model && !shape.geometry && object.mobility <= Mobility::dynamic)
      model->with_location([&] { fit_to_model(object, is_named ? shape.form : model_form(object)); });
  } else {
    forbid(table, "scale", "an object with a 'model'");
  }
  if (const auto color = table.find("color")) object.appearance.color = read_color(*color);
}

}  // namespace

Object read_object(const Value& value, const World& world, const FindAppearance& find_appearance,
                   const FindObject& find_object) {
  // clang-format off
  const Table table(value, {"at", "name", "body", "position", "above", "heading", "pitch", "roll", "shape", "radius",
                            "size", "height", "motion", "mass", "velocity", "angular_velocity", "friction",
                            "restitution", "rolling_resistance", "max_slope", "step_height", "acceleration", "data",
                            "model", "scale", "color", "points", "triangles", "part", "center_of_mass", "drag", "layer",
                            "collides_with", "trigger", "parent", "interior", "gravity", "jetpack", "orbit", "wheel",
                            "wing", "engine", "fuel", "torque", "light", "secret", "tag"});
  // clang-format on
  const std::optional<Value> name = table.find("name");
  Object object{.name = name ? name->text() : fmt::format("object{}", world.objects.all().size() + 1)};
  for (const auto& [key, bytes] : {std::pair("data", &object.data), {"secret", &object.secret}}) {
    const std::optional<Value> text = table.find(key);
    if (text && !text->node().is_string()) text->wrong_type("text in quotes");
    if (text) *bytes = text->node().as_string()->get();
  }
  if (const auto tag = table.find("tag")) object.tag = static_cast<std::uint64_t>(tag->integer(0));
  if (const auto body = table.find("body")) object.frame.body = static_cast<int>(read_body_name(*body, world.bodies));
  table.read("mass", object.mass, {0.0, 1e15});
  const std::optional<Value> motion = table.find("motion");
  if (motion) object.mobility = static_cast<Mobility>(motion->choice(mobility_names));
  const bool walks = object.mobility == Mobility::walker;
  const Form form = read_form(table, walks);
  if (walks && form != Form::capsule) value.fail("a walker is a capsule: give it 'radius' and 'height' alone");
  object.shape = read_shape(table, form);
  const bool has_heavy_part =
      form == Form::compound &&
      std::ranges::any_of(object.shape.geometry->parts, [](const Part& part) { return part.mass > 0.0; });
  if (!motion && (object.mass > 0.0 || has_heavy_part)) object.mobility = Mobility::dynamic;
  if (object.mobility == Mobility::fixed && table.find("orbit"))
    value.fail("an object in orbit is dynamic: give it a 'mass'");
  if (const auto center = table.find("center_of_mass"))
    object.center_of_mass = read_vector(*center, {any_offset.low, any_offset.high}, "[0, 0, -0.3]");
  if (const auto drag = table.find("drag")) object.drag = drag->number({0.0, 1e3});
  read_filter(table, object.filter);
  read_vehicle(table, object);
  for (const Value& light : table.tables("light", Object::max_lights))
    object.lights.push_back(read_record<Light>(record_table<Light>(light)));
  table.read("interior", object.interior);
  table.read("gravity", object.gravity, {0.0, 1e3});
  const Object* const parent = table.find("parent") ? &find_object(table.require("parent", "")) : nullptr;
  read_velocities(table, parent != nullptr ? read_pose_on(table, *parent, object) : read_pose(table, world, object),
                  object);
  read_appearance(table, find_appearance, object);
  table.read("friction", object.material.friction, {0.0, 10.0});
  table.read("restitution", object.material.restitution, {0.0, 1.0});
  table.read("rolling_resistance", object.material.rolling_resistance, {0.0, 10.0});
  if (object.mobility != Mobility::walker) {
    for (const char* key : {"max_slope", "step_height", "acceleration", "jetpack"}) forbid(table, key, "a walker");
  }
  table.read("max_slope", object.walker_settings.max_slope, {1.0, 89.0});
  table.read("step_height", object.walker_settings.step_height, {0.0, ColliderShape::max_size});
  table.read("acceleration", object.walker_settings.acceleration, {0.0, 1e9});
  table.read("jetpack", object.walker_settings.jetpack, {0.0, 1e4});
  apply_defaults(object);
  value.with_location([&] { check_object(object, world.bodies.size()); });
  if (parent != nullptr) put_on_parent(world.ephemeris(), *parent, object);
  return object;
}

}  // namespace stillpoint::engine::world_file
