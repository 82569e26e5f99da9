#pragma once

#include <span>
#include <vector>

#include "base/space/convex.h"
#include "base/space/rotation.h"
#include "ground/ground.h"
#include "ground/scatter/user_models.h"

// Scatter is the rocks and plants on the ground. Like a height, each instance is a pure function of the ground's
// definition, the edits and the location, so nothing is stored.
//
// A rule divides the body into slots, which are the cells of one level, and each slot's hash may yield one candidate.
// Accepting a candidate takes a height query and then a surface query, so a search makes those only for the candidates
// in its path.
namespace stillpoint::engine {

/// Each built-in kind of scatter has this many models.
inline constexpr int scatter_variants = 4;

/// Returns how many models a rule chooses among.
inline int variants_of(const ScatterRule& rule) {
  return rule.models ? static_cast<int>(rule.models->variants.size()) : scatter_variants;
}

/// Returns the shapes that sweeps and rigid bodies collide with: one for a rock or a bush, and a trunk and a crown for
/// a tree. `model` is null for a built-in kind.
std::vector<ScatterSolid> scatter_solids(ScatterKind kind, const ScatterModels::Variant* model,
                                         const glm::dvec3& scale);

/// Returns the number that identifies a rock or a plant of a body in every sensor and list.
std::uint64_t scatter_id(std::size_t body, int rule, const Cell& slot);

/// Makes a hash into the id of something on the ground. It fits a signed integer, and its bit 62 sets it apart from the
/// ids of objects.
constexpr std::uint64_t feature_id(std::uint64_t hash) { return hash >> 2 | std::uint64_t{1} << 62; }

/// Returns what the public API calls the `rule` and the `key` of an instance. That `rule` counts the entries of the
/// world file, which may each be several rules here.
std::pair<int, std::uint64_t> public_key(const GroundDefinition& definition, int rule, const Cell& slot);

/// Returns the size of the largest rock or plant that a ground can have, or zero.
double largest_scatter(const GroundDefinition& definition);

/// A rock's diameter is that of a circle with the area of its outline from above. A rock of a given diameter is at most
/// this many times as long.
double max_length_per_diameter();

/// A rock or a plant.
struct ScatterInstance {
  int rule = 0;
  Cell slot;
  ScatterKind kind = ScatterKind::rock;
  int variant = 0;
  Site site;
  double height = 0.0;   ///< The height of the instance's origin, which is the ground's unless the rule sinks it.
  double heading = 0.0;  ///< In degrees.
  glm::dvec2 lean{0.0};  ///< The tilt of the z axis, as run over rise.
  /// Before scaling, a plant is 1 high, and a rock roughly fills a cube from -1 to 1, with its lower part underground.
  glm::dvec3 scale{1.0};
  /// The rank is from 0 to 1, and lower for larger instances. Only the lowest ranks are drawn in the distance.
  double rank = 0.0;
  glm::vec3 color{0.5F};                          ///< sRGB.
  const ScatterModels::Variant* model = nullptr;  ///< It is null for a built-in kind.
  double factor = 1.0;  ///< The size or, for a model, the `size` or `scale` that its rule gave it.

