#include "ground/scatter/scatter_search.h"

#include <algorithm>
#include <set>

#include "base/errors.h"
#include "base/interrupts.h"
#include "base/space/trigonometry.h"
#include "ground/query/ray_cast.h"
#include "ground/scatter/slot_track.h"

namespace stillpoint::engine {
namespace {

/// A probe is searched in segments of this length, in meters along the ground.
constexpr double segment_length = 100.0;
/// A probe ignores a rule if its radius is over this many times the rule's largest size. It would otherwise find
/// millions of instances.
constexpr double max_radius_ratio = 5.0;
/// A size class is ignored only by a much wider probe, because it is not the largest of its entry, and a small object
/// must still meet small rocks.
constexpr double max_class_radius_ratio = 25.0;
constexpr double max_found = 1 << 22;
constexpr int instances_per_part = 4096;

/// Returns the nearest contact with any of an instance's solids that `accepts` allows. `accepts` receives the solid's
/// distance function, and the dot product of the contact's normal with the direction.
template <class Accepts>
std::optional<SweepHit> nearest_contact(const Shape& shape, const ScatterInstance& instance, const Probe& probe,
                                        const Accepts& accepts) {
  const glm::dquat rotation = instance.rotation(shape);
  const glm::dvec3 start =
      glm::conjugate(rotation) * (probe.ray.origin - shape.point({instance.site, instance.height}));
  const glm::dvec3 direction = glm::conjugate(rotation) * probe.ray.direction;
  std::optional<SweepHit> nearest;
  for (const ScatterSolid& part : instance.solids()) {
    const auto gap_at = [&](double distance) {
      return part.solid.gap(start + direction * distance - part.center).for_sphere(probe.radius);
    };
    const std::optional<SweepHit> contact =
        first_contact(direction, nearest ? nearest->distance : probe.ray.range, gap_at);
    if (contact && accepts(gap_at, glm::dot(contact->normal, direction)))
      nearest = {contact->distance, rotation * contact->normal};
  }
  return nearest;
}

/// Searches for a batch of probes together. Each round collects the candidates along the next segment of every probe,
/// and then runs the tests from the cheapest to the most costly, so that the ground is queried in batches.
class Search {
 public:
  /// With `touches`, the search is for the drawn shapes.
  Search(const Ground& ground, std::span<Probe> probes, ScatterTest touches = {})
      : ground_(ground), shape_(ground.shape()), probes_(probes), touches_(std::move(touches)) {
    for (int rule = 0; rule < std::ssize(ground.definition().scatter); ++rule) {
      const ScatterGenerator& generator = generators_.emplace_back(ground, rule);
      canopy_ = std::max(canopy_, 1.1 * generator.largest() + 2.0 * generator.drawn_radius());
      widest_ = std::max(widest_, radius_of(generator, 0.0));
    }
    for (std::size_t k = 0; k < probes.size(); ++k) {
      if (const auto span = shell_span(ground, probes[k].ray, canopy_ + probes[k].radius)) open_.push_back({k, *span});
    }
  }

  void run(const ScatterCallback& found) {
    while (!open_.empty()) {
      skip_open_air();
      instances_.clear();
      owners_.clear();
      for (Cursor& cursor : open_) gather(cursor);
      keep(filter_by_height(ground_, instances_));
      std::vector<std::size_t> touched;
      for (std::size_t k = 0; k < instances_.size(); ++k) {
        if (touches_ ? touches_(owners_[k], instances_[k]) : intersects(instances_[k], probes_[owners_[k]]))
          touched.push_back(k);
      }
      keep(touched);
      keep(filter_by_surface(ground_, instances_));
      for (std::size_t k = 0; k < instances_.size(); ++k) found(owners_[k], instances_[k]);
      std::erase_if(open_, [&](Cursor& cursor) {
        cursor.remaining.high = std::min(cursor.remaining.high, probes_[cursor.probe].ray.range);
        return cursor.remaining.span() <= 0.0;
      });
    }
  }

 private:
  struct Cursor {
    std::size_t probe;
    Range remaining;  ///< The distances along the probe that remain to be searched.
  };

  [[nodiscard]] double radius_of(const ScatterGenerator& generator, double rank) const {
    return touches_ ? generator.drawn_radius(rank) : generator.solid_radius(rank);
  }
  [[nodiscard]] Site site_at(const Cursor& cursor, double distance) const {
    return shape_.locate(probes_[cursor.probe].ray.at(distance)).site;
  }
  [[nodiscard]] double ground_distance(const Cursor& cursor) const {
    return glm::distance(site_at(cursor, cursor.remaining.low).at, site_at(cursor, cursor.remaining.high).at);
  }

