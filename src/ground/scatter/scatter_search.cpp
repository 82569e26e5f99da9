#include "ground/scatter/scatter_search.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/space/trigonometry.h"
#include "ground/query/ray_march.h"
#include "ground/scatter/slot_track.h"
#include "stillpoint/error.h"

namespace stillpoint::engine {
namespace {

/// A probe is searched this far at a time, in meters along the ground.
constexpr double stretch = 100.0;
/// A probe with this many times their size as its radius ignores them, or it would have to find millions.
constexpr double crushing = 5.0;
constexpr double max_found = 1 << 22;

/// As `touch_of`, but a limb that holds the start is touched at once if `keeps` says so of it.
template <class Keeps>
std::optional<SweepHit> nearest_touch(const Shape& shape, const ScatterInstance& instance, const Probe& probe,
                                      const Keeps& keeps) {
  const glm::dquat rotation = instance.rotation(shape);
  const glm::dvec3 start =
      glm::conjugate(rotation) * (probe.ray.origin - shape.point({instance.site, instance.height}));
  const glm::dvec3 direction = glm::conjugate(rotation) * probe.ray.direction;
  std::optional<SweepHit> nearest;
  for (const ScatterSolid& limb : instance.limbs()) {
    const auto gap_at = [&](double distance) {
      const SurfaceDistance gap = limb.solid.gap(start + direction * distance - glm::dvec3(0.0, 0.0, limb.lift));
      return SurfaceDistance{gap.distance - probe.radius, gap.normal};
    };
    const std::optional<SweepHit> touch = first_touch(direction, nearest ? nearest->distance : probe.ray.range, gap_at);
    if (touch && keeps(gap_at, glm::dot(touch->normal, direction)))
      nearest = {touch->distance, rotation * touch->normal};
  }
  return nearest;
}

class Search {
 public:
  Search(const Ground& ground, std::span<Probe> probes) : ground_(ground), shape_(ground.shape()), probes_(probes) {
    for (int rule = 0; rule < std::ssize(ground.definition().scatter); ++rule) {
      const ScatterGenerator& generator = generators_.emplace_back(ground, rule);
      canopy_ = std::max(canopy_, 1.1 * generator.largest() + 2.0 * generator.girth());
      widest_ = std::max(widest_, generator.reach(0.0));
    }
    for (std::size_t k = 0; k < probes.size(); ++k) {
      if (const auto span = shell_span(ground, probes[k].ray, canopy_ + probes[k].radius)) open_.push_back({k, *span});
    }
  }

  void run(const std::function<void(std::size_t, const ScatterInstance&)>& found) {
    std::set<std::tuple<std::size_t, int, Cell>> reported;
    while (!open_.empty()) {
      skip_open_air();
      sprouts_.clear();
      owners_.clear();
      for (Cursor& cursor : open_) gather(cursor);
      keep(pass_heights(ground_, sprouts_));
      std::vector<std::size_t> touched;
      for (std::size_t k = 0; k < sprouts_.size(); ++k) {
        if (comes_within(sprouts_[k], probes_[owners_[k]])) touched.push_back(k);
      }
      keep(touched);
      keep(pass_surfaces(ground_, sprouts_));
      for (std::size_t k = 0; k < sprouts_.size(); ++k) {
        if (reported.emplace(owners_[k], sprouts_[k].rule, sprouts_[k].slot).second) found(owners_[k], sprouts_[k]);
      }
      std::erase_if(open_, [&](Cursor& cursor) {
        cursor.left.high = std::min(cursor.left.high, probes_[cursor.probe].ray.range);
        return cursor.left.span() <= 0.0;
      });
    }
  }

 private:
  struct Cursor {
    std::size_t probe;
    Range left;
  };

  [[nodiscard]] Site site_at(const Cursor& cursor, double distance) const {
    return shape_.locate(probes_[cursor.probe].ray.at(distance)).site;
  }
  [[nodiscard]] double ground_way(const Cursor& cursor) const {
    return glm::distance(site_at(cursor, cursor.left.low).at, site_at(cursor, cursor.left.high).at);
  }

  /// Far above the ground there is nothing to find, so a long probe goes on from where its shadow, a canopy's height
  /// lower, meets the ground.
  void skip_open_air() {
    std::vector<Ray> shadows;
    std::vector<Cursor*> owners;
    for (Cursor& cursor : open_) {
      if (cursor.left.span() <= 1.5 * stretch || ground_way(cursor) <= 1.5 * stretch) continue;
      const Probe& probe = probes_[cursor.probe];
      const glm::dvec3 drop = shape_.up(site_at(cursor, cursor.left.low)) * (canopy_ + 2.0 * probe.radius);
      // Farther on, down is another way.
      const double range = std::min(cursor.left.span(), shape_.flat() ? HUGE_VAL : 0.2 * shape_.radius());
      shadows.push_back({probe.ray.at(cursor.left.low) - drop, probe.ray.direction, range});
      owners.push_back(&cursor);
    }
    std::vector<std::optional<GroundHit>> hits(shadows.size());
    cast_rays(ground_, shadows, hits);
    for (std::size_t k = 0; k < shadows.size(); ++k)
      owners[k]->left.low += hits[k].value_or(GroundHit{shadows[k].range}).distance;
  }

