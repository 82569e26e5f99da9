#include "net/server/replication/object_search.h"

#include "base/keep_least.h"
#include "net/server/commands/json_entries.h"
#include "net/server/local_world.h"
#include "net/server/replication/visibility.h"
#include "net/transport/address.h"

namespace stillpoint::engine::server {
namespace {

/// A page ends early once its JSON is this long.
constexpr std::size_t max_page_bytes = std::size_t{4} << 20;

/// One page looks at no more objects than this, so that a search for a rare name does not hold up a tick.
constexpr std::size_t max_examined = 50000;

/// Returns the first `count` objects of a circle that come after `after`. If `among` is not null, only those objects
/// are considered.
std::vector<Objects::Neighbor> objects_around(const World& world, std::size_t body, const Coordinates& where,
                                              double radius, const Objects::Neighbor& after, std::size_t count,
                                              const std::set<ObjectId>* among, const ObjectTest& is_wanted) {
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
    if (found.distance > radius || found <= after || !is_wanted(world.objects.at(id))) return;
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

}  // namespace

ObjectPage find_objects(const LocalWorld& local, const ObjectQuery& query, const ObjectTest& is_own) {
  if (!query.model.empty()) return {.uses_model = local.assets.is_in_use(query.model)};
  const World& world = local.world;
  const Visibility visibility(local, query.account, query.places);
  const std::string name = net::lower_case(query.name);
  const ObjectTest is_wanted = [&](const Object& object) {
    return !object.network.player && is_own(object) &&
           (name.empty() || net::lower_case(object.name).find(name) != std::string::npos);
  };
  const std::set<ObjectId> visible = query.account.admin || query.id ? std::set<ObjectId>() : visibility.objects();

  ObjectPage page;
  std::vector<Objects::Neighbor> found;
  const auto list = [&](auto next, auto end, const auto& object_at) {
    for (std::size_t examined = 1; next != end && found.size() <= query.limit && !page.next; ++next, ++examined) {
      const Object& object = object_at(*next);
      if (is_wanted(object)) found.push_back({0.0, object.id});
      if (examined == max_examined) page.next = {0.0, object.id};
    }
  };
  if (query.id) {
    const Object* const object = world.objects.find(query.id);
    if (object != nullptr && (object->network.player || is_own(*object)) && visibility.shows(*object))
      found.push_back({0.0, query.id});
  } else if (query.circle) {
    found = objects_around(world, query.circle->body, query.circle->where, query.circle->radius, query.after,
                           query.limit + 1, query.account.admin ? nullptr : &visible, is_wanted);
  } else if (query.account.admin) {
    const auto& all = world.objects.all();
    list(all.upper_bound(query.after.id), all.end(), [](const auto& entry) -> const Object& { return entry.second; });
  } else {
    list(visible.upper_bound(query.after.id), visible.end(),
         [&](const ObjectId& id) -> const Object& { return world.objects.at(id); });
  }

  std::size_t bytes = 0;
  for (const Objects::Neighbor& key : found) {
    std::string json = json_text(json_of(world.objects.at(key.id), world, local.assets));
    json.pop_back();
    bytes += json.size();
    if (!page.entries.empty() && (page.entries.size() == query.limit || bytes > max_page_bytes)) {
      page.next = page.entries.back().key;
      break;
    }
    page.entries.push_back({key, std::move(json)});
  }
  return page;
}

ObjectPage merged(std::vector<ObjectPage> pages, std::size_t limit) {
  ObjectPage all;
  std::set<ObjectId> ids;
  for (ObjectPage& page : pages) {
    for (ObjectPage::Entry& entry : page.entries) {
      if (ids.insert(entry.key.id).second) all.entries.push_back(std::move(entry));
    }
    if (const std::optional<Objects::Neighbor> next = page.next) all.next = std::min(*next, all.next.value_or(*next));
    all.uses_model |= page.uses_model;
  }
  std::ranges::sort(all.entries, {}, &ObjectPage::Entry::key);
  if (all.entries.size() > limit)
    all.next = std::min(all.entries[limit - 1].key, all.next.value_or(all.entries[limit - 1].key));
  if (all.next) std::erase_if(all.entries, [&](const ObjectPage::Entry& entry) { return entry.key > *all.next; });
  return all;
}

}  // namespace stillpoint::engine::server
