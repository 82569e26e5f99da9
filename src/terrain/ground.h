#pragma once

#include <memory>

#include "noise/simd.h"
#include "terrain/kind.h"
#include "terrain/recipe.h"

namespace stillpoint::engine {

namespace terrain {
struct Program;
}

/// What covers the ground at a site.
struct Surface {
  SurfaceType type = SurfaceType::rock;
  glm::vec3 color{0.0F};  ///< sRGB.
};

/// A body's ground: a pure function of the site, the same bit for bit on every machine. It is immutable, so any thread
/// may ask it anything. For many sites at once, use a `Sampler`.
class Ground {
 public:
  /// Throws if the layers reach past `max_height`.
  explicit Ground(Recipe recipe, Simd simd = available_simd().back());

  [[nodiscard]] const Recipe& recipe() const { return recipe_; }
  [[nodiscard]] const Shape& shape() const { return recipe_.shape; }
  [[nodiscard]] const terrain::Program& program() const { return *program_; }
  [[nodiscard]] Simd simd() const { return simd_; }

  /// Above the datum, with every octave.
  [[nodiscard]] double height(const Site& site) const;
  /// In the body's frame, of the ground between points `scale` meters apart.
  [[nodiscard]] glm::dvec3 normal(const Site& site, double scale) const;
  [[nodiscard]] Surface surface(const Site& site) const;

  /// No height is outside this. It is what the layers could reach, often twice what they do.
  [[nodiscard]] const Range& height_bounds() const { return height_bounds_; }
  /// The lowest and highest of `side` by `side` evenly spread heights on each face.
  [[nodiscard]] Range sampled_range(int side) const;

  /// Covers the shape, the sea level, the layers and some probe heights. Two grounds with one hash agree.
  [[nodiscard]] std::uint64_t hash() const;

 private:
  Recipe recipe_;
  std::shared_ptr<const terrain::Program> program_;
  Range height_bounds_;
  Simd simd_;
};

/// The centers of `side` by `side` equal parts of each face.
std::vector<Site> spread_sites(const Shape& shape, int side);

}  // namespace stillpoint::engine
