#include "world/physics/solver.h"

#include "world/physics/joint_rows.h"

namespace stillpoint::engine::physics {
namespace {

/// Impacts slower than this many meters per second do not bounce, or nothing would come to rest.
constexpr double restitution_threshold = 0.5;
/// A tire's side force for each radian of slip, as a multiple of its load.
constexpr double cornering_stiffness = 12.0;

template <class Link, class Point>
glm::dvec3 relative_velocity(const Link& link, const Point& point) {
  const glm::dvec3 own = link.first->velocity_at(point.arm);
  return link.second == nullptr ? own : own - link.second->velocity_at(point.other_arm);
}

double separating_speed(const ContactManifold& manifold, const ContactPoint& contact) {
  return glm::dot(relative_velocity(manifold, contact), contact.normal);
}

/// Returns the separating speed that a unit impulse gives at a contact, which is the inverse of its effective mass.
double inverse_mass_at(const Island& island, const ContactManifold& manifold, const ContactPoint& contact) {
  const auto side = [&](const RigidBody* rigid_body, const glm::dvec3& arm) {
    return island.moves(rigid_body) ? rigid_body->inverse_mass_at(arm, contact.normal) : 0.0;
  };
  return side(manifold.first, contact.arm) + side(manifold.second, contact.other_arm);
}

/// Applies restitution in a pass after the solver, as Box2D does. Bullet's own restitution loses the speed that it
/// takes to close a speculative contact.
void apply_restitution(const Island& island, const ContactManifold& manifold, ContactPoint& contact) {
  if (contact.impulse <= 0.0 || contact.approach_speed < restitution_threshold) return;
  const double wanted = manifold.restitution * contact.approach_speed - separating_speed(manifold, contact);
  const double impulse = std::max(wanted / inverse_mass_at(island, manifold, contact), -contact.impulse);
  contact.impulse += impulse;
  if (island.moves(manifold.first)) manifold.first->apply_impulse(contact.normal * impulse, contact.arm);
  if (island.moves(manifold.second)) manifold.second->apply_impulse(-contact.normal * impulse, contact.other_arm);
}

/// Returns the applied impulse plus the impulse still needed to stop the approach, at the impulse-weighted mean point.
double total_impulse_of(const Island& island, const ContactManifold& manifold) {
  ContactPoint mean;
  for (const ContactPoint& contact : manifold.contacts) {
    if (contact.impulse <= 0.0) continue;
    mean.impulse += contact.impulse;
    const double share = contact.impulse / mean.impulse;
    mean.arm = glm::mix(mean.arm, contact.arm, share);
    mean.other_arm = glm::mix(mean.other_arm, contact.other_arm, share);
    mean.normal = glm::mix(mean.normal, contact.normal, share);
  }
  if (mean.impulse == 0.0) return 0.0;
  return mean.impulse + std::max(-separating_speed(manifold, mean), 0.0) / inverse_mass_at(island, manifold, mean);
}

/// Returns the velocity that the first of two rigid bodies that turn together needs, beyond that of the point under it,
/// to stay there. A step moves it along a straight line, so on the tangent it would creep outward.
glm::dvec3 chord_velocity(const ContactManifold& manifold, double seconds) {
  if (manifold.second == nullptr) return glm::dvec3(0.0);
  const glm::dvec3& spin = manifold.second->motion().spin;
  const glm::dvec3 slip = manifold.first->motion().spin - spin;
  if (!(glm::dot(slip, slip) < 0.25 * glm::dot(spin, spin))) return glm::dvec3(0.0);
  const ContactPoint& contact = manifold.contacts.front();
  const glm::dvec3 between = contact.other_arm - contact.arm;
  const glm::dvec3 tangent = glm::cross(spin, between);
  // Two balls that roll side by side have the same spin too, but they slide on each other.
  const glm::dvec3 sliding = glm::cross(relative_velocity(manifold, contact), contact.normal);
  if (glm::length(sliding) > 0.25 * glm::length(tangent)) return glm::dvec3(0.0);
  return (rotation_by(spin * seconds) * between - between) / seconds - tangent;
}

/// Returns whether a point gets rows for friction. Shapes that overlap deeply must slide apart freely.
bool has_friction(const ContactManifold& manifold, const ContactPoint& contact) {
  const double size = std::min(manifold.first->reach, manifold.second != nullptr ? manifold.second->reach : HUGE_VAL);
  return manifold.friction > 0.0 && !contact.swept && contact.separation > -0.2 * size;
}

/// Adds a row for each point's normal, and then two for each point's friction. Returns the number of the first, and
/// appends the directions of the friction.
int add_contact_rows(RowSolver& solver, ContactManifold& manifold, double seconds, std::vector<glm::dvec3>& tangents) {
  const glm::dvec3 acceleration =
      manifold.first->acceleration - (manifold.second == nullptr ? glm::dvec3(0.0) : manifold.second->acceleration);
  int first = -1;
  for (ContactPoint& contact : manifold.contacts) {
    const double pull = -glm::dot(acceleration, contact.normal);
    const double closing = -pull * seconds - separating_speed(manifold, contact);
    contact.approach_speed =
        closing > 0.0 ? std::sqrt(std::max(closing * closing + 2.0 * pull * contact.separation, 0.0)) : closing;
    const int row = solver.add({manifold.first,
                                manifold.second,
                                contact.normal,
                                contact.arm,
                                contact.other_arm,
                                false,
                                -std::max(contact.separation, 0.0) / seconds,
                                {0.0, HUGE_VAL},
                                0.0,
                                contact.impulse});
    solver.push_apart(row, contact.separation);
    if (first < 0) first = row;
  }
  const glm::dvec3 chord = chord_velocity(manifold, seconds);
  for (int load = first; const ContactPoint& contact : manifold.contacts) {
    const int row = load++;
    if (!has_friction(manifold, contact)) continue;
    // The first direction is that of the sliding, which makes the friction the same in all directions.
    const glm::dvec3 across = glm::cross(contact.normal, relative_velocity(manifold, contact));
    const glm::dvec3 side = glm::dot(across, across) > 1e-12 ? glm::normalize(across) : axes_around(contact.normal)[0];
    for (const glm::dvec3& tangent : {glm::cross(side, contact.normal), side}) {
      tangents.push_back(tangent);
      solver.add({manifold.first,
                  manifold.second,
                  tangent,
                  contact.arm,
                  contact.other_arm,
                  false,
                  glm::dot(chord, tangent),
                  {},
                  0.0,
                  glm::dot(contact.friction_impulse, tangent)},
                 {row, manifold.friction, manifold.friction});
    }
  }
  for (int load = first; const ContactPoint& contact : manifold.contacts) {
    const double lever = manifold.rolling_lever;
    if (lever > 0.0 && has_friction(manifold, contact)) {
      const glm::dvec3 spin = manifold.first->motion().spin -
                              (manifold.second == nullptr ? glm::dvec3(0.0) : manifold.second->motion().spin);
      const glm::dvec3 across = glm::cross(contact.normal, spin);
      const glm::dvec3 side =
          glm::dot(across, across) > 1e-12 ? glm::normalize(across) : axes_around(contact.normal)[0];
      for (const glm::dvec3& axis : {glm::cross(side, contact.normal), side, contact.normal})
        solver.add({.first = manifold.first, .second = manifold.second, .axis = axis, .turns = true},
                   {load, lever, lever});
    }
    ++load;
  }
  return first;
}

/// Adds the four rows of a wheel: its spring, its bump stop, and its grip along and across. Returns the first one.
int add_wheel_rows(RowSolver& solver, const WheelContact& wheel, double seconds) {
  const std::array<double, 4>& last = wheel.first->tires[wheel.wheel].impulses;
  RowSolver::Row row{wheel.first, wheel.second, wheel.normal, wheel.arm, wheel.other_arm};
  const double spring = wheel.stiffness * wheel.compression;
  const double resistance = (wheel.compression > 0.0 ? wheel.damping : 0.0) + wheel.stiffness * seconds;
  row.speed = spring / resistance;
  row.softness = 1.0 / (seconds * resistance);
  row.impulses = {0.0, (std::max(spring, 0.0) + wheel.max_damping_force) * seconds};
  row.start = last[0];
  const int load = solver.add(row);

  row.speed = wheel.clearance > 0.0 ? -wheel.clearance / seconds : std::min(-0.2 * wheel.clearance / seconds, 1.0);
  row.softness = row.start = 0.0;
  row.impulses.high = HUGE_VAL;
  solver.add(row);

  row.axis = wheel.forward;
  row.speed = 0.0;
  row.start = last[2];
  const int along = solver.add(row, {load, wheel.friction, wheel.resistance, wheel.drive * seconds});

  row.axis = glm::cross(wheel.forward, wheel.normal);
  row.start = last[3];
  const double rolling = std::abs(glm::dot(relative_velocity(wheel, wheel), wheel.forward));
  row.softness = last[0] > 0.0 ? rolling / (cornering_stiffness * last[0]) : 0.0;
  solver.add(row, {load, wheel.friction, wheel.friction, 0.0, along});
  return load;
}

}  // namespace

Solver::Solver() : rows_(std::make_unique<RowSolver>()) {}

Solver::~Solver() = default;

void Solver::solve(const Island& island, double seconds) {
  RowSolver& solver = *rows_;
  solver.start(island, seconds);
  const auto add_bodies = [&](const auto& links) {
    for (const auto* link : links) {
      solver.add(link->first);
      solver.add(link->second);
    }
  };
  add_bodies(island.manifolds);
  add_bodies(island.wheels);
  thread_local std::deque<JointRows> joints;
  joints.clear();
  std::vector<btTypedConstraint*> constraints;
  constraints.reserve(island.joints.size());
  for (JointLink* link : island.joints)
    constraints.push_back(&joints.emplace_back(*link, solver, seconds).constraint());
  solver.begin_rows(constraints);

  for (int index = 0, row = 0; index < std::ssize(joints); row += solver.rows_of_joint(index++))
    joints[index].add_rows(row, solver.rows_of_joint(index));
  thread_local std::vector<int> first_rows;
  thread_local std::vector<glm::dvec3> tangents;
  first_rows.clear();
  tangents.clear();
  for (const WheelContact* wheel : island.wheels) first_rows.push_back(add_wheel_rows(solver, *wheel, seconds));
  for (ContactManifold* manifold : island.manifolds)
    first_rows.push_back(add_contact_rows(solver, *manifold, seconds, tangents));
  solver.solve();

  for (const JointRows& joint : joints) joint.finish();
  auto first_row = first_rows.begin();
  for (const WheelContact* wheel : island.wheels) {
    int row = *first_row++;
    for (double& impulse : wheel->first->tires[wheel->wheel].impulses) impulse = solver.impulse(row++);
  }
  auto tangent = tangents.begin();
  for (ContactManifold* manifold : island.manifolds) {
    int row = *first_row++;
    for (ContactPoint& contact : manifold->contacts) contact.impulse = solver.impulse(row++);
    for (ContactPoint& contact : manifold->contacts) {
      contact.friction_impulse = glm::dvec3(0.0);
      for (int k = 0; k < 2 && has_friction(*manifold, contact); ++k)
        contact.friction_impulse += *tangent++ * solver.impulse(row++);
    }
  }

  for (int round = 0; round < 8; ++round) {
    for (ContactManifold* manifold : island.manifolds) {
      if (manifold->restitution == 0.0) continue;
      for (ContactPoint& contact : manifold->contacts) apply_restitution(island, *manifold, contact);
    }
  }
  for (ContactManifold* manifold : island.manifolds) manifold->total_impulse = total_impulse_of(island, *manifold);
}

}  // namespace stillpoint::engine::physics