  /// Skips the part of each long probe that is too high to touch anything. A copy of the ray is lowered by the canopy's
  /// height and cast against the ground, and the search resumes where that copy hits.
  void skip_open_air() {
    std::vector<Ray> lowered;
    std::vector<Cursor*> owners;
    for (Cursor& cursor : open_) {
      if (cursor.remaining.span() <= 1.5 * segment_length || ground_distance(cursor) <= 1.5 * segment_length) continue;
      const Probe& probe = probes_[cursor.probe];
      const glm::dvec3 drop = shape_.up(site_at(cursor, cursor.remaining.low)) * (canopy_ + 2.0 * probe.radius);
      // The range is limited because the direction of down changes along a globe.
      const double range = std::min(cursor.remaining.span(), shape_.flat() ? HUGE_VAL : 0.2 * shape_.radius());
      lowered.push_back({probe.ray.at(cursor.remaining.low) - drop, probe.ray.direction, range});
      owners.push_back(&cursor);
    }
    std::vector<std::optional<GroundHit>> hits(lowered.size());
    cast_rays(ground_, lowered, hits);
    // Where the copy hits a cliff, an instance on its top may reach out toward the ray.
    for (std::size_t k = 0; k < lowered.size(); ++k) {
      const std::optional<GroundHit>& hit = hits[k];
      owners[k]->remaining.low += hit ? std::max(hit->distance - widest_, 0.0) : lowered[k].range;
    }
  }

  /// Collects the candidates that the cursor's next segment passes over or under, and advances the cursor.
  void gather(Cursor& cursor) {
    const Probe& probe = probes_[cursor.probe];
    const Location from = shape_.locate(probe.ray.at(cursor.remaining.low));
    const double tolerance = touches_ ? probe.ray.tolerance_at(cursor.remaining.low) : 0.0;
    const double level = glm::length(glm::cross(probe.ray.direction, shape_.up(from.site)));
    const double longest = std::min(1.5 * segment_length, 0.04 * shape_.radius()) / (level + 1e-9);
    cursor.remaining.low =
        cursor.remaining.span() <= longest ? cursor.remaining.high : cursor.remaining.low + longest / 1.5;
    const Location to = shape_.locate(probe.ray.at(cursor.remaining.low));
    // Below the datum, a horizontal meter spans more than a meter between sites.
    const double spread = 1.01 / std::max(1.0 + std::min(from.height, to.height) * shape_.curvature(), 0.1);
    const glm::dvec3 delta = to.site.at - from.site.at;
    const double sag = glm::dot(delta, delta) * shape_.curvature() / 8;
    const auto search_radius = [&](double solid_radius) { return (probe.radius + solid_radius) * spread + sag; };
    const SlotTrack track(shape_, from.site, to.site, search_radius(widest_));
    for (const ScatterGenerator& generator : generators_) {
      const double ratio = generator.is_size_class() ? max_class_radius_ratio : max_radius_ratio;
      if (probe.radius > ratio * generator.largest() || tolerance >= generator.largest()) continue;
      track.for_each_slot_near(
          generator.slot_level(), search_radius(radius_of(generator, 0.0)),
          [&](const Cell& slot, const SlotLine& line) {
            const std::optional<ScatterCandidate> candidate = generator.candidate(slot);
            if (!candidate) return;
            const double meters = search_radius(radius_of(generator, candidate->rank));
            if (!line.passes_within(slot, candidate->within, meters) ||
                squared_distance_to_line(generator.site(*candidate).at, from.site.at, delta) > meters * meters)
              return;
            if (const std::optional<ScatterInstance> instance = generator.instantiate(*candidate)) {
              instances_.push_back(*instance);
              owners_.push_back(cursor.probe);
            }
          });
    }
  }

  [[nodiscard]] bool intersects(const ScatterInstance& instance, const Probe& probe) const {
    const double size = instance.scale.z + instance.drawn_radius();
    const glm::dvec3 offset = shape_.point({instance.site, instance.height}) - probe.ray.origin;
    const double along = glm::clamp(glm::dot(offset, probe.ray.direction), 0.0, probe.ray.range);
    return glm::distance(probe.ray.direction * along, offset) <= size + probe.radius &&
           nearest_contact(shape_, instance, probe, [](const auto& /*gap_at*/, double /*leaving*/) { return true; });
  }

  void keep(const std::vector<std::size_t>& indices) {
    keep_only(instances_, indices);
    keep_only(owners_, indices);
  }

