#pragma once

#include <unordered_map>

#include "world/world.h"

namespace stillpoint::engine::server {

/// What has become of an object that some client has heard of. Feeds look at this, and at the object only if it says
/// so.
struct Subject {
  const Object* object = nullptr;  ///< Null once it is removed.
  std::uint32_t revision = 0;      ///< Of all but its motion.
  std::uint64_t moved = 0;         ///< The tick in which it last did.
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
      arrivals.push_back({object.frame, object.motion.position, object.reach()});
    const auto found = subjects_.find(object.id);
    if (found == subjects_.end()) return;
    Subject& subject = *found->second;
    subject.object = change == Objects::Change::removed ? nullptr : &object;
    subject.moved = tick;
    if (change != Objects::Change::moved) ++subject.revision;
  }

  void end_tick() {
    arrivals.clear();
    undone.clear();
    edited = false;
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
  std::vector<std::uint64_t> undone;         ///< In this tick.
  bool edited = false;

 private:
  static constexpr std::size_t max_arrivals = 16;

  std::unordered_map<ObjectId, std::shared_ptr<Subject>, ObjectIdHash> subjects_;
};

}  // namespace stillpoint::engine::server
