// The functions of `Mirror` that move things: its clock, the remote objects, and the walker that rides on them.

#include "net/client/mirror.h"
#include "world/scene/free_fall.h"

namespace stillpoint::engine::client {
namespace {

/// The clock runs up to this share fast or slow to reach the instant to show, and jumps if it is further off than this.
constexpr double max_slew = 0.03;
constexpr double max_clock_error = 0.08;
/// An object that is faster than this is moved through each step, because a teleport would be meters off.
constexpr double gliding_speed = 20.0;
/// A walker in the air keeps its carrier until it is this many meters from it.
constexpr double carrier_reach = 3.0;
constexpr int max_carrier_depth = 32;

}  // namespace

double Mirror::sync_clock(double seconds) {
  const double error = seconds_of(connection_.replica().shown_time(Clock::now()) - world_.time) - seconds;
  const double excess = std::abs(error) > 1.0 ? error : error - std::clamp(error, -max_clock_error, max_clock_error);
  const WorldTime shift =
      world_time(excess + std::clamp((error - excess) * seconds, -max_slew * seconds, max_slew * seconds));
  simulation_.set_time(world_.time + shift);
  return seconds_of(shift);
}

Motion Mirror::motion_of(const RemoteObject& remote, WorldTime time, int depth) const {
  const Object& source = remote.object;
  const Motion last{source.motion.position, glm::normalize(source.motion.rotation)};
  if (source.mobility == Mobility::fixed || depth > max_carrier_depth) return last;
  const Replica& replica = connection_.replica();
  const auto carriers = [&](const ObjectId& id, WorldTime then) {
    const RemoteObject* const carrier = replica.find(id);
    return carrier != nullptr && carrier->object.frame == source.frame
               ? std::optional(motion_of(*carrier, then, depth + 1))
               : std::nullopt;
  };
  Frame frame = source.frame;
  check_frame(frame, world_.bodies.size());
  Motion motion = remote.timeline.at(time, replica.latest_time(), world_.ephemeris(), frame, carriers).value_or(last);
  motion.velocity = physics::clamp_length(motion.velocity, Object::max_speed);
  motion.spin = physics::clamp_length(motion.spin, Object::max_spin);
  return motion;
}

Motion Mirror::gliding_motion(const RemoteObject& remote) const {
  Motion motion = motion_of(remote, world_.time);
  if (stepped_seconds_ == 0.0) return motion;
  const Motion end = motion_of(remote, world_.time + world_time(stepped_seconds_));
  motion.velocity = physics::clamp_length(
      ((end.position - Position{}) - (motion.position - Position{})) / stepped_seconds_, Object::max_speed);
  motion.spin = rotation_vector(end.rotation * glm::conjugate(motion.rotation)) / stepped_seconds_;
  return motion;
}

void Mirror::move_copy(const RemoteObject& remote, const Object& local) {
  const Object& source = remote.object;
  const WorldTime end = world_.time + world_time(stepped_seconds_);
  if (source.mobility != Mobility::fixed) {
    const protocol::Ride ride = remote.timeline.ride_at(end);
    const bool is_aboard = ride.carrier && ride.carrier == prediction_.vehicle();
    if (local.network.carrier != (is_aboard ? ride.carrier : ObjectId{}))
      world_.objects.at(local.id).network.carrier = is_aboard ? ride.carrier : ObjectId{};
    if (is_aboard) return void(aboard_.emplace_back(local.id, ride));
  }
  const Motion shown = motion_of(remote, end);
  if (local.frame != source.frame) return simulation_.place(local.id, source.frame, gliding_motion(remote));
  const Motion& last = local.motion;
  if (last.position == shown.position && glm::length(last.rotation - shown.rotation) < 1e-12 &&
      last.velocity == shown.velocity)
    return;
  if (source.mobility != Mobility::fixed && shown.velocity != glm::dvec3(0.0) &&
      (local.id == carrier_ || glm::length(shown.velocity) > gliding_speed))
    return simulation_.shift(local.id, gliding_motion(remote));
  simulation_.guide(local.id, source.frame, shown, stepped_seconds_);
}

void Mirror::sync_around(const ObjectId& walker, double clock_shift) {
  const Object* const rider = world_.objects.find(walker);
  const bool walks = rider != nullptr && rider->mobility == Mobility::walker;
  const Object* carrier = walks && carrier_ ? world_.objects.find(carrier_) : nullptr;
  const Motion before = carrier != nullptr ? carrier->motion : Motion();
  const std::optional<Motion> relative = carrier != nullptr && carrier->frame == rider->frame
                                             ? std::optional(relative_to(before, {}, rider->motion))
                                             : std::nullopt;
  // What is in free fall must move on along its orbit as the clock does.
  for (const Object* own : {walks && !relative ? rider : nullptr, world_.objects.find(prediction_.vehicle())}) {
    if (own == nullptr || !own->has_mass() || clock_shift == 0.0 || std::abs(clock_shift) > 60.0 ||
        !is_in_space(world_.ephemeris(), own->frame, own->motion))
      continue;
    const Motion later = after_free_fall(world_.ephemeris(), own->frame, own->motion, clock_shift);
    simulation_.shift(own->id, {later.position, own->motion.rotation, later.velocity, own->motion.spin});
  }

  sync_objects();

  carrier = relative ? world_.objects.find(carrier_) : nullptr;
  if (relative && carrier != nullptr) {
    Motion motion = motion_on(carrier->motion, {}, *relative);
    motion.spin = glm::dvec3(0.0);
    // The carrier's velocity changes in steps, which the walker's feet could not follow. In the air it keeps its own.
    if (simulation_.ground_state(walker) != Footing::standing && carrier->frame == rider->frame)
      motion.velocity = rider->motion.velocity;
    if (carrier->frame != rider->frame) {
      simulation_.place(walker, carrier->frame, motion);
    } else if (carrier->motion.position != before.position || carrier->motion.velocity != before.velocity ||
               carrier->motion.spin != before.spin) {
      if (glm::distance(motion.position - Position{}, rider->motion.position - Position{}) < 1e-4)
        motion.position = rider->motion.position;
      simulation_.shift(walker, motion);
    }
  }
  if (const glm::dvec3 push = connection_.take_push(); walks && push != glm::dvec3(0.0))
    simulation_.apply_impulse(walker, push * rider->mass, {}, {});
}

std::optional<protocol::Pose> Mirror::pose_on(const protocol::Ride& ride) const {
  const Object* const carrier = ride.carrier ? world_.objects.find(ride.carrier) : nullptr;
  if (carrier == nullptr) return std::nullopt;
  return protocol::Pose{carrier->frame, ride.on(carrier->motion, simulation_.center_of(carrier->id))};
}

void Mirror::finish() {
  prediction_.record();
  for (const auto& [id, ride] : aboard_) {
    const std::optional<protocol::Pose> pose = pose_on(ride);
    if (pose && world_.objects.find(id) != nullptr) simulation_.guide(id, pose->frame, pose->motion, 0.0);
  }
}

protocol::Pose Mirror::placement(const Event& event) {
  const RemoteObject* const remote = connection_.replica().find(event.ride.carrier);
  carrier_ = {};
  if (remote != nullptr && remote->object.mobility != Mobility::fixed &&
      world_.objects.find(event.ride.carrier) != nullptr) {
    carrier_ = event.ride.carrier;
    simulation_.shift(carrier_, gliding_motion(*remote));
    protocol::Pose pose = pose_on(event.ride).value();
    pose.motion.spin = glm::dvec3(0.0);
    return pose;
  }
  protocol::Pose pose = event.pose;
  check_frame(pose.frame, world_.bodies.size());
  if (pose.motion.velocity != glm::dvec3(0.0) && is_in_space(world_.ephemeris(), pose.frame, pose.motion))
    pose.motion = after_free_fall(world_.ephemeris(), pose.frame, pose.motion,
                                  std::clamp(seconds_of(world_.time - event.time), -60.0, 60.0));
  return pose;
}

protocol::Ride Mirror::ride_of(const ObjectId& walker) {
  const Object* const rider = world_.objects.find(walker);
  if (rider == nullptr || rider->mobility != Mobility::walker) return {carrier_ = {}};
  const ObjectId under = simulation_.carrier_of(walker);
  if (under || simulation_.ground_state(walker) != Footing::none) carrier_ = under;
  const Object* const carrier = copies_.contains(carrier_) ? world_.objects.find(carrier_) : nullptr;
  if (carrier == nullptr || carrier->mobility == Mobility::fixed || carrier->frame != rider->frame)
    return {carrier_ = {}};
  const glm::dvec3 offset = (rider->motion.position - Position{}) - (carrier->motion.position - Position{});
  // A jump on a deck is part of the ride, but in space there is no coming back.
  const double reach = is_in_space(world_.ephemeris(), rider->frame, rider->motion) ? 0.2 : carrier_reach;
  if (!under && carrier->signed_distance(offset, reach).distance > reach) return {carrier_ = {}};
  return protocol::Ride::of(carrier_, carrier->motion, rider->motion);
}

}  // namespace stillpoint::engine::client
