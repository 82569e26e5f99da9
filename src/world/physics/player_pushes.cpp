#include <algorithm>

#include "world/physics/time_step.h"

namespace stillpoint::engine::physics {
namespace {

/// A player pushes with at most this many newtons, which is what a walker's default acceleration gives.
constexpr double max_player_force = Object::player_mass * WalkerSettings().acceleration;
/// An overlap is pushed apart at no more than this many meters per second.
constexpr double max_parting_speed = 1.0;

/// Returns the impulse that a player has given to the rigid body that it touches.
double push(const RigidBody& player, RigidBody& pushed, const ContactPoint& contact, double seconds) {
  const double approach = glm::dot(player.motion().velocity - pushed.velocity_at(contact.arm), contact.normal);
  const double wanted = approach - std::max(contact.separation / seconds, -max_parting_speed);
  // What flies into a player also meets the player's mass.
  const double incoming =
      std::clamp(-glm::dot(pushed.velocity_at(contact.arm), contact.normal), 0.0, std::max(approach, 0.0));
  const double impulse = std::clamp(wanted / pushed.inverse_mass_at(contact.arm, contact.normal), 0.0,
                                    max_player_force * seconds + Object::player_mass * incoming);
  pushed.apply_impulse(contact.normal * impulse, contact.arm);
  return impulse;
}

}  // namespace

void push_by_players(PhysicsState& state, std::vector<ContactManifold>& manifolds, WorldTime until, double seconds) {
  std::erase_if(manifolds, [&](ContactManifold& manifold) {
    const RigidBody* const player = manifold.second;
    if (player == nullptr || !player->object->network.player || !player->is(Mobility::kinematic)) return false;
    if (player->object->network.carrier == manifold.first->id()) return true;
    ContactPoint& contact = *std::ranges::min_element(manifold.contacts, {}, &ContactPoint::separation);
    manifold.total_impulse = contact.impulse = push(*player, *manifold.first, contact, seconds);
    state.contact_cache.record(manifold, until);
    return true;
  });
}

}  // namespace stillpoint::engine::physics
