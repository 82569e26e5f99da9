#include "net/server/sessions/visibility.h"

#include "net/server/sessions/player_body.h"

namespace stillpoint::engine::server {

Visibility::Visibility(const AuthoritativeWorld& authority, const Sessions& sessions, const Account& account)
    : authority_(authority), account_(account) {
  if (account.admin) return;
  const auto see_from = [&](const protocol::Pose& pose) {
    eyes_.emplace_back().center_on(pose.frame, pose.motion.position, glm::dmat3(1.0));
  };
  const auto see_as = [&](const std::pair<const std::string, protocol::Pose>& place) {
    const auto joined = sessions.joined().find(place.first);
    see_from(joined != sessions.joined().end() ? joined->second->pose() : place.second);
  };
  const auto& saved_poses = authority.persistence.saved_poses();
  if (const auto own = saved_poses.find(account.name); own != saved_poses.end()) see_as(*own);
  // The token's other names are TOKEN/NAME, and '0' is the character after '/'.
  std::for_each(saved_poses.lower_bound(account.name + "/"), saved_poses.lower_bound(account.name + "0"), see_as);
  if (eyes_.empty()) see_from(sessions.start());
}

bool Visibility::shows(const Object& object) const {
  if (account_.admin || object.network.owner == account_.name) return true;
  return std::ranges::any_of(eyes_, [&](const WorldTransform& transform) {
    const std::optional<Eye> eye = transform.eye_in(authority_.world.ephemeris(), object.frame);
    return eye && glm::distance(eye->position - Position{}, object.motion.position - Position{}) <=
                      sight_range(authority_.world, object.bounding_radius());
  });
}

const Object& Visibility::object(const ObjectId& id) const {
  const Object* const found = authority_.world.objects.find(id);
  if (found == nullptr || !shows(*found))
    throw NotFound("there is no object " + text_of(id) + ": it was removed, or is out of your sight");
  return *found;
}

bool Visibility::shows_player(const std::string& name, const protocol::Pose& pose) const {
  return account_.admin || shows(player_body(name, name.substr(0, name.find('/')), pose));
}

std::set<ObjectId> Visibility::objects() const {
  std::set<ObjectId> ids = authority_.permissions.holdings_of(account_.name).objects;
  for (const WorldTransform& transform : eyes_) {
    for (const VisibleEntity& entity : entities_in_sight(authority_.world, transform, {}, 1.0)) {
      if (!authority_.world.objects.at(entity.id).network.player) ids.insert(entity.id);
    }
  }
  return ids;
}

std::set<std::uint64_t> Visibility::edits() const {
  std::set<std::uint64_t> numbers = authority_.permissions.holdings_of(account_.name).edits;
  for (const WorldTransform& transform : eyes_) {
    for (const VisibleEntity& edit :
         edits_in_sight(authority_.world, authority_.interest, transform, numbers, SIZE_MAX))
      numbers.insert(edit.id.serial);
  }
  return numbers;
}

}  // namespace stillpoint::engine::server
