#include "world/file/keys.h"

namespace stillpoint::engine::world_file {
namespace {

constexpr Limits size_limits{ColliderShape::min_size, ColliderShape::max_size};
constexpr Limits offset_limits{-ColliderShape::max_size, ColliderShape::max_size};

std::vector<glm::dvec3> read_points(const Value& value) {
  std::vector<glm::dvec3> points;
  for (const Value& point : value.list(3, ColliderShape::max_points, "[[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]"))
    points.push_back(read_vector(point, offset_limits, "[0, 1, 0]"));
  return points;
}

std::vector<std::uint32_t> read_triangles(const Value& value, std::size_t points) {
  std::vector<std::uint32_t> indices;
  for (const Value& triangle : value.list(1, ColliderShape::max_triangles, "[[0, 1, 2], [0, 2, 3]]")) {
    for (const Value& corner : triangle.list(3, 3, "[0, 1, 2]"))
      indices.push_back(static_cast<std::uint32_t>(corner.integer(0, static_cast<std::int64_t>(points) - 1)));
  }
  return indices;
}

Part read_part(const Value& value) {
  const Table table(value, {"position", "heading", "pitch", "roll", "shape", "radius", "size", "height", "points",
                            "mass", "fuel", "name", "color"});
  const Form form = read_form(table, false);
  if (form == Form::mesh || form == Form::compound)
    value.fail("a part cannot be a {}: make it a hull or a simple shape", name_of(form));
  Part part = read_shape(table, form).as_part();
  if (const auto position = table.find("position"))
    part.position = vec3_of(read_vector(*position, offset_limits, "[0, 1, 0]"));
  part.attitude = read_attitude(table);
  table.read("mass", part.mass, {0.0, 1e15});
  table.read("fuel", part.fuel, {0.0, 1e15});
  if (const auto name = table.find("name")) part.name = name->text();
  if (const auto color = table.find("color")) {
    const glm::vec3 own = read_color(*color);
    part.color = {own.r, own.g, own.b};
  }
  return part;
}

}  // namespace

void forbid(const Table& table, std::string_view key, std::string_view owner) {
  if (const auto value = table.find(key))
    value->fail("'{}' is for {}, and this is not one: remove it, or change the object", key, owner);
}

Form read_form(const Table& table, bool walks) {
  if (const auto shape = table.find("shape")) return all_forms.at(shape->choice(form_names));
  if (table.find("part")) return Form::compound;
  if (table.find("triangles")) return Form::mesh;
  if (table.find("points")) return Form::hull;
  return table.find("size") ? Form::box : walks || table.find("height") ? Form::capsule : Form::sphere;
}

ColliderShape read_shape(const Table& table, Form form) {
  const bool is_long = form == Form::capsule || form == Form::cylinder;
  if (form != Form::sphere && !is_long) forbid(table, "radius", "a sphere, a cylinder or a capsule");
  if (form != Form::box) forbid(table, "size", "a box");
  if (!is_long) forbid(table, "height", "a cylinder or a capsule");
  if (form != Form::hull && form != Form::mesh) forbid(table, "points", "a hull or a mesh");
  if (form != Form::mesh) forbid(table, "triangles", "a mesh");
  if (form != Form::compound) forbid(table, "part", "a compound");

  if (form == Form::compound) {
    std::vector<Part> parts;
    for (const Value& part : table.tables("part", ColliderShape::max_parts)) parts.push_back(read_part(part));
    return table.value().with_location([&] { return ColliderShape::compound(std::move(parts)); });
  }
  if (form == Form::hull || form == Form::mesh) {
    if (table.find("model") && !table.find("points") && !table.find("triangles")) return {.form = form};
    const Value given = table.require("points", "[[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]");
    const std::vector<glm::dvec3> points = read_points(given);
    if (form == Form::hull) return given.with_location([&] { return ColliderShape::hull(points); });
    const std::vector<std::uint32_t> triangles =
        read_triangles(table.require("triangles", "[[0, 1, 2]]"), points.size());
    return given.with_location([&] { return ColliderShape::mesh(points, triangles); });
  }
  ColliderShape shape{.form = form, .radius = form == Form::capsule ? 0.3 : 0.5};
  if (const auto size = table.find("size")) shape.size = read_vector(*size, size_limits, "[1, 2, 0.5]");
  table.read("radius", shape.radius, {size_limits.low, size_limits.high / 2});
  table.read("height", shape.height, size_limits);
  table.value().with_location([&] { shape.check(); });
  return shape;
}

}  // namespace stillpoint::engine::world_file
