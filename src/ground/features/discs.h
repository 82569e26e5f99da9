#pragma once

#include "base/errors.h"
#include "ground/layers/kinds/balls.h"
#include "ground/query/sampler.h"

// Craters and stones are part of the ground's height, and nothing stores them. Each stands on a disc that a cell's hash
// gives (ground/layers/kinds/balls.h), so they can be listed by visiting the cells that the datum passes through.
namespace stillpoint::engine {

/// The disc of one crater or stone.
struct LayerDisc {
  int octave = 0;
  std::uint64_t key = 0;  ///< Tells the disc from all others of its body.
  glm::dvec3 ball_center{0.0};
  double ball_radius = 0.0;  ///< In cells.
  std::uint32_t ball_hash = 0;
  Site site;               ///< The disc's center, where the layer's warp has put it.
  double radius = 0.0;     ///< That of the crater, or of a circle that holds the stone, in meters.
  double weight = 0.0;     ///< `Sampler::LayerSample::weight` at the center.
  double ground = 0.0;     ///< The ground's height at the center.
  double layer_sum = 0.0;  ///< The sum of the layer's octaves at the center.

  /// Returns the number that identifies the feature in every sensor and list.
  [[nodiscard]] std::uint64_t id(std::size_t body) const;
};

/// A feature that masks, elevation data and edits have scaled below this is not listed.
inline constexpr double least_feature_weight = 0.01;

/// Finds the discs of one layer. It is for one thread, and must not outlive the ground.
class DiscFinder {
 public:
  DiscFinder(const Ground& ground, int layer, const terrain::DiscKind& kind);

  /// Returns about how many cells `around` would visit.
  [[nodiscard]] double cells_around(double radius, double min_diameter) const;
  /// Returns the discs whose centers are within `radius` of a site, and whose features may be as wide as
  /// `min_diameter`. It leaves out those that masks, elevation data or edits have erased.
  [[nodiscard]] std::vector<LayerDisc> around(const Site& center, double radius, double min_diameter);
  /// Calls `visit(index, disc, place)` for each site and each disc that it is on. Only the disc's octave and key
  /// are set.
  void for_each_at(std::span<const Site> sites,
                   const std::function<void(std::size_t, const LayerDisc&, const terrain::Disc<double>&)>& visit);

  /// Returns the place of a site on a disc.
  [[nodiscard]] terrain::Disc<double> place_on(const LayerDisc& disc, const Site& site);
  [[nodiscard]] const terrain::Octave& octave_of(const LayerDisc& disc) const { return layer_.octaves[disc.octave]; }
  [[nodiscard]] std::vector<Sampler::LayerSample> samples(std::span<const Site> sites) {
    return sampler_.layer_samples(index_, sites);
  }

 private:
  [[nodiscard]] double largest_diameter(const terrain::Octave& octave) const;
  [[nodiscard]] double warp_reach(const terrain::Octave& octave) const;
  [[nodiscard]] glm::dvec3 warped(const terrain::Octave& octave, const Site& site);
  /// Returns the site that the layer's warp takes to the point under or over a ball's center.
  [[nodiscard]] Site center_of(const terrain::Octave& octave, const glm::dvec3& ball_center);
  /// Returns `LayerDisc::radius`, given the place of the disc's own center.
  [[nodiscard]] double feature_radius(const LayerDisc& disc, const terrain::Disc<double>& middle) const;
  /// Adds the discs of one grid whose balls are within `reach` of a site, without their centers and radii.
  void add_balls(int octave, int grid, const Site& center, double reach, double min_radius,
                 std::vector<LayerDisc>& discs) const;

  const Shape& shape_;
  const terrain::CompiledLayer& layer_;
  const terrain::DiscKind& kind_;
  int index_;
  Sampler sampler_;
};

/// Calls `visit(finder, kind)` for each layer that has a `plain_kind` of this class.
template <class Kind, class Visit>
void for_each_layer(const Ground& ground, const Visit& visit) {
  for (int index = 0; index < std::ssize(ground.program().layers); ++index) {
    const Kind* kind = terrain::plain_kind<Kind>(ground.program().layers[index]);
    if (kind == nullptr) continue;
    DiscFinder finder(ground, index, *kind);
    visit(finder, *kind);
  }
}

/// Throws an `Error` if a list of the features of a kind, which `what` names, would take too many cells to make.
template <class Kind>
void check_search_size(const Ground& ground, double radius, double min_diameter, std::string_view what) {
  constexpr double max_cells = 2e7;
  double cells = 0.0;
  for_each_layer<Kind>(ground, [&](const DiscFinder& finder, const Kind& /*kind*/) {
    cells += finder.cells_around(radius, min_diameter);
  });
  if (cells > max_cells) {
    throw_error(
        "listing these {} would take {:.1f} times the limit on one search: ask for a smaller radius, or a larger least "
        "diameter",
        what, cells / max_cells);
  }
}

}  // namespace stillpoint::engine
