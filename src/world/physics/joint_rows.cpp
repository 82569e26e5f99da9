#include "world/physics/joint_rows.h"

#include "base/space/trigonometry.h"

namespace stillpoint::engine::physics {
namespace {

/// The share of a joint's error that is corrected in each step.
constexpr double error_reduction = 0.3;
/// A larger error, as after a teleport, is corrected at no more than this many meters or radians per second.
constexpr double max_correction_speed = 2.0;
/// Bullet's rows use the slots before these.
enum Slot : std::uint8_t { min_slot = 6, max_slot, motor_slot, spring_slot };

/// Returns how far a point of a turning rigid body moves in a step, beyond its velocity times the step.
glm::dvec3 curvature_shift(const RigidBody& rigid_body, const glm::dvec3& arm, double seconds) {
  const glm::dvec3 turn = clamp_length(rigid_body.motion().spin * seconds, 0.5);
  return rotation_by(turn) * arm - arm - glm::cross(turn, arm);
}

}  // namespace

JointRows::JointRows(JointLink& link, RowSolver& solver, double seconds)
    : link_(link), solver_(solver), seconds_(seconds) {
  Joint& joint = link.joint();
  const stillpoint::Joint& settings = joint.settings;
  const glm::dquat& first_rotation = link.first->motion().rotation;
  const glm::dvec3 first_anchor = first_rotation * vector_of(settings.anchor);
  const glm::dvec3 second_anchor = link.second->motion().rotation * vector_of(settings.second_anchor);
  const glm::dvec3 between = link.first->offset_to(*link.second) + second_anchor - first_anchor;
  const glm::dvec3 own_axis = glm::normalize(vector_of(settings.axis));
  // Each object has a frame at its anchor, with z along the axis. At rest, the two frames are the same.
  const glm::dquat first_from_joint = glm::quat_cast(axes_around(own_axis));
  const glm::dquat first_frame = first_rotation * first_from_joint;
  glm::dquat second_frame = link.second->motion().rotation * glm::conjugate(joint.first_from_second) * first_from_joint;
  along_ = {link.second->root, link.first->root, first_rotation * own_axis, link.second->arm_to(second_anchor),
            link.first->arm_to(first_anchor)};

  if (settings.kind == JointKind::hinge) {
    const glm::dquat relative = glm::conjugate(first_frame) * second_frame;
    const double angle = 2.0 * std::atan2(relative.z, relative.w);
    joint.position += std::remainder(angle / radians_per_degree - joint.position, 360.0);
    second_frame = second_frame * rotation_by({0.0, 0.0, -angle});
  } else if (settings.kind == JointKind::ball) {
    const glm::dvec3 swing = rotation_vector(rotation_between(along_.axis, second_frame * glm::dvec3(0.0, 0.0, 1.0)));
    joint.position = glm::length(swing) / radians_per_degree;
    along_.axis = joint.position > 1e-6 ? glm::normalize(swing) : first_frame * glm::dvec3(1.0, 0.0, 0.0);
  } else if (settings.kind == JointKind::slider) {
    joint.position = glm::dot(between, along_.axis);
    along_.other_arm += along_.axis * joint.position;
  } else if (settings.kind == JointKind::spring) {
    joint.position = glm::length(between);
    if (joint.position > 1e-9) along_.axis = between / joint.position;
  }
  along_.turns = settings.kind == JointKind::hinge || settings.kind == JointKind::ball;
  if (along_.turns) unit_ = radians_per_degree;

  btGeneric6DofSpring2Constraint& bullet =
      constraint_.emplace(solver.add(along_.first), solver.add(along_.second), to_bullet(second_frame, along_.arm),
                          to_bullet(first_frame, along_.other_arm));
  const double gap = glm::length(settings.kind == JointKind::slider ? between - along_.axis * joint.position : between);
  const double linear_reduction = std::min(error_reduction, max_correction_speed * seconds / (gap + 1e-9));
  // The first three of Bullet's axes are linear and the others angular. A lower limit above the upper frees an axis.
  for (int axis = 0; axis < 6; ++axis) {
    const bool is_free = settings.kind == JointKind::spring || (settings.kind == JointKind::ball && axis >= 3) ||
                         (settings.kind == JointKind::hinge && axis == 5) ||
                         (settings.kind == JointKind::slider && axis == 2);
    bullet.setLimit(axis, is_free ? 1.0 : 0.0, is_free ? -1.0 : 0.0);
    bullet.setParam(BT_CONSTRAINT_STOP_ERP, axis < 3 ? linear_reduction : error_reduction, axis);
  }
}

void JointRows::add(RowSolver::Row row, std::size_t slot) {
  row.start = std::clamp(link_.impulses.at(slot), row.impulses.low, row.impulses.high);
  rows_.emplace_back(solver_.add(row), slot);
}

void JointRows::add_spring(const RowSolver::Row& along, double stiffness, double damping, double stretch,
                           std::size_t slot) {
  // A spring that is slow enough for the step is explicit, which neither gains nor loses energy. A stiffer one becomes
  // implicit, which is stable.
  const auto inverse_mass = [&](const RigidBody& rigid_body, const glm::dvec3& arm) {
    return along.turns ? glm::dot(along.axis, rigid_body.apply_inverse_inertia(along.axis))
                       : rigid_body.inverse_mass_at(arm, along.axis);
  };
  const double phase = stiffness * seconds_ * seconds_ *
                       (inverse_mass(*along.first, along.arm) + inverse_mass(*along.second, along.other_arm));
  const double resistance = damping + stiffness * seconds_ * std::clamp(4.0 * phase * phase, 1e-6, 1.0);
  RowSolver::Row row = along;
  row.speed = -stiffness * stretch / resistance;
  row.softness = 1.0 / (seconds_ * resistance);
  add(row, slot);
}

void JointRows::add_rows(int first_row, int count) {
  // Allowing for the curved paths of the anchors makes the step symplectic, so a pendulum keeps its energy.
  const glm::dvec3 shift = curvature_shift(*along_.first, along_.arm, seconds_);
  const glm::dvec3 other_shift = curvature_shift(*along_.second, along_.other_arm, seconds_);
  for (int k = 0; k < count; ++k) {
    solver_.adjust(first_row + k, first_row, link_.impulses.at(k), shift, other_shift);
    rows_.emplace_back(first_row + k, k);
  }
  along_.locks = {first_row, count};

  const Joint& joint = link_.joint();
  const stillpoint::Joint& settings = joint.settings;
  double drift = 0.0;
  if (settings.kind == JointKind::spring && joint.position > 1e-9) {
    const glm::dvec3 way =
        (along_.first->velocity_at(along_.arm) - along_.second->velocity_at(along_.other_arm)) * seconds_;
    const glm::dvec3 across = way - along_.axis * glm::dot(way, along_.axis);
    drift = std::min(glm::dot(across, across) / (2.0 * joint.position), joint.position / 8) +
            glm::dot(shift - other_shift, along_.axis);
  }
  const auto add_limit = [&](double limit, double side, Slot slot) {
    const double gap = (joint.position - limit) * unit_;
    RowSolver::Row row = along_;
    const double most = max_correction_speed * seconds_;
    row.speed = -((gap * side > 0.0 ? gap : std::clamp(gap * error_reduction, -most, most)) + drift) / seconds_;
    row.impulses = side > 0.0 ? Range{0.0, HUGE_VAL} : Range{-HUGE_VAL, 0.0};
    add(row, slot);
  };
  if (settings.motor_force > 0.0) {
    RowSolver::Row row = along_;
    const double most = std::abs(settings.motor_speed);
    row.speed =
        unit_ * (settings.motor_target
                     ? std::clamp((*settings.motor_target - joint.position) * error_reduction / seconds_, -most, most)
                     : settings.motor_speed);
    row.impulses = Range().widened(settings.motor_force * seconds_);
    // A winch cannot push its rope.
    if (settings.kind == JointKind::spring && !settings.min) row.impulses.high = 0.0;
    add(row, motor_slot);
  }
  if (settings.kind == JointKind::ball && settings.damping > 0.0) {
    RowSolver::Row row = along_;
    for (int axis = 0; axis < 3; ++axis) {
      row.axis = glm::dmat3(1.0)[axis];
      add_spring(row, 0.0, settings.damping / unit_, 0.0, spring_slot + axis);
    }
  } else if (settings.stiffness > 0.0 || settings.damping > 0.0) {
    add_spring(along_, settings.stiffness / unit_, settings.damping / unit_,
               (joint.position - settings.rest.value_or(0.0)) * unit_, spring_slot);
  }
  if (settings.min) add_limit(*settings.min, 1.0, min_slot);
  if (settings.max) add_limit(*settings.max, -1.0, max_slot);
}

void JointRows::finish() const {
  link_.impulses = {};
  glm::dvec3 linear(0.0);
  glm::dvec3 angular(0.0);
  for (const auto& [row, slot] : rows_) {
    link_.impulses.at(slot) = solver_.impulse(row);
    const auto [push, turn] = solver_.impulses_on_second(row);
    linear += push;
    angular += turn;
  }
  link_.force = glm::length(linear) / seconds_;
  link_.torque = glm::length(angular - glm::cross(along_.other_arm, linear)) / seconds_;
}

}  // namespace stillpoint::engine::physics
