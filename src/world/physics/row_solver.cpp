#include "world/physics/row_solver.h"

#include <utility>

namespace stillpoint::engine::physics {
namespace {

/// The iterations end once no speed changes by more than this many meters per second.
constexpr double settled_speed = 2e-5;
/// Each island gets this many sweeps. One that the direct method cannot take gets as many again, or up to this many
/// rows.
constexpr int first_sweeps = 10;
constexpr int row_budget = 50000;
/// A penetration of this many meters is left alone, and this share of the rest is resolved in each step.
constexpr double slop = 2e-4;
constexpr double depenetration_share = 0.4;

/// Returns the moments of inertia for the solver. The pull of its joints swings a body about like a spring, and a light
/// link in a taut chain would swing faster than the steps can follow, so its moments are raised to slow that down.
glm::dvec3 stable_inertia(const RigidBody& rigid_body, double seconds) {
  double stiffness = 0.0;
  for (const JointLink* link : rigid_body.joints) {
    const stillpoint::Joint& settings = link->joint().settings;
    const Vec3& anchor = link->first == &rigid_body ? settings.anchor : settings.second_anchor;
    if (settings.kind != JointKind::fixed)
      stiffness += link->force * glm::distance(vector_of(anchor), rigid_body.center);
  }
  return rigid_body.inertia.x == 0.0 ? rigid_body.inertia : glm::max(rigid_body.inertia, stiffness * seconds * seconds);
}

}  // namespace

void RowSolver::start(const Island& island, double seconds) {
  island_ = &island;
  info_.m_timeStep = seconds;
  info_.m_splitImpulseTurnErp = 1.0;
  rigid_bodies_.clear();
  bodies_.clear();
  rows_.clear();
  grips_.clear();
  contact_rows_.clear();
  penetrates_ = false;
  mass_unit_ = 0.0;
}

glm::dvec3 RowSolver::origin_of(const RigidBody& rigid_body) const {
  return rigid_bodies_.front()->offset_to(rigid_body) + rigid_body.center_offset();
}

btRigidBody& RowSolver::add(RigidBody* rigid_body) {
  if (rigid_body == nullptr) return ground_;
  if (rigid_body->solver_index >= 0) return body_pool_[rigid_body->solver_index];
  rigid_body->solver_index = static_cast<int>(rigid_bodies_.size());
  rigid_bodies_.push_back(rigid_body);
  if (body_pool_.size() < rigid_bodies_.size()) body_pool_.emplace_back(0.0, nullptr, nullptr);
  btRigidBody& body = body_pool_[rigid_body->solver_index];
  const Object& object = *rigid_body->object;
  const bool moves = island_->moves(rigid_body);
  if (moves && mass_unit_ == 0.0) mass_unit_ = object.mass;
  body.setMassProps(moves ? object.mass / mass_unit_ : 0.0,
                    to_bullet(moves ? stable_inertia(*rigid_body, info_.m_timeStep) / mass_unit_ : glm::dvec3(0.0)));
  body.setCollisionFlags(moves ? 0 : btCollisionObject::CF_KINEMATIC_OBJECT);
  body.setFlags(0);
  body.setWorldArrayIndex(rigid_body->solver_index);
  body.setWorldTransform(to_bullet(object.motion.rotation * rigid_body->own_from_principal, {}));
  body.updateInertiaTensor();
  // From here on the body has the frame's axes, so that arms and the frames of joints need no conversion.
  body.setWorldTransform(btTransform(btMatrix3x3::getIdentity(), to_bullet(origin_of(*rigid_body))));
  body.setLinearVelocity(to_bullet(object.motion.velocity));
  body.setAngularVelocity(to_bullet(object.motion.spin));
  bodies_.push_back(&body);
  return body;
}

void RowSolver::begin_rows(std::span<btTypedConstraint*> joints) {
  solveGroupCacheFriendlySetup(bodies_.data(), static_cast<int>(bodies_.size()), nullptr, 0, joints.data(),
                               static_cast<int>(joints.size()), info_, nullptr);
  for (int k = 0; k < m_tmpSolverNonContactConstraintPool.size(); ++k)
    rows_.push_back(m_tmpSolverNonContactConstraintPool[k]);
  grips_.resize(rows_.size());
  m_tmpSolverNonContactConstraintPool.resizeNoInitialize(0);
}

void RowSolver::apply(btSolverConstraint& row, double impulse) {
  btSolverBody& first = m_tmpSolverBodyPool[row.m_solverBodyIdA];
  btSolverBody& second = m_tmpSolverBodyPool[row.m_solverBodyIdB];
  row.m_appliedImpulse += impulse;
  first.internalApplyImpulse(row.m_contactNormal1 * first.internalGetInvMass(), row.m_angularComponentA, impulse);
  second.internalApplyImpulse(row.m_contactNormal2 * second.internalGetInvMass(), row.m_angularComponentB, impulse);
}

void RowSolver::decouple(btSolverConstraint& row, const btSolverConstraint& lock) const {
  if (row.m_jacDiagABInv == 0.0) return;
  const double first = m_tmpSolverBodyPool[row.m_solverBodyIdA].m_invMass.x();
  const double second = m_tmpSolverBodyPool[row.m_solverBodyIdB].m_invMass.x();
  const auto coupling = [&](const btSolverConstraint& other) {
    return row.m_contactNormal1.dot(other.m_contactNormal1) * first +
           row.m_relpos1CrossNormal.dot(other.m_angularComponentA) +
           row.m_contactNormal2.dot(other.m_contactNormal2) * second +
           row.m_relpos2CrossNormal.dot(other.m_angularComponentB);
  };
  const double shared = coupling(lock);
  const double share = shared * lock.m_jacDiagABInv;
  const double speed = row.m_rhs / row.m_jacDiagABInv - shared * lock.m_rhs;
  for (const auto part : {&btSolverConstraint::m_contactNormal1, &btSolverConstraint::m_contactNormal2,
                          &btSolverConstraint::m_relpos1CrossNormal, &btSolverConstraint::m_relpos2CrossNormal,
                          &btSolverConstraint::m_angularComponentA, &btSolverConstraint::m_angularComponentB})
    row.*part -= lock.*part * share;
  // A walker cannot turn, so some rows of its joint have nothing left to move.
  const double inverse_mass = coupling(row);
  row.m_jacDiagABInv = inverse_mass * row.m_jacDiagABInv > 1e-14 ? 1.0 / inverse_mass : 0.0;
  row.m_rhs = speed * row.m_jacDiagABInv;
}

int RowSolver::add(const Row& row, const Grip& grip) {
  btRigidBody& first = add(row.first);
  btRigidBody& second = add(row.second);
  const int first_id = getOrInitSolverBody(first, info_.m_timeStep);
  const int second_id = getOrInitSolverBody(second, info_.m_timeStep);
  static thread_local btManifoldPoint unused;
  btSolverConstraint& made = rows_.emplace_back();
  if (row.turns) {
    // Bullet's torsional row turns the second body about its axis.
    setupTorsionalFrictionConstraint(made, to_bullet(-row.axis), first_id, second_id, unused, 0.0, {}, {}, &first,
                                     &second, 1.0, row.speed);
  } else {
    setupFrictionConstraint(made, to_bullet(row.axis), first_id, second_id, unused, to_bullet(row.arm),
                            to_bullet(row.other_arm), &first, &second, 1.0, info_, row.speed);
  }
  // A row that can move nothing has an infinite mass.
  if (!std::isfinite(made.m_jacDiagABInv)) made.m_jacDiagABInv = made.m_rhs = 0.0;
  for (const btSolverConstraint& lock : std::span(rows_).subspan(row.locks.first, row.locks.second))
    decouple(made, lock);
  const double softness = row.softness * mass_unit_;
  const double share = 1.0 / (1.0 + softness * made.m_jacDiagABInv);
  made.m_jacDiagABInv *= share;
  made.m_rhs *= share;
  made.m_cfm = softness * made.m_jacDiagABInv;
  made.m_rhsPenetration = 0.0;
  made.m_lowerLimit = row.impulses.low / mass_unit_;
  made.m_upperLimit = row.impulses.high / mass_unit_;
  if (row.start != 0.0) apply(made, row.start / mass_unit_);
  grips_.push_back(grip);
  grips_.back().bias /= mass_unit_;
  return static_cast<int>(rows_.size()) - 1;
}

void RowSolver::adjust(int row, int first_row, double start, const glm::dvec3& first_shift,
                       const glm::dvec3& second_shift) {
  btSolverConstraint& own = rows_[row];
  const double shift =
      own.m_contactNormal1.dot(to_bullet(first_shift)) + own.m_contactNormal2.dot(to_bullet(second_shift));
  own.m_rhs -= shift / info_.m_timeStep * own.m_jacDiagABInv;
  for (int lock = first_row; lock < row; ++lock) decouple(own, rows_[lock]);
  if (own.m_jacDiagABInv != 0.0) apply(own, start / mass_unit_);
}

void RowSolver::push_apart(int row, double separation) {
  const double depth = -separation - slop;
  penetrates_ = penetrates_ || depth > 1e-5;
  contact_rows_.push_back(row);
  // A contact that is clear takes part too, so that resolving one penetration makes no other.
  rows_[row].m_rhsPenetration =
      (depth > 0.0 ? depth * depenetration_share : depth - 1e-12) / info_.m_timeStep * rows_[row].m_jacDiagABInv;
}

double RowSolver::sweep(int limit) {
  double residual = HUGE_VAL;
  for (int iteration = 0; iteration < limit && residual > settled_speed; ++iteration) {
    residual = 0.0;
    for (std::size_t k = 0; k < rows_.size(); ++k) {
      btSolverConstraint& row = rows_[k];
      if (grips_[k].load >= 0) {
        const Range limits = grips_[k].limits([&](int other) { return rows_[other].m_appliedImpulse; });
        std::tie(row.m_lowerLimit, row.m_upperLimit) = std::pair(limits.low, limits.high);
      }
      if (row.m_jacDiagABInv == 0.0 ||
          (row.m_appliedImpulse == 0.0 && row.m_lowerLimit == 0.0 && row.m_upperLimit == 0.0))
        continue;
      const double change = resolveSingleConstraintRowGeneric(m_tmpSolverBodyPool[row.m_solverBodyIdA],
                                                              m_tmpSolverBodyPool[row.m_solverBodyIdB], row);
      residual = std::max(residual, std::abs(change));
    }
  }
  return residual;
}

bool RowSolver::solve_directly() {
  // What scales a body's velocities so that its mass matrix is the identity, by its index among Bullet's solver bodies.
  struct Scale {
    int index = -1;
    double linear = 0.0;
    glm::dmat3 angular{0.0};
  };
  std::vector<Scale> scales(m_tmpSolverBodyPool.size());
  int count = 0;
  direct_.mass = 0.0;
  for (const RigidBody* rigid_body : rigid_bodies_) {
    if (!island_->moves(rigid_body)) continue;
    const btRigidBody& body = body_pool_[rigid_body->solver_index];
    const glm::dmat3 axes = glm::mat3_cast(rigid_body->motion().rotation * rigid_body->own_from_principal);
    const glm::dvec3 roots = glm::sqrt(from_bullet(body.getInvInertiaDiagLocal()));
    scales[body.getCompanionId()] = {
        count++, std::sqrt(body.getInvMass()), {axes[0] * roots.x, axes[1] * roots.y, axes[2] * roots.z}};
    direct_.mass += body.getMass();
  }
  std::vector<std::array<int, 2>> pairs;
  for (const btSolverConstraint& row : rows_) {
    const std::array pair{scales[row.m_solverBodyIdA].index, scales[row.m_solverBodyIdB].index};
    if (pair[0] >= 0 && pair[1] >= 0 && (pairs.empty() || pair != pairs.back())) pairs.push_back(pair);
  }
  if (!direct_.start(count, pairs)) return false;
  direct_.rows.assign(rows_.size(), {.softness = 1.0, .limits = {-HUGE_VAL, HUGE_VAL}});
  for (std::size_t k = 0; k < rows_.size(); ++k) {
    const btSolverConstraint& row = rows_[k];
    if (row.m_jacDiagABInv == 0.0) continue;
    const auto jacobian = [](const Scale& scale, const btVector3& linear, const btVector3& angular) {
      const glm::dvec3 push = from_bullet(linear) * scale.linear;
      const glm::dvec3 turn = from_bullet(angular) * scale.angular;
      return InteriorPointSolver::Jacobian{push.x, push.y, push.z, turn.x, turn.y, turn.z};
    };
    const Scale& first = scales[row.m_solverBodyIdA];
    const Scale& second = scales[row.m_solverBodyIdB];
    direct_.rows[k] = {{first.index, second.index},
                       {jacobian(first, row.m_contactNormal1, row.m_relpos1CrossNormal),
                        jacobian(second, row.m_contactNormal2, row.m_relpos2CrossNormal)},
                       row.m_rhs / row.m_jacDiagABInv,
                       row.m_cfm / row.m_jacDiagABInv,
                       1.0 / row.m_jacDiagABInv,
                       {row.m_lowerLimit, row.m_upperLimit},
                       row.m_appliedImpulse};
  }
  const auto update_limits = [&] {
    for (std::size_t k = 0; k < rows_.size(); ++k) {
      if (grips_[k].load >= 0 && rows_[k].m_jacDiagABInv != 0.0)
        direct_.rows[k].limits = grips_[k].limits([&](int row) { return direct_.rows[row].impulse; });
    }
  };
  if (!direct_.solve(update_limits)) return false;
  for (std::size_t k = 0; k < rows_.size(); ++k) {
    if (rows_[k].m_jacDiagABInv != 0.0) apply(rows_[k], direct_.rows[k].impulse - rows_[k].m_appliedImpulse);
  }
  return true;
}

void RowSolver::solve() {
  const auto count =
      std::ranges::count_if(rigid_bodies_, [&](const RigidBody* rigid_body) { return island_->moves(rigid_body); });
  // A small residual proves little in a tall stack, which leans by a little in each step.
  const bool is_settled = sweep(first_sweeps) <= settled_speed && count < 6;
  if (!is_settled && (count == 1 || !solve_directly()))
    sweep(std::max(count == 1 ? 0 : row_budget / static_cast<int>(rows_.size()), first_sweeps));
  for (int iteration = 0; penetrates_ && iteration < first_sweeps; ++iteration) {
    double residual = 0.0;
    for (const int index : contact_rows_) {
      const btSolverConstraint& row = rows_[index];
      residual =
          std::max(residual, std::abs(resolveSplitPenetrationImpulse(m_tmpSolverBodyPool[row.m_solverBodyIdA],
                                                                     m_tmpSolverBodyPool[row.m_solverBodyIdB], row)));
    }
    if (residual < 50 * settled_speed) break;
  }
  solveGroupCacheFriendlyFinish(bodies_.data(), static_cast<int>(bodies_.size()), info_);

  for (RigidBody* rigid_body : rigid_bodies_) {
    const btRigidBody& body = body_pool_[std::exchange(rigid_body->solver_index, -1)];
    if (!island_->moves(rigid_body)) continue;
    Motion& motion = rigid_body->motion();
    motion.velocity = clamp_length(from_bullet(body.getLinearVelocity()), Object::max_speed);
    motion.spin = clamp_length(from_bullet(body.getAngularVelocity()), Object::max_spin);
    rigid_body->travel = motion.velocity * info_.m_timeStep;
    if (!penetrates_) continue;
    const btTransform& pushed = body.getWorldTransform();
    rigid_body->position_correction =
        clamp_length(from_bullet(pushed.getOrigin()) - origin_of(*rigid_body), ColliderShape::max_size);
    rigid_body->rotation_correction = clamp_length(rotation_vector(from_bullet(pushed.getRotation())), 1.0);
  }
}

}  // namespace stillpoint::engine::physics
