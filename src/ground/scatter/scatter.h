#pragma once

#include <span>
#include <vector>

#include "base/space/convex.h"
#include "base/space/rotation.h"
#include "ground/ground.h"

// Rocks and plants. Like a height, each is a pure function of the recipe, the edits and the place.
//
// A rule divides the body into slots, which are the cells of one level, and each slot's hash may give one candidate.
// Whether that stands takes a height and then a surface, so a search asks for those only of what is in its way.
namespace stillpoint::engine {

/// Each kind has this many shapes.
inline constexpr int scatter_variants = 4;

/// A solid of a rock or a plant.
struct ScatterSolid {
  RoundedBox solid;
  double lift = 0.0;  ///< Of its center, along the thing's own z.
};

/// A rock or a plant.
struct ScatterInstance {
  int rule = 0;
  Cell slot;
  ScatterKind kind = ScatterKind::rock;
  int variant = 0;
  Site site;
  double height = 0.0;  ///< Of the ground at its site, on which it has its origin.
  double heading = 0.0;
  glm::dvec2 lean{0.0};
  /// A plant is 1 high before this; a rock is about a cube from -1 to 1, with its lower part underground.
  glm::dvec3 scale{1.0};
  double rank = 0.0;      ///< From 0 to 1, and lower for larger ones. From afar, only the lowest are drawn.
  glm::vec3 color{0.5F};  ///< sRGB.

  [[nodiscard]] glm::dquat rotation(const Shape& body) const;
  /// What rays and bodies meet: a rock's or a bush's one, or a tree's trunk and crown.
  [[nodiscard]] std::vector<ScatterSolid> limbs() const;
  /// It is within this of the upright line through its site.
  [[nodiscard]] double girth() const;
};

/// What a slot has drawn: enough for a search to pass over most candidates before they are made.
struct ScatterCandidate {
  Cell slot;
  std::uint64_t hash = 0;
  double rank = 0.0;
  glm::dvec2 within{0.0};  ///< Its place, from 0 to 1 across the slot.
};

/// Never from the rule's place in the list.
std::uint64_t scatter_seed(const GroundDefinition& definition, const ScatterRule& rule);
/// The `seed` that gives a rule the places that it has with no seed and no name.
std::int64_t implied_scatter_seed(const GroundDefinition& definition, const ScatterRule& rule);

/// One rule of a ground, which it must not outlive.
class ScatterGenerator {
 public:
  ScatterGenerator(const Ground& ground, int rule);

  [[nodiscard]] int slot_level() const { return level_; }
  [[nodiscard]] double largest() const { return rule_.size.high; }
  /// No sprout's `girth` is more.
  [[nodiscard]] double girth() const;
  /// The limbs of a sprout of this rank, or of a higher one, are within this of the upright line through its site.
  [[nodiscard]] double reach(double rank) const;

  /// None if the slot is empty, or its rank is out of the range.
  [[nodiscard]] std::optional<ScatterCandidate> lot(const Cell& slot, const Range& ranks = {0.0, 1.0}) const;
  [[nodiscard]] Site site(const ScatterCandidate& lot) const;
  /// None in a clearing. It lacks its height and color.
  [[nodiscard]] std::optional<ScatterInstance> candidate(const ScatterCandidate& lot) const;

 private:
  [[nodiscard]] double size(double rank) const;
  [[nodiscard]] double grove(const Site& site) const;

  const Shape& shape_;
  const ScatterRule& rule_;
  int index_;
  std::uint64_t seed_;
  int level_ = 0;
  double fill_;  ///< The share of slots that have a candidate.
};

/// The two tests of candidates, in this order. Each fills in what it finds, and gives the indices of those that pass.
std::vector<std::size_t> pass_heights(const Ground& ground, std::span<ScatterInstance> candidates);
std::vector<std::size_t> pass_surfaces(const Ground& ground, std::span<ScatterInstance> candidates);

/// Those at the given indices, which rise.
template <class T>
void keep_only(std::vector<T>& things, const std::vector<std::size_t>& indices) {
  for (std::size_t k = 0; k < indices.size(); ++k) things[k] = things[indices[k]];
  things.resize(indices.size());
}

/// What stands in a cell, which is no finer than a slot, in rows of slots.
std::vector<ScatterInstance> scatter_in(const Ground& ground, int rule, const Cell& cell,
                                        const Range& ranks = {0.0, 1.0});

}  // namespace stillpoint::engine
