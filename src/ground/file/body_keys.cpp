#include <algorithm>

#include <fmt/format.h>

#include "base/find_named.h"
#include "base/space/trigonometry.h"
#include "ground/file/keys.h"
#include "ground/gravity.h"

namespace stillpoint::engine::world_file {
namespace {

constexpr std::size_t max_material_layers = 64;
constexpr std::size_t max_water_areas = 256;

/// Without the key `shape`, a body with only a `size` is a plane, and any other is a sphere.
Shape read_shape(const Table& table) {
  auto kind = table.find("size") && !table.find("radius") ? Shape::Kind::plane : Shape::Kind::sphere;
  if (const auto shape = table.find("shape")) kind = static_cast<Shape::Kind>(shape->choice(shape_names));
  const auto forbid = [&](std::string_view key, std::string_view fix) {
    if (const auto value = table.find(key))
      value->fail("the shape {} has no '{}': {}", shape_names.at(static_cast<int>(kind)), key, fix);
  };
  if (kind != Shape::Kind::sphere) forbid("radius", "remove it, or set shape = \"sphere\"");
  if (kind != Shape::Kind::plane) forbid("size", "remove it, or set shape = \"plane\"");
  constexpr Limits limits{Shape::min_size, Shape::max_size};
  if (kind == Shape::Kind::sphere) return Shape::sphere(table.require("radius", "6371000").number(limits));
  if (kind == Shape::Kind::plane) return Shape::plane(table.require("size", "300000").number(limits));
  return Shape::wgs84();
}

Ground read_ground(const Document& document, const Table& table, std::uint64_t& last_edit,
                   const std::shared_ptr<const Materials>& materials, Simd simd, const GroundFiles& files) {
  GroundDefinition definition{.shape = read_shape(table), .materials = materials};
  if (const auto seed = table.find("seed")) definition.seed = seed->integer();
  if (const auto sea = table.find("sea_level")) {
    const double deepest = definition.shape.flat() ? max_height : std::min(max_height, 0.9 * definition.shape.radius());
    definition.sea_level = sea->number({-deepest, max_height});
  }
  bool has_stroke = false;
  bool has_pad_on_stroke = false;
  document.for_each(table, "layer", [&](const Value& layer) {
    if (is_edit(layer)) {
      EditRequest& edit = definition.edits.emplace_back(read_edit(layer, definition));
      grading_of(edit).sequence = ++last_edit;
      has_stroke |= std::holds_alternative<Brush>(edit);
      has_pad_on_stroke |= has_stroke && std::holds_alternative<Flatten>(edit);
    } else if (has_pad_on_stroke) {
      layer.fail(
          "a brush applies after all layers, and so must a pad or a road that follows one: move this layer before the "
          "first brush");
    } else if (definition.layers.size() == max_layers) {
      layer.fail("one 'layer' too many: the limit is {}, edits aside", max_layers);
    } else {
      definition.layers.push_back(read_layer(layer, definition, files));
    }
  });
  for (const Value& material : table.tables("surface", max_material_layers))
    definition.surface.push_back(read_material_layer(material, definition, files));
  for (const Value& entry : table.tables("scatter", max_scatter)) {
    const std::vector<ScatterRule> rules = read_scatter(entry, definition, files);
    definition.scatter.insert(definition.scatter.end(), rules.begin(), rules.end());
  }
  const std::vector<Value> areas = table.tables("water", max_water_areas);
  for (const Value& area : areas) definition.water.push_back(read_water(area, definition));
  Ground ground = table.value().with_location([&] { return Ground(std::move(definition), simd); });
  for (std::size_t k = 0; k < areas.size(); ++k) check_water(areas[k], ground, ground.definition().water[k]);
  return ground;
}

/// `attraction` is the parent's mass times the constant of gravitation, which gives the default period.
Orbit read_orbit(const Value& value, double attraction) {
  const Table table(value, {"semi_major_axis", "eccentricity", "inclination", "ascending_node", "periapsis",
                            "mean_anomaly", "period"});
  Orbit orbit{.semi_major_axis = table.require("semi_major_axis", "384400000").number({Shape::min_size, 7e13})};
  table.read("eccentricity", orbit.eccentricity, {0.0, Orbit::max_eccentricity});
  table.read("inclination", orbit.inclination);
  table.read("ascending_node", orbit.ascending_node);
  table.read("periapsis", orbit.periapsis);
  table.read("mean_anomaly", orbit.mean_anomaly);
  double period = 2.0 * pi * orbit.semi_major_axis * std::sqrt(orbit.semi_major_axis / attraction);
  table.read("period", period, {1.0, max_seconds});
  if (!(period >= 1.0 && period <= max_seconds))
    value.fail("gravity gives this orbit a period of {} s: give it a 'period' from 1 to {}", period, max_seconds);
  orbit.period = world_time(period);
  return orbit;
}

void read_frame(const Table& table, const std::vector<Body>& earlier, Body& body) {
  if (const auto position = table.find("position")) body.frame.origin = read_position(*position);
  if (const auto parent = table.find("parent")) {
    const std::string name = parent->text();
    try {
      body.parent = find_named(earlier, name, "body");
    } catch (const Error& error) {
      parent->fail("{} (a parent comes before its child)", error.what());
    }
  }
  if (const auto orbit = table.find("orbit")) {
    if (table.find("position")) orbit->fail("'orbit' replaces 'position': keep one or the other");
    if (!body.parent && !body.sun)
      orbit->fail("an orbit is around a parent: add parent = \"NAME\", with the name of an earlier body, or a [sun]");
    const double attraction = body.parent ? earlier[*body.parent].attraction() : body.sun.value_or(Sun{}).attraction();
    body.frame.orbit = read_orbit(*orbit, attraction);
  }
  if (body.sun && !body.parent && !body.ground.shape().flat() &&
      glm::length(body.frame.center({}).position - Position{}) < body.sun->radius) {
    table.value().fail("this body is inside the sun: give it an 'orbit' or a 'position'");
  }
  double day = 86400.0;
  table.read("day", day, {-1e12, 1e12});
  if (day != 0.0 && std::abs(day) < 1.0)
    table.require("day", "").fail("'day' is under a second: give a longer one, or 0 for none");
  body.day = world_time(day);
  if (!body.ground.shape().flat()) body.frame.day = body.day;
  table.read("tilt", body.frame.tilt, {-180.0, 180.0});
}

}  // namespace

glm::dvec3 read_vector(const Value& value, Limits limits, std::string_view example) {
  const std::vector<Value> parts = value.list(3, 3, example);
  return {parts[0].number(limits), parts[1].number(limits), parts[2].number(limits)};
}

Position read_position(const Value& value) {
  return Position{} + read_vector(value, {-1.4e14, 1.4e14}, "[0, 0, 7000000]");
}

std::size_t read_body_name(const Value& value, const std::vector<Body>& bodies) {
  const std::string name = value.text();
  return value.with_location([&] { return find_named(bodies, name, "body"); });
}

Body read_body(const Document& document, const Value& value, const std::vector<Body>& earlier, std::uint64_t& last_edit,
               const std::optional<Sun>& sun, const std::shared_ptr<const Materials>& materials, Simd simd,
               const GroundFiles& files) {
  const Table table(value,
                    {"radius",   "name",     "shape",   "size",   "seed",   "sea_level", "gravity",    "position",
                     "parent",   "day",      "tilt",    "orbit",  "layer",  "surface",   "atmosphere", "sea_color",
                     "regolith", "exposure", "scatter", "clouds", "preset", "extend",    "water"});
  const std::optional<Value> name = table.find("name");
  Body body{.name = name ? name->text() : fmt::format("body{}", earlier.size() + 1),
            .ground = read_ground(document, table, last_edit, materials, simd, files),
            .sun = sun};
  if (std::ranges::count(earlier, body.name, &Body::name) > 0)
    name.value_or(value).fail("two bodies are named '{}': rename one", body.name);
  const Shape& shape = body.ground.shape();
  body.normal_gravity = shape.kind() == Shape::Kind::wgs84 && !table.find("gravity");
  if (body.normal_gravity) body.gravity = wgs84::attraction / (shape.radius() * shape.radius());
  table.read("gravity", body.gravity, {0.0, 1e4});
  read_frame(table, earlier, body);
  body.appearance = read_appearance(table, body.ground.definition());
  return body;
}

}  // namespace stillpoint::engine::world_file
