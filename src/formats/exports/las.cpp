#include "formats/exports/las.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/little_endian.h"
#include "base/range.h"
#include "formats/files/output_file.h"

namespace stillpoint::engine {
namespace {

constexpr std::string_view las_software = "stillpoint scan";
constexpr std::size_t las_software_offset = 58;
constexpr std::uint16_t las_header_size = 375;
constexpr std::uint16_t las_record_size = 30 + 8 + 12 + 8;

void put_padded(std::string& bytes, std::string_view text, std::size_t size) {
  bytes.append(text).append(size - text.size(), '\0');
}

void put_variable_record(std::string& bytes, std::string_view user, std::uint16_t id, std::string_view data) {
  put(bytes, std::uint16_t{0});
  put_padded(bytes, user, 16);
  put(bytes, id, static_cast<std::uint16_t>(data.size()));
  put_padded(bytes, "", 32);
  bytes += data;
}

std::string variable_records(std::string_view frame_name) {
  constexpr std::uint8_t unsigned_64 = 7;
  constexpr std::uint8_t float_32 = 9;
  constexpr std::uint8_t float_64 = 10;
  std::string extras;
  for (const auto& [name, type] : {std::pair("range", float_64),
                                   {"normal_x", float_32},
                                   {"normal_y", float_32},
                                   {"normal_z", float_32},
                                   {"id", unsigned_64}}) {
    put(extras, std::uint16_t{0}, type, std::uint8_t{0});
    put_padded(extras, name, 188);
  }
  const std::string system = fmt::format(
      R"(LOCAL_CS["{}",LOCAL_DATUM["site",32767],UNIT["metre",1],AXIS["Easting",EAST],AXIS["Northing",NORTH]])",
      frame_name);
  std::string bytes;
  put_variable_record(bytes, "LASF_Projection", 2112, system + '\0');
  put_variable_record(bytes, "LASF_Spec", 4, extras);
  return bytes;
}

}  // namespace

void write_las(std::span<const LasPoint> points, std::string_view frame_name, const std::filesystem::path& path) {
  Aabb<glm::dvec3> bounds;
  for (const LasPoint& point : points) bounds.include(point.position);
  if (points.empty()) bounds.include(glm::dvec3(0.0));
  // Coordinates are 32-bit multiples of a scale, which is 0.1 mm unless the points are spread over hundreds of
  // kilometers.
  const glm::dvec3 offset = glm::round(bounds.center());
  double scale = 1e-4;
  while (glm::length(bounds.size()) / scale > 4e9) scale *= 10.0;
  const auto stored = [&](const glm::dvec3& position) { return glm::round((position - offset) / scale); };

  const std::string records = variable_records(frame_name);
  std::string bytes = "LASF";
  // The coordinate system is in WKT. The times are "adjusted standard" ones, because those of a GPS week end at 604,800
  // s.
  constexpr std::uint16_t global_encoding = 16 | 1;
  put(bytes, std::uint16_t{0}, global_encoding, std::uint64_t{0}, std::uint64_t{0}, std::uint8_t{1}, std::uint8_t{4});
  put_padded(bytes, "OTHER", 32);
  put_padded(bytes, las_software, 32);
  // The date is left out, so that the same scan gives the same file.
  put(bytes, std::uint32_t{0}, las_header_size, static_cast<std::uint32_t>(las_header_size + records.size()),
      std::uint32_t{2}, std::uint8_t{6}, las_record_size);
  put_padded(bytes, "", 24);  // Record format 6 requires the legacy counts to be zero.
  put(bytes, scale, scale, scale, offset.x, offset.y, offset.z);
  for (int axis = 0; axis < 3; ++axis)
    put(bytes, stored(bounds.high)[axis] * scale + offset[axis], stored(bounds.low)[axis] * scale + offset[axis]);
  put_padded(bytes, "", 20);
  put(bytes, std::uint64_t{points.size()}, std::uint64_t{points.size()});
  put_padded(bytes, "", std::size_t{14} * 8);

  OutputFile file(path);
  file.stream() << bytes << records;
  constexpr std::uint8_t only_return = 0x11;
  for (const LasPoint& point : points) {
    const glm::ivec3 at(stored(point.position));
    bytes.clear();
    put(bytes, at.x, at.y, at.z, std::uint16_t{0}, only_return, std::uint8_t{0}, point.classification, point.user_data,
        std::int16_t{0}, std::uint16_t{0}, point.time, point.range, point.normal.x, point.normal.y, point.normal.z,
        point.id);
    file.stream() << bytes;
  }
  file.commit();
}

bool is_own_las(std::string_view start) {
  return start.starts_with("LASF") && start.size() > las_header_size &&
         start.substr(las_software_offset).starts_with(las_software);
}

}  // namespace stillpoint::engine
