#include <algorithm>
#include <set>
#include <tuple>

#include "physics/flight.h"
#include "physics/ground_contacts.h"
#include "physics/pair_contacts.h"
#include "physics/stage.h"
#include "physics/walker.h"
#include "stillpoint/error.h"

namespace stillpoint::engine::physics {
namespace {

/// What has moved less than this in a second, on something that holds it, sleeps.
constexpr double still_distance = 0.004;
constexpr double sleep_seconds = 1.0;
/// What strikes the ground faster than this digs in, and stops dead.
constexpr double dig_speed = 100.0;
/// A flyer keeps this far off the collider, which is more than the collider is off the ground.
constexpr double flyer_standoff = 0.03;
/// Nothing goes farther out than this, in meters: it stops.
constexpr double edge_of_space = 1.4e14;

void move_by(Objects& objects, Actor& actor, const glm::dvec3& meters) {
  Object& object = *actor.object;
  const glm::dvec3 end = glm::abs(actor.point() + meters);
  if (!(std::max({end.x, end.y, end.z}) < edge_of_space)) {
    object.motion.velocity = glm::dvec3(0.0);
    return;
  }
  const glm::dvec3 wanted = meters + actor.remainder;
  const Position next = object.motion.position + wanted;
  actor.remainder = wanted - (next - object.motion.position);
  objects.move(object, object.frame, next);
}

/// Those of the actors that `keep` says so of, by the body on whose ground they are.
template <class Keep>
std::map<int, std::vector<Actor*>> by_body(std::span<Actor* const> actors, const Keep& keep) {
  std::map<int, std::vector<Actor*>> groups;
  for (Actor* actor : actors) {
    if (actor->object->frame.spinning && keep(*actor)) groups[actor->object->frame.body].push_back(actor);
  }
  return groups;
}

class Step {
 public:
  Step(Stage& stage, WorldTime until)
      : stage_(stage),
        objects_(stage.world.objects),
        heavens_(stage.world.heavens()),
        until_(until),
        seconds_(seconds_of(until - heavens_.time)) {}

  void run() {
    std::vector<Actor*>& awake = stage_.awake;
    for (Actor* actor : awake) change_frame(*actor);
    // Walkers go by the velocities of what they stand on.
    for (const bool walkers : {false, true}) {
      for (Actor* actor : awake) {
        if (actor->is(Mobility::walker) == walkers) predict(*actor);
      }
    }
    // The list grows as sleepers are touched.
    for (std::size_t next = 0; next < awake.size();) meet(*awake[next++]);
    solve_islands();
    for (Actor* actor : awake) {
      if (!actor->is(Mobility::walker)) move(*actor);
    }
    move_walkers();
    lift_buried(stage_, awake);
    stage_.world.time = until_;
    rest();
    stage_.log.close(until_, [this](const ObjectId& id) {
      const auto found = stage_.actors.find(id);
      return found != stage_.actors.end() && !found->second.awake;
    });
  }

 private:
  void change_frame(Actor& actor) {
    Object& object = *actor.object;
    // At most out of one body's frames and into another's.
    for (int hop = 0; hop < 6 && object.yields(); ++hop) {
      const Frame next = heavens_.next_frame(object.motion, object.frame, 2.0 * seconds_);
      if (next == object.frame) return;
      Motion motion;
      try {
        motion = heavens_.convert(object.motion, object.frame, next);
      } catch (const Error&) {
        return;  // That frame does not reach so far.
      }
      const glm::dquat turn = motion.rotation * glm::conjugate(object.motion.rotation);
      if (!object.thrust.own_axes) object.thrust = {turn * object.thrust.force, turn * object.thrust.torque};
      objects_.move(object, next, motion.position);
      object.motion = motion;
      actor.remainder = turn * actor.remainder;
      actor.carried = motion.velocity;
    }
  }

