#include "ground/landforms/place_keys.h"

namespace stillpoint::engine::world_file {

Coordinates read_coordinates(const Value& value, const Shape& shape) {
  const std::vector<Value> parts = value.list(2, 2, "[46.5, 8.0]");
  const Coordinates where{parts[0].number(), parts[1].number()};
  value.with_location([&] { return shape.site(where); });
  return where;
}

std::vector<Site> read_place_or_path(const Table& table, const Shape& shape, std::size_t max_points) {
  const std::optional<Value> path = table.find("path");
  if (path && table.find("at")) path->fail("'path' replaces 'at': keep one or the other");
  std::vector<Site> sites;
  for (const Value& point :
       path ? path->list(2, max_points, "[[46.5, 8.0], [46.7, 8.3]]") : std::vector{table.require("at", "[46.5, 8.0]")})
    sites.push_back(shape.site(read_coordinates(point, shape)));
  return sites;
}

std::vector<Knot> read_knots(const Value& value, std::size_t min_size, Limits y_limits, std::string_view example) {
  constexpr std::size_t max_knots = 32;
  std::vector<Knot> knots;
  for (const Value& entry : value.list(min_size, max_knots, example)) {
    const std::vector<Value> pair = entry.list(2, 2, example);
    knots.push_back({pair[0].number(), pair[1].number(y_limits)});
    if (knots.size() > 1 && knots.back().x < knots[knots.size() - 2].x + 1e-6)
      entry.fail("the first numbers of '{}' must rise, as in {}", value.key(), example);
  }
  return knots;
}

}  // namespace stillpoint::engine::world_file
