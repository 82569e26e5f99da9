#include "ground/edits/brush.h"
#include "ground/edits/clearing.h"
#include "ground/file/keys.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::world_file {
namespace {

/// Reads two coordinates and, if `max_size` is 3, an optional height.
Flatten::Point read_point(const Value& value, std::size_t max_size, std::string_view example, const Shape& shape) {
  const std::vector<Value> parts = value.list(2, max_size, example);
  Flatten::Point point{{parts[0].number(any_finite), parts[1].number(any_finite)}};
  if (parts.size() == 3) point.height = parts[2].number(height_limits);
  value.with_location([&] { return shape.site(point.where); });
  return point;
}

void read_paint(const Table& table, const Materials& materials, Grading& grading) {
  if (const auto surface = table.find("surface")) grading.surface = read_surface_type(*surface, materials);
  if (const auto color = table.find("color")) grading.color = read_color(*color);
}

Brush read_brush(const Value& value, const GroundDefinition& so_far) {
  const Table table(value, {"at", "kind", "name", "radius", "amount", "smooth", "surface", "color"});
  Brush brush{read_coordinates(table.require("at", "[46.5, 8.0]"), so_far.shape),
              {.radius = table.require("radius", "2").number()}};
  table.read("amount", brush.amount);
  table.read("smooth", brush.smooth, share_limits);
  read_paint(table, *so_far.materials, brush.grading);
  value.with_location([&] { check_brush(so_far.shape, brush.grading, brush.amount, brush.smooth); });
  return brush;
}

Clearing read_clearing(const Value& value, const GroundDefinition& so_far) {
  const Table table(value, {"at", "kind", "name", "radius"});
  return {read_coordinates(table.require("at", "[46.5, 8.0]"), so_far.shape),
          {.radius = table.require("radius", "30").number({0.01, max_clearing_radius})}};
}

Flatten read_flatten(const Value& value, const GroundDefinition& so_far) {
  const Table table(value, {"at", "kind", "name", "radius", "path", "width", "falloff", "height", "surface", "color"});
  const std::optional<Value> path = table.find("path");
  for (const std::string_view key : {path ? "at" : "width", path ? "radius" : "width"}) {
    if (const auto stray = table.find(key))
      stray->fail("a pad has 'at' and 'radius', and a road 'path' and 'width': keep one pair");
  }
  constexpr Limits size_limits{0.0, 1e9};
  Flatten flatten{.grading = {.after = static_cast<int>(so_far.layers.size())}};
  Grading& grading = flatten.grading;
  if (path) {
    constexpr std::string_view example = "[[46.5, 8.0], [46.51, 8.02, 2100]]";
    for (const Value& point : path->list(2, 100000, example))
      flatten.path.push_back(read_point(point, 3, example, so_far.shape));
    grading.radius = table.require("width", "8").number(size_limits) / 2;
  } else {
    flatten.path = {read_point(table.require("at", "[46.5, 8.0]"), 2, "[46.5, 8.0]", so_far.shape)};
    grading.radius = table.require("radius", "50").number(size_limits);
  }
  grading.falloff = grading.radius;
  table.read("falloff", grading.falloff, size_limits);
  if (const auto height = table.find("height")) {
    for (Flatten::Point& point : flatten.path) point.height = point.height.value_or(height->number(height_limits));
  }
  read_paint(table, *so_far.materials, grading);
  value.with_location([&] { return checked_sites(so_far.shape, flatten); });
  return flatten;
}

}  // namespace

bool is_edit(const Value& layer) {
  const std::string_view kind = layer.node().at_path("kind").value<std::string_view>().value_or("");
  return std::ranges::count(edit_kind_names, kind) > 0 || layer.node().at_path(placeholder_key);
}

EditRequest read_edit(const Value& value, const GroundDefinition& so_far) {
  const toml::node* const named = value.node().at_path("kind").node();
  const auto kind =
      named == nullptr ? EditKind::flatten : static_cast<EditKind>(Value(*named, "kind").choice(edit_kind_names));
  if (kind == EditKind::brush) return read_brush(value, so_far);
  if (kind == EditKind::clearing) return read_clearing(value, so_far);
  return read_flatten(value, so_far);
}

}  // namespace stillpoint::engine::world_file