  void predict(Actor& actor) {
    actor.start_velocity = actor.motion().velocity;
    actor.acceleration = actor.curve = actor.push = actor.turn_push = glm::dvec3(0.0);
    if (actor.is(Mobility::dynamic)) fly(heavens_, actor, seconds_);
    if (actor.is(Mobility::kinematic)) head_for_goal(actor, seconds_);
    if (actor.is(Mobility::flyer)) steer_flyer(heavens_, actor, seconds_);
    if (actor.is(Mobility::walker)) steer_walker(heavens_, actor, objects_.find(actor.support), seconds_);
    actor.travel = actor.motion().velocity * seconds_;
    actor.on_ground = actor.anchored = actor.restful = false;
  }

  /// Finds an actor's contacts with the ground, and with all that has not looked for its own.
  void meet(Actor& actor) {
    const Object& object = *actor.object;
    if (object.frame.spinning && (actor.is(Mobility::dynamic) || actor.is(Mobility::flyer))) {
      const double standoff = actor.is(Mobility::flyer) ? flyer_standoff : 0.0;
      Pair pair{&actor, nullptr, ground_contacts(stage_.collider(object.frame.body), actor, standoff)};
      actor.on_ground = !pair.contacts.empty();
      if (actor.on_ground) pairs_.push_back(std::move(pair));
    }
    // If two can meet in this step, the faster has the other within twice its own travel.
    std::vector<ObjectId> near;
    const double radius = object.reach() + 2.0 * glm::length(actor.travel) + skin;
    objects_.for_each_reaching(object.frame, object.motion.position, radius, [&](const ObjectId& id) {
      if (id != object.id) near.push_back(id);
    });
    std::ranges::sort(near, std::less<ObjectId>());
    for (const ObjectId& id : near) {
      Actor& other = stage_.actor(id);
      if (!object.yields() && !other.object->yields()) continue;
      if (other.awake && !met_.insert(std::minmax(id, object.id)).second) continue;
      const bool leads = object.yields() && (!other.object->yields() || object.id < id);
      Pair pair{leads ? &actor : &other, leads ? &other : &actor};
      pair.contacts = pair_contacts(*pair.first, *pair.second, seconds_);
      fit_contacts(*pair.first, *pair.second, true, pair.contacts);
      fit_contacts(*pair.second, *pair.first, false, pair.contacts);
      if (pair.contacts.empty()) continue;
      pairs_.push_back(std::move(pair));
      if (other.awake || !other.object->yields()) continue;
      met_.insert(std::minmax(id, object.id));
      stage_.wake(other);
      predict(other);
    }
  }

  /// An island is all that yields and touches. What does not yield joins none, and may be in several.
  void solve_islands() {
    const std::vector<Actor*>& awake = stage_.awake;
    std::vector<int> parents(awake.size());
    for (int k = 0; k < std::ssize(awake); ++k) parents[k] = awake[k]->island = k;
    const auto root = [&](const Actor* actor) {
      int index = actor->island;
      while (parents[index] != index) index = parents[index] = parents[parents[index]];
      return index;
    };
    const auto yields = [](const Actor* actor) { return actor != nullptr && actor->object->yields(); };
    for (const Pair& pair : pairs_) {
      if (yields(pair.second)) parents[root(pair.first)] = root(pair.second);
    }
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
        for (const Actor* actor : {pair->first, pair->second}) {
          restful &= actor == nullptr || !actor->awake || actor->still_seconds >= sleep_seconds;
        }
        if (pair->second == nullptr) dig_in(*pair);
      }
      for (const Pair* pair : island) {
        for (Actor* actor : {pair->first, pair->second}) {
          if (yields(actor)) std::tie(actor->anchored, actor->restful) = std::pair(anchored, anchored && restful);
        }
      }
    }
  }

  static void dig_in(const Pair& pair) {
    Actor& actor = *pair.first;
    const auto is_blow = [&](const Contact& contact) {
      return -glm::dot(actor.start_velocity, contact.normal) > dig_speed;
    };
    if (!actor.is(Mobility::dynamic) || std::ranges::none_of(pair.contacts, is_blow)) return;
    actor.travel = actor.motion().velocity = actor.motion().spin = glm::dvec3(0.0);
  }

  /// On an anchor, the velocity at the step's end is the step's: the curve of free flight would lift what rests.
  static glm::dvec3 whole_travel(const Actor& actor) {
    return actor.anchored ? actor.travel : actor.travel + actor.curve;
  }

