#include "world/physics/time_step.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "world/physics/character_controller.h"
#include "world/physics/ground_contacts.h"
#include "world/physics/integrator.h"
#include "world/physics/narrow_phase.h"

namespace stillpoint::engine::physics {
namespace {

/// A supported rigid body sleeps once it has moved less than this many meters in `sleep_seconds`.
constexpr double sleep_distance = 0.004;
/// A flyer stays this many meters from the collider, which is more than the collider's error.
constexpr double flyer_standoff = 0.03;

/// One step of the simulation. It integrates velocities, finds contacts, solves each island, integrates positions with
/// continuous collision detection against the ground, and puts resting rigid bodies to sleep.
class Step {
 public:
  Step(PhysicsState& state, WorldTime until)
      : state_(state),
        objects_(state.world.objects),
        ephemeris_(state.world.ephemeris()),
        until_(until),
        seconds_(seconds_of(until - ephemeris_.time)) {}

  void run() {
    std::vector<RigidBody*>& awake = state_.awake;
    change_frames(state_, seconds_);
    // Walkers come last, because they use the new velocities of the objects that they stand on.
    for (const bool walkers : {false, true}) {
      for (RigidBody* rigid_body : awake) {
        if (rigid_body->is(Mobility::walker) == walkers) predict(*rigid_body);
      }
    }
    update_scatter_colliders(state_, awake);
    // The list grows during the loop, as contacts wake sleeping rigid bodies.
    for (std::size_t next = 0; next < awake.size();) collide(*awake[next++]);
    solve_islands(state_, manifolds_, until_, seconds_);
    // The second pass handles rigid bodies that run into one that the first pass stopped.
    for (int round = 0; round < 2; ++round) {
      for (RigidBody* rigid_body : awake) clip_travel(*rigid_body);
    }
    for (RigidBody* rigid_body : awake) {
      if (!rigid_body->is(Mobility::walker)) move(*rigid_body);
    }
    move_walkers();
    depenetrate_from_ground(state_, awake);
    state_.world.time = until_;
    update_sleep();
    state_.contact_cache.end_step(until_, [this](const ObjectId& id) {
      const auto found = state_.rigid_bodies.find(id);
      return id.is_scatter() || (found != state_.rigid_bodies.end() && !found->second.awake);
    });
  }

 private:
  Collider& collider_under(const RigidBody& rigid_body) { return state_.colliders[rigid_body.frame().body]; }
  static double standoff_of(const RigidBody& rigid_body) {
    return rigid_body.is(Mobility::flyer) ? flyer_standoff : 0.0;
  }

  /// Sets the velocity and travel that a rigid body would have without contacts, and finds its contacts with the
  /// ground.
  void predict(RigidBody& rigid_body) {
    rigid_body.start_velocity = rigid_body.motion().velocity;
    rigid_body.acceleration = rigid_body.flight_correction = rigid_body.position_correction =
        rigid_body.rotation_correction = glm::dvec3(0.0);
    if (rigid_body.is(Mobility::dynamic)) integrate_velocity(ephemeris_, rigid_body, seconds_);
    if (rigid_body.is(Mobility::kinematic)) steer_to_target(rigid_body, seconds_);
    if (rigid_body.is(Mobility::flyer)) steer_flyer(ephemeris_, rigid_body, seconds_);
    if (rigid_body.is(Mobility::walker)) {
      const Object* const support = support_of(objects_, rigid_body);
      if (support != nullptr && support->frame != rigid_body.frame()) rigid_body.ground_state = Footing::none;
      steer_walker(ephemeris_, rigid_body, support, seconds_);
    }
    rigid_body.travel = rigid_body.predicted_travel = rigid_body.motion().velocity * seconds_;
    rigid_body.on_ground = rigid_body.in_active_island = rigid_body.supported = rigid_body.can_sleep = false;
    if (!rigid_body.frame().spinning || !(rigid_body.is(Mobility::dynamic) || rigid_body.is(Mobility::flyer))) return;
    ContactManifold manifold{&rigid_body, nullptr,
                             ground_contacts(collider_under(rigid_body), rigid_body, standoff_of(rigid_body))};
    rigid_body.on_ground = !manifold.contacts.empty();
    if (rigid_body.on_ground) manifolds_.push_back(std::move(manifold));
  }

