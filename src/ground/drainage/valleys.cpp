#include "ground/drainage/valleys.h"

#include <algorithm>

#include "ground/landforms/landform.h"

namespace stillpoint::engine::drainage {
namespace {

using noise::saturate;
using noise::smooth_step;

constexpr int cached_reaches = 512;
/// A lake's bed is dug where the nodes of the lake have more than this share of the surface.
constexpr double lake_edge = 0.3;
/// The slope of a low bank, and of the outside of a levee.
constexpr double levee_slope = 0.35;
/// A lake's mark falls to zero at this height above it.
constexpr double lake_mark_height = 30.0;

int floor_of(double value) {
  const auto whole = static_cast<int>(value);
  return whole - (value < whole ? 1 : 0);
}

/// Returns the smaller of two heights, with the crease between them rounded over `width`.
double smooth_lesser(double p, double q, double width) {
  const double overlap = std::max(width - std::abs(p - q), 0.0);
  return std::min(p, q) - overlap * overlap / (4.0 * width);
}

/// Returns smooth noise from -1 to 1 with wavelengths of 3 to 15 m. It is three-dimensional, so it has no seams.
float ragged_noise(const glm::dvec3& at) {
  const auto along = [&](double x, double y, double z, float phase) {
    const double turns = at.x * x + at.y * y + at.z * z;
    return wave(static_cast<float>(turns - 2.0 * noise::nearest_whole(0.5 * turns)) + phase);
  };
  const float first = along(0.113, 0.041, -0.067, 0.0F);
  const float second = along(-0.053, 0.171, 0.097, 0.4F * first);
  const float third = along(0.149, -0.127, 0.263, 0.4F * second);
  return 0.3F * (first + second) + 0.24F * third + 0.16F * along(-0.431, -0.389, 0.227, 0.5F * third);
}

/// Returns the share of a sample of this `radius` that a strip covers.
float strip_share(float distance, float half_width, float radius) {
  return saturate((std::min(distance + radius, half_width) - std::max(distance - radius, -half_width)) /
                  (2.0F * radius));
}

/// A narrow river is drawn up to four times as wide as it is, as on a map, so that it stays visible from the air.
float drawn_half_width(float half_width, float spacing) {
  return std::max(half_width, std::min(4.0F * half_width, 0.55F * spacing));
}

}  // namespace

Valleys::Valleys(std::shared_ptr<const Network> network, Simd simd)
    : network_(std::move(network)),
      lattice_(network_->lattice()),
      simd_(simd),
      nodes_(*network_),
      reaches_(cached_reaches, {Address{-1}, Reach()}) {}

int Valleys::level_for(double spacing) const {
  int level = network_->finest_level();
  while (level > 0 && network_->level(level).spacing < 0.95 * spacing) --level;
  return level;
}

Valleys::Place Valleys::place(const Lattice::Point& point, int level) const {
  const glm::dvec2 at = lattice_.to_level(level, point.at);
  const Hex corner{floor_of(at.x), floor_of(at.y)};
  const glm::dvec2 within = at - glm::dvec2(corner.a, corner.b);
  if (within.x + within.y <= 1.0) return {{level, {point.face, corner}, 1}, within};
  return {{level, {point.face, corner + Hex{1, 1}}, -1}, 1.0 - within};
}

Valleys::StencilNodes Valleys::stencil_nodes(const Triangle& triangle) {
  // The faces around a corner disagree on where its five neighbors are, so the corner and they are all made alike.
  const std::optional<Address> corner = lattice_.corner_within(3, triangle.level, triangle.origin);
  if (corner) {
    const Address own = lattice_.owner(triangle.level, *corner).address;
    for (int direction = 0; direction < 6; ++direction) {
      const Node& other = nodes_.at(triangle.level, {own.face, own.at + step(direction)});
      if (direction == 0 || std::tie(other.height, other.seed) > std::tie(corner_.height, corner_.seed))
        corner_ = other;
    }
    corner_.out = Node::nowhere;
  }
  StencilNodes nodes{};
  for (int k = 0; k < std::ssize(nodes); ++k) {
    const bool at_corner = corner && lattice_.corner_within(1, triangle.level, triangle.node(k));
    nodes[k] = at_corner ? &corner_ : &nodes_.at(triangle.level, triangle.node(k));
  }
  return nodes;
}

const Valleys::Surface& Valleys::surface(const Triangle& triangle) {
  if (surface_.triangle == triangle) return surface_;
  const std::array nodes = stencil_nodes(triangle);
  const auto spline = [&](const auto& value) {
    std::array<float, stencil.size()> values{};
    for (std::size_t k = 0; k < values.size(); ++k) values[k] = value(*nodes[k]);
    return BoxSpline(values);
  };
  const bool finest = triangle.level == network_->finest_level();
  surface_.triangle = triangle;
  surface_.height = spline([&](const Node& node) {
    return finest || node.is_lake() ? node.height
                                    : node.height + network_->mean_rise_after(triangle.level, node.relief);
  });
  surface_.bases = {nodes[0]->base, nodes[1]->base, nodes[2]->base};
  const auto found = std::ranges::find_if(nodes, &Node::is_lake);
  surface_.has_lake = found != nodes.end();
  if (surface_.has_lake) {
    const Node* const lake = *found;
    surface_.lake_level = lake->height;
    surface_.lake_share = spline([](const Node& node) { return node.is_lake() ? 1.0F : 0.0F; });
    surface_.lake_depth = spline([](const Node& node) { return node.lake_depth; });
    surface_.other_levels =
        spline([&](const Node& node) { return node.is_lake() ? node.height - lake->height : 0.0F; });
  }
  if (finest) return surface_;
  // A river that covers under about a fiftieth of a sample is not seen.
  const float narrowest = network_->level(triangle.level).spacing / 1400.0F;
  const float least = std::max(least_discharge, narrowest * narrowest);
  rivers_near_.count = 0;
  for (int k = 0; k < std::ssize(nodes); ++k) {
    const Node& node = *nodes[k];
    if (node.flow.discharge < least || !node.drains() || node.height < network_->sea()) continue;
    rivers_near_.list[rivers_near_.count++] = {
        {}, cartesian(stencil[k] * Hex{triangle.sign, 0}), heading(node.out), 0.5F * node.flow.width()};
  }
  return surface_;
}

const Reach& Valleys::reach(const Address& from) {
  auto& [address, reach] = reaches_[(from.at.a + 23 * from.at.b + 101 * from.face) & (cached_reaches - 1)];
  if (address == from) return reach;
  const int level = network_->river_level();
  const Node node = nodes_.at(level, from);
  const Node& upstream = nodes_.at(level, {from.face, from.at + step(node.in)});
  const bool is_source =
      !node.is_lake() && !node.side_flow.is_wet() && (upstream.out != (node.in + 3) % 6 || !upstream.flow.is_wet());
  reach = Reach(node, nodes_.at(level, {from.face, from.at + step(node.out)}), is_source && node.flow.is_wet());
  address = from;
  return reach;
}

Valleys::Banks Valleys::find_banks(const Site& site, const Lattice::Point& point, float margin, bool wants_flow) {
  const Place at = place(point, network_->river_level());
  if (reaches_near_.triangle != at.triangle) {
    reaches_near_.triangle = at.triangle;
    reaches_near_.count = 0;
    for (int k = 0; k < std::ssize(stencil); ++k) {
      const Node& node = nodes_.at(at.triangle.level, at.triangle.node(k));
      if (!has_reach(node, network_->sea())) continue;
      reaches_near_.list[reaches_near_.count++] = {at.triangle.node(k),
                                                   cartesian(stencil[k] * Hex{at.triangle.sign, 0}), heading(node.out),
                                                   Reach::max_deviation(node)};
    }
  }
  Banks banks;
  Reach::Nearest nearest;
  std::optional<float> raggedness;
  const glm::dvec2 from_origin = cartesian(at.within) * static_cast<double>(at.triangle.sign);
  for (Channel& channel : std::span(reaches_near_.list).first(reaches_near_.count)) {
    const glm::vec2 offset = from_origin - glm::dvec2(channel.start);
    const float squared_distance = squared_distance_to_step(offset, channel.heading) * (reach_spacing * reach_spacing);
    const auto is_beyond = [&](float size) {
      return squared_distance > (size + bank_range + margin) * (size + bank_range + margin);
    };
    if (is_beyond(channel.size)) continue;
    const Reach& found = reach(channel.from);
    channel.size = found.deviation();
    if (is_beyond(channel.size)) continue;
    found.find_nearest(simd_, offset * reach_spacing, nearest);
    float from_bank = nearest.from_bank;
    if (from_bank >= bank_range + margin) continue;
    if (const float nearby = 1.0F - std::abs(from_bank) / ragged_range; nearby > 0.0F) {
      if (!raggedness) raggedness = ragged_noise(site.at / network_->unit());
      // The middle of the channel stays as it is, so a spring that starts narrow is never closed.
      const float size = std::min({1.1F, 0.55F * std::max(from_bank + 0.75F * found.least_half_width(), 0.0F)});
      from_bank += *raggedness * size * nearby;
    }
    // A dry bed is flat, and nearly as high as the ground beside a river is.
    const double cone = found.is_wet()
                            ? nearest.level + bank_slope * double{stretched(from_bank)}
                            : nearest.level + 0.3 + bank_slope * double{stretched(std::max(from_bank, 0.0F))};
    banks.cone = std::min(banks.cone, cone);
    banks.from_bank = std::min(banks.from_bank, from_bank);
    if (!found.is_wet()) continue;
    banks.wet_cone = std::min(banks.wet_cone, cone);
    if (from_bank < banks.from_wet_bank) banks.half_width = found.half_width();
    banks.from_wet_bank = std::min(banks.from_wet_bank, from_bank);
    const float inward = saturate(-from_bank / found.half_width());
    banks.bed = std::max(banks.bed, found.depth() * inward * (2.0F - inward));
    if (const float weight = 3.0F * bank_margin - from_bank; wants_flow && weight > 0.0F) {
      const float share = weight * weight * found.authority(offset * reach_spacing);
      banks.flow += found.velocity(offset * reach_spacing, nearest) * share;
      banks.flow_weight += share;
    }
  }
  return banks;
}

void Valleys::add_lake(const Place& at, double smooth, ValleySample& result, double& excavation) const {
  const double share = surface_.lake_share.at(at.within);
  if (share < 1e-6) return;
  const double level = surface_.lake_level + surface_.other_levels.at(at.within) / share - freeboard;
  excavation = surface_.lake_depth.at(at.within) * smooth_step((share - lake_edge) / 0.3);
  const double above_lake = std::max(smooth - excavation - level, 0.0);
  result.mark = std::min(share / (lake_edge - 0.05), 1.0) * std::max(1.0 - above_lake / lake_mark_height, 0.0);
  result.water.level = std::min(level, smooth - 0.05) - 100.0 * std::max(lake_edge - 0.02 - share, 0.0);
  result.water.is_lake = true;
}

void Valleys::add_rivers(const Site& site, const Lattice::Point& point, float spacing, bool wants_flow,
                         ValleySample& result, double& excavation) {
  const Banks banks = find_banks(site, point, 0.0F, wants_flow);
  if (banks.from_bank >= bank_range) return;
  const double smooth = result.height;
  result.height = smooth_lesser(smooth, banks.cone, 0.3 + 0.08 * std::clamp(banks.from_bank, 0.0F, 60.0F));
  if (banks.from_wet_bank >= bank_range) return;

  const double distance = stretched(banks.from_wet_bank);
  const double level = banks.wet_cone - bank_slope * distance;
  // The ground is raised where it would let the river spill. In the channel, this is the bed itself.
  const double least = level - banks.bed + std::clamp(levee_slope * distance, 0.0, 0.7 * freeboard) -
                       levee_slope * std::max(distance - 4.0 * bank_margin, 0.0);
  result.height = distance > 0.0 ? std::max(result.height, least) : least;
  // A river that has not yet come down to its lake keeps its banks, as a delta does.
  if (excavation > 0.0) {
    const double above_lake = saturate((level - result.water.level - 0.02) / 0.5);
    excavation = std::min(excavation, result.height - least + excavation * (1.0 - above_lake));
  }
  result.mark = std::max(result.mark, 1.0 - std::max(banks.from_wet_bank, 0.0F) / double{bank_range});

  double surface = level - std::max(distance - bank_margin, 0.0);
  if (spacing > 0.0F) {
    const float unresolved = 1.0F - smooth_step((2.0F * banks.half_width / spacing - 1.2F) / 1.5F);
    surface -= unresolved * (banks.bed + 0.5F);
    result.water.cover = unresolved * strip_share(banks.from_wet_bank + banks.half_width,
                                                  drawn_half_width(banks.half_width, spacing), 0.8F * spacing);
  }
  const bool in_lake = excavation > 0.0 && surface < result.water.level + 1e-3;
  if (surface > result.water.level) {
    result.water.level = surface;
    result.water.is_lake = in_lake;
  }
  if (banks.flow_weight == 0.0F) return;
  // The flow is turned from the chart to the body. It slows as a lake deepens around it.
  const glm::dvec2 flow = banks.flow / banks.flow_weight;
  const glm::dvec2 across = lattice_.from_level(network_->river_level(), oblique(flow));
  const auto [first, second] = lattice_.gradients(site, point.face);
  const glm::dvec3 direction = glm::cross(second * across.x - first * across.y, glm::cross(first, second));
  const double speed = glm::length(flow) * std::sqrt(network_->unit()) / (1.0 + excavation);
  result.water.flow = direction * (speed / std::max(glm::length(direction), 1e-300));
}

void Valleys::add_distant_rivers(const Place& at, float spacing, ValleySample& result) {
  const float step_length = network_->level(at.triangle.level).spacing;
  const glm::vec2 from_origin = cartesian(at.within) * static_cast<double>(at.triangle.sign);
  for (const Channel& river : std::span(rivers_near_.list).first(rivers_near_.count)) {
    const float distance = std::sqrt(squared_distance_to_step(from_origin - river.start, river.heading)) * step_length;
    if (distance > 0.9F * step_length + 0.5F * bank_range + river.size) continue;
    const float radius = std::min(0.8F * spacing, 0.7F * step_length);
    result.water.cover =
        std::max(result.water.cover, strip_share(distance, drawn_half_width(river.size, spacing), radius));
    result.mark = std::max<double>(result.mark, strip_share(distance, river.size + 0.5F * bank_range, radius));
  }
}

glm::dvec3 Valleys::slope_at(const Site& site, const Lattice::Point& point, const Place& at) {
  const int level = at.triangle.level;
  const glm::dvec2 gradient = lattice_.gradient_from_level(level, surface(at.triangle).height.gradient(at.within)) *
                              (at.triangle.sign * network_->unit());
  const auto [first, second] = lattice_.gradients(site, point.face);
  const glm::dvec3 slope = first * gradient.x + second * gradient.y;
  // The surface has a slight crease along the edge of a face. Gullies follow the slope, and would tear there, so the
  // slope near an edge comes from differences across it.
  const double step_length = network_->level(level).spacing * network_->unit();
  const double inset = point.inset * lattice_.spacing() / step_length;
  if (inset >= 1.0) return slope;
  const double radius = glm::length(site.at);
  glm::dvec3 differences(0.0);
  for (int k = 0; k < 6; ++k) {
    glm::dvec3 beside = site.at;
    beside[k / 2] += (k % 2 - 0.5) * 0.5 * step_length;
    const Place there = place(lattice_.locate({beside * (radius / glm::length(beside))}, face_), level);
    differences[k / 2] += (k % 2 - 0.5) * surface(there.triangle).height.at(there.within);
  }
  return slope + (differences * (4.0 * network_->unit() / step_length) - slope) * (1.0 - smooth_step(inset));
}

void Valleys::sample(const Site& site, double spacing, bool wants_slope, bool wants_flow, ValleySample& result) {
  const double unit = network_->unit();
  const Lattice::Point point = lattice_.locate(site, face_);
  face_ = point.face;
  const auto own_spacing = static_cast<float>(spacing / unit);
  const Place at = place(point, level_for(own_spacing));
  const Surface& smooth = surface(at.triangle);
  result = {.height = smooth.height.at(at.within)};
  const double base = smooth.bases[0] + (smooth.bases[1] - smooth.bases[0]) * at.within.x +
                      (smooth.bases[2] - smooth.bases[0]) * at.within.y;
  result.above_water = std::max(result.height - base, 0.0) * unit;

  double excavation = 0.0;
  if (smooth.has_lake) add_lake(at, result.height, result, excavation);
  if (at.triangle.level == network_->finest_level()) {
    add_rivers(site, point, own_spacing, wants_flow, result, excavation);
  } else {
    add_distant_rivers(at, own_spacing, result);
  }
  result.height = (result.height - excavation) * unit;
  result.water.level *= unit;
  if (at.triangle.level < network_->landform_level()) {
    for (const auto& landform : network_->landforms()) {
      const Landform::Sample placed = landform->at(site);
      result.height += placed.height;
      if (placed.mark > 0.0) result.water = {};
    }
  }
  if (wants_slope) result.slope = slope_at(site, point, at);
}

}  // namespace stillpoint::engine::drainage
