#pragma once

#include "formats/elev/compression.h"
#include "formats/elev/file_writer.h"
#include "ground/elevation/packing.h"
#include "support/folder.h"
#include "support/worlds.h"

namespace stillpoint::engine::test {

/// Writes a `.elev` file without GDAL and without the C library's math functions. The data is ridges on a disc around a
/// corner of the cube, on a body with a radius of 200 km. Its nodes are about 70 m apart.
struct SamplePyramid {
  static constexpr double radius = 200000;
  static constexpr Coordinates center{35.2, 45.1};
  /// The disc's radii in meters. The cover is full within `inner`, and zero beyond `outer`.
  static constexpr double inner = 12000;
  static constexpr double outer = 15000;

  static Site site_at(double east, double north) {
    const Shape shape = Shape::sphere(radius);
    return shape.moved(shape.site(center), shape.body_from_local(center) * glm::dvec3(east, north, 0));
  }
  static Coordinates place(Random& random, double half_side = 1.1 * outer) {
    const double east = random.between(-half_side, half_side);
    return Shape::sphere(radius).coordinates(site_at(east, random.between(-half_side, half_side)));
  }
  /// Returns the ground that the file's nodes sample. The file's geoid is 30 m times the sine of the latitude.
  static const Ground& truth() {
    static const Ground ground =
        body_from("radius = 200000\nlayer = [{ wavelength = 5000, amplitude = 900, octaves = 5, offset = 500 }]")
            .ground;
    return ground;
  }

  /// `smooth` is written in format 1. The other kinds have cliffs 150 m high, and use the limited cubic.
  enum class Kind : std::uint8_t { smooth, cliffs, plane };
  static constexpr glm::dvec2 plane_center{700, -300};

  explicit SamplePyramid(const std::filesystem::path& path, Kind kind = Kind::smooth)
      : writer_(path, unit), kind_(kind) {
    if (kind == Kind::plane) {
      summary_ = {
          .level = 2, .unit = unit, .radius = 18000, .spacing = 160, .limited = true, .plane_center = plane_center};
      add({0});
      writer_.finish(summary_, {});
      return;
    }
    for (int face = 0; face < 6; ++face) add({face});
    std::array<std::vector<double>, 6> faces;
    constexpr int side = elevation::Geoid::side;
    for (int k = 0; k < 6 * side * side; ++k) {
      const glm::dvec2 point = glm::dvec2(k % side - 1, k / side % side - 1) / 128.0 - 1.0;
      faces[k / side / side].push_back(Shape::sphere(30).site(k / side / side, point).at.z);
    }
    summary_.limited = kind == Kind::cliffs;
    summary_.geoid = std::make_shared<elevation::Geoid>(faces);
    writer_.finish(summary_, {});
  }

 private:
  using Tile = elevation::Tile;
  static constexpr double unit = 1.0 / 64;

  std::optional<Tile> add(const Cell& cell) {
    const Shape shape = Shape::sphere(radius);
    const elevation::Layout layout = summary_.layout(shape);
    const int level = summary_.level;
    const auto on_globe = [&](const Site& site) {
      return kind_ == Kind::plane ? site_at(site.at.x - plane_center.x, site.at.y - plane_center.y) : site;
    };
    const auto away = [middle = shape.site(center)](const Site& site) { return glm::distance(site.at, middle.at); };
    if (away(on_globe(layout.middle(cell))) > outer + layout.cell_width(cell.level)) return std::nullopt;
    Tile tile{.head = {cell}};
    if (cell.level == level) {
      std::vector<Site> sites(Tile::nodes);
      for (int k = 0; k < Tile::nodes; ++k) {
        const glm::dvec2 node(k % Tile::side - 1, k / Tile::side - 1);
        sites[k] = on_globe(layout.site(cell.face, cell.face_point(node.x / Tile::steps, node.y / Tile::steps)));
      }
      std::vector<double> heights(sites.size());
      truth().heights(sites, heights);
      for (int k = 0; k < Tile::nodes; ++k) {
        if (kind_ != Kind::smooth && heights[k] > 500) heights[k] += 150;
        tile.heights[k] = static_cast<int>(heights[k] / unit);
        tile.cover[k] =
            static_cast<int>(Tile::full_cover * std::clamp((outer - away(sites[k])) / (outer - inner), 0.0, 1.0));
        tile.roughness[k] = static_cast<int>(std::clamp(heights[k] / 30, 5.0, 31.0));
      }
      tile.measure();
    }
    for (int quadrant = 0; quadrant < 4 && cell.level < level; ++quadrant) {
      const std::optional<Tile> child = add(cell.child(quadrant));
      tile.adopt(quadrant, child ? &*child : nullptr,
                 child ? elevation::digest_of(child->encode(elevation::zstd_compress)) : 0);
    }
    if (tile.head.extremes.most_cover == 0) return std::nullopt;
    writer_.add(tile.encode(elevation::zstd_compress));
    return tile;
  }

  elevation::FileWriter writer_;
  Kind kind_;
  elevation::Summary summary_{.level = 5, .unit = unit, .radius = radius, .spacing = 160};
};

/// Returns the path of a sample file, which is written once in each run.
inline std::string sample_pyramid(SamplePyramid::Kind kind = SamplePyramid::Kind::smooth) {
  static const Folder folder;
  const std::filesystem::path path = folder / ("sample" + std::to_string(static_cast<int>(kind)) + ".elev");
  if (!std::filesystem::exists(path)) const SamplePyramid made(path, kind);
  return path.string();
}

/// Returns the world file keys of a body whose first layer is one of the files with cliffs. The plane's rim cuts
/// through the data's border.
inline std::string cliff_keys(bool plane, const std::string& own = ", detail = 0", const std::string& after = "") {
  return std::string(plane ? "size = 30000" : "radius = 200000") + "\nlayer = [{ kind = 'elevation', file = '" +
         sample_pyramid(plane ? SamplePyramid::Kind::plane : SamplePyramid::Kind::cliffs) + "'" + own + " }," + after +
         "]\n";
}

/// Returns the world file keys of a body that has the smooth sample file among its layers.
inline std::string real_keys(const std::string& before, const std::string& own, const std::string& after) {
  return "radius = 200000\nsea_level = 0\nlayer = [" + before + "{ kind = 'elevation', name = 'real', file = '" +
         sample_pyramid() + "'" + own + " }," + after + "]\n";
}

/// Returns the keys of such a body with a layer under the data, and with later layers that depend on the data.
inline std::string rich_real_keys() {
  return real_keys("{ kind = 'ridged', wavelength = 3000, amplitude = 300 },", "",
                   "{ kind = 'erosion', wavelength = 300, amplitude = 10, octaves = 4 },"
                   "{ kind = 'craters', wavelength = 90, octaves = 2, mask = { of = 'real.mark' } },");
}

}  // namespace stillpoint::engine::test