  const Ground& ground_;
  const Shape& shape_;
  std::span<Probe> probes_;
  ScatterTest touches_;
  std::vector<ScatterGenerator> generators_;
  double canopy_ = 0.0;  ///< No instance extends higher than this above the ground beneath any part of it.
  double widest_ = 0.0;  ///< The largest `radius_of` any rule.
  std::vector<Cursor> open_;
  std::vector<ScatterInstance> instances_;
  std::vector<std::size_t> owners_;  ///< The index of the probe that found each instance.
};

/// The candidates of this many probes fit in the processor's cache.
constexpr std::size_t probes_per_search = 256;

}  // namespace

void search_scatter(const Ground& ground, std::span<Probe> probes, const ScatterCallback& found) {
  for (std::size_t start = 0; start < probes.size() && !ground.definition().scatter.empty();
       start += probes_per_search) {
    std::set<std::tuple<std::size_t, int, Cell>> reported;
    Search(ground, probes.subspan(start, std::min(probes_per_search, probes.size() - start)))
        .run([&](std::size_t k, const ScatterInstance& instance) {
          if (reported.emplace(k, instance.rule, instance.slot).second) found(start + k, instance);
        });
  }
}

void search_drawn_scatter(const Ground& ground, std::span<Probe> probes, const ScatterTest& touches,
                          const ScatterCallback& found) {
  for (std::size_t start = 0; start < probes.size(); start += probes_per_search) {
    Search(ground, probes.subspan(start, std::min(probes_per_search, probes.size() - start)),
           [&](std::size_t k, const ScatterInstance& instance) { return touches(start + k, instance); })
        .run([&](std::size_t k, const ScatterInstance& instance) { found(start + k, instance); });
  }
}

std::optional<SweepHit> sweep_instance(const Shape& shape, const ScatterInstance& instance, const Probe& probe) {
  return nearest_contact(shape, instance, probe, [&](const auto& gap_at, double leaving) {
    return leaving < 0.0 && gap_at(0.0).distance >= -probe.radius;
  });
}

std::vector<ScatterInstance> scatter_around(const Ground& ground, const Site& center, double radius,
                                            const ScatterFilter& filter) {
  const std::vector<ScatterRule>& rules = ground.definition().scatter;
  radius = std::min(radius, 3.0 * ground.shape().radius());
  const auto least_size = [&](const ScatterRule& rule) {
    return rule.kind == ScatterKind::rock ? filter.min_size : filter.min_plant_size;
  };
  const auto is_wanted = [&](const ScatterRule& rule) { return rule.size.high >= least_size(rule); };
  double expected = 0.0;
  for (int index = 0; index < std::ssize(rules); ++index) {
    // The slots of a class of rare rocks are mostly empty, and must be visited all the same.
    const ScatterGenerator generator(ground, index);
    const double slots = generator.is_size_class() ? 2.0 * ground.shape().cell_width(generator.slot_level()) : HUGE_VAL;
    const double spacing = std::min(rules[index].spacing, slots);
    if (is_wanted(rules[index])) expected += pi * radius * radius / (spacing * spacing);
  }
  if (expected > max_found) {
    throw_error("a radius of {} m could hold {:.0f} rocks and plants, past the limit of {}: ask for less", radius,
                expected, max_found);
  }
  std::vector<ScatterInstance> instances;
  const SlotTrack track(ground.shape(), center, center, radius);
  for (int rule = 0; rule < std::ssize(rules); ++rule) {
    if (!is_wanted(rules[rule])) continue;
    const ScatterGenerator generator(ground, rule);
    const double min_size = least_size(rules[rule]);
    track.for_each_slot_near(generator.slot_level(), radius, [&](const Cell& slot, const SlotLine& /*line*/) {
      const std::optional<ScatterCandidate> candidate = generator.candidate(slot);
      if (!candidate || generator.size(candidate->rank) < min_size ||
          glm::distance(generator.site(*candidate).at, center.at) > radius)
        return;
      if (const std::optional<ScatterInstance> instance = generator.instantiate(*candidate))
        instances.push_back(*instance);
    });
  }
  std::vector<ScatterInstance> accepted;
  for (std::size_t start = 0; start < instances.size(); start += instances_per_part) {
    check_interrupt();
    const auto rest = std::span(instances).subspan(start);
    std::vector<ScatterInstance> part(rest.begin(),
                                      rest.begin() + std::min<std::ptrdiff_t>(std::ssize(rest), instances_per_part));
    keep_only(part, filter_by_height(ground, part));
    keep_only(part, filter_by_surface(ground, part));
    accepted.insert(accepted.end(), part.begin(), part.end());
  }
  return accepted;
}

std::optional<ScatterInstance> find_instance(const Ground& ground, std::size_t body, std::uint64_t id,
                                             const Site& site) {
  std::vector<ScatterInstance> found;
  for (int rule = 0; rule < std::ssize(ground.definition().scatter) && found.empty(); ++rule) {
    const ScatterGenerator generator(ground, rule);
    const double radius = 1.1 * generator.drawn_radius() + 0.1;
    SlotTrack(ground.shape(), site, site, radius)
        .for_each_slot_near(generator.slot_level(), radius, [&](const Cell& slot, const SlotLine& /*line*/) {
          const auto candidate = scatter_id(body, rule, slot) == id ? generator.candidate(slot) : std::nullopt;
          if (const auto instance = candidate ? generator.instantiate(*candidate) : std::nullopt) found = {*instance};
        });
  }
  keep_only(found, filter_by_height(ground, found));
  keep_only(found, filter_by_surface(ground, found));
  return found.empty() ? std::nullopt : std::optional(found.front());
}

}  // namespace stillpoint::engine
