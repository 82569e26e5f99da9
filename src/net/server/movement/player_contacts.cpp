// The functions of `Player` that find what it touches.

#include "net/server/movement/player.h"

namespace stillpoint::engine::server {
namespace {

/// A player touches what is within this many meters of its capsule.
constexpr double contact_gap = 0.05;

}  // namespace

void Player::report_contacts(std::vector<ContactEvent>& events) {
  if (object() == nullptr || (contacts_.empty() && body_->moved != authority_.interest.tick)) return;
  const glm::dvec3 up = up_at(world_, pose_);
  const double radius = Object::player_radius;
  const double height = object()->shape.height;
  std::vector<ContactEvent> touching;
  surroundings_.cover(world_, pose_.frame, pose_.motion.position, pose_.motion.position, height + contact_gap);
  surroundings_.for_each_piece(
      world_, pose_.motion.position, up * radius, up * (height - 2.0 * radius), radius + contact_gap,
      [&](const Object& other) { return !other.has_mass() || other.id == object()->network.carrier; },
      [&](const Convex& piece, const ObjectId& id) {
        for (const double above : {radius, height / 2, height - radius}) {
          const SurfaceDistance surface = piece.gap(up * above);
          if (surface.distance > radius + contact_gap || std::ranges::count(touching, id, &ContactEvent::second) > 0)
            continue;
          touching.push_back({true, world_.time, id_, id, pose_.frame,
                              pose_.motion.position + (up * above - surface.normal * surface.distance),
                              surface.normal});
        }
      });
  for (const ContactEvent& contact : touching) {
    if (std::ranges::count(contacts_, contact.second, &ContactEvent::second) == 0) events.push_back(contact);
  }
  for (ContactEvent contact : std::exchange(contacts_, touching)) {
    std::tie(contact.began, contact.time) = std::pair(false, world_.time);
    if (std::ranges::count(touching, contact.second, &ContactEvent::second) == 0) events.push_back(contact);
  }
}

}  // namespace stillpoint::engine::server
