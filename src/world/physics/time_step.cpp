#include "world/physics/time_step.h"

#include <algorithm>

#include "world/physics/character_controller.h"
#include "world/physics/ground_contacts.h"
#include "world/physics/ground_friction.h"
#include "world/physics/integrator.h"
#include "world/physics/links.h"
#include "world/physics/wheels.h"

namespace stillpoint::engine::physics {
namespace {

/// One step of the simulation. It integrates velocities, finds contacts, solves each island, integrates positions, and
/// puts resting rigid bodies to sleep.
class Step {
 public:
  Step(PhysicsState& state, WorldTime until)
      : state_(state),
        ephemeris_(state.world.ephemeris()),
        until_(until),
        seconds_(seconds_of(until - ephemeris_.time)) {}

  void run() {
    const double start = state_.now();
    change_frames(state_, seconds_);
    for (std::size_t order = 0; RigidBody * rigid_body : state_.awake) rigid_body->order = order++;
    // The list grows during the loop, as contacts wake sleeping rigid bodies.
    for (std::size_t next = 0; next < state_.awake.size();) {
      predict_newcomers();
      RigidBody& rigid_body = *state_.awake[next++];
      const double before = state_.now();
      collide(rigid_body);
      rigid_body.cost = state_.now() - before;
    }
    push_by_players(state_, constraints_.manifolds, until_, seconds_);
    solve_islands(state_, constraints_, until_, seconds_);
    for (const WheelContact& wheel : constraints_.wheels) finish_wheel_contact(wheel);
    move_rigid_bodies(state_, until_, seconds_);
    state_.world.time = until_;
    break_joints();
    update_passengers();
    if (state_.clock != nullptr) record_costs(state_.now() - start);
    update_sleep(state_, seconds_);
    state_.contact_cache.end_step(until_, [this](const ObjectId& id) {
      const RigidBody* const rigid_body = state_.rigid_bodies.find(id);
      return id.is_scatter() || (rigid_body != nullptr && !rigid_body->awake);
    });
  }

 private:
  /// Sets the velocity and travel that each rigid body that has woken since the last call would have without contacts.
  void predict_newcomers() {
    const std::span newcomers = std::span(state_.awake).subspan(predicted_);
    predicted_ = state_.awake.size();
    if (newcomers.empty()) return;
    for (RigidBody* rigid_body : newcomers) reset(*rigid_body);
    sample_water(ephemeris_.bodies, newcomers);
    for (RigidBody* rigid_body : newcomers) {
      if (rigid_body->is(Mobility::dynamic)) accelerate(*rigid_body);
      if (rigid_body->is(Mobility::kinematic) && !rigid_body->is_attached()) steer_to_target(*rigid_body, seconds_);
      if (rigid_body->is(Mobility::flyer)) steer_flyer(ephemeris_, *rigid_body, seconds_);
    }
    // Walkers come later, because they use the new velocities of the objects that they stand on.
    for (RigidBody* rigid_body : newcomers) {
      if (!rigid_body->is(Mobility::walker)) continue;
      RigidBody* const support = rigid_body->support ? state_.rigid_bodies.find(rigid_body->support) : nullptr;
      if (support != nullptr && support->frame() != rigid_body->frame()) rigid_body->ground_state = Footing::none;
      steer_walker(ephemeris_, *rigid_body, support, seconds_);
    }
    for (RigidBody* rigid_body : newcomers) {
      const glm::dvec3 velocity = rigid_body->is_attached() ? rigid_body->root->velocity_at(rigid_body->arm_to({}))
                                                            : rigid_body->motion().velocity;
      rigid_body->travel = rigid_body->predicted_travel = velocity * seconds_;
      rigid_body->force = rigid_body->torque = glm::dvec3(0.0);
      state_.broad_phase.update(*rigid_body, rigid_body->travel);
    }
    update_scatter_colliders(state_, newcomers);
  }

  void reset(RigidBody& rigid_body) const {
    rigid_body.acceleration = rigid_body.flight_correction = rigid_body.position_correction = glm::dvec3(0.0);
    rigid_body.rotation_correction = rigid_body.moved = glm::dvec3(0.0);
    rigid_body.turned = no_rotation;
    rigid_body.on_ground = rigid_body.searched = rigid_body.can_sleep = false;
    rigid_body.low =
        rigid_body.frame().spinning && ephemeris_.is_low(rigid_body.motion(), rigid_body.frame(), 2.0 * seconds_);
    if (!rigid_body.is_pushable() || !rigid_body.frame().spinning) return;
    const Shape& shape = ephemeris_.bodies[rigid_body.frame().body].ground.shape();
    rigid_body.location = shape.locate(rigid_body.point());
    rigid_body.zenith = shape.up(rigid_body.location.site);
  }

