#include <set>

#include "ground/file/keys.h"
#include "ground/lod/eye.h"

namespace stillpoint::engine::world_file {
namespace {

constexpr std::size_t max_viewpoints = 10000;

Viewpoint read_viewpoint(const Value& value, const std::vector<Body>& bodies, std::size_t number) {
  const Table table(value,
                    {"at", "name", "body", "position", "above", "heading", "pitch", "roll", "fov", "sun", "time"});
  const std::optional<Value> name = table.find("name");
  Viewpoint viewpoint{.name = name ? name->text() : fmt::format("viewpoint{}", number)};
  if (const auto body = table.find("body")) viewpoint.body = read_body_name(*body, bodies);
  viewpoint.place = read_place(table, bodies[viewpoint.body]);
  viewpoint.attitude = read_attitude(table);
  table.read("fov", viewpoint.fov, {min_fov, max_fov});
  if (const auto sun = table.find("sun")) {
    const std::vector<Value> angles = sun->list(2, 2, "[135, 30]");
    viewpoint.sun = {angles[0].number(), angles[1].number({-90.0, 90.0})};
  }
  if (const auto time = table.find("time")) {
    if (viewpoint.sun) time->fail("'time' places the sun: keep it or 'sun'");
    viewpoint.time = world_time(time->number({-max_seconds, max_seconds}));
  }
  return viewpoint;
}

}  // namespace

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

std::vector<Viewpoint> read_viewpoints(const Table& file, const std::vector<Body>& bodies) {
  std::vector<Viewpoint> viewpoints;
  std::set<std::string> names;
  for (const Value& value : file.tables("viewpoint", max_viewpoints)) {
    const Viewpoint& viewpoint = viewpoints.emplace_back(read_viewpoint(value, bodies, viewpoints.size() + 1));
    if (!names.insert(viewpoint.name).second) value.fail("two viewpoints are named '{}': rename one", viewpoint.name);
  }
  return viewpoints;
}

}  // namespace stillpoint::engine::world_file
