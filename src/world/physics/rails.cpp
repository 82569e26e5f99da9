#include "world/physics/rails.h"

#include "base/space/trigonometry.h"
#include "world/physics/physics_state.h"
#include "world/scene/orbits.h"

namespace stillpoint::engine::physics {
namespace {

/// One plan covers the time in which the fastest group goes this many radians around its body.
constexpr double plan_angle = 0.06;
constexpr double max_plan_seconds = 1e5;
/// A group wakes at most this long before it must.
constexpr WorldTime resolution(125000);
/// A group wakes before it is within this many meters of another object.
constexpr double wake_distance = 0.25;
/// Groups wake before they leave this distance from their frame's origin, near the end of the range of `Position`.
constexpr double max_distance = 1e14;

using Chord = std::array<glm::dvec3, 2>;

/// Returns the least distance between two points that move steadily along their chords.
double closest_approach(const Chord& first, const Chord& second = {}) {
  const glm::dvec3 from = first[0] - second[0];
  return glm::length(nearest_on_segment(from, first[1] - second[1] - from, {}));
}

/// Returns how far a path can be from its chord, for at most this acceleration.
double sag_of(double acceleration, WorldTime duration) { return acceleration * std::pow(seconds_of(duration), 2) / 8; }

/// Returns a group's speed at a distance from its body's center, by the conservation of energy.
double speed_at(const Coast& coast, double distance) {
  const double gain = 1.0 / (distance + 1e-9) - 1.0 / (glm::length(coast.start.position - Position{}) + 1e-9);
  return std::sqrt(std::max(glm::dot(coast.start.velocity, coast.start.velocity) + 2.0 * coast.attraction * gain, 0.0));
}

/// The path of a group between two times.
struct Arc {
  Arc(const Coast& coast, const Chord& points, WorldTime duration)
      : chord(points),
        nearest(0.9 * closest_approach(points)),
        sag(sag_of(coast.attraction / (nearest * nearest + 1.0), duration)) {
    // The ends of a long path say nothing of how near the center it comes between them.
    if (coast.attraction > 0.0 && speed_at(coast, nearest) * seconds_of(duration) > 0.3 * nearest) sag = max_distance;
  }
  Arc(const Coast& coast, WorldTime from, WorldTime to)
      : Arc(coast, {coast.point_at(from), coast.point_at(to)}, to - from) {}

  Chord chord;
  double nearest;  ///< A little less than the chord's least distance from the center.
  double sag;
};

/// Returns whether a path stays above the air, inside its body's sphere of influence, and outside those of its moons.
bool stays_in_frame(std::span<const Body> bodies, const Coast& coast, const Arc& arc, WorldTime from, WorldTime to) {
  const double margin = arc.sag + coast.radius;
  const bool is_sun = coast.body == Frame::no_body;
  const double floor = is_sun ? bodies.front().sun.value_or(Sun{}).radius : coasting_radius(bodies[coast.body]);
  const double ceiling =
      is_sun ? max_distance : std::min(influence_radius(bodies[coast.body]) * frame_hysteresis, max_distance);
  if (closest_approach(arc.chord) - margin < floor ||
      std::max(glm::length(arc.chord[0]), glm::length(arc.chord[1])) + arc.sag > ceiling)
    return false;
  return std::ranges::none_of(bodies, [&](const Body& moon) {
    if (parent_of(moon) != coast.body || moon.ground.shape().flat()) return false;
    const double reach = influence_radius(moon) + margin;
    double sag = 0.0;
    if (const std::optional<Orbit>& orbit = moon.frame.orbit) {
      const Range distances{orbit->semi_major_axis * (1.0 - orbit->eccentricity),
                            orbit->semi_major_axis * (1.0 + orbit->eccentricity)};
      if (std::max(glm::length(arc.chord[0]), glm::length(arc.chord[1])) + reach < distances.low ||
          arc.nearest - reach > distances.high)
        return false;
      const double rate = 2.0 * pi / seconds_of(orbit->period);
      sag = sag_of(rate * rate * std::pow(orbit->semi_major_axis, 3) / (distances.low * distances.low), to - from);
    }
    return closest_approach(arc.chord, {moon.frame.center(from).position - Position{},
                                        moon.frame.center(to).position - Position{}}) < reach + sag;
  });
}

/// Returns whether two groups stay apart. Gravity bends the paths of close groups alike, so only its tidal part counts.
bool stay_apart(const Coast& first, const Arc& own, const Coast& second, const Arc& other) {
  const double farthest =
      std::max(glm::distance(own.chord[0], other.chord[0]), glm::distance(own.chord[1], other.chord[1]));
  const double sag =
      (own.sag + other.sag) * std::min(2.0 * (farthest + 1.0) / std::min(own.nearest, other.nearest), 1.0);
  return closest_approach(own.chord, other.chord) > first.radius + second.radius + wake_distance + sag;
}

}  // namespace

struct Rails::Track {
  const Object& object;
  Ephemeris now;

