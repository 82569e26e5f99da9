#include "formats/exports/geojson.h"

#include <fmt/ostream.h>

namespace stillpoint::engine {
namespace {

/// Returns a river's positions, in one part for each side of the antimeridian that it comes to.
std::vector<std::vector<glm::dvec3>> parts_of(const Shape& shape, const RiverLine& river) {
  std::vector<std::vector<glm::dvec3>> parts(1);
  for (const auto& [site, level] : river.points) {
    const Coordinates where = shape.coordinates(site);
    const glm::dvec3 position =
        shape.flat() ? glm::dvec3(site.at.x, site.at.y, level) : glm::dvec3(where.lon, where.lat, level);
    if (!shape.flat() && !parts.back().empty() && std::abs(position.x - parts.back().back().x) > 180.0) {
      const glm::dvec3 last = parts.back().back();
      const double edge = std::copysign(180.0, last.x);
      const glm::dvec3 crossing = glm::mix(last, position, (edge - last.x) / (position.x + 2.0 * edge - last.x));
      parts.back().emplace_back(edge, crossing.y, crossing.z);
      parts.push_back({{-edge, crossing.y, crossing.z}});
    }
    parts.back().push_back(position);
  }
  return parts;
}

/// RFC 7946 has only WGS84. For any other shape, this returns the member of the 2008 specification that GDAL reads.
std::string crs_member(const Shape& shape) {
  if (shape.kind() == Shape::Kind::wgs84) return "";
  const std::string name = shape.flat() ? R"(LOCAL_CS[\"Plane\",UNIT[\"metre\",1]])"
                                        : fmt::format("+proj=longlat +R={} +no_defs", shape.radius());
  return fmt::format(R"("crs":{{"type":"name","properties":{{"name":"{}"}}}},)", name);
}

}  // namespace

std::size_t write_geojson(const Shape& shape, std::span<const RiverLine> rivers, std::ostream& output) {
  // The digits resolve about a millimeter on Earth.
  const int digits = shape.flat() ? 3 : 8;
  std::size_t count = 0;
  fmt::print(output, R"({{"type":"FeatureCollection",{}"features":[)", crs_member(shape));
  for (const RiverLine& river : rivers) {
    for (const std::vector<glm::dvec3>& part : parts_of(shape, river)) {
      fmt::print(output,
                 R"({}{{"type":"Feature","properties":{{"width":{:.4g},"catchment":{:.0f},"discharge":{:.4g}}},)"
                 R"("geometry":{{"type":"LineString","coordinates":[)",
                 count++ == 0 ? "\n" : ",\n", river.width, river.catchment, river.discharge);
      for (const glm::dvec3& position : part)
        fmt::print(output, "{}[{:.{}f},{:.{}f},{:.4f}]", &position == part.data() ? "" : ",", position.x, digits,
                   position.y, digits, position.z);
      output << "]}}";
    }
  }
  output << "\n]}\n";
  return count;
}

}  // namespace stillpoint::engine
