#include "formats/exports/quantized_mesh.h"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "base/errors.h"
#include "base/little_endian.h"
#include "base/space/trigonometry.h"
#include "formats/exports/mesh/probes.h"

namespace stillpoint::engine::tiles {
namespace {

constexpr double max_quantized = 32767.0;

/// Computes a tile's horizon occlusion point, in the space where the ellipsoid is a unit sphere. The point is above the
/// horizon whenever any part of the tile is. See Ring, "Computing the horizon occlusion point". A tile that spans a
/// hemisphere has no such point, and gets a very distant one.
glm::dvec3 horizon_point(const Shape& shape, const glm::dvec3& center, std::span<const glm::dvec3> points) {
  const glm::dvec3 inverse = 1.0 / glm::dvec3(shape.radius(), shape.radius(), shape.polar_radius());
  const glm::dvec3 direction = glm::normalize(center * inverse);
  double least = 1.0;
  for (const glm::dvec3& point : points) {
    const glm::dvec3 scaled = point * inverse;
    const double squared = glm::dot(scaled, scaled);
    const glm::dvec3 aside = glm::cross(scaled, direction);
    // This is the cosine of the sum of two angles: from `direction` to the point, and from the point to its horizon.
    least = std::min(least,
                     (glm::dot(scaled, direction) - std::sqrt(glm::dot(aside, aside) * std::max(squared - 1.0, 0.0))) /
                         (squared > 1.0 ? squared : std::sqrt(squared)));
  }
  return direction / std::max(least, 1e-4);
}

void put_vector(std::string& bytes, const glm::dvec3& vector) { put(bytes, vector.x, vector.y, vector.z); }

/// Packs a unit vector into two bytes by octahedral encoding. See Cigolle and others, "A Survey of Efficient
/// Representations for Independent Unit Vectors".
std::uint16_t encode_octahedral(const glm::dvec3& normal) {
  glm::dvec2 flat = glm::dvec2(normal) / (std::abs(normal.x) + std::abs(normal.y) + std::abs(normal.z));
  if (normal.z < 0.0)
    flat = {std::copysign(1.0 - std::abs(flat.y), flat.x), std::copysign(1.0 - std::abs(flat.x), flat.y)};
  const glm::ivec2 code(flat * 127.5 + 128.0);
  return static_cast<std::uint16_t>(code.x | code.y << 8);
}

/// Appends the tile's header, and returns the range that the heights are quantized over.
Range put_header(std::string& bytes, const Shape& shape, const Site& middle, const TileMesh& mesh) {
  const auto [low, high] = std::ranges::minmax(mesh.heights);
  const glm::dvec3 center = shape.point({middle, (low + high) / 2});
  double radius = 0.0;
  for (const glm::dvec3& point : mesh.points) radius = std::max(radius, glm::distance(point, center));
  const float least = std::nextafter(static_cast<float>(low), -HUGE_VALF);
  const float most = std::nextafter(static_cast<float>(high), HUGE_VALF);
  put_vector(bytes, center);
  put(bytes, least, most);
  put_vector(bytes, center);
  put(bytes, radius + (high - low) / max_quantized);
  put_vector(bytes, horizon_point(shape, center, mesh.points));
  return {least, most};
}

}  // namespace

int TerrainTile::finest_level(const Shape& shape) {
  return static_cast<int>(std::log2(shape.radius() * pi / TileMesh::steps / 0.03));
}

double TerrainTile::assumed_error(const Shape& shape, std::int64_t level) {
  return std::ldexp(shape.radius() * pi / 4 / 65, -static_cast<int>(level));
}

bool TerrainTile::is_on(const Shape& shape) const {
  return !shape.flat() && level >= 0 && level <= finest_level(shape) && row >= 0 && row >> level == 0 && column >= 0 &&
         column >> level < 2;
}

std::string TerrainTile::encode(const Ground& ground, bool sea, double error) const {
  const Shape& shape = ground.shape();
  constexpr int steps = TileMesh::steps;
  const double step = std::ldexp(180.0 / steps, -static_cast<int>(level));
  std::array<SinCos, TileMesh::side> lons{};
  for (int i = 0; i < TileMesh::side; ++i)
    lons[i] = sin_cos(static_cast<double>(column * steps + i - 1) * step - 180.0);
  std::vector<Site> sites;
  sites.reserve(lons.size() * lons.size());
  for (int j = 0; j < TileMesh::side; ++j) {
    const SinCos lat = sin_cos(static_cast<double>(row * steps + j - 1) * step - 90.0);
    for (const SinCos& lon : lons)
      sites.push_back({glm::dvec3(lat.cos * lon.cos, lat.cos * lon.sin, lat.sin) * shape.radius()});
  }
  TileMesh mesh(ground, sites, sea, error);
  constexpr int fine_steps = steps * probe_steps;
  // A caller that asks for a coarser mesh than the default gives up the error bound that clients assume.
  mesh.refine_to(std::max(assumed_error(shape, level), error / error_share), [&](const glm::ivec2& at) {
    return shape.site({static_cast<double>(row * fine_steps + at.y) * (step / probe_steps) - 90.0,
                       static_cast<double>(column * fine_steps + at.x) * (step / probe_steps) - 180.0});
  });
  const std::vector<glm::ivec2>& vertices = mesh.triangles.vertices;
  const auto count = static_cast<std::uint32_t>(vertices.size());

  std::string bytes;
  const Range heights = put_header(bytes, shape, sites[sites.size() / 2], mesh);
  put(bytes, count);
  std::vector<std::uint16_t> codes(count);
  // The u, v and height of the vertices are each stored as zigzag-encoded differences.
  for (int axis = 0; axis < 3; ++axis) {
    for (int last = 0, k = 0; k < std::ssize(vertices); ++k) {
      const double fraction =
          axis < 2 ? 1.0 * vertices[k][axis] / fine_steps : (mesh.heights[k] - heights.low) / heights.span();
      const int change = static_cast<int>(fraction * max_quantized + 0.5) - last;
      codes[k] = static_cast<std::uint16_t>((2 * change) ^ (change >> 31));
      last += change;
    }
    bytes += bytes_of(codes);
  }
  // A mesh has few enough vertices for 16-bit indices, which need no padding. They use high-water-mark encoding, which
  // relies on the vertices being numbered in order of first use.
  const std::vector<std::uint32_t>& indices = mesh.triangles.indices;
  put(bytes, static_cast<std::uint32_t>(indices.size() / 3));
  codes.resize(indices.size());
  for (std::uint32_t highest = 0, k = 0; k < indices.size(); ++k) {
    codes[k] = static_cast<std::uint16_t>(highest - indices[k]);
    highest += indices[k] == highest ? 1 : 0;
  }
  bytes += bytes_of(codes);
  // The vertices on each edge are listed in the order west, south, east and north.
  for (int edge = 0; edge < 4; ++edge) {
    std::vector<std::uint16_t> along;
    for (std::uint32_t k = 0; k < count; ++k) {
      if (vertices[k][edge % 2] == edge / 2 * fine_steps) along.push_back(static_cast<std::uint16_t>(k));
    }
    std::ranges::sort(along, {}, [&](std::uint16_t k) { return vertices[k][1 - edge % 2]; });
    put(bytes, static_cast<std::uint32_t>(along.size()));
    for (const std::uint16_t index : along) put(bytes, index);
  }
  constexpr std::uint8_t normals_extension = 1;
  put(bytes, normals_extension, 2 * count);
  codes.resize(count);
  std::ranges::transform(mesh.normals, codes.begin(), encode_octahedral);
  return bytes += bytes_of(codes);
}

std::vector<TileRange> tile_ranges(const Shape& shape, const Region& region, int max_level) {
  if (shape.flat()) throw Error("quantized-mesh has only globes: export a plane as 3dtiles, gltf or a heightmap");
  const Region::Box box = region.box_around();
  std::vector<TileRange> ranges{{0, {0, 0}, {1, 0}}};
  for (int level = 1; level <= max_level; ++level) {
    const std::int64_t rows = std::int64_t{1} << level;
    const auto steps = [&](const glm::dvec2& corner) {
      return (corner + glm::dvec2(180.0, 90.0)) / 180.0 * static_cast<double>(rows);
    };
    const glm::vec<2, std::int64_t> low(glm::floor(steps(box.low)));
    const glm::vec<2, std::int64_t> high(glm::ceil(steps(box.low + box.size)) - 1.0);
    const std::int64_t north = std::min(high.y, rows - 1);
    const bool all_round = high.x - low.x + 1 >= 2 * rows;
    ranges.push_back(
        {level, {all_round ? 0 : low.x, low.y}, {all_round ? 2 * rows - 1 : std::min(high.x, 2 * rows - 1), north}});
    if (!all_round && high.x >= 2 * rows) ranges.push_back({level, {0, low.y}, {high.x - 2 * rows, north}});
  }
  return ranges;
}

std::string layer_json(const Shape& shape, const Region& region, int max_level, const std::string& version) {
  using Json = nlohmann::ordered_json;
  std::vector<Json> available(max_level + 1);
  for (const auto& [level, low, high] : tile_ranges(shape, region, max_level))
    available[level].push_back({{"startX", low.x}, {"startY", low.y}, {"endX", high.x}, {"endY", high.y}});
  const Region::Box box = region.box_around();
  const glm::dvec2 high = box.low + box.size;
  const bool crosses = high.x > 180.0;
  const Json json{{"tilejson", "2.1.0"},
                  {"format", "quantized-mesh-1.0"},
                  {"version", "1.0.0"},
                  {"scheme", "tms"},
                  {"projection", "EPSG:4326"},
                  {"tiles", {"{z}/{x}/{y}.terrain" + (version.empty() ? "" : "?ground=" + version)}},
                  {"extensions", {"octvertexnormals"}},
                  {"bounds", {crosses ? -180.0 : box.low.x, box.low.y, crosses ? 180.0 : high.x, high.y}},
                  {"minzoom", 0},
                  {"maxzoom", max_level},
                  {"ellipsoid", {shape.radius(), shape.radius(), shape.polar_radius()}},
                  {"available", available}};
  return json.dump() + "\n";
}

}  // namespace stillpoint::engine::tiles
