#include <algorithm>

#include "ground/elevation/pyramid.h"
#include "ground/file/keys.h"
#include "ground/landforms/place_keys.h"
#include "ground/water/pits.h"

namespace stillpoint::engine::world_file {
namespace {

constexpr std::size_t max_corners = 1000;

WaterArea read_area(const Table& table, const Shape& shape) {
  const std::optional<Value> outline = table.find("outline");
  if (!outline) {
    const Coordinates middle = read_coordinates(table.require("at", "[46.5, 8.0]"), shape);
    const Value radius = table.require("radius", "500");
    const double meters = radius.number({0.01, Shape::max_size});
    return radius.with_location([&] { return WaterArea(shape, middle, meters); });
  }
  for (const std::string_view key : {"at", "radius"}) {
    if (const auto stray = table.find(key)) stray->fail("'outline' replaces 'at' and 'radius': keep one or the other");
  }
  constexpr std::string_view example = "[[46.5, 8.0], [46.5, 8.02], [46.51, 8.01]]";
  std::vector<Coordinates> corners;
  for (const Value& corner : outline->list(3, max_corners, example)) corners.push_back(read_coordinates(corner, shape));
  return outline->with_location([&] { return WaterArea(shape, corners); });
}

}  // namespace

WaterArea read_water(const Value& value, const GroundDefinition& so_far) {
  const Table table(value, {"at", "radius", "outline", "level", "dry", "name"});
  WaterArea area = read_area(table, so_far.shape);
  bool dry = false;
  table.read("dry", dry);
  if (const auto name = table.find("name")) std::ignore = name->text();
  if (const auto level = table.find("level"); level && dry)
    level->fail("a dry basin has no 'level': keep one or the other");
  if (!dry) area.level = table.require("level", "120, or dry = true").number(height_limits);
  return area;
}

void check_water(const Value& value, const Ground& ground, const WaterArea& area) {
  // A client has only coarse elevation data at first, and its server has made this check.
  if (!std::ranges::all_of(ground.pyramids(), [](const auto& entry) { return entry.second->is_complete(); })) return;
  const std::vector<Site> edge = area.edge(ground.shape());
  std::vector<Water> waters(edge.size());
  ground.waters(edge, waters);
  std::optional<std::size_t> worst;
  const auto height = [&](std::size_t k) { return waters[k].ground - ground.geoid_at(edge[k]); };
  const double level = area.level.value_or(ground.definition().sea_level.value_or(-HUGE_VAL));
  for (std::size_t k = 0; k < edge.size(); ++k) {
    // The edge may run through another entry that is the same as this one.
    const auto continues = [&](const WaterArea& other) {
      return &other != &area && other.level == area.level && other.contains(edge[k]);
    };
    const bool is_in_dry_pit = !area.level && height(k) < level && ground.pits().is_dry(ground, edge[k]);
    if (height(k) < (worst ? height(*worst) : level) && !is_in_dry_pit &&
        std::ranges::none_of(ground.definition().water, continues))
      worst = k;
  }
  if (!worst) return;
  const Coordinates where = ground.shape().coordinates(edge[*worst]);
  if (area.level) {
    value.fail(
        "this lake would spill over its edge at {:.6f}, {:.6f}, where the ground is at {:.2f} m: lower its 'level' to "
        "that, or move its edge to higher ground",
        where.lat, where.lon, std::floor(100.0 * height(*worst)) / 100.0);
  }
  value.fail(
      "the sea would stand as a wall at this basin's edge at {:.6f}, {:.6f}, where the ground is at {:.2f} m: move its "
      "edge to higher ground, or raise a dike there with a flatten layer",
      where.lat, where.lon, height(*worst));
}

}  // namespace stillpoint::engine::world_file
