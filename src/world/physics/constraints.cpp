#include "world/physics/constraints.h"

namespace stillpoint::engine::physics {

void reduce_contacts(std::vector<ContactPoint>& contacts, std::size_t limit, double size) {
  if (contacts.size() < 2) return;
  std::iter_swap(contacts.begin(), std::ranges::min_element(contacts, {}, &ContactPoint::separation));
  thread_local std::vector<double> novelty;
  novelty.assign(contacts.size(), HUGE_VAL);
  std::size_t kept = 1;
  for (; kept < std::min(limit, contacts.size()); ++kept) {
    const ContactPoint& last = contacts[kept - 1];
    std::size_t best = kept;
    double best_score = 0.0;
    for (std::size_t k = kept; k < contacts.size(); ++k) {
      const glm::dvec3 apart = (contacts[k].arm - last.arm) / size;
      novelty[k] = std::min(novelty[k], glm::dot(apart, apart) + 1.0 - glm::dot(contacts[k].normal, last.normal));
      // A point that is about to bear a load counts for more than one that is still clear.
      const double clear = (contacts[k].separation - contacts[0].separation) / (0.005 + 0.005 * size);
      const double score = novelty[k] < 1e-4 ? 0.0 : novelty[k] / (1.0 + clear * clear);
      if (score > best_score) std::tie(best, best_score) = std::pair(k, score);
    }
    if (best_score == 0.0) break;
    std::swap(contacts[kept], contacts[best]);
    std::swap(novelty[kept], novelty[best]);
  }
  contacts.resize(kept);
}

ContactManifold make_manifold(RigidBody& first, RigidBody* second, const ObjectId& scatter) {
  // Walkers and flyers have no friction, because their controller sets their speed along a surface.
  const auto friction_of = [](const RigidBody& rigid_body) {
    return rigid_body.object->mobility > Mobility::dynamic ? 0.0 : rigid_body.object->material.friction;
  };
  const auto lever_of = [](const RigidBody& rigid_body) {
    const Convex& core = rigid_body.core;
    const double radius = core.kind == Convex::Kind::cylinder ? core.half_size.x : core.radius;
    return rigid_body.is(Mobility::dynamic) ? rigid_body.object->material.rolling_resistance * radius : 0.0;
  };
  ContactManifold manifold{
      first.root,     nullptr, first.id(), scatter, friction_of(first), first.object->material.restitution,
      lever_of(first)};
  if (scatter) manifold.friction = std::sqrt(manifold.friction * ContactMaterial().friction);
  if (second == nullptr) return manifold;
  manifold.second = second->root;
  manifold.second_id = second->id();
  manifold.friction = std::sqrt(manifold.friction * friction_of(*second));
  manifold.restitution = std::max(manifold.restitution, second->object->material.restitution);
  manifold.rolling_lever = std::max(manifold.rolling_lever, lever_of(*second));
  return manifold;
}

}  // namespace stillpoint::engine::physics
