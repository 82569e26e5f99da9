#include <algorithm>
#include <set>
#include <tuple>

#include "world/physics/burial.h"
#include "world/physics/flight.h"
#include "world/physics/frame_change.h"
#include "world/physics/ground_contacts.h"
#include "world/physics/pair_contacts.h"
#include "world/physics/physics_state.h"
#include "world/physics/props.h"
#include "world/physics/walker.h"

namespace stillpoint::engine::physics {
namespace {

/// What has moved less than this in a second, on something that holds it, sleeps.
constexpr double still_distance = 0.004;
constexpr double sleep_seconds = 1.0;
/// What strikes the ground faster than this digs in, and stops dead.
constexpr double dig_speed = 100.0;
/// A flyer keeps this far off the collider, which is more than the collider is off the ground.
constexpr double flyer_standoff = 0.03;

class Step {
 public:
  Step(PhysicsState& stage, WorldTime until)
      : stage_(stage),
        objects_(stage.world.objects),
        heavens_(stage.world.ephemeris()),
        until_(until),
        seconds_(seconds_of(until - heavens_.time)) {}

  void run() {
    std::vector<RigidBody*>& awake = stage_.awake;
    change_frames(stage_, seconds_);
    // Walkers go by the velocities of what they stand on.
    for (const bool walkers : {false, true}) {
      for (RigidBody* actor : awake) {
        if (actor->is(Mobility::walker) == walkers) predict(*actor);
      }
    }
    stock_props(stage_, awake);
    // The list grows as sleepers are touched.
    for (std::size_t next = 0; next < awake.size();) meet(*awake[next++]);
    solve_islands();
    // Twice, for what runs into one that has been stopped.
    for (int round = 0; round < 2; ++round) {
      for (RigidBody* actor : awake) stop_short(*actor);
    }
    for (RigidBody* actor : awake) {
      if (!actor->is(Mobility::walker)) move(*actor);
    }
    move_walkers();
    lift_buried(stage_, awake);
    stage_.world.time = until_;
    rest();
    stage_.log.close(until_, [this](const ObjectId& id) {
      const auto found = stage_.actors.find(id);
      return id.is_scatter() || (found != stage_.actors.end() && !found->second.awake);
    });
  }

 private:
  void predict(RigidBody& actor) {
    actor.start_velocity = actor.motion().velocity;
    actor.acceleration = actor.curve = actor.push = actor.turn_push = glm::dvec3(0.0);
    if (actor.is(Mobility::dynamic)) fly(heavens_, actor, seconds_);
    if (actor.is(Mobility::kinematic)) head_for_goal(actor, seconds_);
    if (actor.is(Mobility::flyer)) steer_flyer(heavens_, actor, seconds_);
    if (actor.is(Mobility::walker)) {
      const Object* const support = support_of(objects_, actor);
      if (support != nullptr && support->frame != actor.object->frame) actor.footing = Footing::none;
      steer_walker(heavens_, actor, support, seconds_);
    }
    actor.travel = actor.planned = actor.motion().velocity * seconds_;
    actor.on_ground = actor.in_contact = actor.anchored = actor.restful = false;
    meet_ground(actor);
  }

  void meet_ground(RigidBody& actor) {
    const Object& object = *actor.object;
    if (object.frame.spinning && (actor.is(Mobility::dynamic) || actor.is(Mobility::flyer))) {
      const double standoff = actor.is(Mobility::flyer) ? flyer_standoff : 0.0;
      Pair pair{&actor, nullptr, ground_contacts(stage_.collider(object.frame.body), actor, standoff)};
      actor.on_ground = !pair.contacts.empty();
      if (actor.on_ground) pairs_.push_back(std::move(pair));
    }
  }

  /// Finds an actor's contacts with all that has not looked for its own.
  void meet(RigidBody& actor) {
    const Object& object = *actor.object;
    // If two can meet in this step, the faster has the other within twice its own travel.
    for (RigidBody* neighbor : stage_.near(actor, 2.0 * glm::length(actor.travel) + skin)) {
      RigidBody& other = *neighbor;
      const ObjectId& id = other.object->id;
      if (!object.yields() && !other.object->yields()) continue;
      if (other.awake && !met_.insert(std::minmax(id, object.id)).second) continue;
      const bool leads = object.yields() && (!other.object->yields() || object.id < id);
      Pair pair{leads ? &actor : &other, leads ? &other : &actor};
      pair.contacts = pair_contacts(*pair.first, *pair.second,
                                    (pair.first->motion().velocity - pair.second->motion().velocity) * seconds_);
      fit_contacts(*pair.first, *pair.second, true, pair.contacts);
      fit_contacts(*pair.second, *pair.first, false, pair.contacts);
      if (pair.contacts.empty()) continue;
      const double when = pair.contacts.front().when;
      if (when > 0.0 && (meets_ground_before(actor, when) || meets_ground_before(other, when))) continue;
      pairs_.push_back(std::move(pair));
      if (other.awake || !other.object->yields()) continue;
      met_.insert(std::minmax(id, object.id));
      stage_.wake(other);
      predict(other);
      stock_props(stage_, std::array{&other});
    }
  }

