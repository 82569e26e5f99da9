#include "ground/features/stones.h"

#include "base/interrupts.h"
#include "base/space/rotation.h"
#include "base/space/trigonometry.h"

namespace stillpoint::engine {
namespace {

using terrain::StoneKind;

constexpr int outline_points = 16;

/// Measures a stone from a few rings of points. Returns nothing if other stones cover them all.
std::optional<ListedStone> measure_stone(const Shape& body, DiscFinder& finder, const StoneKind& kind,
                                         const LayerDisc& disc) {
  const terrain::Octave& octave = finder.octave_of(disc);
  const auto rise_at = [&](const Site& site) { return kind.rise(octave, finder.place_on(disc, site)); };
  const glm::dmat3 axes = axes_around(body.up(disc.site));
  ListedStone stone{disc, disc.ground - disc.layer_sum * disc.weight};
  std::vector<Site> sites{disc.site};
  for (int spoke = 0; spoke < outline_points; ++spoke) {
    const SinCos angle = sin_cos(360.0 * spoke / outline_points);
    const auto site_at = [&](double meters) {
      return body.site_under(disc.site.at + axes * glm::dvec3(angle.cos, angle.sin, 0.0) * meters);
    };
    // A stone is convex, so a spoke crosses its outline once.
    Range foot{0.0, disc.radius * octave.warp_compression};
    while (foot.span() > 0.004 * disc.radius) {
      const double middle = (foot.low + foot.high) / 2;
      (rise_at(site_at(middle)) > 0.0 ? foot.low : foot.high) = middle;
    }
    stone.diameter += foot.low * foot.high / outline_points;
    for (const double share : {0.35, 0.65, 0.95}) sites.push_back(site_at(share * foot.low));
  }
  stone.diameter = 2.0 * std::sqrt(stone.diameter);
  std::vector<double> rises(sites.size());
  std::ranges::transform(sites, rises.begin(), rise_at);
  stone.height = std::ranges::max(rises) * disc.weight;

  // The margin covers the rounding of the layer's own sum, which is in floats.
  const double margin = 1e-3 * disc.radius;
  if (disc.layer_sum <= rises.front() + margin) return stone;
  for (std::size_t k = 0; const Sampler::LayerSample& sample : finder.samples(sites)) {
    if (sample.sum <= rises[k++] + margin) return stone;
  }
  return std::nullopt;
}

}  // namespace

std::vector<ListedStone> stones_around(const Ground& ground, const Site& center, double radius, double min_diameter) {
  check_search_size<StoneKind>(ground, radius, min_diameter, "boulders");
  std::vector<ListedStone> stones;
  for_each_layer<StoneKind>(ground, [&](DiscFinder& finder, const StoneKind& kind) {
    for (const LayerDisc& disc : finder.around(center, radius, min_diameter)) {
      check_interrupt();
      const std::optional<ListedStone> stone = measure_stone(ground.shape(), finder, kind, disc);
      if (stone && stone->diameter >= min_diameter) stones.push_back(*stone);
    }
  });
  return stones;
}

std::vector<std::uint64_t> stone_ids(const Ground& ground, std::size_t body, std::span<const Site> sites,
                                     std::span<const double> tolerances) {
  std::vector<std::uint64_t> ids(sites.size());
  // The layers add up, so a later layer's stone lies on top of an earlier one's.
  for_each_layer<StoneKind>(ground, [&](DiscFinder& finder, const StoneKind& kind) {
    std::vector<double> highest(sites.size());
    std::vector<std::uint64_t> own(sites.size());
    finder.for_each_at(sites, [&](std::size_t k, const LayerDisc& disc, const terrain::Disc<double>& place) {
      const terrain::Octave& octave = finder.octave_of(disc);
      if (2.0 * terrain::max_ball_radius * octave.wavelength * place.size <= tolerances[k]) return;
      const double rise = kind.rise(octave, place);
      if (rise > highest[k]) std::tie(highest[k], own[k]) = std::pair(rise, disc.id(body));
    });
    std::vector<std::size_t> indices;
    std::vector<Site> on_stones;
    for (std::size_t k = 0; k < sites.size(); ++k) {
      if (own[k] == 0) continue;
      indices.push_back(k);
      on_stones.push_back(sites[k]);
    }
    const std::vector<Sampler::LayerSample> samples = finder.samples(on_stones);
    for (std::size_t n = 0; n < indices.size(); ++n) {
      if (samples[n].weight >= least_feature_weight) ids[indices[n]] = own[indices[n]];
    }
  });
  return ids;
}

}  // namespace stillpoint::engine
