#include "ground/scatter/scatter.h"

#include <algorithm>

#include "base/random.h"
#include "base/space/trigonometry.h"
#include "ground/knots.h"
#include "ground/noise/lattice.h"
#include "ground/scatter/scatter_kinds.h"
#include "ground/scatter/slot_random.h"

namespace stillpoint::engine {
namespace {

/// For each built-in rock, the radius of a circle with the area of its outline, and the height of its top.
constexpr std::array<double, scatter_variants> rock_radii{0.927, 0.914, 0.936, 0.897};
constexpr std::array<double, scatter_variants> rock_tops{0.987, 1.038, 0.978, 0.906};
/// A rock's width is at least this share of its length.
constexpr double narrowest_rock = 0.65;
/// A slot of a size class is at most this many times as wide as its largest rock, however rare that is. The cells that
/// rays visit then stay small beside the body.
constexpr double widest_slot = 64.0;
/// No cell of a globe has more than this many times the area of a square of its level's `cell_width`.
constexpr double largest_globe_cell = 1.24;
/// A clump is this many times as wide as the rule's spacing.
constexpr double clump_spacings = 9.0;

/// Returns a slot's area divided by that of the largest slot of its level. On a globe, it goes down to about a half.
double relative_area(const Shape& shape, const Cell& slot) {
  if (shape.flat()) return 1.0;
  const glm::dvec2 at = glm::abs(slot.face_point(0.5, 0.5));
  const glm::dvec3 cube(cube_from_face(at.x), cube_from_face(at.y), 1.0);
  const double squared = glm::dot(cube, cube);
  // This is the area on the unit sphere for each unit of area in face coordinates, which span 2 on each axis.
  const double stretch = 4.0 / 9 * (1.0 + at.x) * (1.0 + at.y) / (squared * std::sqrt(squared));
  const double mean_width = shape.cell_width(0) / (2.0 * shape.radius());
  return stretch / (largest_globe_cell * mean_width * mean_width);
}

}  // namespace

glm::dquat ScatterInstance::rotation(const Shape& body) const {
  const glm::dmat3 level = axes_around(body.up(site));
  const SinCos angle = sin_cos(heading);
  const glm::dvec3 up = glm::normalize(level * glm::dvec3(lean, 1.0));
  const glm::dvec3 right = glm::normalize(glm::cross(level * glm::dvec3(angle.sin, angle.cos, 0.0), up));
  return glm::quat_cast(glm::dmat3(right, glm::cross(up, right), up));
}

std::uint64_t scatter_id(std::size_t body, int rule, const Cell& slot) {
  const std::uint64_t body_and_rule = std::uint64_t{body} << 32 | static_cast<std::uint64_t>(rule);
  return feature_id(Hasher().add_bits(body_and_rule).add_bits(slot_hash(0, slot)).value());
}

std::pair<int, std::uint64_t> public_key(const GroundDefinition& definition, int rule, const Cell& slot) {
  const ScatterRule& own = definition.scatter[rule];
  // Two size classes may have the same slots.
  return {own.entry, own.size_class == 0 ? slot.id() : Hasher().add_bits(own.size_class).add_bits(slot.id()).value()};
}

double largest_scatter(const GroundDefinition& definition) {
  double largest = 0.0;
  for (const ScatterRule& rule : definition.scatter) largest = std::max(largest, rule.size.high);
  return largest;
}

double max_length_per_diameter() { return 1.0 / (std::ranges::min(rock_radii) * std::sqrt(narrowest_rock)); }

double ScatterInstance::rock_diameter() const { return 2.0 * rock_radii.at(variant) * std::sqrt(scale.x * scale.y); }

double ScatterInstance::rock_height() const { return rock_tops.at(variant) * scale.z; }

std::vector<ScatterSolid> scatter_solids(ScatterKind kind, const ScatterModels::Variant* model,
                                         const glm::dvec3& scale) {
  if (kind == ScatterKind::rock) {
    const double rounding = 0.7 * std::min({scale.x, scale.y, scale.z});
    return {{{scale * 0.85 - rounding, rounding}}};
  }
  std::vector<ScatterSolid> solids;
  for (const auto& [bottom, top, radius] : traits_of(kind).solids) {
    const double half = std::max((top - bottom) / 2 * scale.z - radius * scale.x, 0.0);
    solids.push_back({{{0.0, 0.0, half}, radius * scale.x}, {0.0, 0.0, (bottom + top) / 2 * scale.z}});
  }
  if (model == nullptr) return solids;
  for (const auto& [solid, center] : model->solids)
    solids.push_back({{solid.half_size * scale.z, solid.radius * scale.z}, center * scale.z});
  return solids;
}

double ScatterInstance::footprint_radius() const { return traits_of(kind).footprint * size(); }

double ScatterInstance::drawn_radius() const {
  const bool is_tilted =
      model == nullptr && std::max(std::abs(lean.x), std::abs(lean.y)) > (kind == ScatterKind::rock ? 0.25 : 0.03);
  return (traits_of(kind).drawn + (is_tilted ? 1.0 : 0.0)) * size();
}

std::uint64_t clearing_key(const GroundDefinition& definition, const ScatterInstance& instance) {
  return slot_hash(scatter_seed(definition, definition.scatter[instance.rule]), instance.slot) | 1U;
}

std::uint64_t scatter_seed(const GroundDefinition& definition, const ScatterRule& rule) {
  Hasher digest;
  digest.add_bits(~static_cast<std::uint64_t>(definition.seed));
  if (rule.size_class > 0) digest.add_bits(rule.size_class);
  if (rule.seed) return digest.add_bits(*rule.seed).value();
  if (!rule.seed_text.empty()) return digest.add_text(rule.seed_text).value();
  if (!rule.name.empty()) return digest.add_text(rule.name).value();
  return digest.add_bits(static_cast<std::uint64_t>(rule.kind)).add_number(rule.spacing).value();
}

std::int64_t implied_scatter_seed(const GroundDefinition& definition, const ScatterRule& rule) {
  // A `Hasher` mixes its state XOR the added bits, so one addition can stand for the two that `scatter_seed` makes.
  const Hasher start = Hasher().add_bits(~static_cast<std::uint64_t>(definition.seed));
  const std::uint64_t after_kind = Hasher(start).add_bits(static_cast<std::uint64_t>(rule.kind)).value();
  return static_cast<std::int64_t>(start.value() ^ after_kind ^ std::bit_cast<std::uint64_t>(rule.spacing));
}

ScatterGenerator::ScatterGenerator(const Ground& ground, int rule)
    : shape_(ground.shape()),
      rule_(ground.definition().scatter[rule]),
      index_(rule),
      seed_(scatter_seed(ground.definition(), rule_)) {
  const double spacing =
      is_size_class() && !shape_.flat() ? rule_.spacing / std::sqrt(largest_globe_cell) : rule_.spacing;
  const double widest = is_size_class() ? std::min(spacing, widest_slot * largest()) : spacing;
  while (level_ < Cell::max_level && shape_.cell_width(level_) > widest) ++level_;
  const double ratio = shape_.cell_width(level_) / spacing;
  fill_ = ratio * ratio;
}

double ScatterGenerator::with_tilt(double ratio) const {
  return rule_.align > 0.0 && !rule_.models ? ratio + 1.0 : ratio;
}

double ScatterGenerator::drawn_radius(double rank) const { return with_tilt(traits_of(rule_.kind).drawn) * size(rank); }

double ScatterGenerator::size(double rank) const {
  const Range& size = rule_.size;
  if (is_size_class())
    return interpolate(rule_.sizes, rank) * (rule_.sized_by_diameter ? max_length_per_diameter() : 1.0);
  if (rule_.kind != ScatterKind::rock) return size.high - size.span() * std::sqrt(rank);
  // Sizes follow a power law: the number of rocks above a size falls with the square of that size.
  return size.high / std::sqrt(1.0 + rank * (size.high * size.high / (size.low * size.low) - 1.0));
}

double ScatterGenerator::rank_of_size(double least) const {
  Range ranks{0.0, 1.0};
  for (int round = 0; round < 20; ++round) {
    const double middle = (ranks.low + ranks.high) / 2;
    (size(middle) >= least ? ranks.low : ranks.high) = middle;
  }
  return ranks.high;
}

double ScatterGenerator::solid_radius(double rank) const { return with_tilt(traits_of(rule_.kind).solid) * size(rank); }

/// Returns value noise from 0 to 1. The noise is three-dimensional, so that it has no seam on a globe.
double ScatterGenerator::clump_noise(const Site& site) const {
  const glm::dvec3 at = site.at / (clump_spacings * rule_.spacing);
  const glm::dvec3 corner = glm::floor(at);
  const glm::dvec3 weight = glm::smoothstep(0.0, 1.0, at - corner);
  double sum = 0.0;
  for (int k = 0; k < 8; ++k) {
    std::uint64_t bits = seed_;
    double product = 1.0;
    for (int axis = 0; axis < 3; ++axis) {
      const int side = (k >> axis) & 1;
      bits = (bits + static_cast<std::uint64_t>(static_cast<std::int64_t>(corner[axis]) + side)) * 0xd1342543de82ef95;
      product *= side == 1 ? weight[axis] : 1.0 - weight[axis];
    }
    sum += product * unit_of_bits(Hasher().add_bits(bits).value());
  }
  return sum;
}

std::optional<ScatterCandidate> ScatterGenerator::candidate(const Cell& slot, const Range& ranks) const {
  const std::uint64_t hash = slot_hash(seed_, slot);
  double rank = unit_of_bits(hash) / fill_;
  // A size class follows its law everywhere, although the slots of a globe differ in area.
  if (is_size_class() && rank < ranks.high) rank /= relative_area(shape_, slot);
  if (rank < ranks.low || rank >= ranks.high) return std::nullopt;
  return ScatterCandidate{
      slot, hash, rank, 0.1 + 0.8 * glm::dvec2(random_unit(hash, SlotDraw::east), random_unit(hash, SlotDraw::north))};
}

Site ScatterGenerator::site(const ScatterCandidate& candidate) const {
  return shape_.site(candidate.slot.face, candidate.slot.face_point(candidate.within.x, candidate.within.y));
}

std::optional<ScatterInstance> ScatterGenerator::instantiate(const ScatterCandidate& candidate) const {
  const auto between = [&](SlotDraw draw, double low, double high) {
    return low + (high - low) * random_unit(candidate.hash, draw);
  };
  const Site place = site(candidate);
  if (const double roll = random_unit(candidate.hash, SlotDraw::clump);
      roll < rule_.clumping && roll < rule_.clumping * glm::smoothstep(0.62, 0.42, clump_noise(place))) {
    return std::nullopt;
  }

  ScatterInstance instance{.rule = index_,
                           .slot = candidate.slot,
                           .kind = rule_.kind,
                           .variant = static_cast<int>(between(SlotDraw::shape, 0.0, variants_of(rule_))),
                           .site = place,
                           .heading = between(SlotDraw::turn, 0.0, 360.0),
                           .lean = {between(SlotDraw::lean_east, -1.0, 1.0), between(SlotDraw::lean_north, -1.0, 1.0)},
                           .rank = candidate.rank};
  if (rule_.kind == ScatterKind::rock) {
    const double width = between(SlotDraw::width, narrowest_rock, 1.0);
    const double length = rule_.sized_by_diameter ? interpolate(rule_.sizes, candidate.rank) /
                                                        (rock_radii.at(instance.variant) * std::sqrt(width))
                                                  : size(candidate.rank);
    instance.scale = glm::dvec3(1.0, width, between(SlotDraw::depth, 0.55, 0.85)) * (length / 2);
    instance.lean *= 0.25;
    instance.factor = length;
  } else if (rule_.models) {
    const Range& factors = rule_.models->factors;
    instance.model = &rule_.models->variants[instance.variant];
    instance.factor = factors.high - factors.span() * std::sqrt(candidate.rank);
    instance.scale = glm::dvec3(instance.factor * instance.model->unit);
    instance.lean = glm::dvec2(0.0);
  } else {
    const double width = between(SlotDraw::width, 0.85, 1.15);
    instance.scale = glm::dvec3(width, width, 1.0) * size(candidate.rank);
    instance.lean *= 0.03;
    instance.factor = instance.scale.z;
  }
  return instance;
}

std::vector<ScatterInstance> scatter_in(const Ground& ground, std::span<const int> rules, const Cell& cell,
                                        const Range& ranks) {
  std::vector<ScatterInstance> instances;
  for (const int rule : rules) {
    const ScatterGenerator generator(ground, rule);
    const int side = 1 << (generator.slot_level() - cell.level);
    for (int j = 0; j < side; ++j) {
      for (int i = 0; i < side; ++i) {
        const std::optional<ScatterCandidate> candidate =
            generator.candidate({cell.face, generator.slot_level(), cell.i * side + i, cell.j * side + j}, ranks);
        if (const auto instance = candidate ? generator.instantiate(*candidate) : std::nullopt)
          instances.push_back(*instance);
      }
    }
  }
  keep_only(instances, filter_by_height(ground, instances));
  keep_only(instances, filter_by_surface(ground, instances));
  return instances;
}

}  // namespace stillpoint::engine
