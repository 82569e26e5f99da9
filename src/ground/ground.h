#pragma once

#include <map>
#include <memory>

#include "ground/edits/brush_tiles.h"
#include "ground/noise/simd.h"

namespace stillpoint::engine {

class Pits;
class Ponds;
class QueryCache;
namespace noise {
struct GradientKernels;
}
namespace terrain {
struct Program;
class WorkspacePool;
}  // namespace terrain

/// What covers the ground at a site.
struct Surface {
  SurfaceType type = SurfaceType::rock;
  glm::vec3 color{0.0F};  ///< In sRGB.
  double slope = 0.0;     ///< The slope of the landform, as rise over run.
};

/// The water at a site, and the ground under it.
struct Water {
  double ground = 0.0;
  /// On dry ground, this is the level of the water nearby, which is lower than the ground, or minus infinity.
  double level = -HUGE_VAL;
  glm::vec3 flow{0.0F};  ///< In m/s, on the body's axes.
  float cover = 0.0F;    ///< As in `InlandWater`. It is zero for an exact query.
  WaterKind kind = WaterKind::none;

  [[nodiscard]] bool is_wet() const { return kind != WaterKind::none; }
  [[nodiscard]] double depth() const { return level - ground; }
  /// Returns the height of the water, or of the ground where that is dry.
  [[nodiscard]] double surface() const { return std::max(level, ground); }
};

/// A body's ground: a pure function of the site, with the same bits on every machine. Heights are in meters above the
/// datum.
///
/// A `Ground` is an immutable snapshot, and is thread-safe. Adding an edit makes a new ground that shares nearly all of
/// its memory with the old one, and a copy is cheap.
class Ground {
 public:
  /// Throws an `Error` if the layers reach past `max_height`, or if an edit is past its limits.
  explicit Ground(GroundDefinition definition, Simd simd = available_simd().back());

  /// Turns a pad or a road into an edit that applies after all layers, taking any missing heights from this ground.
  /// Pass the result to `with`. Throws an `Error` if the flatten is past its limits.
  [[nodiscard]] std::shared_ptr<const Edit> accept(Flatten flatten) const;
  /// Does the same for any kind of edit. A stroke or a clearing must have a sequence number that is its own.
  [[nodiscard]] std::shared_ptr<const Edit> accept_request(EditRequest request) const;
  /// Checks an edit that was accepted before, perhaps by another version of the ground, and has since been stored or
  /// sent.
  [[nodiscard]] std::shared_ptr<const Edit> accept_again(Edit edit) const;
  [[nodiscard]] Ground with(const std::shared_ptr<const Edit>& edit) const;
  [[nodiscard]] Ground without(const std::shared_ptr<const Edit>& edit) const;
  [[nodiscard]] Ground without_edits() const;
  /// Returns the ground that the stones of its `stones` layers lie on. Its `definition` and its hash are of no use.
  [[nodiscard]] Ground without_stones() const;
  /// Returns the ground with the clearings of more fixed objects.
  [[nodiscard]] Ground with_clearings(std::span<const std::shared_ptr<const Edit>> clearings) const;

  /// These three have the pads and roads, the strokes, and the clearings.
  [[nodiscard]] const terrain::EditIndex& edits() const { return edits_; }
  [[nodiscard]] const terrain::BrushTiles& brushes() const { return brushes_; }
  [[nodiscard]] const terrain::EditIndex& clearings() const { return clearings_; }
  /// Returns the edits of all three kinds in their order, without the clearings of fixed objects.
  [[nodiscard]] std::vector<std::shared_ptr<const Edit>> all_edits() const;
  /// Returns the highest sequence number among them, or zero.
  [[nodiscard]] std::uint64_t last_sequence() const { return std::max(others_.last(), brushes_.strokes().last()); }
  /// Returns the one of those that has this sequence number, or null.
  [[nodiscard]] std::shared_ptr<const Edit> find_edit(std::uint64_t sequence) const;

  /// The elevation data of each layer that has any, by the layer's index.
  using Pyramids = std::map<std::size_t, std::shared_ptr<const elevation::Pyramid>>;
  [[nodiscard]] const Pyramids& pyramids() const { return *pyramids_; }
  /// Returns the same ground with another set of loaded tiles. Where a tile is missing, a coarser tile is used.
  [[nodiscard]] Ground with(Pyramids pyramids) const;
  /// Returns the same ground, but its exact queries throw `Pending` instead of falling back to a coarser tile.
  [[nodiscard]] Ground requiring_tiles() const;
  [[nodiscard]] bool requires_tiles() const { return requires_tiles_; }

  /// Returns whether this is a copy of `other`, in constant time. Both must have the same definition. Grounds that got
  /// equal edits or tiles separately do not count as copies.
  [[nodiscard]] bool is(const Ground& other) const {
    return edits_.is(other.edits_) && brushes_.is(other.brushes_) && clearings_.is(other.clearings_) &&
           pyramids_ == other.pyramids_;
  }
  /// Returns the places where two grounds of one definition differ: the pads, roads and clearings that only one of them
  /// has, a stroke over each change in the baked strokes, and a pad over each elevation tile that only one of them has.
  [[nodiscard]] terrain::EditIndex differences(const Ground& other) const;

