#include "net/server/movement/seat.h"

namespace stillpoint::engine::server {
namespace {

constexpr WorldTime max_delay = std::chrono::seconds(1);
constexpr WorldTime max_silence = std::chrono::seconds(1);
constexpr int max_inputs_per_move = 16;
constexpr std::size_t max_queued_inputs = 256;
/// Seats are in pairs, at most this far to either side, and in rows this far apart.
constexpr double seat_offset = 0.45;
constexpr double row_spacing = 0.8;

}  // namespace

protocol::Ride Seat::find_free(const World& world, const Object& vehicle, const Object& player, bool drives) {
  const Aabb<glm::dvec3> bounds = vehicle.shape.bounds();
  if (vehicle.interior && player.network.carrier == vehicle.id)
    return protocol::Ride::of(vehicle.id, vehicle.motion, player.motion);
  const glm::dvec3 center = (bounds.low + bounds.high) / 2.0;
  const glm::dvec3 size = bounds.high - bounds.low;
  const int count = drives ? 1 : 2 * static_cast<int>(std::min(size.y / 2 / row_spacing + 1.0, 32.0));
  for (int seat = drives ? 0 : 1; seat < count; ++seat) {
    const int row = seat / 2;
    const protocol::Ride ride{vehicle.id,
                              {center.x + (seat % 2 == 0 ? -1.0 : 1.0) * std::clamp(size.x / 4, 0.2, seat_offset),
                               center.y - row * row_spacing, bounds.high.z}};
    const Position place = ride.on(vehicle.motion).position;
    bool taken = false;
    world.objects.for_each_overlapping(vehicle.frame, place, 0.0, [&](const ObjectId& id) {
      const Object& other = world.objects.at(id);
      taken |= id != player.id && other.network.carrier == vehicle.id && other.network.seated &&
               glm::length(other.motion.position - place) < 0.2;
    });
    if (!taken) return ride;
  }
  return {};
}

void Seat::receive(const wire::Move& move, WorldTime now) {
  if (move.inputs_size() > max_inputs_per_move) throw_error("a Move has at most {} inputs", max_inputs_per_move);
  if (!drives || !move.has_time()) return;
  const auto bounded = [&](std::int64_t stamp) {
    return std::clamp(protocol::decode_time(stamp), now - 2 * max_delay, now);
  };
  const WorldTime stamp = bounded(move.time());
  // The inputs of this move may go back as far as the previous move.
  const WorldTime needed = std::min(now - last_stamp_.value_or(stamp - world_time(protocol::tick_seconds)), max_delay);
  delay_ = needed > delay_ ? needed : delay_ - (delay_ - needed) / 100;
  last_stamp_ = stamp;
  last_heard_ = now;
  for (const wire::Input& input : move.inputs()) inputs_.emplace_back(bounded(input.time()), protocol::decode(input));
  while (inputs_.size() > max_queued_inputs) inputs_.pop_front();
}

Control Seat::control_at(WorldTime time) {
  // Half a step of tolerance keeps rounding from moving an input to the next step.
  const WorldTime due = input_time(time) + world_time(0.5 / Simulation::default_rate);
  for (; !inputs_.empty() && inputs_.front().first <= due; inputs_.pop_front()) control_ = inputs_.front().second;
  return time - last_heard_ > max_silence ? Control{.brake = 1.0} : control_;
}

}  // namespace stillpoint::engine::server