  bool meets_ground_before(const RigidBody& actor, double share) {
    if (!actor.awake || !actor.is(Mobility::dynamic) || !actor.object->frame.spinning) return false;
    return ground_stop(stage_.collider(actor.object->frame.body), actor, actor.point(), actor.travel * share)
        .has_value();
  }

  /// Contacts were found for the velocities before the solver. What it has sent off another way goes no farther than
  /// to the first thing in that way, which it meets in the next step.
  void stop_short(RigidBody& actor) {
    if (glm::distance(actor.travel, actor.planned) < actor.solid.inner_radius() / 2) return;
    for (const RigidBody* other : stage_.near(actor, glm::length(actor.travel) + skin)) {
      const glm::dvec3 relative = actor.travel - (other->awake ? other->travel : glm::dvec3(0.0));
      const std::vector<Contact> contacts = pair_contacts(actor, *other, relative);
      if (contacts.empty()) continue;
      const Contact& contact = contacts.front();
      const double excess = std::min(-glm::dot(relative, contact.normal) - std::max(contact.gap, 0.0),
                                     -glm::dot(actor.travel, contact.normal));
      if (excess > actor.solid.inner_radius() / 2) actor.travel += contact.normal * excess;
    }
  }

  /// An island is all that yields and touches. What does not yield joins none, and may be in several.
  void solve_islands() {
    const std::vector<RigidBody*>& awake = stage_.awake;
    std::vector<int> parents(awake.size());
    for (int k = 0; k < std::ssize(awake); ++k) parents[k] = awake[k]->island = k;
    const auto root = [&](const RigidBody* actor) {
      int index = actor->island;
      while (parents[index] != index) index = parents[index] = parents[parents[index]];
      return index;
    };
    const auto yields = [](const RigidBody* actor) { return actor != nullptr && actor->object->yields(); };
    for (const Pair& pair : pairs_) {
      if (yields(pair.second)) parents[root(pair.first)] = root(pair.second);
    }
    // The solver's last word is the strongest, so a door that closes on a walker goes through it, and not it through
    // the wall.
    std::ranges::stable_partition(
        pairs_, [](const Pair& pair) { return pair.second != nullptr && !pair.second->is(Mobility::fixed); });
    std::map<int, std::vector<Pair*>> islands;
    for (Pair& pair : pairs_) {
      stage_.log.recall(pair);
      islands[root(pair.first)].push_back(&pair);
    }
    for (const auto& [index, island] : islands) {
      stage_.solver.solve(island, seconds_);
      bool anchored = false;
      bool restful = true;
      for (const Pair* pair : island) {
        stage_.log.record(*pair, until_);
        anchored |= !yields(pair->second);
        for (const RigidBody* actor : {pair->first, pair->second}) {
          restful &= actor == nullptr || !actor->awake || actor->still_seconds >= sleep_seconds;
        }
        if (pair->second == nullptr) dig_in(*pair);
      }
      for (const Pair* pair : island) {
        for (RigidBody* actor : {pair->first, pair->second}) {
          if (!yields(actor)) continue;
          actor->anchored = anchored;
          actor->restful = anchored && restful;
          actor->in_contact = !actor->restful;
        }
      }
    }
  }

  static void dig_in(const Pair& pair) {
    RigidBody& actor = *pair.first;
    const auto is_blow = [&](const Contact& contact) {
      return -glm::dot(actor.start_velocity, contact.normal) > dig_speed;
    };
    if (!actor.is(Mobility::dynamic) || std::ranges::none_of(pair.contacts, is_blow)) return;
    actor.travel = actor.motion().velocity = actor.motion().spin = glm::dvec3(0.0);
  }

  /// On an anchor, the velocity at the step's end is the step's: the curve of free flight would lift what rests.
  static glm::dvec3 whole_travel(const RigidBody& actor) {
    return actor.anchored ? actor.travel : actor.travel + actor.curve;
  }

