#pragma once

#include <unordered_map>

#include "net/protocol/edit_blocks.h"
#include "net/storage/counts.h"

namespace stillpoint::engine::server {

/// The change state of an object that some client knows. Replication polls this small record, and reads the object
/// itself only if it has changed.
struct TrackedObject {
  const Object* object = nullptr;  ///< Null once the object has been removed.
  std::uint32_t revision = 0;      ///< Counts the changes other than motion.
  std::uint64_t moved = 0;         ///< The tick of the last change of any kind.
};

/// Returns a sphere on the datum that holds all the ground that an edit can affect.
inline ObjectIndex::Entry bounding_sphere(const Edit& edit) {
  const Position& center = edit.nodes[edit.nodes.size() / 2].center;
  double radius = 0.0;
  for (const Edit::Node& node : edit.nodes) radius = std::max(radius, glm::length(node.center - center));
  return {{0, edit.grading.sequence}, center, radius + edit.grading.radius + edit.grading.falloff};
}

/// An edit that was made or undone, and the part of the ground that it can affect.
struct EditChange {
  EditChange(const World& world, const World::BodyEdit& edit, bool is_added)
      : number(edit.edit->grading.sequence), added(is_added) {
    const ObjectIndex::Entry entry = bounding_sphere(*edit.edit);
    ball = {edit.body, entry.position - Position{}, entry.reach};
    protocol::for_each_block(world.bodies[edit.body].ground.shape(), ball,
                             [&](std::uint32_t block) { blocks.push_back(block); });
  }

  std::uint64_t number;
  bool added;
  protocol::DatumBall ball;
  std::vector<std::uint32_t> blocks;
};

/// The state for interest management that all clients share: the tick counter, what has changed in this tick, and a
/// spatial index of the edits.
class Interest {
 public:
  /// Returns an object's change state, which is kept up to date for as long as anyone holds the pointer.
  std::shared_ptr<const TrackedObject> track(const Object& object) {
    std::shared_ptr<TrackedObject>& tracked = tracked_[object.id];
    if (!tracked) tracked = std::make_shared<TrackedObject>(TrackedObject{&object});
    return tracked;
  }

  void on_object_changed(const Object& object, Objects::Change change) {
    if (change == Objects::Change::added && arrivals.size() < max_arrivals)
      arrivals.push_back({object.frame, object.motion.position, object.bounding_radius()});
    if (object.mobility == Mobility::fixed && change != Objects::Change::changed) ++fixed_changes;
    const auto found = tracked_.find(object.id);
    if (found == tracked_.end()) return;
    TrackedObject& tracked = *found->second;
    tracked.object = change == Objects::Change::removed ? nullptr : &object;
    tracked.moved = tick;
    if (change != Objects::Change::moved) ++tracked.revision;
  }

  void on_edit_changed(const World& world, const World::BodyEdit& edit, bool added) {
    const ObjectIndex::Entry entry = bounding_sphere(*edit.edit);
    added ? edits[edit.body].insert(entry) : edits[edit.body].erase(entry);
    for (const std::uint32_t block : edit_changes.emplace_back(world, edit, added).blocks)
      store::add_to_count(edits_in_block, block, added ? 1 : -1);
  }

  /// Call this as soon as the clients have had their updates. What happens after that is for their next ones.
  void forget_changes() {
    arrivals.clear();
    edit_changes.clear();
  }
  void end_tick() {
    if (++tick % 200 == 0) std::erase_if(tracked_, [](const auto& entry) { return entry.second.use_count() == 1; });
  }

  /// An object that was added in this tick. Clients close to it scan at once instead of waiting for their next scan.
  struct Arrival {
    Frame frame;
    Position position;
    double radius;
  };

  std::uint64_t tick = 1;
  std::vector<Arrival> arrivals;
  std::uint64_t fixed_changes = 0;  ///< Counts the fixed objects that were added, moved or removed.
  /// The edits' bounding spheres by body. An entry's serial is the edit's number.
  std::map<std::size_t, ObjectIndex> edits;
  std::map<std::uint32_t, int> edits_in_block;
  std::vector<EditChange> edit_changes;  ///< The changes of this tick, in order.

 private:
  static constexpr std::size_t max_arrivals = 16;

  std::unordered_map<ObjectId, std::shared_ptr<TrackedObject>, ObjectIdHash> tracked_;
};

}  // namespace stillpoint::engine::server
