#include "net/server/replication/visibility.h"

#include "net/server/local_world.h"
#include "net/server/sessions/player_body.h"

namespace stillpoint::engine::server {

Visibility::Visibility(const LocalWorld& local, const Account& account, std::span<const protocol::Pose> places)
    : local_(local), account_(account) {
  for (const protocol::Pose& pose : places)
    eyes_.emplace_back().center_on(pose.frame, pose.motion.position, glm::dmat3(1.0));
}

bool Visibility::shows(const Object& object) const {
  if (account_.admin || local_.ownership.owns(account_, object.network.owner)) return true;
  return std::ranges::any_of(eyes_, [&](const WorldTransform& transform) {
    const std::optional<Eye> eye = transform.eye_in(local_.world.ephemeris(), object.frame);
    return eye && glm::distance(eye->position - Position{}, object.motion.position - Position{}) <=
                      sight_range(local_.world, seen_radius(local_, object));
  });
}

const Object& Visibility::object(const ObjectId& id) const {
  const Object* const found = local_.world.objects.find(id);
  if (found == nullptr || !shows(*found)) throw no_such_object(id);
  return *found;
}

bool Visibility::shows_player(const std::string& name, const protocol::Pose& pose) const {
  return account_.admin || shows(player_body(name, name.substr(0, name.find('/')), pose));
}

std::set<ObjectId> Visibility::objects() const {
  std::set<ObjectId> ids;
  for (const std::string& owner : {account_.name, local_.ownership.owner_for(account_)})
    ids.merge(std::set(local_.ownership.holdings_of(owner).objects));
  for (const WorldTransform& transform : eyes_) {
    for (const VisibleEntity& entity : entities_in_sight(local_, transform, ObjectIndex::Kind::any, {}, 1.0)) {
      if (!local_.world.objects.at(entity.id).network.player) ids.insert(entity.id);
    }
  }
  return ids;
}

std::set<std::uint64_t> Visibility::edits() const {
  std::set<std::uint64_t> numbers;
  for (const std::string& owner : {account_.name, local_.ownership.owner_for(account_)})
    numbers.merge(std::set(local_.ownership.holdings_of(owner).edits));
  for (const WorldTransform& transform : eyes_) {
    for (const VisibleEntity& edit : edits_in_sight(local_.world, local_.interest, transform, numbers, SIZE_MAX))
      numbers.insert(edit.id.serial);
  }
  return numbers;
}

}  // namespace stillpoint::engine::server
