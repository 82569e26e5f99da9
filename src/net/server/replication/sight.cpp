#include "net/server/replication/sight.h"

#include <algorithm>

#include "base/keep_least.h"
#include "net/server/local_world.h"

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
             std::vector<VisibleEntity>& heap, const Wanted& wanted, ObjectIndex::Kind kind = ObjectIndex::Kind::any) {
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
      },
      kind);
}

/// Adds the parts of the assemblies in sight, the nearest for their size first.
void add_assemblies(const LocalWorld& local, const WorldTransform& transform, double limit,
                    std::vector<VisibleEntity>& found) {
  const World& world = local.world;
  std::vector<std::pair<double, const Assemblies::Assembly*>> seen;
  for (const auto& [frame, index] : local.assemblies.indexes()) {
    const std::optional<Eye> eye = transform.eye_in(world.ephemeris(), frame);
    if (!eye) continue;
    const auto fraction = [&](double distance, double reach) {
      return std::max(distance - reach, 0.0) / sight_range(world, std::min(reach, Assemblies::max_radius));
    };
    index.search(
        eye->position,
        [&](const glm::dvec3& low, const glm::dvec3& high, double reach) {
          return fraction(glm::length(glm::clamp(glm::dvec3(0.0), low, high)), reach) <= limit;
        },
        [&](const ObjectIndex::Entry& entry, const glm::dvec3& offset) {
          if (const double own = fraction(glm::length(offset), entry.reach); own <= limit)
            seen.emplace_back(own, &local.assemblies.at(entry));
        });
  }
  std::ranges::sort(seen, {}, [](const auto& entry) { return entry.first; });
  const std::size_t most = found.size() + max_entities;
  for (const auto& [fraction, assembly] : seen) {
    for (auto part = assembly->parts.begin(); part != assembly->parts.end() && found.size() < most; ++part)
      found.push_back({fraction, *part});
  }
}

/// Adds what is attached to the objects that were found, and to those in turn.
void add_attachments(const LocalWorld& local, std::vector<VisibleEntity>& found) {
  const std::size_t most = found.size() + max_entities;
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const ObjectId& id : local.simulation.dependents_of(found[next].id)) {
      const Object& child = local.world.objects.at(id);
      if (child.parent.id == found[next].id && !child.has_mass() && found.size() < most)
        found.push_back({found[next].range_fraction, id});
    }
  }
}

}  // namespace

double sight_range(const World& world, double reach) { return world.rules.sight * std::max(reach, min_object_radius); }

double seen_radius(const LocalWorld& local, const Object& object) {
  double radius = local.assemblies.radius_of(object);
  const Object* part = &object;
  // The bound is for objects that name each other as parents.
  for (int generation = 0; generation < 32 && part != nullptr && !part->has_mass() && part->parent.id; ++generation) {
    part = local.world.objects.find(part->parent.id);
    if (part != nullptr && part->mobility != Mobility::fixed) radius = std::max(radius, part->bounding_radius());
  }
  return radius;
}

std::vector<VisibleEntity> entities_in_sight(const LocalWorld& local, const WorldTransform& transform,
                                             ObjectIndex::Kind kind, const ObjectId& self, double limit) {
  const World& world = local.world;
  std::vector<VisibleEntity> found;
  double nearest_limit = limit;
  for (const auto& [frame, index] : world.objects.indexes()) {
    if (const std::optional<Eye> eye = transform.eye_in(world.ephemeris(), frame))
      find_in(
          index, eye->position, world.rules.sight, min_object_radius, max_entities, nearest_limit, found,
          [&](const ObjectId& id) { return id != self; }, kind);
  }
  const std::size_t alone = found.size();
  if (kind != ObjectIndex::Kind::fixed) add_attachments(local, found);
  if (kind != ObjectIndex::Kind::movable) add_assemblies(local, transform, limit, found);
  if (found.size() == alone) return found;
  std::ranges::sort(found, {}, [](const VisibleEntity& own) { return std::pair(own.id, own.range_fraction); });
  found.erase(std::ranges::unique(found, {}, &VisibleEntity::id).begin(), found.end());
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
