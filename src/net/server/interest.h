#pragma once

#include <set>
#include <unordered_map>

#include "net/protocol/edit_blocks.h"
#include "net/server/counts.h"

namespace stillpoint::engine::server {

/// What has become of an object that some client has heard of. Feeds look at this, and at the object only if it says
/// so.
struct Subject {
  const Object* object = nullptr;  ///< Null once it is removed.
  std::uint32_t revision = 0;      ///< Of all but its motion.
  std::uint64_t moved = 0;         ///< The tick in which it last did.
};

inline ObjectIndex::Entry ball_around(const Edit& edit) {
  const Position& center = edit.nodes[edit.nodes.size() / 2].center;
  double reach = 0.0;
  for (const Edit::Node& node : edit.nodes) reach = std::max(reach, glm::length(node.center - center));
  return {{0, edit.grading.sequence}, center, reach + edit.grading.radius + edit.grading.falloff};
}

/// An edit that was made or undone, and the part of the ground that it can affect.
struct EditChange {
  EditChange(const World& world, const World::BodyEdit& edit, bool is_added)
      : number(edit.edit->grading.sequence), added(is_added) {
    const ObjectIndex::Entry entry = ball_around(*edit.edit);
    ball = {edit.body, entry.position - Position{}, entry.reach};
    protocol::for_each_block(world.bodies[edit.body].ground.shape(), ball,
                             [&](std::uint32_t block) { blocks.push_back(block); });
  }

  std::uint64_t number;
  bool added;
  protocol::DatumBall ball;
  std::vector<std::uint32_t> blocks;
};

/// What all feeds share.
class Interest {
 public:
  std::shared_ptr<const Subject> subject_of(const Object& object) {
    std::shared_ptr<Subject>& subject = subjects_[object.id];
    if (!subject) subject = std::make_shared<Subject>(Subject{&object});
    return subject;
  }

  void note(const Object& object, Objects::Change change) {
    if (change == Objects::Change::added && arrivals.size() < max_arrivals)
      arrivals.push_back({object.frame, object.motion.position, object.bounding_radius()});
    const auto found = subjects_.find(object.id);
    if (found == subjects_.end()) return;
    Subject& subject = *found->second;
    subject.object = change == Objects::Change::removed ? nullptr : &object;
    subject.moved = tick;
    if (change != Objects::Change::moved) ++subject.revision;
  }

  void note(const World& world, const World::BodyEdit& edit, bool added) {
    const ObjectIndex::Entry entry = ball_around(*edit.edit);
    added ? edits[edit.body].insert(entry) : edits[edit.body].erase(entry);
    for (const std::uint32_t block : edit_changes.emplace_back(world, edit, added).blocks)
      add_to_count(edits_in_block, block, added ? 1 : -1);
  }

  void end_tick() {
    arrivals.clear();
    edit_changes.clear();
    if (++tick % 200 == 0) std::erase_if(subjects_, [](const auto& entry) { return entry.second.use_count() == 1; });
  }

  /// Those who are near one need not wait for their next look around.
  struct Arrival {
    Frame frame;
    Position position;
    double reach;
  };

  std::uint64_t tick = 1;
  std::vector<Arrival> arrivals;
  std::map<std::size_t, ObjectIndex> edits;  ///< By body, as balls whose serial is their number.
  std::map<std::uint32_t, int> edits_in_block;
  std::vector<EditChange> edit_changes;  ///< Those of this tick, in order.

 private:
  static constexpr std::size_t max_arrivals = 16;

  std::unordered_map<ObjectId, std::shared_ptr<Subject>, ObjectIdHash> subjects_;
};

}  // namespace stillpoint::engine::server