  void accelerate(RigidBody& rigid_body) const {
    const Fluids fluids(ephemeris_, rigid_body);
    if (rigid_body.object->vehicle) apply_vehicle_forces(ephemeris_, rigid_body, fluids, seconds_);
    integrate_velocity(ephemeris_, rigid_body, seconds_);
    apply_fluids(ephemeris_, rigid_body, fluids, seconds_);
  }

  Collider& collider_under(const RigidBody& rigid_body) { return state_.colliders[rigid_body.frame().body]; }

  /// Returns the share of a rigid body's travel after which it has sunk some way into the ground.
  double share_before_ground(const RigidBody& rigid_body) {
    if (!rigid_body.frame().spinning || !needs_sweep(rigid_body, rigid_body.travel)) return 1.0;
    const std::optional<SweepHit> hit =
        sweep_against_ground(collider_under(rigid_body), rigid_body, {}, rigid_body.travel, 0.7);
    return hit ? hit->distance / glm::length(rigid_body.travel) : 1.0;
  }

  /// Returns whether a rigid body is the one of a pair to look for their contacts. If it can be, that is the passenger
  /// or the smaller one, because it is the one that slides over the seams between its neighbors.
  [[nodiscard]] bool takes_pair(const RigidBody& own, const RigidBody& other) const {
    if (!own.responds()) return other.responds() && !other.awake;
    if (!other.responds() || !other.awake || other.order >= predicted_) return true;
    const auto rank = [](const RigidBody& rigid_body) {
      return std::tuple(-rigid_body.depth, rigid_body.reach, rigid_body.order);
    };
    if (other.order > own.order) return rank(own) < rank(other);
    return !other.searched || (own.order < other.awake_count && rank(own) < rank(other));
  }

  /// Finds all contacts of a rigid body that have not been found from the other side, and wakes what it touches.
  void collide(RigidBody& rigid_body) {
    const bool is_complete = state_.broad_phase.find_nearby(rigid_body);
    NarrowPhase& narrow_phase = state_.narrow_phase;
    narrow_phase.start(rigid_body, seconds_);
    for (RigidBody* other : rigid_body.nearby) {
      if (rigid_body.object->filter.trigger || other->object->filter.trigger) {
        test_trigger(rigid_body, *other);
      } else if (takes_pair(rigid_body, *other)) {
        // A passenger does not disturb what carries it.
        if (narrow_phase.add(*other) && other->responds() && other->depth >= rigid_body.depth) state_.wake(*other);
      }
    }
    rigid_body.searched = is_complete;
    rigid_body.awake_count = predicted_;
    for (JointLink* joint : rigid_body.joints) add_joint(rigid_body, *joint);
    if (!rigid_body.responds()) return;

    std::vector<ContactPoint> on_ground;
    double share = 1.0;
    if (rigid_body.frame().spinning && !rigid_body.root->is(Mobility::walker)) {
      const bool flies = rigid_body.is(Mobility::flyer);
      share = flies ? 1.0 : share_before_ground(rigid_body);
      on_ground = ground_contacts(collider_under(rigid_body), rigid_body, rigid_body.travel * (flies ? 0.0 : share),
                                  speculative_margin + turning_margin(rigid_body, seconds_));
    }
    narrow_phase.add_scatter();
    std::vector<ContactManifold>& manifolds = constraints_.manifolds;
    const auto first = std::ssize(manifolds);
    narrow_phase.finish(on_ground, manifolds);
    const auto is_behind_ground = [&](const ContactManifold& manifold) {
      const double impact = manifold.contacts.front().time_of_impact;
      RigidBody* const other = manifold.first == rigid_body.root ? manifold.second : manifold.first;
      return impact > share || (impact > 0.0 && other != nullptr && other->awake && other->is(Mobility::dynamic) &&
                                impact > share_before_ground(*other));
    };
    manifolds.erase(std::remove_if(manifolds.begin() + first, manifolds.end(), is_behind_ground), manifolds.end());
    if (!on_ground.empty()) {
      rigid_body.root->on_ground = true;
      ContactManifold& manifold = manifolds.emplace_back(make_manifold(rigid_body, nullptr));
      manifold.contacts = std::move(on_ground);
      manifold.friction *= ground_friction_factor(state_.world.bodies[rigid_body.frame().body].ground, rigid_body);
    }
    if (rigid_body.is(Mobility::dynamic) && !rigid_body.tires.empty()) add_wheels(rigid_body);
  }

