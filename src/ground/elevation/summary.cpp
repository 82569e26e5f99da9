#include "ground/elevation/summary.h"

#include "base/errors.h"

namespace stillpoint::engine::elevation {

std::string Summary::encode(const Compress& compress) const {
  std::string bytes;
  put(bytes, format(), level, unit, radius, spacing);
  for (const std::uint64_t root : roots) put(bytes, root);
  put(bytes, static_cast<std::uint8_t>(geoid != nullptr));
  if (geoid) geoid->encode(compress, bytes);
  if (format() > 1) put(bytes, static_cast<std::uint8_t>(limited), static_cast<std::uint8_t>(plane_center.has_value()));
  if (plane_center) put(bytes, plane_center->x, plane_center->y);
  put(bytes, digest_of(bytes));
  return bytes;
}

Summary Summary::decode(std::string_view bytes, const Decompress& decompress) {
  ByteReader whole(bytes);
  const std::string_view content = whole.take(bytes.size() - std::min(bytes.size(), sizeof(std::uint64_t)));
  if (whole.next<std::uint64_t>() != digest_of(content)) throw Error("it fails its checksum");
  ByteReader fields(content);
  const auto format = fields.next<std::int32_t>();
  if (format < 1 || format > newest_format)
    throw_error("it is of format {}, which this program cannot read: update Stillpoint", format);
  Summary summary{.level = fields.next<std::int32_t>()};
  for (double* number : {&summary.unit, &summary.radius, &summary.spacing}) *number = fields.next<double>();
  for (std::uint64_t& root : summary.roots) root = fields.next<std::uint64_t>();
  if (fields.next<std::uint8_t>() != 0) summary.geoid = std::make_shared<Geoid>(fields, decompress);
  if (format > 1) {
    summary.limited = fields.next<std::uint8_t>() != 0;
    if (fields.next<std::uint8_t>() != 0) summary.plane_center = {fields.next<double>(), fields.next<double>()};
  }

  const auto within = [](double value, double low, double high) { return value >= low && value <= high; };
  const bool placed = summary.plane_center
                          ? within(glm::length(*summary.plane_center), 0.0, Shape::max_size) &&
                                within(summary.radius, 1e-3, 4.0 * Shape::max_size) && !summary.geoid &&
                                std::count(summary.roots.begin() + 1, summary.roots.end(), 0) == 5
                          : within(summary.radius, Shape::min_size, Shape::max_size);
  if (!fields.at_end() || !placed || !within(summary.level, 0, max_level) || !within(summary.unit, 0x1p-12, 1.0) ||
      !within(summary.spacing, 1e-10 * summary.radius, 10.0 * summary.radius) ||
      std::ranges::count(summary.roots, 0) == 6)
    throw Error("its numbers make no sense");
  return summary;
}

}  // namespace stillpoint::engine::elevation
