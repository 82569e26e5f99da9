#include "ground/edits/edit.h"

#include <algorithm>
#include <array>

#include "base/checks.h"
#include "base/errors.h"

namespace stillpoint::engine {
namespace {

constexpr double max_pieces = 100000;
/// A falloff of zero would be a wall with two heights at one place.
constexpr double min_falloff = 0.01;

/// Returns how many straight pieces keep a road between two sites within a millimeter of the datum. A chord of length L
/// sags by L² / 8R.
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
    if (length < 0.01)
      throw_error("points {} and {} of the path are at one place: remove one", sites.size() - 1, sites.size());
    if (length * shape.curvature() > 1.0) {
      throw_error("points {} and {} of the path are over 60 degrees apart: add one between them", sites.size() - 1,
                  sites.size());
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
namespace {

constexpr std::size_t max_parts = 8;

/// Moves consecutive pieces into one tree.
Piece joined(std::span<Piece> pieces) {
  if (pieces.size() == 1) return std::move(pieces.front());
  const Piece& first = pieces.front();
  const glm::dvec3 chord = pieces.back().to() - first.from;
  const double length = glm::length(chord);
  Piece whole{.edit = first.edit,
              .index = first.index,
              .from = first.from,
              .direction = length > 0.0 ? chord / length : chord,
              .length = length,
              .heights = Range::none(),
              .influence = first.influence};
  std::size_t part_size = 1;
  while (part_size * max_parts < pieces.size()) part_size *= max_parts;
  whole.parts.reserve((pieces.size() + part_size - 1) / part_size);
  double deviation = 0.0;
  for (std::size_t at = 0; at < pieces.size(); at += part_size) {
    const Piece& part = whole.parts.emplace_back(joined(pieces.subspan(at, std::min(part_size, pieces.size() - at))));
    deviation = std::max(
        deviation, part.deviation + std::max(whole.least_distance_to(part.from), whole.least_distance_to(part.to())));
    whole.heights.include(part.heights);
    whole.grade = std::max(whole.grade, std::abs(part.grade));
  }
  // The micrometer covers rounding, even on the largest body.
  whole.deviation = deviation + 1e-6;
  return whole;
}

/// Joins pieces into trees that are no longer than their influence. The pieces of a narrow road stay separate.
std::vector<Piece> joined_within_influence(std::span<Piece> pieces) {
  std::vector<Piece> trees;
  while (!pieces.empty()) {
    std::size_t count = 1;
    for (double length = pieces.front().length; count < pieces.size(); ++count) {
      length += pieces[count].length;
      if (length > pieces[count].influence) break;
    }
    trees.push_back(joined(pieces.first(count)));
    pieces = pieces.subspan(count);
  }
  return trees;
}

/// Finds the nearest piece by branch and bound, taking the likeliest part first. `least` is the result of the piece's
/// `least_distance_to`.
void find_nearest(const Piece& piece, const glm::dvec3& point, double least, Piece::Nearest& nearest) {
  if (least >= nearest.distance) return;
  if (piece.parts.empty()) {
    nearest = {&piece, least};
    return;
  }
  std::array<double, max_parts> bounds{};
  std::size_t likeliest = 0;
  for (std::size_t k = 0; k < piece.parts.size(); ++k) {
    bounds[k] = piece.parts[k].least_distance_to(point);
    if (bounds[k] < bounds[likeliest]) likeliest = k;
  }
  find_nearest(piece.parts[likeliest], point, bounds[likeliest], nearest);
  for (std::size_t k = 0; k < piece.parts.size(); ++k) {
    if (k != likeliest && bounds[k] < nearest.distance) find_nearest(piece.parts[k], point, bounds[k], nearest);
  }
}

}  // namespace

Piece::Nearest Piece::nearest_to(const glm::dvec3& point, double limit) const {
  Nearest nearest{this, limit};
  find_nearest(*this, point, least_distance_to(point), nearest);
  return nearest;
}

std::vector<Piece> pieces_of(const Shape& shape, const std::shared_ptr<const Edit>& edit) {
  const std::vector<Edit::Node>& nodes = edit->nodes;
  const double first = nodes.front().height;
  const double influence = edit->grading.reach();
  std::vector<Piece> pieces;
  if (nodes.size() == 1) {
    pieces.push_back({.edit = edit,
                      .from = nodes.front().center - Position{},
                      .height = first,
                      .heights = {first, first},
                      .influence = influence});
  }
  for (std::size_t k = 0; k + 1 < nodes.size(); ++k) {
    Range heights = Range::none();
    for (std::size_t neighbor = k == 0 ? 0 : k - 1; neighbor < std::min(k + 3, nodes.size()); ++neighbor) {
      heights.include(nodes[neighbor].height);
    }
    const Site from = shape.locate(nodes[k].center).site;
    const Site to = shape.locate(nodes[k + 1].center).site;
    const auto count = static_cast<int>(pieces_between(shape, from, to));
    const auto point = [&](int index) {
      const glm::dvec3 chord = from.at + (to.at - from.at) * (1.0 * index / count);
      return shape.point({shape.site_under(chord), 0.0});
    };
    const double rise = (nodes[k + 1].height - nodes[k].height) / count;
    for (int index = 0; index < count; ++index) {
      const glm::dvec3 span = point(index + 1) - point(index);
      const double length = glm::length(span);
      pieces.push_back({edit, static_cast<int>(pieces.size()), point(index), span / length, length,
                        nodes[k].height + rise * index, rise / length, heights, blend_radius(influence)});
    }
  }
  return joined_within_influence(pieces);
}

}  // namespace terrain
}  // namespace stillpoint::engine