  void test_trigger(RigidBody& rigid_body, RigidBody& other) {
    const bool is_trigger = rigid_body.object->filter.trigger;
    const Object& visitor = *(is_trigger ? other : rigid_body).object;
    if (visitor.filter.trigger || visitor.mobility == Mobility::fixed || (other.awake && other.searched)) return;
    if (state_.narrow_phase.passes_through(other))
      state_.contact_cache.record({true,
                                   until_,
                                   visitor.id,
                                   is_trigger ? rigid_body.id() : other.id(),
                                   visitor.frame,
                                   visitor.motion.position,
                                   {},
                                   0.0,
                                   true});
  }

  /// A joint is added by its second rigid body, or by its first if the second does not move.
  void add_joint(const RigidBody& rigid_body, JointLink& joint) {
    const RigidBody* const adder = joint.second->root->is_pushable() ? joint.second : joint.first;
    if (adder == &rigid_body && adder->root->is_pushable() && joint.first->root != joint.second->root &&
        joint.first->frame() == joint.second->frame())
      constraints_.joints.push_back(&joint);
  }

  void add_wheels(RigidBody& vehicle) {
    const bool near_ground = vehicle.low && !vehicle.stays_clear_of_ground(vehicle.travel);
    const std::size_t first = constraints_.wheels.size();
    find_wheel_contacts(near_ground ? &ephemeris_.bodies[vehicle.frame().body].ground : nullptr, vehicle,
                        constraints_.wheels);
    for (const WheelContact& wheel : std::span(constraints_.wheels).subspan(first)) {
      if (wheel.second != nullptr && wheel.second->is_pushable() && wheel.second->depth == vehicle.depth)
        state_.wake(*wheel.second);
    }
  }

  void finish_wheel_contact(const WheelContact& wheel) {
    finish_wheel(wheel, seconds_);
    const Object& vehicle = *wheel.first->object;
    if (const double load = vehicle.wheels[wheel.wheel].load; load > 0.0) {
      state_.contact_cache.record({true, until_, vehicle.id, wheel.second_id, vehicle.frame,
                                   vehicle.motion.position + (wheel.first->center_offset() + wheel.arm), wheel.normal,
                                   load * seconds_});
    }
  }

  /// The phases that work in batches cannot be timed for each rigid body. Their time is mostly that of searching the
  /// ground and the scatter, so it is shared out by the area that each rigid body sweeps.
  void record_costs(double total) {
    const auto area = [](const RigidBody& own) {
      return own.is_pushable() ? (own.reach + 1.0) * (own.reach + std::min(30.0 * glm::length(own.travel), 200.0))
                               : 0.0;
    };
    double whole_area = 1e-9;
    for (const RigidBody* rigid_body : state_.awake) {
      total -= rigid_body->cost;
      whole_area += area(*rigid_body);
    }
    for (RigidBody* rigid_body : state_.awake) {
      const double cost = std::exchange(rigid_body->cost, 0.0) + total * area(*rigid_body) / whole_area;
      if (rigid_body->root->is_pushable()) state_.costs.emplace_back(rigid_body->root->id(), cost);
    }
  }

  void break_joints() {
    for (const JointLink* link : constraints_.joints) {
      const stillpoint::Joint& settings = link->joint().settings;
      if (link->force <= settings.break_force.value_or(HUGE_VAL) &&
          link->torque <= settings.break_torque.value_or(HUGE_VAL))
        continue;
      remove_joint(state_, state_.broken_joints.emplace_back(link->second->id(), link->number));
    }
  }

  void update_passengers() {
    const auto board = [&](const auto& link) {
      if (link.second == nullptr) return;
      try_boarding(state_, *link.first, state_.rigid_bodies.at(link.second_id));
      try_boarding(state_, *link.second, *link.first);
    };
    std::ranges::for_each(constraints_.manifolds, board);
    std::ranges::for_each(constraints_.wheels, board);
    // The list may grow during the loop.
    for (std::size_t next = 0; next < state_.awake.size();) {
      RigidBody& rigid_body = *state_.awake[next++];
      if (RigidBody* const support = rigid_body.support ? state_.rigid_bodies.find(rigid_body.support) : nullptr)
        try_boarding(state_, rigid_body, *support);
      if (rigid_body.is_passenger()) update_passenger(state_, rigid_body);
    }
  }

  PhysicsState& state_;
  Ephemeris ephemeris_;
  WorldTime until_;
  double seconds_;
  Constraints constraints_;
  std::size_t predicted_ = 0;  ///< The number of awake rigid bodies whose velocities are integrated.
};

}  // namespace

void take_step(PhysicsState& state, WorldTime until) { Step(state, until).run(); }

}  // namespace stillpoint::engine::physics
