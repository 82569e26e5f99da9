#include "net/client/timeline.h"

#include "world/scene/free_fall.h"

namespace stillpoint::engine::client {
namespace {

const WorldTime tick = world_time(protocol::tick_seconds);
/// A moving object is updated at least this often.
constexpr WorldTime longest_period = std::chrono::milliseconds(550);
/// A move that is this many meters longer than the object's speed explains is shown as a teleport.
constexpr double teleport_distance = 200.0;
/// An object of this speed is always shown at the common instant, if need be by extrapolation.
constexpr double fast_speed = 25.0;
/// Near the ground, the motion is extrapolated for at most this many seconds, and in space for the second number.
constexpr double max_guess_seconds = 0.3;
constexpr double max_coast_seconds = 5.0;

glm::dvec3 way_between(const Position& from, const Position& to) { return (to - Position{}) - (from - Position{}); }

glm::dquat mixed(const glm::dquat& from, const glm::dquat& to, double share) {
  return glm::normalize(from * (1.0 - share) + (glm::dot(from, to) < 0.0 ? -to : to) * share);
}

}  // namespace

void Timeline::append(const Sample& added) {
  if (count_ > 0 && added.time < sample(0).time) count_ = 0;
  if (count_ > 0 && added.time == sample(0).time) {
    samples_[(next_ + capacity - 1) % capacity] = added;
    return;
  }
  const auto push = [this](const Sample& own) {
    samples_[next_] = own;
    next_ = (next_ + 1) % capacity;
    count_ = std::min(count_ + 1, capacity);
  };
  if (count_ > 0) {
    const WorldTime gap = added.time - sample(0).time;
    // One long gap is a pause, and two are a lower rate.
    if (gap <= longest_period) period_ = std::max(std::min(gap, last_gap_), tick);
    last_gap_ = gap <= longest_period ? gap : period_;
    const bool is_fast = glm::dot(velocity_, velocity_) > fast_speed * fast_speed;
    lag_ = is_fast ? WorldTime() : lag_ + std::clamp(period_ - tick - lag_, -gap / 5, gap / 5);
    if (2 * gap > 5 * period_ && (!is_fast || gap > longest_period)) {
      Sample resting = sample(0);
      resting.time = added.time - period_;
      push(resting);
    }
  }
  push(added);
}

void Timeline::add(WorldTime time, const Motion& motion, bool exact) {
  glm::dvec3 velocity = motion.velocity;
  if (count_ > 0 && !sample(0).carrier && time > sample(0).time) {
    const double seconds = seconds_of(std::min(time - sample(0).time, longest_period));
    const glm::dvec3 way = way_between(sample(0).position, motion.position);
    if (!exact) velocity = way / seconds;
    const double square = glm::dot(way, way);
    const bool is_teleport =
        square > teleport_distance * teleport_distance &&
        std::sqrt(square) > teleport_distance + 3.0 * seconds * (glm::length(velocity_) + jump_speed_);
    jump_speed_ = is_teleport && !exact ? glm::length(velocity) : 0.0;
    if (is_teleport) clear();
    if (is_teleport && !exact) velocity = glm::dvec3(0.0);
  }
  append({time, motion.position, motion.rotation});
  velocity_ = velocity;
  exact_ = exact;
}

void Timeline::add(WorldTime time, const protocol::Ride& ride) {
  velocity_ = glm::dvec3(0.0);
  append({time, Position{} + ride.position, ride.rotation, ride.carrier});
}

Timeline::Span Timeline::span_at(WorldTime time) const {
  std::size_t age = 0;
  while (age + 1 < count_ && sample(age).time > time) ++age;
  const Sample& first = sample(age);
  if (age == 0 || first.time > time) return {first, first, 0.0};
  const Sample& second = sample(age - 1);
  return {first, second, seconds_of(time - first.time) / seconds_of(second.time - first.time)};
}

protocol::Ride Timeline::ride_at(WorldTime time) const {
  const auto [first, second, share] = span_at(time - lag_);
  if (!first.carrier || first.carrier != second.carrier) return {};
  return {first.carrier, glm::mix(first.position - Position{}, second.position - Position{}, share),
          mixed(first.rotation, second.rotation, share)};
}

std::optional<Motion> Timeline::at(WorldTime time, WorldTime latest, const Ephemeris& ephemeris, Frame frame,
                                   const Carriers& carriers) const {
  if (const protocol::Ride ride = ride_at(time); ride.carrier) {
    const std::optional<Motion> carrier = carriers(ride.carrier, time);
    return carrier ? std::optional(ride.on(*carrier)) : std::nullopt;
  }
  time -= lag_;
  const auto [first, second, share] = span_at(time);
  const auto pose_of = [&](const Sample& own) -> std::optional<Motion> {
    const Motion motion{own.position, glm::normalize(own.rotation)};
    if (!own.carrier) return motion;
    const std::optional<Motion> carrier = carriers(own.carrier, own.time);
    return carrier ? std::optional(motion_on(*carrier, {}, motion)) : std::nullopt;
  };
  const std::optional<Motion> from = pose_of(first);
  const std::optional<Motion> to = pose_of(second);
  if (!from || !to) return from ? from : to;
  const bool is_fast = glm::length(velocity_) > fast_speed;
  const bool coasts = is_fast && is_in_space(ephemeris, frame, *from);
  const glm::dvec3 gravity =
      coasts ? ephemeris.acceleration(frame, from->position - Position{}, velocity_) : glm::dvec3(0.0);

  if (&first != &second) {
    const double seconds = seconds_of(second.time - first.time);
    const glm::dvec3 way = way_between(from->position, to->position);
    return Motion{from->position + (way * share - gravity * (share * (1.0 - share) * seconds * seconds / 2)),
                  mixed(from->rotation, to->rotation, share), way / seconds + gravity * ((share - 0.5) * seconds),
                  rotation_vector(to->rotation * glm::conjugate(from->rotation)) / seconds};
  }
  // An object that the last update did not move has stopped.
  const bool is_ahead = time >= first.time;
  const bool goes_on =
      is_fast ? !is_ahead || coasts || latest - first.time <= 2 * tick : is_ahead && first.time == latest && !exact_;
  if (!goes_on) return from;
  Motion motion = *from;
  motion.velocity =
      velocity_ + gravity * (seconds_of(first.time - sample(0).time) + (exact_ ? 0.0 : seconds_of(last_gap_) / 2));
  const double seconds = seconds_of(time - first.time);
  if (coasts)
    return after_free_fall(ephemeris, frame, motion, std::clamp(seconds, -max_coast_seconds, max_coast_seconds));
  motion.position = motion.position + motion.velocity * std::clamp(seconds, -max_guess_seconds, max_guess_seconds);
  if (std::abs(seconds) > max_guess_seconds) motion.velocity = glm::dvec3(0.0);
  return motion;
}

}  // namespace stillpoint::engine::client