  [[nodiscard]] std::vector<ScatterSolid> solids() const { return scatter_solids(kind, model, scale); }
  /// Returns the scale as the public API reports it.
  [[nodiscard]] glm::dvec3 public_scale() const { return model != nullptr ? glm::dvec3(factor) : scale; }
  [[nodiscard]] glm::dquat rotation(const Shape& body) const;
  /// Returns the height of a plant, or the length of a rock.
  [[nodiscard]] double size() const { return kind == ScatterKind::rock ? 2.0 * scale.x : scale.z; }
  /// Returns the diameter of a rock, and the height of its top above its site.
  [[nodiscard]] double rock_diameter() const;
  [[nodiscard]] double rock_height() const;
  /// An edit that comes within this distance of the site clears the instance.
  [[nodiscard]] double footprint_radius() const;
  /// The whole drawn model is within this distance of the vertical line through the site.
  [[nodiscard]] double drawn_radius() const;
};

/// What a slot's hash gives at little cost. It is enough for a search to reject most candidates before it builds their
/// instances.
struct ScatterCandidate {
  Cell slot;
  std::uint64_t hash = 0;
  double rank = 0.0;
  glm::dvec2 within{0.0};  ///< The position in the slot, from 0 to 1 on each axis.
};

/// Returns a rule's seed. It never depends on the rule's index, so reordering the rules does not move their instances.
std::uint64_t scatter_seed(const GroundDefinition& definition, const ScatterRule& rule);
/// Returns what an edit knows an instance by. Unlike its id, that stays the same if the rules are reordered.
std::uint64_t clearing_key(const GroundDefinition& definition, const ScatterInstance& instance);
/// Returns the value of the `seed` key that places a rule's instances where they are when it has no seed and no name.
std::int64_t implied_scatter_seed(const GroundDefinition& definition, const ScatterRule& rule);

/// Generates the candidates of one scatter rule. It must not outlive the ground.
class ScatterGenerator {
 public:
  ScatterGenerator(const Ground& ground, int rule);

  [[nodiscard]] int slot_level() const { return level_; }
  [[nodiscard]] bool is_size_class() const { return !rule_.sizes.empty(); }
  [[nodiscard]] double largest() const { return rule_.size.high; }
  /// Returns a bound on the `drawn_radius` of every instance of this rank or a higher one.
  [[nodiscard]] double drawn_radius(double rank = 0.0) const;
  /// Returns the size of an instance, which falls as its rank rises. For a rule that is sized by diameter, it is an
  /// upper bound.
  [[nodiscard]] double size(double rank) const;
  /// Returns a rank above which all instances are smaller than `least`.
  [[nodiscard]] double rank_of_size(double least) const;
  /// The solids of an instance of this rank or a higher one are within this distance of the vertical line through its
  /// site.
  [[nodiscard]] double solid_radius(double rank) const;

  /// Returns nothing if the slot is empty, or if its rank is outside `ranks`.
  [[nodiscard]] std::optional<ScatterCandidate> candidate(const Cell& slot, const Range& ranks = {0.0, 1.0}) const;
  [[nodiscard]] Site site(const ScatterCandidate& candidate) const;
  /// Builds a candidate's instance, without its height and color. Returns nothing if clumping leaves a clearing there.
  [[nodiscard]] std::optional<ScatterInstance> instantiate(const ScatterCandidate& candidate) const;

 private:
  [[nodiscard]] double clump_noise(const Site& site) const;
  /// Returns the ratio of a radius to an instance's size, given the ratio for one that stands upright.
  [[nodiscard]] double with_tilt(double ratio) const;

  const Shape& shape_;
  const ScatterRule& rule_;
  int index_;
  std::uint64_t seed_;
  int level_ = 0;
  double fill_;  ///< The fraction of slots that have a candidate. For a size class, it is that of the largest slots.
};

/// These are the two acceptance tests, to be run in this order. The first sets each instance's height, and rejects by
/// the water, the masks and the edits. The second rejects by surface type and slope, and sets the color. Each returns
/// the indices of the instances that pass.
std::vector<std::size_t> filter_by_height(const Ground& ground, std::span<ScatterInstance> candidates);
std::vector<std::size_t> filter_by_surface(const Ground& ground, std::span<ScatterInstance> candidates);

/// Keeps only the elements at the given indices, which must be in increasing order.
template <class T>
void keep_only(std::vector<T>& elements, const std::vector<std::size_t>& indices) {
  for (std::size_t k = 0; k < indices.size(); ++k) elements[k] = elements[indices[k]];
  elements.resize(indices.size());
}

/// Returns the instances of some rules in a cell, by rule and then in row-major order of their slots. The cell must be
/// no finer than a slot.
std::vector<ScatterInstance> scatter_in(const Ground& ground, std::span<const int> rules, const Cell& cell,
                                        const Range& ranks = {0.0, 1.0});

}  // namespace stillpoint::engine
