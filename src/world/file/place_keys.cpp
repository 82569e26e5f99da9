#include "world/file/keys.h"

namespace stillpoint::engine::world_file {

Place read_place(const Table& table, const Body& body) {
  if (const auto position = table.find("position")) {
    if (table.find("at") || table.find("above"))
      position->fail("'position' replaces 'at' and 'above': keep one or the other");
    return body.place(read_position(*position));
  }
  const auto at = table.find("at");
  const auto above = table.find("above");
  const Above reference = above ? static_cast<Above>(above->choice(above_names)) : Above::surface;
  glm::dvec3 numbers(0.0, 0.0, 2.0);
  if (at) {
    const std::vector<Value> parts = at->list(2, 3, "[46.5, 8.0, 2]");
    for (int k = 0; k < std::ssize(parts); ++k) numbers[k] = parts[k].number(any_finite);
  }
  return at.value_or(table.value()).with_location([&] {
    return body.place({numbers.x, numbers.y}, numbers.z, reference);
  });
}

Attitude read_attitude(const Table& table) {
  Attitude attitude;
  table.read("heading", attitude.heading);
  table.read("pitch", attitude.pitch);
  table.read("roll", attitude.roll);
  return attitude;
}

}  // namespace stillpoint::engine::world_file
