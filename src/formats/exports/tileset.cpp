#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/little_endian.h"
#include "formats/exports/mesh/tile_mesh.h"
#include "formats/exports/tile_folder.h"
#include "formats/exports/tile_model.h"

namespace stillpoint::engine::tiles {
namespace {

using Json = nlohmann::ordered_json;

constexpr double bytes_per_tile = 90000.0;
/// The tile tree is split into files of this many levels, which keeps each file under about 150 kB.
constexpr int levels_per_file = 4;
/// The default error, as a fraction of the distance between samples.
constexpr double tile_error_fraction = 1.0 / 32;

/// Returns a tile's geometric error. By default, clients refine a tile when this error covers 16 pixels, at which point
/// a texel covers fewer than three.
double geometric_error(const Shape& shape, int level) { return 6.0 * shape.cell_width(level) / TileModel::texels; }

/// Returns the cells from `first_level` to `max_level` that may intersect a region, sorted by face and then by level.
/// For a small region, `first_level` has cells of about the region's size.
std::vector<Cell> cells_in(const Shape& shape, const Region& region, int first_level, int max_level) {
  const Region::Box box = region.box_around();
  std::vector<Cell> cells;
  const auto collect = [&](const Cell& cell) {
    if (!box.may_intersect(shape, cell)) return false;
    if (cell.level >= first_level) cells.push_back(cell);
    return cell.level < max_level;
  };
  for (int face = 0; face < shape.faces(); ++face) walk_cells(Cell{face}, collect);
  std::ranges::sort(cells);
  return cells;
}

std::string name_of(const Cell& cell, std::string_view extension) {
  return fmt::format("{}/{}/{}/{}{}", cell.level, cell.face, cell.i, cell.j, extension);
}

/// Builds the tile hierarchy from the bounding boxes in the journal. It writes the nested tileset files, and returns
/// the text of the top one.
class TilesetWriter {
 public:
  TilesetWriter(const Shape& shape, const std::vector<Cell>& cells, int first_level, TileFolder& folder, double error)
      : shape_(shape), cells_(cells), first_level_(first_level), folder_(folder), error_(error) {}

  std::string build() {
    std::vector<Subtree> tops;
    for (const Cell& cell : cells_) {
      if (cell.level == first_level_) tops.push_back(build_subtree(cell, ""));
    }
    // The frames of different faces are not aligned, so the root of whole faces uses the body's axes.
    Subtree root{first_level_ > 0 ? tops.front().frame : TileFrame()};
    for (Subtree& top : tops) root.add_child(std::move(top));
    // The root has no content, so its error is large enough to make a client refine it from any distance.
    return tileset(root.finish(1000.0 * shape_.radius()));
  }

 private:
  struct Subtree {
    TileFrame frame;
    Aabb<glm::dvec3> box;
    Json json = Json::object();

    void add_child(Subtree child) {
      for (int corner = 0; corner < 8; ++corner) {
        const glm::bvec3 high((corner & 1) != 0, (corner & 2) != 0, (corner & 4) != 0);
        box.include(frame.local_from_body(child.frame.body_from_local(glm::mix(child.box.low, child.box.high, high))));
      }
      json["children"].push_back(std::move(child.json));
    }

    Json& finish(double error) {
      const glm::dvec3 half = box.size() * 0.500001 + 0.001;
      Json& numbers = json["boundingVolume"]["box"];
      for (const glm::dvec3& vector : {frame.body_from_local(box.center()), frame.axes[0] * half.x,
                                       frame.axes[1] * half.y, frame.axes[2] * half.z})
        for (int axis = 0; axis < 3; ++axis) numbers.push_back(vector[axis]);
      json["geometricError"] = error;
      return json;
    }
  };

  [[nodiscard]] std::string tileset(Json root) const {
    root["refine"] = "REPLACE";
    const Json json{
        {"asset", {{"version", "1.1"}}},
        {"extras",
         {{"ellipsoid", {shape_.radius(), shape_.radius(), shape_.polar_radius()}}, {"finest_error", error_}}},
        {"geometricError", 2000.0 * shape_.radius()},
        {"root", std::move(root)}};
    return json.dump() + "\n";
  }

  /// Builds the subtree of a cell. `base` is the relative path from the file that will hold the subtree to the output
  /// folder.
  Subtree build_subtree(const Cell& cell, const std::string& base) {
    const bool starts_file = cell.level > first_level_ && (cell.level - first_level_) % levels_per_file == 0;
    std::vector<Cell> children;
    for (int quadrant = 0; quadrant < 4; ++quadrant) {
      if (std::ranges::binary_search(cells_, cell.child(quadrant))) children.push_back(cell.child(quadrant));
    }
    const bool own_file = starts_file && !children.empty();
    const std::string inner = own_file ? "../../../" : base;
    Subtree subtree{cell_frame(shape_, cell)};
    std::array<double, 6> record{};
    folder_.journal().read(std::ranges::lower_bound(cells_, cell) - cells_.begin(), record.data(), sizeof(record));
    subtree.box = {{record[0], record[1], record[2]}, {record[3], record[4], record[5]}};
    subtree.json["content"]["uri"] = inner + name_of(cell, ".glb");
    for (const Cell& child : children) subtree.add_child(build_subtree(child, inner));
    subtree.finish(children.empty() ? 0.0 : geometric_error(shape_, cell.level));
    if (!own_file) return subtree;
    folder_.write(name_of(cell, ".json"), tileset(subtree.json));
    subtree.json.erase("children");
    subtree.json["content"]["uri"] = base + name_of(cell, ".json");
    return subtree;
  }

  const Shape& shape_;
  const std::vector<Cell>& cells_;
  int first_level_;
  TileFolder& folder_;
  double error_;
};

}  // namespace

TileReport export_tileset(const Job& job, int max_level) {
  const Shape& shape = job.ground.shape();
  const glm::dvec2 meters = job.region.meters();
  int first_level = 0;
  while (first_level < max_level && shape.cell_width(first_level + 1) >= std::max(meters.x, meters.y) / 2)
    ++first_level;
  const glm::dvec2 across = meters / shape.cell_width(max_level) + 1.0;
  const double estimated_tiles = std::min(across.x * across.y, shape.faces() * std::pow(4.0, max_level)) * 4 / 3;
  TileFolder folder(job, estimated_tiles, bytes_per_tile, 6 * sizeof(double));

  const std::vector<Cell> cells = cells_in(shape, job.region, first_level, max_level);
  const double spacing = shape.cell_width(max_level) / TileMesh::steps;
  const TileReport report{cells.size(), folder.journal().size(), spacing,
                          job.error.value_or(tile_error_fraction * spacing)};
  folder.make_tiles(cells.size(), [&](std::size_t index, int thread) {
    const Cell& cell = cells[index];
    const TileModel model(job.ground, cell, job.sea, std::ldexp(report.error, max_level - cell.level));
    folder.write(name_of(cell, ".glb"), model.bytes, thread);
    std::string record;
    for (const glm::dvec3& corner : {model.box.low, model.box.high}) put(record, corner.x, corner.y, corner.z);
    return record;
  });
  folder.finish("tileset.json", TilesetWriter(shape, cells, first_level, folder, report.error).build());
  return report;
}

}  // namespace stillpoint::engine::tiles
