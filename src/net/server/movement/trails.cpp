#include "net/server/movement/trails.h"

#include "world/scene/free_fall.h"

namespace stillpoint::engine::server {
namespace {

constexpr WorldTime trail_duration = std::chrono::milliseconds(3500);
constexpr WorldTime settling_time = std::chrono::seconds(2);
/// A player touches whatever comes within this radius of a point this far above its feet.
constexpr double touch_radius = 1.2;
constexpr double touch_height = 0.5;
/// A client's copy of a moving object strays from its true path by less than this many meters.
constexpr double path_tolerance = 2.0;
/// A player who is put this far above a deck lands on it.
constexpr double boarding_height = 2.5;

glm::dvec3 on_axes_of(const Motion& motion, const glm::dvec3& point) {
  return glm::conjugate(motion.rotation) * (point - (motion.position - Position{}));
}

bool is_inside(const Object& object, const glm::dvec3& own) {
  const Aabb<glm::dvec3> bounds = object.shape.bounds();
  return object.interior && own == glm::clamp(own, bounds.low, bounds.high);
}

/// Returns whether a sphere touches an object as it moves between two points on the object's axes.
bool grazes(const Object& object, const glm::dvec3& from, const glm::dvec3& to) {
  const glm::dvec3 nearest = nearest_on_segment(from, to - from, {});
  if (glm::length(nearest) > object.bounding_radius() + touch_radius) return false;
  if (is_inside(object, from) || is_inside(object, nearest)) return true;
  const glm::dquat& axes = object.motion.rotation;
  const double length = glm::distance(from, to);
  return object.signed_distance(axes * from, touch_radius).distance <= touch_radius ||
         (length > 1e-6 && object.sweep(axes * from, axes * (to - from) / length, length, touch_radius));
}

}  // namespace

void Trails::on_object_changed(const Object& object, Objects::Change change) {
  if (!started_ || change == Objects::Change::changed) return;
  if (change == Objects::Change::moved) return moved_.push_back(object.id);
  const std::tuple place(object.id, object.motion.position, object.motion.rotation, object.bounding_radius());
  if (change == Objects::Change::removed) removed_ = place;
  if (change == Objects::Change::added && std::exchange(removed_, {}) != place) moved_.push_back(object.id);
}

void Trails::record() {
  started_ = true;
  std::ranges::sort(moved_);
  moved_.erase(std::ranges::unique(moved_).begin(), moved_.end());
  const auto distance = [](const Sample& first, const Sample& second) {
    return glm::distance(first.motion.position - Position{}, second.motion.position - Position{});
  };
  for (const ObjectId& id : moved_) {
    const Object* const object = world_.objects.find(id);
    if (object == nullptr || object->filter.trigger || protocol::yields_to_players(*object)) continue;
    Trail& trail = trails_[id];
    if (trail.frame != object->frame) trail = {object->frame};
    const Sample sample{world_.time, object->motion};
    if (!trail.samples.empty()) trail.length += distance(trail.samples.back(), sample);
    trail.samples.push_back(sample);
    trail.radius = object->bounding_radius();
  }
  moved_.clear();
  for (auto& [id, trail] : trails_) {
    auto& [frame, samples, length, radius] = trail;
    for (; !samples.empty() && std::chrono::abs(world_.time - samples.front().time) > trail_duration;
         samples.pop_front())
      length -= samples.size() > 1 ? distance(samples[0], samples[1]) : 0.0;
  }
  std::erase_if(trails_, [](const auto& entry) { return entry.second.samples.empty(); });
}

bool Trails::is_settled(const ObjectId& id) const {
  const auto trail = trails_.find(id);
  return trail == trails_.end() || world_.time - trail->second.samples.back().time > settling_time;
}

template <class Visit>
void Trails::for_each_near(const protocol::Pose& pose, const Visit& visit) const {
  for (const auto& [id, trail] : trails_) {
    const double apart =
        glm::distance(trail.samples.back().motion.position - Position{}, pose.motion.position - Position{}) -
        trail.length;
    if (trail.frame != pose.frame || apart > trail.radius + boarding_height) continue;
    if (const Object* const object = world_.objects.find(id)) visit(*object, trail);
  }
}

std::optional<Trails::Touch> Trails::touch(const protocol::Pose& feet, const glm::dvec3& up) const {
  const glm::dvec3 point = (feet.motion.position - Position{}) + up * touch_height;
  std::optional<Touch> found;
  for_each_near(feet, [&](const Object& object, const Trail& trail) {
    bool touches = false;
    glm::dvec3 later = on_axes_of(object.motion, point);
    for (auto sample = trail.samples.rbegin(); sample != trail.samples.rend() && !touches; ++sample) {
      const glm::dvec3 earlier = on_axes_of(sample->motion, point);
      touches = grazes(object, std::exchange(later, earlier), earlier);
    }
    if (!touches) return;
    Touch& touch = found ? *found : found.emplace(Touch{object.id});
    for (std::size_t k = 0; k < trail.samples.size(); ++k) {
      // An object that a game or another server moves from pose to pose may have no velocity of its own.
      const auto& [time, motion] = trail.samples[k];
      const Sample& before = trail.samples[k > 0 ? k - 1 : 0];
      const glm::dvec3 way = (motion.position - Position{}) - (before.motion.position - Position{});
      const bool glides = time > before.time && glm::length(way) < object.bounding_radius() + 5.0;
      const double turning = glm::length(motion.spin) * std::min(glm::length(later), object.bounding_radius());
      for (const glm::dvec3& velocity :
           {motion.velocity, glides ? way / seconds_of(time - before.time) : glm::dvec3(0.0)}) {
        touch.speed = std::max(touch.speed, glm::length(velocity) + turning);
        touch.lift = std::max(
            touch.lift, glm::dot(velocity, up) + glm::length(glm::cross(motion.spin, up)) * object.bounding_radius());
      }
    }
  });
  return found;
}

bool Trails::confirms(const protocol::Ride& ride, const protocol::Pose& pose) const {
  const Object* const carrier = world_.objects.find(ride.carrier);
  if (carrier == nullptr || carrier->network.player || carrier->mobility == Mobility::fixed ||
      carrier->frame != pose.frame || glm::length(ride.position) > carrier->bounding_radius() + 2.0 * boarding_height)
    return false;
  const auto offset_at = [&](const Motion& motion) {
    return (motion.position - Position{}) - (pose.motion.position - Position{}) + motion.rotation * ride.position;
  };
  glm::dvec3 later = offset_at(carrier->motion);
  const auto trail = trails_.find(ride.carrier);
  if (trail == trails_.end()) return glm::length(later) <= path_tolerance / 4;
  return std::any_of(trail->second.samples.rbegin(), trail->second.samples.rend(), [&](const Sample& sample) {
    const glm::dvec3 earlier = offset_at(sample.motion);
    const glm::dvec3 way = std::exchange(later, earlier) - earlier;
    return glm::length(nearest_on_segment(earlier, way, {})) <= path_tolerance;
  });
}

protocol::Ride Trails::ride_at(const protocol::Pose& pose, WorldTime time) const {
  const bool floats = is_in_space(world_.ephemeris(), pose.frame, pose.motion);
  protocol::Ride found;
  for_each_near(pose, [&](const Object& object, const Trail& trail) {
    if (object.mobility == Mobility::fixed || found.carrier) return;
    Motion then = object.motion;
    const auto next = std::ranges::lower_bound(trail.samples, time, {}, &Sample::time);
    if (time < world_.time && next != trail.samples.end() && next != trail.samples.begin()) {
      const Sample& last = *std::prev(next);
      const double share = seconds_of(time - last.time) / seconds_of(next->time - last.time);
      then = {
          last.motion.position + ((next->motion.position - Position{}) - (last.motion.position - Position{})) * share,
          glm::slerp(last.motion.rotation, next->motion.rotation, share)};
    }
    const protocol::Ride ride = protocol::Ride::of(object.id, then, pose.motion);
    const glm::dquat& axes = object.motion.rotation;
    const glm::dvec3 up = axes * (ride.rotation * glm::dvec3(0.0, 0.0, 1.0));
    if (is_inside(object, ride.position) || object.sweep(axes * ride.position + up * touch_height, -up,
                                                         touch_height + (floats ? 0.1 : boarding_height), 0.1))
      found = ride;
  });
  return found;
}

}  // namespace stillpoint::engine::server