  [[nodiscard]] glm::dvec3 point_at(WorldTime time) const {
    const glm::dvec3 point =
        (object.motion.position - Position{}) + object.motion.velocity * seconds_of(time - now.time);
    return object.frame.spinning ? now.bodies[object.frame.body].frame.inertial_from_spinning(time) * point : point;
  }
  /// Returns whether it stays clear of a group. `own` is its own chord over the time of the group's arc.
  [[nodiscard]] bool misses(const Coast& coast, const Arc& arc, const Chord& own, WorldTime duration) const {
    const double spin = object.frame.spinning ? glm::length(now.bodies[object.frame.body].frame.spin()) : 0.0;
    const double acceleration = spin * (spin * glm::length(own[0]) + 2.0 * glm::length(object.motion.velocity));
    return closest_approach(arc.chord, own) >
           coast.radius + object.bounding_radius() + wake_distance + arc.sag + sag_of(acceleration, duration);
  }
  [[nodiscard]] bool misses(const Coast& coast, WorldTime from, WorldTime to) const {
    return misses(coast, Arc(coast, from, to), {point_at(from), point_at(to)}, to - from);
  }
};

void Rails::try_start(RigidBody& rigid_body) {
  const Ephemeris ephemeris = state_.world.ephemeris();
  std::optional<Coast> coast = Coast::around(ephemeris, rigid_body);
  const WorldTime soon = ephemeris.time + 2 * resolution;
  if (!coast || !stays_in_frame(ephemeris.bodies, *coast, Arc(*coast, ephemeris.time, soon), ephemeris.time, soon))
    return;
  Coast& added = coasts_.emplace_back(std::move(*coast));
  for (const Coast::Member& member : added.members) {
    member.rigid_body->coast = &added;
    member.rigid_body->awake = false;
    obstacles_.erase(member.rigid_body->id());
  }
  planned_ = false;
}

void Rails::update_objects(Coast& coast) {
  const Ephemeris ephemeris = state_.world.ephemeris();
  if (std::exchange(coast.updated, ephemeris.time) == ephemeris.time) return;
  Frame frame = coast.members.front().rigid_body->frame();
  Motion motion = ephemeris.convert(coast.motion_at(ephemeris.time), {coast.body, false}, frame);
  const Frame next = ephemeris.next_frame(motion, frame, 0.0);
  if (next != frame && next.body == frame.body) motion = ephemeris.convert(motion, std::exchange(frame, next), next);
  for (const auto& [rigid_body, position, rotation] : coast.members) {
    const glm::dvec3 arm = motion.rotation * (position + rotation * rigid_body->center);
    rigid_body->remainder = glm::dvec3(0.0);
    state_.set_motion(*rigid_body, frame,
                      {moved_by(motion.position, motion.rotation * position, rigid_body->remainder),
                       motion.rotation * rotation, motion.velocity + glm::cross(motion.spin, arm), motion.spin});
    rigid_body->support_velocity = rigid_body->motion().velocity;
  }
}

void Rails::update_objects() {
  for (Coast& coast : coasts_) update_objects(coast);
}

std::vector<RigidBody*> Rails::release(Coast& coast) {
  update_objects(coast);
  std::vector<RigidBody*> members;
  for (const Coast::Member& member : coast.members) {
    member.rigid_body->coast = nullptr;
    members.push_back(member.rigid_body);
  }
  std::erase(due_, &coast);
  coasts_.remove_if([&](const Coast& other) { return &other == &coast; });
  return members;
}

void Rails::release_all() {
  while (!coasts_.empty()) state_.wake(*coasts_.front().members.front().rigid_body);
}

void Rails::note_obstacle(const Object& object) {
  if (state_.world.ephemeris().is_low({object.motion.position}, object.frame, 0.0)) {
    obstacles_.erase(object.id);
  } else {
    obstacles_.insert(object.id);
    planned_ = false;
  }
}

template <class IsSafe>
void Rails::find_first_danger(WorldTime from, WorldTime to, std::initializer_list<Coast*> groups,
                              const IsSafe& is_safe) {
  if (from > safe_until_ || is_safe(from, to)) return;
  if (to - from > resolution) {
    find_first_danger(from, from + (to - from) / 2, groups, is_safe);
    find_first_danger(from + (to - from) / 2, to, groups, is_safe);
    return;
  }
  if (std::exchange(safe_until_, from) > from) due_.clear();
  due_.insert(due_.end(), groups);
}

void Rails::plan(WorldTime min_end) {
  const Ephemeris now = state_.world.ephemeris();
  const WorldTime from = now.time;
  double seconds = max_plan_seconds;
  for (Coast& coast : coasts_) {
    coast.chord[0] = coast.point_at(from);
    const double distance = glm::length(coast.chord[0]);
    if (coast.attraction > 0.0)
      seconds = std::min(
          seconds, plan_angle * distance / std::max(speed_at(coast, distance), std::sqrt(coast.attraction / distance)));
  }
  const WorldTime to = std::max(from + world_time(seconds), min_end);
  planned_ = true;
  safe_until_ = to;
  due_.clear();

  struct Swept {
    Coast* coast;
    Arc arc;
    Aabb<glm::dvec3> box;
  };
  std::vector<Swept> swept;
  for (Coast& coast : coasts_) {
    coast.chord[1] = coast.point_at(to);
    const Arc arc(coast, coast.chord, to - from);
    coast.sag = arc.sag;
    const double margin = arc.sag + coast.radius + wake_distance;
    swept.push_back(
        {&coast, arc, {glm::min(arc.chord[0], arc.chord[1]) - margin, glm::max(arc.chord[0], arc.chord[1]) + margin}});
    if (stays_in_frame(now.bodies, coast, arc, from, to)) continue;
    find_first_danger(from, to, {&coast}, [&](WorldTime begin, WorldTime end) {
      return stays_in_frame(now.bodies, coast, Arc(coast, begin, end), begin, end);
    });
  }

  // Pairs of groups are found by sweep and prune.
  std::ranges::stable_sort(swept, {}, [](const Swept& entry) { return std::pair(entry.coast->body, entry.box.low.x); });
  for (auto own = swept.begin(); own != swept.end(); ++own) {
    Coast& first = *own->coast;
    for (auto other = own + 1;
         other != swept.end() && other->coast->body == first.body && other->box.low.x <= own->box.high.x; ++other) {
      Coast& second = *other->coast;
      if (glm::any(
              glm::greaterThan(glm::max(own->box.low, other->box.low), glm::min(own->box.high, other->box.high))) ||
          stay_apart(first, own->arc, second, other->arc))
        continue;
      find_first_danger(from, to, {&first, &second}, [&](WorldTime begin, WorldTime end) {
        return stay_apart(first, Arc(first, begin, end), second, Arc(second, begin, end));
      });
    }
  }

  for (const ObjectId& id : obstacles_) {
    const RigidBody* const rigid_body = state_.rigid_bodies.find(id);
    if (rigid_body != nullptr && rigid_body->awake) continue;
    const Track track{state_.world.objects.at(id), now};
    const Chord chord{track.point_at(from), track.point_at(to)};
    for (const Swept& entry : swept) {
      Coast& coast = *entry.coast;
      if (coast.body != track.object.frame.body || track.misses(coast, entry.arc, chord, to - from)) continue;
      find_first_danger(from, to, {&coast},
                        [&](WorldTime begin, WorldTime end) { return track.misses(coast, begin, end); });
    }
  }
}

void Rails::wake_near_awake(WorldTime until) {
  const Ephemeris now = state_.world.ephemeris();
  const WorldTime soon = until + (until - now.time);
  std::vector<RigidBody*> met;
  for (const RigidBody* rigid_body : state_.awake) {
    if (now.is_low({rigid_body->motion().position}, rigid_body->frame(), 0.0)) continue;
    const Track track{*rigid_body->object, now};
    const glm::dvec3 point = track.point_at(now.time);
    const double reach = glm::distance(track.point_at(soon), point) + rigid_body->reach + wake_distance;
    for (const Coast& coast : coasts_) {
      const double distance =
          glm::distance(nearest_on_segment(coast.chord[0], coast.chord[1] - coast.chord[0], point), point);
      if (coast.body == rigid_body->frame().body && distance <= reach + coast.sag + coast.radius &&
          !track.misses(coast, now.time, soon))
        met.push_back(coast.members.front().rigid_body);
    }
  }
  for (RigidBody* rigid_body : met) state_.wake(*rigid_body);
}

void Rails::wake_due(WorldTime until) {
  while (!coasts_.empty() && (!planned_ || safe_until_ < until)) {
    while (planned_ && !due_.empty()) state_.wake(*due_.back()->members.front().rigid_body);
    plan(until);
  }
  if (!coasts_.empty()) wake_near_awake(until);
}

}  // namespace stillpoint::engine::physics
