#include "net/server/sight.h"

#include <algorithm>

#include "base/keep_least.h"

namespace stillpoint::engine::server {
namespace {

constexpr std::size_t max_things = 2000;
/// Smaller things are heard of from as far off as those of this reach.
constexpr double least_reach = 0.2;
/// An edit is heard of from 2 km at least: it may be under a client's feet before the next look.
constexpr double edit_sight = 1000.0;
constexpr double least_edit_reach = 2.0;

/// Keeps the `most` that are nearest for their reach, in a heap.
template <class Wanted>
void find_in(const ObjectIndex& index, const Position& eye, double sight, double least, std::size_t most, double& limit,
             std::vector<Sighted>& heap, const Wanted& wanted) {
  index.search(
      eye,
      [&](const glm::dvec3& low, const glm::dvec3& high, double reach) {
        const glm::dvec3 gap = glm::clamp(glm::dvec3(0.0), low, high);
        const double range = limit * sight * std::max(reach, least);
        return glm::dot(gap, gap) <= range * range;
      },
      [&](const ObjectIndex::Entry& entry, const glm::dvec3& offset) {
        const double share = glm::length(offset) / (sight * std::max(entry.reach, least));
        if (share > limit || !wanted(entry.id)) return;
        if (keep_least(heap, {share, entry.id}, most)) limit = heap.front().share;
      });
}

}  // namespace

double sight_range(const World& world, double reach) { return world.rules.sight * std::max(reach, least_reach); }

std::vector<Sighted> things_in_sight(const World& world, const WorldTransform& transform, const ObjectId& self,
                                     double limit) {
  std::vector<Sighted> found;
  for (const auto& [frame, index] : world.objects.indexes()) {
    if (const std::optional<Eye> eye = transform.eye_in(world.ephemeris(), frame))
      find_in(index, eye->position, world.rules.sight, least_reach, max_things, limit, found,
              [&](const ObjectId& id) { return id != self; });
  }
  return found;
}

std::vector<Sighted> edits_in_sight(const World& world, const Interest& interest, const WorldTransform& transform,
                                    const std::set<std::uint64_t>& known, std::size_t most) {
  std::vector<Sighted> found;
  double limit = 1.0;
  for (const auto& [body, index] : interest.edits) {
    const std::optional<Eye> eye = transform.eye_in(world.ephemeris(), {static_cast<int>(body), true});
    if (!eye || index.empty()) continue;
    // Edits are listed on the datum, which may be far below.
    const Ground& ground = world.bodies[body].ground;
    Location location = ground.shape().locate(eye->position);
    location.height = std::max(location.height - ground.height_bounds().high, 0.0);
    find_in(index, ground.shape().position(location), edit_sight, least_edit_reach, most, limit, found,
            [&](const ObjectId& id) { return !known.contains(id.serial); });
  }
  return found;
}

}  // namespace stillpoint::engine::server
