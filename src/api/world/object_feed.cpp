#include "stillpoint/object_feed.h"

#include "api/world/state.h"

namespace stillpoint {

struct ObjectFeed::State {
  std::shared_ptr<WorldState> world;
  engine::ObjectLog log{};
};

ObjectFeed::ObjectFeed(const World& world) : state_(std::make_unique<State>(State{WorldState::of(world)})) {
  const auto lock = state_->world->write();
  engine::Objects& objects = state_->world->world.objects;
  for (const auto& [id, object] : objects.all()) state_->log.record(id, engine::ObjectChange::added);
  objects.logs.push_back(&state_->log);
}

ObjectFeed::~ObjectFeed() {
  const auto lock = state_->world->write();
  std::erase(state_->world->world.objects.logs, &state_->log);
}

ObjectChanges ObjectFeed::poll() {
  // Only a writer records in the log, so a reader's lock is enough to empty it.
  const auto lock = state_->world->read();
  ObjectChanges changes;
  const std::array lists{&changes.added, &changes.moved, &changes.changed, &changes.removed};
  for (const auto& [id, change] : std::exchange(state_->log.entries, {}))
    lists.at(static_cast<std::size_t>(change))->push_back(to_public(id));
  return changes;
}

}  // namespace stillpoint
