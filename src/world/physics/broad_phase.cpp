#include "world/physics/broad_phase.h"

namespace stillpoint::engine::physics {
namespace {

/// A search ends once it has found this many rigid bodies that overlap deeply.
constexpr int max_deep_overlaps = 8;

/// Counts the neighbors whose inscribed spheres overlap that of one rigid body, which no resting contact does.
class OverlapCount {
 public:
  explicit OverlapCount(const RigidBody& own) : own_(own) {}

  /// Returns whether the search should go on.
  bool add(const RigidBody& other) {
    if (other.object->shape.form == Form::mesh || other.object->filter.trigger || own_.object->filter.trigger)
      return true;
    const auto [smaller, larger] = std::minmax({own_.core.inner_radius(), other.core.inner_radius()});
    const double distance = glm::distance(own_.offset_to(other) + other.core_offset(), own_.core_offset());
    // Many small things inside one large one are no heap.
    if (distance < larger + 0.7 * smaller && other.core.inner_radius() > own_.core.inner_radius() / 4) ++count_;
    return !is_full();
  }
  [[nodiscard]] bool is_full() const { return count_ >= max_deep_overlaps; }

 private:
  const RigidBody& own_;
  int count_ = 0;
};

ObjectIndex::Entry entry_of(const RigidBody& rigid_body) {
  return {rigid_body.id(), rigid_body.proxy.anchor, rigid_body.proxy.radius};
}

}  // namespace

void BroadPhase::remove(RigidBody& rigid_body) {
  RigidBody::Proxy& proxy = rigid_body.proxy;
  if (proxy.slack < 0.0) return;
  proxies_.at(proxy.frame).erase(entry_of(rigid_body));
  proxy.slack = -1.0;
  proxy.fixed.clear();
}

void BroadPhase::update(RigidBody& rigid_body, const glm::dvec3& travel) {
  RigidBody::Proxy& proxy = rigid_body.proxy;
  const Position& position = rigid_body.motion().position;
  const double length = glm::length(travel);
  const bool fits = proxy.slack >= 0.0 && proxy.frame == rigid_body.frame() &&
                    glm::distance(position - Position{}, proxy.anchor - Position{}) + length <= proxy.slack;
  if (fits && !proxy.stale) return;
  if (!fits) {
    remove(rigid_body);
    proxy.frame = rigid_body.frame();
    proxy.anchor = position;
    proxy.slack = std::clamp(rigid_body.reach / 2, 0.02, 1.0) + length + std::min(8.0 * length, rigid_body.reach);
    proxy.radius = influence_of(rigid_body) + proxy.slack;
    proxies_[proxy.frame].insert(entry_of(rigid_body));
  }
  proxy.stale = false;
  proxy.alone = true;
  OverlapCount overlaps(rigid_body);
  proxies_.at(proxy.frame)
      .for_each_overlapping(proxy.anchor, proxy.radius, [&](const ObjectIndex::Entry& entry, const glm::dvec3&) {
        if (entry.id == rigid_body.id()) return true;
        RigidBody& other = rigid_bodies_.at(entry.id);
        proxy.alone = other.proxy.alone = false;
        return overlaps.add(other);
      });

  proxy.fixed.clear();
  OverlapCount fixed_overlaps(rigid_body);
  const auto add_fixed = [&](const ObjectIndex::Entry& entry, const glm::dvec3& /*offset*/) {
    if (!rigid_body.responds() && !objects_.at(entry.id).filter.trigger) return true;
    return fixed_overlaps.add(*proxy.fixed.emplace_back(&rigid_bodies_.at(entry.id)));
  };
  objects_.indexes()
      .at(proxy.frame)
      .for_each_overlapping(proxy.anchor, proxy.radius, add_fixed, ObjectIndex::Kind::fixed);
  proxy.stale = fixed_overlaps.is_full();
}

bool BroadPhase::find_nearby(RigidBody& rigid_body) {
  std::vector<RigidBody*>& nearby = rigid_body.nearby;
  nearby.clear();
  const RigidBody::Proxy& proxy = rigid_body.proxy;
  const double radius = influence_of(rigid_body);
  const auto add = [&](RigidBody& other) {
    // A contact may stop either one, so they are tested both as they move and as if the other stood still.
    const glm::dvec3 offset = rigid_body.offset_to(other);
    const auto reaches = [&](const glm::dvec3& travel) {
      return glm::distance(nearest_on_segment({}, travel, offset), offset) <= radius + other.reach;
    };
    const bool is_near = reaches(rigid_body.travel) || (other.awake && reaches(rigid_body.travel - other.travel));
    if (!is_near || other.coast != nullptr || !rigid_body.collides_with(other)) return false;
    nearby.push_back(&other);
    return true;
  };
  for (RigidBody* other : proxy.fixed) add(*other);
  OverlapCount overlaps(rigid_body);
  if (!proxy.alone) {
    const auto visit = [&](const ObjectIndex::Entry& entry, const glm::dvec3& /*offset*/) {
      RigidBody& other = rigid_bodies_.at(entry.id);
      return !add(other) || overlaps.add(other);
    };
    proxies_.at(proxy.frame)
        .for_each_overlapping(rigid_body.motion().position, radius + glm::length(rigid_body.travel), visit);
  }
  if (nearby.size() > 1) sort_by_id(nearby);
  return !overlaps.is_full();
}

std::vector<RigidBody*> BroadPhase::movable_near(const Object& object, double distance) {
  std::vector<RigidBody*> found;
  const auto index = proxies_.find(object.frame);
  if (index == proxies_.end()) return found;
  index->second.for_each_overlapping(object.motion.position, object.bounding_radius() + distance,
                                     [&](const ObjectIndex::Entry& entry, const glm::dvec3& /*offset*/) {
                                       if (entry.id != object.id) found.push_back(&rigid_bodies_.at(entry.id));
                                       return true;
                                     });
  sort_by_id(found);
  return found;
}

}  // namespace stillpoint::engine::physics
