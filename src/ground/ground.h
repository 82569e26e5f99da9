#pragma once

#include <map>
#include <memory>

#include "ground/edits/edit_index.h"
#include "ground/noise/simd.h"

namespace stillpoint::engine {

namespace noise {
struct GradientKernels;
}
namespace terrain {
struct Program;
class Workspaces;
}  // namespace terrain

/// What covers the ground at a site.
struct Surface {
  SurfaceType type = SurfaceType::rock;
  glm::vec3 color{0.0F};  ///< sRGB.
  double slope = 0.0;     ///< Of the landform, as rise over run.
};

/// A body's ground: a pure function of the site, the same bit for bit on every machine. It is immutable, so any thread
/// may ask it anything. An edit makes another, which shares nearly all with it; a copy is cheap.
class Ground {
 public:
  /// Throws if the layers reach past `max_height`, or a flatten is past its limits.
  explicit Ground(GroundDefinition definition, Simd simd = available_simd().back());

  /// Resolves a flatten against this ground, to go over all that it has. Throws if that is past its limits.
  [[nodiscard]] std::shared_ptr<const Edit> accept(Flatten flatten) const;
  [[nodiscard]] Ground with(const std::shared_ptr<const Edit>& edit) const;
  [[nodiscard]] Ground without(const std::shared_ptr<const Edit>& edit) const;
  [[nodiscard]] Ground without_edits() const;
  [[nodiscard]] const terrain::EditIndex& edits() const { return edits_; }

  /// The data of each elevation layer, by the layer's index.
  using Pyramids = std::map<std::size_t, std::shared_ptr<const elevation::Pyramid>>;
  [[nodiscard]] const Pyramids& pyramids() const { return *pyramids_; }
  /// The same ground, with more or fewer of the same data's tiles at hand. Where one lacks, a coarser stands in.
  [[nodiscard]] Ground with(Pyramids pyramids) const;
  /// The same ground, whose exact queries throw `Pending` rather than take a coarser tile's word.
  [[nodiscard]] Ground requiring_tiles() const;
  [[nodiscard]] bool insists() const { return insists_; }

  /// Whether it has the other's edits and tiles, which is of one recipe. True only of copies, and at once.
  [[nodiscard]] bool is(const Ground& other) const { return edits_.is(other.edits_) && pyramids_ == other.pyramids_; }
  /// Where the two differ: the pieces of edits that only one has, and a pad over each tile that only one has.
  [[nodiscard]] terrain::EditIndex differences(const Ground& other) const;

  /// The height of mean sea level over the datum: zero, but on a body whose elevation data has a geoid.
  [[nodiscard]] double geoid_at(const Site& site) const;
  /// The geoid is never farther from the datum.
  [[nodiscard]] double geoid_reach() const;
  /// Above the datum. Minus infinity on a dry body.
  [[nodiscard]] double sea_at(const Site& site) const {
    return definition_->sea_level ? *definition_->sea_level + geoid_at(site) : -HUGE_VAL;
  }

  /// Without its flattens, which have become edits.
  [[nodiscard]] const GroundDefinition& definition() const { return *definition_; }
  [[nodiscard]] const Shape& shape() const { return definition_->shape; }
  [[nodiscard]] terrain::Workspaces& workspaces() const { return *workspaces_; }
  [[nodiscard]] const terrain::Program& program() const { return *program_; }
  /// Found once: asking the processor what it has takes longer than a height.
  [[nodiscard]] const noise::GradientKernels& kernels() const { return *kernels_; }
  [[nodiscard]] Simd simd() const { return simd_; }

  /// Above the datum, with every octave.
  [[nodiscard]] double height(const Site& site) const;
  /// In the body's frame, of the ground between points `scale` meters apart.
  [[nodiscard]] glm::dvec3 normal(const Site& site, double scale) const;
  [[nodiscard]] Surface surface(const Site& site) const;
  /// The same to the bit, and many times as fast for each site.
  void heights(std::span<const Site> sites, std::span<double> heights) const;
  void normals(std::span<const Site> sites, double scale, std::span<glm::dvec3> normals) const;
  void surfaces(std::span<const Site> sites, std::span<Surface> surfaces) const;

  /// No height is outside this. It is what the layers could reach, often twice what they do.
  [[nodiscard]] const Range& height_bounds() const { return height_bounds_; }
  /// Some hundreds for each elevation layer, spread over its data.
  [[nodiscard]] std::vector<Site> data_sites() const;
  /// The lowest and highest of `side` by `side` evenly spread heights on each face.
  [[nodiscard]] Range sampled_range(int side) const;

  /// Covers the shape, the sea level, the layers and their data, the scatter, the edits and some probe heights. Two
  /// grounds with one hash agree.
  [[nodiscard]] std::uint64_t hash() const;

 private:
  [[nodiscard]] std::shared_ptr<const Edit> resolve(const Flatten& flatten) const;
  void set_edits(terrain::EditIndex edits);

  std::shared_ptr<const GroundDefinition> definition_;
  std::shared_ptr<const terrain::Program> program_;
  std::shared_ptr<terrain::Workspaces> workspaces_;
  terrain::EditIndex edits_;
  std::shared_ptr<const Pyramids> pyramids_;
  bool insists_ = false;
  Range layer_bounds_;
  Range height_bounds_;
  Simd simd_;
  const noise::GradientKernels* kernels_;
};

/// The centers of `side` by `side` equal parts of each face.
std::vector<Site> spread_sites(const Shape& shape, int side);

}  // namespace stillpoint::engine