  /// Finds a rigid body's contacts with each neighbor that it has not been tested against, and wakes those that it
  /// hits.
  void collide(RigidBody& rigid_body) {
    const Object& object = *rigid_body.object;
    // If two rigid bodies can collide in this step, the faster one has the other within twice its own travel.
    for (RigidBody* neighbor :
         state_.neighbors(rigid_body, 2.0 * glm::length(rigid_body.travel) + speculative_margin)) {
      RigidBody& other = *neighbor;
      const ObjectId& id = other.id();
      if (!object.is_pushable() && !other.is_pushable()) continue;
      if (other.awake && !tested_.insert(std::minmax(id, object.id)).second) continue;
      const bool is_first = object.is_pushable() && (!other.is_pushable() || object.id < id);
      ContactManifold manifold{is_first ? &rigid_body : &other, is_first ? &other : &rigid_body};
      manifold.contacts =
          find_contacts(*manifold.first, *manifold.second,
                        (manifold.first->motion().velocity - manifold.second->motion().velocity) * seconds_);
      adjust_walker_contacts(*manifold.first, *manifold.second, true, manifold.contacts);
      adjust_walker_contacts(*manifold.second, *manifold.first, false, manifold.contacts);
      if (manifold.contacts.empty()) continue;
      const double impact = manifold.contacts.front().time_of_impact;
      if (impact > 0.0 && (hits_ground_before(rigid_body, impact) || hits_ground_before(other, impact))) continue;
      manifolds_.push_back(std::move(manifold));
      if (other.awake || !other.is_pushable()) continue;
      tested_.insert(std::minmax(id, object.id));
      state_.wake(other);
      predict(other);
      update_scatter_colliders(state_, std::array{&other});
    }
  }

  bool hits_ground_before(const RigidBody& rigid_body, double fraction) {
    if (!rigid_body.awake || !rigid_body.is(Mobility::dynamic) || !rigid_body.frame().spinning) return false;
    return sweep_against_ground(collider_under(rigid_body), rigid_body, rigid_body.point(),
                                rigid_body.travel * fraction)
        .has_value();
  }

  /// Contacts were found for the velocities before the solver. If the solver has deflected a rigid body, this stops its
  /// travel at the first object in the new direction, which it then collides with in the next step.
  void clip_travel(RigidBody& rigid_body) {
    if (glm::distance(rigid_body.travel, rigid_body.predicted_travel) < rigid_body.solid.inner_radius() / 2) return;
    for (const RigidBody* other : state_.neighbors(rigid_body, glm::length(rigid_body.travel) + speculative_margin)) {
      const glm::dvec3 relative = rigid_body.travel - (other->awake ? other->travel : glm::dvec3(0.0));
      const std::vector<ContactPoint> contacts = find_contacts(rigid_body, *other, relative);
      if (contacts.empty()) continue;
      const ContactPoint& contact = contacts.front();
      const double excess = std::min(-glm::dot(relative, contact.normal) - std::max(contact.separation, 0.0),
                                     -glm::dot(rigid_body.travel, contact.normal));
      if (excess > rigid_body.solid.inner_radius() / 2) rigid_body.travel += contact.normal * excess;
    }
  }

  /// Returns the full displacement. A supported rigid body gets no flight correction, which would lift it off its
  /// support.
  static glm::dvec3 full_travel(const RigidBody& rigid_body) {
    return rigid_body.supported ? rigid_body.travel : rigid_body.travel + rigid_body.flight_correction;
  }

  void move(RigidBody& rigid_body) {
    Motion& motion = rigid_body.motion();
    glm::dvec3 moved = rigid_body.position_correction;
    glm::dvec3 left = full_travel(rigid_body);
    double fraction = 1.0;
    const bool sweeps_ground = rigid_body.is_pushable() && rigid_body.frame().spinning;
    // A flyer slides along the ground. Any other rigid body stops at the impact, which the next step's solver resolves.
    for (int round = rigid_body.is(Mobility::flyer) ? 4 : 1; round > 0; --round) {
      const auto stop =
          sweeps_ground ? sweep_against_ground(collider_under(rigid_body), rigid_body, rigid_body.point() + moved, left)
                        : std::nullopt;
      fraction = stop ? std::max(stop->distance - standoff_of(rigid_body), 0.0) / glm::length(left) : 1.0;
      moved += left * fraction;
      if (!stop) break;
      left = (left - stop->normal * glm::dot(left, stop->normal)) * (1.0 - fraction);
    }
    if (!rigid_body.supported) motion.velocity -= rigid_body.acceleration * (seconds_ * (1.0 - fraction));
    state_.move_by(rigid_body, moved);
    integrate_rotation(ephemeris_, rigid_body, rigid_body.is(Mobility::dynamic) ? seconds_ * fraction : seconds_);
    motion.velocity = clamp_length(motion.velocity, Object::max_speed);
    motion.spin = clamp_length(motion.spin, Object::max_spin);
    motion.rotation = rotation_by(rigid_body.rotation_correction) * motion.rotation;
  }