  void move(Actor& actor) {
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
    move_by(objects_, actor, moved);
    rotate(heavens_, actor, actor.is(Mobility::dynamic) ? seconds_ * share : seconds_);
    motion.velocity = no_longer_than(motion.velocity, Object::max_speed);
    motion.spin = no_longer_than(motion.spin, Object::max_spin);
    motion.rotation = rotation_by(actor.turn_push) * motion.rotation;
  }

  void move_walkers() {
    struct Before {
      Actor* walker;
      bool standing;
      glm::dvec3 velocity;
    };
    std::vector<Before> befores;
    for (Actor* actor : stage_.awake) {
      if (!actor->is(Mobility::walker)) continue;
      actor->travel = whole_travel(*actor) + actor->push;
      befores.push_back({actor, actor->footing == Footing::standing, actor->motion().velocity});
      if (actor->footing == Footing::none) actor->support = {};
      if (!actor->object->frame.spinning) actor->footing = Footing::none;
    }
    for (const auto& [body, walkers] :
         by_body(stage_.awake, [](const Actor& actor) { return actor.is(Mobility::walker); })) {
      follow_ground(heavens_.bodies[body].ground, walkers);
    }
    for (const auto& [walker, standing, velocity] : befores) {
      move_by(objects_, *walker, walker->travel);
      const glm::dvec3 up = walker->motion().rotation * glm::dvec3(0.0, 0.0, 1.0);
      if (const double rise = step_onto_objects(objects_, *walker, standing); rise != 0.0)
        move_by(objects_, *walker, up * rise);
      if (walker->footing == Footing::none) continue;
      const double impulse = glm::dot(walker->motion().velocity - velocity, up) * walker->object->mass;
      stage_.log.record_feet(*walker, std::max(impulse, 0.0), until_);
    }
  }

  void rest() {
    std::erase_if(stage_.awake, [this](Actor* actor) {
      Object& object = *actor->object;
      Motion& motion = object.motion;
      if (actor->is(Mobility::kinematic)) {
        actor->awake = actor->goal || motion.velocity != glm::dvec3(0.0) || motion.spin != glm::dvec3(0.0);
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

  Stage& stage_;
  Objects& objects_;
  Heavens heavens_;
  WorldTime until_;
  double seconds_;
  std::vector<Pair> pairs_;
  std::set<std::pair<ObjectId, ObjectId>> met_;
};

}  // namespace

void take_step(Stage& stage, WorldTime until) { Step(stage, until).run(); }

void lift_buried(Stage& stage, std::span<Actor* const> actors) {
  // A walker that is on the ground has just been put there.
  const auto may_be_buried = [](const Actor& actor) {
    return actor.object->yields() && actor.footing == Footing::none;
  };
  for (const auto& [body, group] : by_body(actors, may_be_buried)) {
    const Ground& ground = stage.world.bodies[body].ground;
    std::vector<Site> sites;
    std::vector<std::pair<Actor*, double>> low;
    for (Actor* actor : group) {
      const Location location = ground.shape().locate(actor->point());
      if (location.height > ground.height_bounds().high + actor->solid.inner_radius() ||
          !ground.shape().holds(location.site))
        continue;
      sites.push_back(location.site);
      low.emplace_back(actor, location.height);
    }
    std::vector<double> heights(sites.size());
    ground.heights(sites, heights);
    for (std::size_t k = 0; k < low.size(); ++k) {
      Actor& actor = *low[k].first;
      const double above = low[k].second - heights[k];
      const bool walks = actor.is(Mobility::walker);
      if (above >= (walks ? 1e-4 : actor.solid.inner_radius() * (actor.is(Mobility::flyer) ? 0.99 : 0.25))) continue;
      Motion& motion = actor.motion();
      const glm::dvec3 up = ground.shape().up(sites[k]);
      move_by(stage.world.objects, actor,
              up * ((walks ? 0.0 : actor.solid.reach(glm::conjugate(motion.rotation) * up)) - above));
      motion.velocity -= up * std::min(glm::dot(motion.velocity, up), 0.0);
      if (walks && glm::dot(motion.velocity, up) < 0.01) actor.footing = Footing::standing;
    }
  }
}

}  // namespace stillpoint::engine::physics
