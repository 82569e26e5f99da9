#include "net/client/prediction.h"

#include "world/scene/free_fall.h"

namespace stillpoint::engine::client {
namespace {

constexpr WorldTime history_duration = std::chrono::seconds(3);
/// Each update corrects this share of the error, unless that is more meters than the second number.
constexpr double correction_share = 0.2;
constexpr double max_smoothed_error = 8.0;
/// An error below this many meters is left alone, so that a parked vehicle can sleep.
constexpr double negligible_error = 0.001;

}  // namespace

ObjectId Prediction::vehicle() const {
  const Replica::Own& own = connection_.replica().own();
  return connection_.is_connected() && own.drives && own.driven && own.driven->predictable ? own.seat.carrier
                                                                                           : ObjectId{};
}

std::optional<Prediction::Past> Prediction::past_at(WorldTime time) const {
  const auto next = std::ranges::lower_bound(history_, time, {}, &Past::time);
  if (next == history_.end() || next == history_.begin()) return std::nullopt;
  const Past& last = *std::prev(next);
  if (last.frame != next->frame) return std::nullopt;
  const double share = seconds_of(time - last.time) / seconds_of(next->time - last.time);
  const Motion &from = last.motion, &to = next->motion;
  return Past{time,
              last.frame,
              {from.position + ((to.position - Position{}) - (from.position - Position{})) * share,
               glm::slerp(from.rotation, to.rotation, share), glm::mix(from.velocity, to.velocity, share),
               glm::mix(from.spin, to.spin, share)}};
}

void Prediction::reconcile(const Object& object, const Replica::Own::Driven& driven) {
  const Ephemeris ephemeris = world_.ephemeris();
  const Frame frame = driven.pose.frame;
  // On the ground, the driver's vehicle is a moment ahead of all else. In orbit that would be kilometers, so there only
  // the effect of its thrust is ahead.
  const auto truth_at = [&](WorldTime time) {
    if (!is_in_space(ephemeris, frame, driven.pose.motion)) return driven.pose.motion;
    const Motion coasted = after_free_fall(ephemeris, frame, driven.pose.motion, seconds_of(time - reconciled_));
    return Motion{coasted.position, driven.pose.motion.rotation, coasted.velocity, coasted.spin};
  };
  const std::optional<Past> past = past_at(driven.input_time);
  const Motion truth = truth_at(driven.input_time);
  const glm::dvec3 offset =
      past ? (truth.position - Position{}) - (past->motion.position - Position{}) : glm::dvec3(0.0);
  if (history_.empty() || (past && (past->frame != frame || glm::length(offset) > max_smoothed_error))) {
    history_.clear();
    return simulation_.place(object.id, frame, truth_at(world_.time));
  }
  if (!past || object.frame != frame) return;

  const glm::dvec3 turn = rotation_vector(truth.rotation * glm::conjugate(past->motion.rotation));
  const glm::dvec3 velocity = truth.velocity - past->motion.velocity;
  const glm::dvec3 spin = truth.spin - past->motion.spin;
  if (glm::length(offset) + glm::length(velocity) + glm::length(turn) * object.bounding_radius() < negligible_error)
    return;
  const auto corrected = [&](const Motion& motion, WorldTime time) -> Motion {
    const double later = std::max(seconds_of(time - driven.input_time), 0.0);
    return {motion.position + (offset + velocity * later / 2.0) * correction_share,
            glm::normalize(rotation_by(turn * correction_share) * motion.rotation),
            motion.velocity + velocity * correction_share, motion.spin + spin * correction_share};
  };
  for (Past& later : history_) later.motion = corrected(later.motion, later.time);
  simulation_.shift(object.id, corrected(object.motion, world_.time));
}

void Prediction::correct() {
  const Replica& replica = connection_.replica();
  const Replica::Own& own = replica.own();
  if (std::exchange(predicted_, vehicle()) != vehicle()) history_.clear();
  const Object* const object =
      own.drives && connection_.is_connected() ? world_.objects.find(own.seat.carrier) : nullptr;
  if (object == nullptr) return sent_.reset();
  if (std::exchange(sent_, object->control) != object->control) connection_.steer(object->control, world_.time);
  if (!predicted_ || !own.driven) return;
  const Replica::Own::Driven driven = *own.driven;
  if (std::exchange(reconciled_, replica.latest_time()) == replica.latest_time()) return;
  reconcile(*object, driven);
  if (const double error = driven.fuel - object->fuel; std::abs(error) > 0.02 * driven.fuel + 1e-3)
    simulation_.set_mass(object->id, object->mass + error, driven.fuel);
}

void Prediction::record() {
  const Object* const object = predicted_ ? world_.objects.find(predicted_) : nullptr;
  if (object == nullptr) return;
  while (!history_.empty() && history_.back().time >= world_.time) history_.pop_back();
  history_.push_back({world_.time, object->frame, object->motion});
  while (world_.time - history_.front().time > history_duration) history_.pop_front();
}

}  // namespace stillpoint::engine::client