  /// Returns the cache of height tiles and scatter, which all snapshots of this ground share.
  [[nodiscard]] QueryCache& cache() const { return *cache_; }
  /// Uses another ground's cache from now on, so that both are under one memory budget.
  void share_cache_of(const Ground& other) { cache_ = other.cache_; }
  /// Snapshots with the same `source_id` differ only in their edits, and those with the same `edits_id` have the same
  /// edits.
  [[nodiscard]] std::uint64_t source_id() const { return 2 * source_id_ + (requires_tiles_ && !pyramids_->empty()); }
  [[nodiscard]] std::uint64_t edits_id() const { return edits_id_; }

  /// Returns the height of mean sea level above the datum, which is zero unless the elevation data has a geoid.
  [[nodiscard]] double geoid_at(const Site& site) const;
  /// Returns the largest distance between the geoid and the datum.
  [[nodiscard]] double max_geoid_offset() const;
  /// Returns sea level above the datum, or minus infinity on a body without a sea. `water` says where the sea is.
  [[nodiscard]] double sea_at(const Site& site) const {
    return definition_->sea_level ? *definition_->sea_level + geoid_at(site) : -HUGE_VAL;
  }

  /// Returns whether the water is anything but a sea that covers all ground below its level.
  [[nodiscard]] bool has_inland_water() const;
  [[nodiscard]] Pits& pits() const { return *pits_; }
  [[nodiscard]] Ponds& ponds() const { return *ponds_; }

  /// The definition has no `edits`, because they have been accepted.
  [[nodiscard]] const GroundDefinition& definition() const { return *definition_; }
  [[nodiscard]] const Shape& shape() const { return definition_->shape; }
  [[nodiscard]] terrain::WorkspacePool& workspaces() const { return *workspaces_; }
  [[nodiscard]] const terrain::Program& program() const { return *program_; }
  /// The kernels are looked up once, because asking the processor for its features takes longer than a height does.
  [[nodiscard]] const noise::GradientKernels& kernels() const { return *kernels_; }
  [[nodiscard]] Simd simd() const { return simd_; }

  /// Returns the exact height, with every octave.
  [[nodiscard]] double height(const Site& site) const;
  /// Returns the normal in the body's frame, from the heights of points that are `scale` meters apart.
  [[nodiscard]] glm::dvec3 normal(const Site& site, double scale) const;
  [[nodiscard]] Surface surface(const Site& site) const;
  [[nodiscard]] Water water(const Site& site) const;
  /// The batch forms give the same bits as the single forms, and are many times faster for each site.
  void heights(std::span<const Site> sites, std::span<double> heights) const;
  [[nodiscard]] std::vector<double> heights(std::span<const Site> sites) const;
  void normals(std::span<const Site> sites, double scale, std::span<glm::dvec3> normals) const;
  void surfaces(std::span<const Site> sites, std::span<Surface> surfaces) const;  ///< Defined in shading.cpp.
  void waters(std::span<const Site> sites, std::span<Water> waters) const;        ///< Defined in water.cpp.

  /// Returns a range that holds every height. It is what the layers could reach, which is often twice what they do.
  [[nodiscard]] const Range& height_bounds() const { return height_bounds_; }
  /// Returns a few hundred sites for each elevation layer, spread over its data.
  [[nodiscard]] std::vector<Site> data_sites() const;
  /// Returns the lowest and highest of `side` by `side` evenly spread heights on each face.
  [[nodiscard]] Range sampled_range(int side) const;

  /// Returns the ground hash, which covers the shape, the water, the layers and their data, the scatter, the edits
  /// and some probe heights. Two grounds with the same hash have the same heights and scatter.
  [[nodiscard]] std::uint64_t hash() const;

 private:
  [[nodiscard]] std::shared_ptr<const Edit> resolve(const Flatten& flatten) const;
  void check_surface(const Grading& grading) const;
  void insert(const std::shared_ptr<const Edit>& edit);
  /// Drops whatever was derived from the earlier edits.
  void note_edits();

  std::shared_ptr<const GroundDefinition> definition_;
  std::shared_ptr<const terrain::Program> program_;
  std::shared_ptr<terrain::WorkspacePool> workspaces_;
  std::shared_ptr<QueryCache> cache_;
  std::shared_ptr<Pits> pits_;
  std::shared_ptr<Ponds> ponds_;
  terrain::EditIndex edits_;
  terrain::BrushTiles brushes_;
  terrain::EditIndex clearings_;
  terrain::EditLog others_;  ///< The pads, roads and clearings that have sequence numbers.
  std::uint64_t source_id_ = unique_id();
  std::uint64_t edits_id_ = 0;
  std::shared_ptr<const Pyramids> pyramids_;
  bool requires_tiles_ = false;
  Range layer_bounds_;
  Range height_bounds_;
  Simd simd_;
  const noise::GradientKernels* kernels_;
};

/// Returns the centers of `side` by `side` equal parts of each face.
std::vector<Site> spread_sites(const Shape& shape, int side);

}  // namespace stillpoint::engine