  /// Takes the candidates that the next stretch passes over or under.
  void gather(Cursor& cursor) {
    const Probe& probe = probes_[cursor.probe];
    const Location from = shape_.locate(probe.ray.at(cursor.left.low));
    const double level = glm::length(glm::cross(probe.ray.direction, shape_.up(from.site)));
    const double longest = std::min(1.5 * stretch, 0.04 * shape_.radius()) / (level + 1e-9);
    cursor.left.low = cursor.left.span() <= longest ? cursor.left.high : cursor.left.low + longest / 1.5;
    const Location to = shape_.locate(probe.ray.at(cursor.left.low));
    // Below the datum, a meter is more than a meter between sites.
    const double spread = 1.01 / std::max(1.0 + std::min(from.height, to.height) * shape_.curvature(), 0.1);
    const glm::dvec3 way = to.site.at - from.site.at;
    const double sag = glm::dot(way, way) * shape_.curvature() / 8;
    const auto near = [&](double reach) { return (probe.radius + reach) * spread + sag; };
    const SlotTrack track(shape_, from.site, to.site, near(widest_));
    for (const ScatterGenerator& generator : generators_) {
      if (probe.radius > crushing * generator.largest()) continue;
      track.for_each_slot_near(
          generator.slot_level(), near(generator.reach(0.0)), [&](const Cell& slot, const SlotLine& line) {
            const std::optional<ScatterCandidate> lot = generator.lot(slot);
            if (!lot) return;
            const double meters = near(generator.reach(lot->rank));
            if (!line.passes_near(slot, lot->within, meters) ||
                squared_distance_to_line(generator.site(*lot).at, from.site.at, way) > meters * meters)
              return;
            if (const std::optional<ScatterInstance> instance = generator.candidate(*lot)) {
              sprouts_.push_back(*instance);
              owners_.push_back(cursor.probe);
            }
          });
    }
  }

  [[nodiscard]] bool comes_within(const ScatterInstance& instance, const Probe& probe) const {
    const double size = instance.scale.z + instance.girth();
    const glm::dvec3 offset = shape_.point({instance.site, instance.height}) - probe.ray.origin;
    const double along = glm::clamp(glm::dot(offset, probe.ray.direction), 0.0, probe.ray.range);
    return glm::distance(probe.ray.direction * along, offset) <= size + probe.radius &&
           nearest_touch(shape_, instance, probe, [](const auto& /*gap_at*/, double /*leaving*/) { return true; });
  }

  void keep(const std::vector<std::size_t>& indices) {
    keep_only(sprouts_, indices);
    keep_only(owners_, indices);
  }

  const Ground& ground_;
  const Shape& shape_;
  std::span<Probe> probes_;
  std::vector<ScatterGenerator> generators_;
  double canopy_ = 0.0;  ///< No sprout reaches higher over the ground beneath any part of it.
  double widest_ = 0.0;  ///< The most of any rule's `reach`.
  std::vector<Cursor> open_;
  std::vector<ScatterInstance> sprouts_;
  std::vector<std::size_t> owners_;
};

}  // namespace

void search_scatter(const Ground& ground, std::span<Probe> probes,
                    const std::function<void(std::size_t, const ScatterInstance&)>& found) {
  if (ground.definition().scatter.empty()) return;
  // A few hundred at a time keep their candidates in the processor's cache.
  constexpr std::size_t batch = 256;
  for (std::size_t start = 0; start < probes.size(); start += batch) {
    Search(ground, probes.subspan(start, std::min(batch, probes.size() - start)))
        .run([&](std::size_t k, const ScatterInstance& instance) { found(start + k, instance); });
  }
}

std::optional<SweepHit> touch_of(const Shape& shape, const ScatterInstance& instance, const Probe& probe, bool sight) {
  return nearest_touch(shape, instance, probe, [&](const auto& gap_at, double leaving) {
    return leaving < 0.0 && gap_at(0.0).distance >= -probe.radius &&
           !(sight && gap_at(probe.ray.range).distance <= 0.0);
  });
}

std::vector<ScatterInstance> scatter_around(const Ground& ground, const Site& center, double radius) {
  const std::vector<ScatterRule>& rules = ground.definition().scatter;
  radius = std::min(radius, 3.0 * ground.shape().radius());
  double expected = 0.0;
  for (const ScatterRule& rule : rules) expected += pi * radius * radius / (rule.spacing * rule.spacing);
  if (expected > max_found) {
    throw Error(fmt::format("a radius of {} m could hold {:.0f} rocks and plants, past the limit of {}: ask for less",
                            radius, expected, max_found));
  }
  std::vector<ScatterInstance> instances;
  const SlotTrack track(ground.shape(), center, center, radius);
  for (int rule = 0; rule < std::ssize(rules); ++rule) {
    const ScatterGenerator generator(ground, rule);
    track.for_each_slot_near(generator.slot_level(), radius, [&](const Cell& slot, const SlotLine& /*line*/) {
      const std::optional<ScatterCandidate> lot = generator.lot(slot);
      if (!lot || glm::distance(generator.site(*lot).at, center.at) > radius) return;
      if (const std::optional<ScatterInstance> instance = generator.candidate(*lot)) instances.push_back(*instance);
    });
  }
  keep_only(instances, pass_heights(ground, instances));
  keep_only(instances, pass_surfaces(ground, instances));
  return instances;
}

}  // namespace stillpoint::engine
