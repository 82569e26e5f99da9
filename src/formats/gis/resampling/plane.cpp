#include "formats/gis/resampling/plane.h"

#include "base/errors.h"
#include "ground/elevation/tile.h"

namespace stillpoint::engine::gis {
namespace {

/// Returns the sites of a raster's corners, edge midpoints and center, as a 3 by 3 lattice.
std::vector<glm::dvec3> landmarks(const Raster& raster) {
  std::array<glm::dvec2, 9> pixels{};
  for (int k = 0; k < 9; ++k) pixels[k] = glm::dvec2(raster.size - 1) * glm::dvec2(k % 3, k / 3) / 2.0;
  return Projection(raster, (raster.size.x - 1) / 2.0).sites_of(pixels);
}

}  // namespace

void move_to_plane(std::deque<Raster>& rasters, const std::optional<Coordinates>& center) {
  std::vector<glm::dvec3> sites;
  for (const Raster& raster : rasters) std::ranges::copy(landmarks(raster), std::back_inserter(sites));
  const auto middle_of = [&](const auto& place) {
    Aabb<glm::dvec2> bounds;
    for (const glm::dvec3& site : sites) bounds.include(place(site));
    return bounds.center();
  };
  const glm::dvec2 target = center ? glm::dvec2(center->lat, center->lon) : glm::dvec2(0.0);
  const Raster& first = rasters.front();
  if (first.placement == Raster::Placement::plane) {
    const glm::dvec2 shift = target - middle_of([](const glm::dvec3& site) { return glm::dvec2(site); });
    for (Raster& raster : rasters) raster.origin += center ? shift : glm::dvec2(0.0);
    return;
  }
  // Within 45 degrees of its center, the projection stretches no length by more than 11%.
  const glm::dvec3 guess = sites[4];
  if (!std::ranges::all_of(sites, [&](const glm::dvec3& site) { return glm::dot(site, guess) > 0.7; })) {
    throw_error(
        "'{}' covers too much of its globe to lie flat: import a part that reaches 45 degrees from "
        "its middle at most, or give it an --extent",
        first.path);
  }
  const Shape globe = first.globe();
  const LocalGrid rough(globe, globe.coordinates({guess}));
  const glm::dvec2 offset = middle_of([&](const glm::dvec3& site) { return rough.point(site); });
  const Coordinates middle = globe.coordinates({rasters.size() == 1 ? guess : rough.site(offset)});
  for (Raster& raster : rasters) raster.plane_grid.emplace(globe, middle, target);
}

double plane_size_for(const std::deque<Raster>& rasters) {
  double half = Shape::min_size / 2;
  for (const Raster& raster : rasters) {
    for (const glm::dvec3& site : landmarks(raster)) half = std::max({half, std::abs(site.x), std::abs(site.y)});
  }
  return std::ceil(2.0 * half - 1e-6);
}

void fit_square(std::list<Mosaic>& mosaics, elevation::Summary& summary) {
  const glm::dvec2 center(mosaics.back().middle());
  double half_side = 0.0;
  for (Mosaic& mosaic : mosaics) {
    for (const glm::dvec3& site : mosaic.outline())
      half_side = std::max({half_side, std::abs(site.x - center.x), std::abs(site.y - center.y)});
  }
  summary.plane_center = center;
  summary.radius =
      std::ranges::min_element(mosaics, {}, &Mosaic::node_spacing)->node_spacing() * (0.5 * elevation::Tile::steps);
  const bool too_fine = summary.radius < 1e-3;
  for (summary.level = 0; summary.radius < half_side; ++summary.level) summary.radius *= 2.0;
  if (too_fine || summary.level > elevation::Summary::max_level ||
      !(glm::length(center) + half_side < Shape::max_size)) {
    throw_error(
        "'{}' has pixels of {:.2g} m and lies around {:.0f}, {:.0f}, which no plane can hold: check "
        "the unit of its coordinates",
        mosaics.back().first().path, mosaics.back().spacing(), center.x, center.y);
  }
}

}  // namespace stillpoint::engine::gis
