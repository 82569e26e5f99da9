#include "world/physics/coast.h"

#include <set>

#include "world/scene/kepler.h"
#include "world/scene/mass_properties.h"

namespace stillpoint::engine::physics {
namespace {

/// The members of a group move at less than this many meters per second relative to each other.
constexpr double rest_speed = 0.01;

bool is_idle(const RigidBody& rigid_body) {
  if (rigid_body.is_attached()) return true;
  const Object& object = *rigid_body.object;
  const Control idle{.brake = object.control.brake};
  const bool falls = rigid_body.is_passenger() && rigid_body.parent->object->gravity > 0.0 && !rigid_body.supported;
  return (rigid_body.is(Mobility::dynamic) || rigid_body.is(Mobility::walker)) &&
         (!object.is_controlled() || object.control == idle) && !falls && object.thrust.force == glm::dvec3(0.0) &&
         object.thrust.torque == glm::dvec3(0.0) && (rigid_body.depth > 0 || !rigid_body.supported);
}

std::vector<RigidBody*> group_of(RigidBody& first) {
  std::vector<RigidBody*> group{&first};
  std::set<const RigidBody*> seen{&first};
  const auto add = [&](RigidBody* other) {
    if (other != nullptr && seen.insert(other).second) group.push_back(other);
  };
  // The list grows during the loop.
  for (std::size_t next = 0; next < group.size();) {
    const RigidBody& member = *group[next++];
    add(member.parent);
    for (RigidBody* child : member.children) add(child);
    for (const JointLink* link : member.joints) add(link->first == &member ? link->second : link->first);
  }
  return group;
}

/// Splits the spin of a group that has this inertia tensor on its own axes into the two turns of a symmetric top.
void split_spin(const glm::dmat3& inertia, Coast& coast) {
  const auto [moments, own_from_principal] = principal_axes(inertia);
  const glm::dquat axes = coast.start.rotation * own_from_principal;
  const glm::dvec3 spin = glm::conjugate(axes) * coast.start.spin;
  // The axis of symmetry is the one whose moment is not among the two that are most alike.
  const auto mismatch = [&, m = moments](int axis) { return std::abs(m[(axis + 1) % 3] - m[(axis + 2) % 3]); };
  const int axis = std::ranges::min({0, 1, 2}, {}, mismatch);
  glm::dvec3 across = spin;
  across[axis] = 0.0;
  glm::dvec3 own(0.0);
  if (glm::length(across) > 1e-12)
    own[axis] = spin[axis] * (1.0 - moments[axis] * glm::length(across) / glm::length(across * moments));
  coast.own_spin = own_from_principal * own;
  coast.precession = axes * (spin - own);
}

}  // namespace

std::optional<Coast> Coast::around(const Ephemeris& ephemeris, RigidBody& rigid_body) {
  const Frame frame = rigid_body.frame();
  const std::optional<double> attraction = ephemeris.attraction(frame);
  const std::vector<RigidBody*> group = group_of(rigid_body);
  for (RigidBody* member : group) member->free_time = 0.0;
  const auto can_coast = [&](const RigidBody* member) {
    return member->awake && member->frame() == frame && is_idle(*member);
  };
  if (!attraction || !std::ranges::all_of(group, can_coast)) return std::nullopt;

  // Passengers do not push what carries them, so their mass does not count.
  const auto counts = [](const RigidBody* member) { return member->is_pushable() && member->depth == 0; };
  const auto center_of = [&](const RigidBody* member) {
    return rigid_body.offset_to(*member) + member->center_offset();
  };
  double mass = 0.0;
  glm::dvec3 center(0.0);
  glm::dvec3 velocity(0.0);
  for (const RigidBody* member : group) {
    if (!counts(member)) continue;
    mass += member->object->mass;
    center = glm::mix(center, center_of(member), member->object->mass / mass);
    velocity = glm::mix(velocity, member->motion().velocity, member->object->mass / mass);
  }
  const Motion& own = rigid_body.motion();
  const glm::dquat group_from_frame = glm::conjugate(own.rotation);
  Coast coast{.body = frame.body, .attraction = *attraction, .epoch = ephemeris.time, .updated = ephemeris.time};
  glm::dmat3 inertia(0.0);
  for (RigidBody* member : group) {
    const glm::dvec3 arm = center_of(member) - center;
    const double turning =
        member->is(Mobility::dynamic) ? glm::distance(member->motion().spin, own.spin) * member->reach : 0.0;
    if (glm::distance(member->motion().velocity, velocity + glm::cross(own.spin, arm)) + turning > rest_speed)
      return std::nullopt;
    const Member& added =
        coast.members.emplace_back(Member{member, group_from_frame * (rigid_body.offset_to(*member) - center),
                                          group_from_frame * member->motion().rotation});
    coast.radius = std::max(coast.radius, glm::length(added.position) + member->reach);
    if (!counts(member)) continue;
    const glm::dmat3 axes = glm::mat3_cast(added.rotation);
    inertia += axes * mass_properties(*member->object).inertia * glm::transpose(axes) +
               point_inertia(group_from_frame * arm) * member->object->mass;
  }
  const std::optional<Motion> start = ephemeris.try_convert(
      {own.position + (center + rigid_body.remainder), own.rotation, velocity, own.spin}, frame, {frame.body, false});
  if (!start) return std::nullopt;
  coast.start = *start;
  split_spin(inertia, coast);
  return coast;
}

glm::dvec3 Coast::point_at(WorldTime time) const {
  return along_conic(attraction, start, seconds_of(time - epoch)).position - Position{};
}

Motion Coast::motion_at(WorldTime time) const {
  const double seconds = seconds_of(time - epoch);
  Motion motion = along_conic(attraction, start, seconds);
  motion.rotation =
      glm::normalize(rotation_by(precession * seconds) * start.rotation * rotation_by(own_spin * seconds));
  motion.spin = precession + motion.rotation * own_spin;
  return motion;
}

}  // namespace stillpoint::engine::physics