  void move_walkers() {
    struct Before {
      RigidBody* walker;
      bool standing;
      glm::dvec3 velocity;
    };
    std::vector<Before> befores;
    for (RigidBody* rigid_body : state_.awake) {
      if (!rigid_body->is(Mobility::walker)) continue;
      rigid_body->travel = full_travel(*rigid_body) + rigid_body->position_correction;
      befores.push_back({rigid_body, rigid_body->ground_state == Footing::standing, rigid_body->motion().velocity});
      if (rigid_body->ground_state == Footing::none) rigid_body->support = {};
      if (!rigid_body->frame().spinning) rigid_body->ground_state = Footing::none;
    }
    const auto is_walker = [](const RigidBody& rigid_body) { return rigid_body.is(Mobility::walker); };
    for (const auto& [body, walkers] : group_by_body(state_.awake, is_walker))
      follow_ground(ephemeris_.bodies[body].ground, walkers);
    for (const auto& [walker, standing, velocity] : befores) {
      state_.move_by(*walker, walker->travel);
      const glm::dvec3 up = walker->up();
      if (const double rise = step_onto_objects(objects_, *walker, standing); rise != 0.0)
        state_.move_by(*walker, up * rise);
      if (walker->ground_state == Footing::none) continue;
      const double impulse = glm::dot(walker->motion().velocity - velocity, up) * walker->object->mass;
      state_.contact_cache.record_support(*walker, std::max(impulse, 0.0), until_);
    }
  }

  void update_sleep() {
    std::erase_if(state_.awake, [this](RigidBody* rigid_body) {
      Object& object = *rigid_body->object;
      Motion& motion = object.motion;
      if (rigid_body->is(Mobility::kinematic)) {
        rigid_body->awake = rigid_body->target || motion.velocity != glm::dvec3(0.0) || motion.spin != glm::dvec3(0.0);
      }
      if (rigid_body->is(Mobility::walker)) {
        const Object* const support = support_of(objects_, *rigid_body);
        const bool idle = rigid_body->ground_state == Footing::standing &&
                          (support == nullptr || support->mobility == Mobility::fixed) && object.control.turn == 0.0 &&
                          glm::length(object.control.velocity) == 0.0 && glm::length(motion.velocity) < 1e-9;
        rigid_body->sleep_time = idle ? rigid_body->sleep_time + seconds_ : 0.0;
        rigid_body->awake = rigid_body->sleep_time < sleep_seconds || rigid_body->in_active_island;
      }
      if (rigid_body->is(Mobility::dynamic)) {
        const double turned =
            glm::length(rotation_vector(motion.rotation * glm::conjugate(rigid_body->sleep_rotation)));
        const double moved = glm::distance(motion.position - Position{}, rigid_body->sleep_position - Position{}) +
                             turned * rigid_body->solid.outer_radius();
        rigid_body->sleep_time += seconds_;
        if (!rigid_body->supported || moved > sleep_distance) {
          std::tie(rigid_body->sleep_time, rigid_body->sleep_position, rigid_body->sleep_rotation) =
              std::tuple(0.0, motion.position, motion.rotation);
        }
        rigid_body->awake = !rigid_body->can_sleep;
        if (!rigid_body->awake) motion.velocity = motion.spin = rigid_body->acceleration = glm::dvec3(0.0);
      }
      return !rigid_body->awake;
    });
  }

  PhysicsState& state_;
  Objects& objects_;
  Ephemeris ephemeris_;
  WorldTime until_;
  double seconds_;
  std::vector<ContactManifold> manifolds_;
  std::set<std::pair<ObjectId, ObjectId>> tested_;
};

}  // namespace

void take_step(PhysicsState& state, WorldTime until) { Step(state, until).run(); }

}  // namespace stillpoint::engine::physics
