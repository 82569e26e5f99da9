#include "net/server/replication/sight.h"

#include <algorithm>

#include "base/keep_least.h"

namespace stillpoint::engine::server {
namespace {

constexpr std::size_t max_entities = 2000;
/// Smaller objects are visible from as far away as those of this radius.
constexpr double min_object_radius = 0.2;
/// An edit is visible from at least 2 km, because it may be under a client's feet before the next scan.
constexpr double edit_sight_factor = 1000.0;
constexpr double min_edit_radius = 2.0;

/// Adds the wanted entries of an index to `heap`, which keeps the `most` that are nearest for their size. Once the heap
/// is full, `limit` shrinks to its worst entry, which prunes the rest of the search.
template <class Wanted>
void find_in(const ObjectIndex& index, const Position& eye, double sight, double least, std::size_t most, double& limit,
             std::vector<VisibleEntity>& heap, const Wanted& wanted) {
  index.search(
      eye,
      [&](const glm::dvec3& low, const glm::dvec3& high, double reach) {
        const glm::dvec3 gap = glm::clamp(glm::dvec3(0.0), low, high);
        const double range = limit * sight * std::max(reach, least);
        return glm::dot(gap, gap) <= range * range;
      },
      [&](const ObjectIndex::Entry& entry, const glm::dvec3& offset) {
        const double range_fraction = glm::length(offset) / (sight * std::max(entry.reach, least));
        if (range_fraction > limit || !wanted(entry.id)) return;
        if (keep_least(heap, {range_fraction, entry.id}, most)) limit = heap.front().range_fraction;
      });
}

}  // namespace

double sight_range(const World& world, double reach) { return world.rules.sight * std::max(reach, min_object_radius); }

std::vector<VisibleEntity> entities_in_sight(const World& world, const WorldTransform& transform, const ObjectId& self,
                                             double limit) {
  std::vector<VisibleEntity> found;
  for (const auto& [frame, index] : world.objects.indexes()) {
    if (const std::optional<Eye> eye = transform.eye_in(world.ephemeris(), frame))
      find_in(index, eye->position, world.rules.sight, min_object_radius, max_entities, limit, found,
              [&](const ObjectId& id) { return id != self; });
  }
  return found;
}

std::vector<VisibleEntity> edits_in_sight(const World& world, const Interest& interest, const WorldTransform& transform,
                                          const std::set<std::uint64_t>& known, std::size_t most) {
  std::vector<VisibleEntity> found;
  double limit = 1.0;
  for (const auto& [body, index] : interest.edits) {
    const std::optional<Eye> eye = transform.eye_in(world.ephemeris(), {static_cast<int>(body), true});
    if (!eye || index.empty()) continue;
    // Edits are indexed on the datum, which may be a long way below the ground, so the eye is lowered by the ground's
    // greatest height.
    const Ground& ground = world.bodies[body].ground;
    Location location = ground.shape().locate(eye->position);
    location.height = std::max(location.height - ground.height_bounds().high, 0.0);
    find_in(index, ground.shape().position(location), edit_sight_factor, min_edit_radius, most, limit, found,
            [&](const ObjectId& id) { return !known.contains(id.serial); });
  }
  return found;
}

}  // namespace stillpoint::engine::server
