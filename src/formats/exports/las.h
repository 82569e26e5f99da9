#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "base/space/vectors.h"

// Writes point clouds as the ASPRS "LAS Specification", version 1.4, describes them.
namespace stillpoint::engine {

struct LasPoint {
  glm::dvec3 position;
  double time = 0.0;
  std::uint8_t classification = 0;
  std::uint8_t user_data = 0;
  // These are stored as extra bytes.
  double range = 0.0;
  glm::vec3 normal{0.0F};
  std::uint64_t id = 0;
};

/// Writes points in record format 6. They are in meters east, north and up, in a local frame that `frame_name`
/// describes. The name must have no quotation marks.
void write_las(std::span<const LasPoint> points, std::string_view frame_name, const std::filesystem::path& path);

/// Whether a file that begins with these bytes was written by `write_las`.
bool is_own_las(std::string_view start);

}  // namespace stillpoint::engine
