#include "world/physics/track_table.h"

#include <ostream>

#include <fmt/format.h>

#include "formats/text/csv.h"

namespace stillpoint::engine {
namespace {

/// Appends a comma and the number. A number that rounds to zero has no sign.
void append_number(std::string& row, double number, int decimals) {
  const std::string text = fmt::format("{:.{}f}", number, decimals);
  row.append(",").append(text, text.find_first_not_of("-0.") == std::string::npos && text.front() == '-' ? 1 : 0);
}

}  // namespace

void write_tracks(const World& world, std::ostream& output) {
  std::string row;
  for (const auto& [id, object] : world.objects.all()) {
    row = fmt::format("{:.6f},", seconds_of(world.time));
    append_field(row, object.name);
    row += ',';
    Motion motion = object.motion;
    if (object.frame.body == Frame::no_body) {
      row += ",,,";
    } else {
      const Body& body = world.bodies[object.frame.body];
      const Shape& shape = body.ground.shape();
      motion = world.ephemeris().convert(motion, object.frame, {object.frame.body, true});
      const Location location = shape.locate(motion.position);
      append_field(row, body.name);
      append_number(row, shape.coordinates(location.site).lat, 10);
      append_number(row, shape.coordinates(location.site).lon, 10);
      if (shape.contains(location.site)) {
        append_number(row, location.height - body.ground.height(location.site), 6);
      } else {
        row += ',';
      }
    }
    for (const glm::dvec3& vector : {motion.position - Position{}, motion.velocity}) {
      for (int axis = 0; axis < 3; ++axis) append_number(row, vector[axis], 6);
    }
    for (const double part : {motion.rotation.x, motion.rotation.y, motion.rotation.z, motion.rotation.w})
      append_number(row, part, 9);
    output << row << '\n';
  }
}

}  // namespace stillpoint::engine
