#include "graphics/scene/framing.h"

#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "base/space/trigonometry.h"

namespace stillpoint::engine {
namespace {

constexpr int headings = 12;
constexpr int ranges = 14;

struct Candidate {
  Site site;
  double heading = 0.0;
  double score = -HUGE_VAL;
};

/// Scores one view direction from the ground heights along it, which are sampled at doubling distances.
double rate_view(const Shape& shape, double eye_height, std::span<const double> heights, double nearest, double sea) {
  double skyline = -1.0;
  double score = 0.0;
  for (int k = 0; k < ranges; ++k) {
    const double distance = std::ldexp(nearest, k);
    const double slope = (std::max(heights[k], sea) - eye_height) / distance - distance * shape.curvature() / 2;
    // Each ridge that shows above the nearer ground adds depth, and distant ridges count for more.
    if (k > 0 && slope > skyline) score += std::min(slope - skyline, 0.1) * std::max(k - 4, 0);
    if (k < ranges - 5) score -= 4.0 * std::max(slope, 0.0);
    skyline = std::max(skyline, slope);
  }
  // The best skyline rises at a slope of 0.2, about a quarter of the way up the sky in the picture.
  return score - 12.0 * std::abs(skyline - 0.2);
}

/// Finds the best heading at a site. Water, high latitudes and steep ground lower the score.
Candidate rate_site(const Ground& ground, const Site& site) {
  const Shape& shape = ground.shape();
  const double sea = ground.sea_at(site);
  const double nearest = std::min(4.0, std::ldexp(shape.radius(), -ranges));
  const Coordinates where = shape.coordinates(site);
  const glm::dmat3 axes = shape.body_from_local(where);
  std::vector<Site> sites;
  for (int turn = 0; turn < headings; ++turn) {
    const glm::dvec3 direction = axes * local_direction(360.0 * turn / headings, 0.0);
    for (int k = 0; k < ranges; ++k) sites.push_back(shape.moved(site, direction * std::ldexp(nearest, k)));
  }
  sites.push_back(site);
  const std::vector<double> heights = ground.heights(sites);

  const double height = heights.back();
  double penalty = height < ground.water(site).level + 1.0 ? 100.0 : 0.0;
  if (!shape.flat()) penalty += std::max(std::abs(where.lat) - 50.0, 0.0) / 10.0;
  for (int turn = 0; turn < headings; ++turn) penalty += std::abs(heights[turn * ranges] - height) / nearest / 3.0;
  Candidate best{site};
  for (int turn = 0; turn < headings; ++turn) {
    const auto along = std::span(heights).subspan(turn * ranges, ranges);
    const double score = rate_view(shape, std::max(height, sea) + eye_level, along, nearest, sea) - penalty;
    if (score > best.score) best = {site, 360.0 * turn / headings, score};
  }
  return best;
}

}  // namespace

double framing_pitch(const Shape& shape, double altitude) {
  const double height = std::max(altitude, 0.0) / shape.radius();
  // A plane's horizon does not dip, but its far edge does.
  const double dip = shape.flat() ? atan2_degrees(height, 1.5) : atan2_degrees(std::sqrt(height * (2.0 + height)), 1.0);
  const double lift = std::clamp(std::log10(std::max(altitude, 1.0)) * 3.5, 4.0, 18.0);
  return -std::min(dip + lift + (shape.flat() ? 0.0 : 10.0 * height), 90.0);
}

Viewpoint scenic_viewpoint(const Body& body) {
  const Shape& shape = body.ground.shape();
  Candidate best;
  // If the body has real elevation data, that is what the user wants to see.
  const std::vector<Site> data_sites = body.ground.data_sites();
  for (const Site& site : data_sites.empty() ? spread_sites(shape, shape.flat() ? 28 : 12) : data_sites) {
    best = std::ranges::max(best, rate_site(body.ground, site), {}, &Candidate::score);
  }
  Random random(1);
  double search_radius = std::min(3000.0, shape.radius() / 20);
  for (const Layer& layer : body.ground.definition().layers)
    search_radius = layer.data ? std::min(search_radius, layer.wavelength) : search_radius;
  for (int round = 0; round < 200; ++round) {
    const glm::dvec3 step{random.between(-search_radius, search_radius), random.between(-search_radius, search_radius),
                          0.0};
    const Site site = shape.moved(best.site, shape.body_from_local(shape.coordinates(best.site)) * step);
    if (std::max(std::abs(site.at.x), std::abs(site.at.y)) > shape.radius()) continue;
    best = std::ranges::max(best, rate_site(body.ground, site), {}, &Candidate::score);
  }
  return {.name = "landing",
          .place = body.place(shape.coordinates(best.site), eye_level),
          .attitude = {best.heading, framing_pitch(shape, eye_level)}};
}

Viewpoint default_viewpoint(const World& world, std::size_t body) {
  const auto found = std::ranges::find(world.viewpoints, body, &Viewpoint::body);
  Viewpoint viewpoint = found != world.viewpoints.end() ? *found : scenic_viewpoint(world.bodies[body]);
  viewpoint.body = body;
  return viewpoint;
}

}  // namespace stillpoint::engine