  void move(RigidBody& actor) {
    Motion& motion = actor.motion();
    glm::dvec3 moved = actor.push;
    glm::dvec3 left = whole_travel(actor);
    double share = 1.0;
    // A flyer slides on along the ground. Anything else waits there for the solver, in the next step.
    for (int round = actor.is(Mobility::flyer) ? 4 : 1; round > 0; --round) {
      const bool meets_ground = actor.object->yields() && actor.object->frame.spinning;
      const auto stop = meets_ground
                            ? ground_stop(stage_.collider(actor.object->frame.body), actor, actor.point() + moved, left)
                            : std::nullopt;
      share =
          stop ? std::max(stop->distance - (actor.is(Mobility::flyer) ? flyer_standoff : 0.0), 0.0) / glm::length(left)
               : 1.0;
      moved += left * share;
      if (!stop) break;
      left = (left - stop->normal * glm::dot(left, stop->normal)) * (1.0 - share);
    }
    if (!actor.anchored) motion.velocity -= actor.acceleration * (seconds_ * (1.0 - share));
    stage_.move_by(actor, moved);
    rotate(heavens_, actor, actor.is(Mobility::dynamic) ? seconds_ * share : seconds_);
    motion.velocity = no_longer_than(motion.velocity, Object::max_speed);
    motion.spin = no_longer_than(motion.spin, Object::max_spin);
    motion.rotation = rotation_by(actor.turn_push) * motion.rotation;
  }

  void move_walkers() {
    struct Before {
      RigidBody* walker;
      bool standing;
      glm::dvec3 velocity;
    };
    std::vector<Before> befores;
    for (RigidBody* actor : stage_.awake) {
      if (!actor->is(Mobility::walker)) continue;
      actor->travel = whole_travel(*actor) + actor->push;
      befores.push_back({actor, actor->footing == Footing::standing, actor->motion().velocity});
      if (actor->footing == Footing::none) actor->support = {};
      if (!actor->object->frame.spinning) actor->footing = Footing::none;
    }
    for (const auto& [body, walkers] :
         by_body(stage_.awake, [](const RigidBody& actor) { return actor.is(Mobility::walker); })) {
      follow_ground(heavens_.bodies[body].ground, walkers);
    }
    for (const auto& [walker, standing, velocity] : befores) {
      stage_.move_by(*walker, walker->travel);
      const glm::dvec3 up = walker->motion().rotation * glm::dvec3(0.0, 0.0, 1.0);
      if (const double rise = step_onto_objects(objects_, *walker, standing); rise != 0.0)
        stage_.move_by(*walker, up * rise);
      if (walker->footing == Footing::none) continue;
      const double impulse = glm::dot(walker->motion().velocity - velocity, up) * walker->object->mass;
      stage_.log.record_feet(*walker, std::max(impulse, 0.0), until_);
    }
  }

  void rest() {
    std::erase_if(stage_.awake, [this](RigidBody* actor) {
      Object& object = *actor->object;
      Motion& motion = object.motion;
      if (actor->is(Mobility::kinematic)) {
        actor->awake = actor->goal || motion.velocity != glm::dvec3(0.0) || motion.spin != glm::dvec3(0.0);
      }
      if (actor->is(Mobility::walker)) {
        const Object* const support = support_of(objects_, *actor);
        const bool idle = actor->footing == Footing::standing &&
                          (support == nullptr || support->mobility == Mobility::fixed) && object.control.turn == 0.0 &&
                          glm::length(object.control.velocity) == 0.0 && glm::length(motion.velocity) < 1e-9;
        actor->still_seconds = idle ? actor->still_seconds + seconds_ : 0.0;
        actor->awake = actor->still_seconds < sleep_seconds || actor->in_contact;
      }
      if (actor->is(Mobility::dynamic)) {
        const double turned = glm::length(turn_of(motion.rotation * glm::conjugate(actor->still_rotation)));
        const double moved = glm::distance(motion.position - Position{}, actor->still_position - Position{}) +
                             turned * actor->solid.outer_radius();
        actor->still_seconds += seconds_;
        if (!actor->anchored || moved > still_distance) {
          std::tie(actor->still_seconds, actor->still_position, actor->still_rotation) =
              std::tuple(0.0, motion.position, motion.rotation);
        }
        actor->awake = !actor->restful;
        if (!actor->awake) motion.velocity = motion.spin = actor->acceleration = glm::dvec3(0.0);
      }
      return !actor->awake;
    });
  }

  PhysicsState& stage_;
  Objects& objects_;
  Ephemeris heavens_;
  WorldTime until_;
  double seconds_;
  std::vector<Pair> pairs_;
  std::set<std::pair<ObjectId, ObjectId>> met_;
};

}  // namespace

void take_step(PhysicsState& stage, WorldTime until) { Step(stage, until).run(); }

}  // namespace stillpoint::engine::physics
