#include "terrain/edit.h"

#include <algorithm>

#include <fmt/core.h>

#include "space/checks.h"
#include "stillpoint/error.h"

namespace stillpoint::engine {
namespace {

constexpr double max_pieces = 100000;
/// A falloff of zero would be a wall with two heights at one place.
constexpr double min_falloff = 0.01;

/// How many pieces keep a stretch within a millimeter of the datum.
double pieces_between(const Shape& shape, const Site& from, const Site& to) {
  return std::max(std::ceil(glm::distance(from.at, to.at) * std::sqrt(shape.curvature() / 0.008)), 1.0);
}

}  // namespace

std::vector<Site> checked_sites(const Shape& shape, const Flatten& flatten) {
  if (flatten.path.empty()) throw Error("the path has no points: give one for a pad, or more for a road");
  const double widest = shape.radius() * (shape.flat() ? 4.0 : 1.0);
  const bool pad = flatten.path.size() == 1;
  check_range(pad ? "the radius" : "the width", flatten.grading.radius * (pad ? 1 : 2), 0.0, widest);
  check_range("the falloff", flatten.grading.falloff, 0.0, widest);
  const double deepest = shape.flat() ? max_height : std::min(max_height, 0.9 * shape.radius());
  std::vector<Site> sites;
  double pieces = 0.0;
  for (const Flatten::Point& point : flatten.path) {
    if (point.height) check_range("the height", *point.height, -deepest, max_height);
    sites.push_back(shape.site(point.where));
    if (sites.size() == 1) continue;
    const Site& last = sites[sites.size() - 2];
    const double length = glm::distance(last.at, sites.back().at);
    if (length < 0.01) {
      throw Error(
          fmt::format("points {} and {} of the path are at one place: remove one", sites.size() - 1, sites.size()));
    }
    if (length * shape.curvature() > 1.0) {
      throw Error(fmt::format("points {} and {} of the path are over 60 degrees apart: add one between them",
                              sites.size() - 1, sites.size()));
    }
    pieces += pieces_between(shape, last, sites.back());
    if (pieces > max_pieces)
      throw Error("the road is past the limit of 100,000 straight pieces: make it several roads");
  }
  return sites;
}

Edit::Edit(const Shape& shape, const Flatten& flatten, std::span<const double> natural) : grading(flatten.grading) {
  grading.falloff = std::max(grading.falloff, min_falloff);
  for (std::size_t k = 0; k < flatten.path.size(); ++k) {
    const Flatten::Point& point = flatten.path[k];
    nodes.push_back({shape.position({shape.site(point.where), 0.0}), point.height.value_or(natural[k])});
  }
}

namespace terrain {

std::vector<Piece> pieces_of(const Shape& shape, const std::shared_ptr<const Edit>& edit) {
  const std::vector<Edit::Node>& nodes = edit->nodes;
  const double first = nodes.front().height;
  const double reach = edit->grading.radius + edit->grading.falloff;
  if (nodes.size() == 1) {
    return {{.edit = edit,
             .from = nodes.front().center - Position{},
             .height = first,
             .heights = {first, first},
             .reach = reach}};
  }
  std::vector<Piece> pieces;
  for (std::size_t k = 0; k + 1 < nodes.size(); ++k) {
    Range heights = Range::none();
    for (std::size_t near = k == 0 ? 0 : k - 1; near < std::min(k + 3, nodes.size()); ++near) {
      heights.include(nodes[near].height);
    }
    const Site from = shape.locate(nodes[k].center).site;
    const Site to = shape.locate(nodes[k + 1].center).site;
    const auto count = static_cast<int>(pieces_between(shape, from, to));
    const auto point = [&](int index) {
      const glm::dvec3 chord = from.at + (to.at - from.at) * (1.0 * index / count);
      return shape.point({{shape.flat() ? chord : chord * (shape.radius() / glm::length(chord))}, 0.0});
    };
    const double rise = (nodes[k + 1].height - nodes[k].height) / count;
    for (int index = 0; index < count; ++index) {
      const glm::dvec3 span = point(index + 1) - point(index);
      const double length = glm::length(span);
      pieces.push_back({edit, static_cast<int>(pieces.size()), point(index), span / length, length,
                        nodes[k].height + rise * index, rise / length, heights, blend_reach(reach)});
    }
  }
  return pieces;
}

}  // namespace terrain
}  // namespace stillpoint::engine
