#include "net/server/http/object_search.h"

#include <algorithm>

#include "base/keep_least.h"

namespace stillpoint::engine::server {

std::vector<Objects::Neighbor> objects_around(const World& world, std::size_t body, const Coordinates& where,
                                              double radius, const Objects::Neighbor& after, std::size_t count,
                                              const std::set<ObjectId>* among) {
  const Shape& shape = world.bodies[body].ground.shape();
  const Position origin = world.bodies[body].place(where, 0.0).position;
  const glm::dvec3 from_center = origin - Position{};
  const auto distance_to = [&](const glm::dvec3& offset) {
    if (shape.flat()) return glm::length(glm::dvec2(offset));
    return shape.radius() *
           std::atan2(glm::length(glm::cross(from_center, offset)), glm::dot(from_center, from_center + offset));
  };
  std::vector<Objects::Neighbor> heap;
  const auto consider = [&](const ObjectId& id, const glm::dvec3& offset) {
    const Objects::Neighbor found{distance_to(offset), id};
    if (found.distance > radius || found <= after || world.objects.at(id).network.player) return;
    if (keep_least(heap, found, count)) radius = heap.front().distance;
  };
  const Frame frame{static_cast<int>(body), true};
  const auto index = world.objects.indexes().find(frame);
  if (index == world.objects.indexes().end()) return heap;
  if (among != nullptr) {
    for (const ObjectId& id : *among) {
      const Object& object = world.objects.at(id);
      if (object.frame == frame) consider(id, (object.motion.position - Position{}) - from_center);
    }
  } else {
    index->second.search(
        origin,
        [&](const glm::dvec3& low, const glm::dvec3& high, double /*reach*/) {
          const glm::dvec3 middle = (low + high) / 2.0;
          const double size = glm::distance(low, high) / 2;
          const double sine = size / glm::length(from_center + middle);
          const double spread = shape.flat() ? size : sine < 1.0 ? shape.radius() * std::asin(sine) : HUGE_VAL;
          const double distance = distance_to(middle);
          return distance - spread <= radius && distance + spread >= after.distance;
        },
        [&](const ObjectIndex::Entry& entry, const glm::dvec3& offset) { consider(entry.id, offset); });
  }
  std::sort_heap(heap.begin(), heap.end());
  return heap;
}

}  // namespace stillpoint::engine::server
