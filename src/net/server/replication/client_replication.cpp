#include "net/server/replication/client_replication.h"

#include <algorithm>

namespace stillpoint::engine::server {
namespace {

constexpr std::uint64_t ticks_between_scans = 10;
/// An entity is dropped at this multiple of the range at which it was first sent.
constexpr double hysteresis = 1.15;
/// The exact pose of an entity is sent once it has been still for this many ticks.
constexpr std::uint64_t rest_ticks = 10;
/// A move of more than this many meters is sent as an exact pose.
constexpr double longest_move = 1e5;
/// New and changed entities may use this many seconds' worth of their bandwidth at once.
constexpr double burst_seconds = 8.0;

/// Returns the ticks between position updates: one within a fifth of the range, rising to ten at its edge.
std::uint64_t period_at(double range_fraction) {
  return range_fraction < 0.2 ? 1 : static_cast<std::uint64_t>(10.0 * std::min(range_fraction, 1.0));
}

}  // namespace

ClientReplication::ClientReplication(AuthoritativeWorld& authority, const ObjectId& self, std::uint64_t phase,
                                     bool reports_coverage)
    : authority_(authority),
      self_(self),
      own_object_(authority.interest.track(authority.world.objects.at(self))),
      phase_(phase),
      edits_(authority.world, authority.interest, reports_coverage) {
  on_teleport();
}

void ClientReplication::on_teleport() {
  must_scan_ = jumped_ = true;
  state_budget_ = burst_seconds * authority_.settings.bandwidth / 2;
}

bool ClientReplication::has_nearby_arrival(const WorldTransform& transform) const {
  const glm::dvec3 eye = transform.eye().position - Position{};
  return std::ranges::any_of(authority_.interest.arrivals, [&](const Interest::Arrival& arrival) {
    // Only a close arrival forces a scan. The rest can wait for the regular one.
    return arrival.frame == transform.frame() &&
           glm::distance(arrival.position - Position{}, eye) < 0.3 * sight_range(authority_.world, arrival.radius);
  });
}

void ClientReplication::update_visible_set(const WorldTransform& transform, wire::Update& update) {
  std::vector<VisibleEntity> found = entities_in_sight(authority_.world, transform, self_, hysteresis);
  std::ranges::sort(found, {}, &VisibleEntity::id);
  for (Proxy& proxy : proxies_) {
    const auto same = std::ranges::lower_bound(found, proxy.id, {}, &VisibleEntity::id);
    if (same == found.end() || same->id != proxy.id) {
      drop(proxy, update);
    } else {
      // An infinite fraction marks the entity as known, so that it is erased from `found` below.
      proxy.period = period_at(std::exchange(same->range_fraction, HUGE_VAL));
    }
  }
  std::erase_if(found, [](const VisibleEntity& find) { return find.range_fraction > 1.0; });
  std::ranges::sort(found, std::greater());
  entering_ = std::move(found);
}

void ClientReplication::drop(Proxy& proxy, wire::Update& update) {
  update.add_left(proxy.handle);
  free_handles_.push_back(proxy.handle);
  proxy.tracked.reset();
}

void ClientReplication::write_state(Proxy& proxy, wire::Update& update) {
  const Object& object = *proxy.tracked->object;
  wire::Update::Entry& entry = *update.add_entered();
  entry.set_handle(proxy.handle);
  protocol::encode(object, authority_.assets.hash_of(object.appearance), *entry.mutable_thing());
  state_budget_ -= static_cast<double>(entry.ByteSizeLong());
  proxy.revision = proxy.tracked->revision;
  proxy.last_checked = proxy.last_sent = authority_.interest.tick;
  proxy.exact = true;
  std::tie(proxy.frame, proxy.position, proxy.rotation) =
      std::tie(object.frame, object.motion.position, object.motion.rotation);
}

void ClientReplication::write_move(Proxy& proxy, wire::Update& update) {
  const Object& object = *proxy.tracked->object;
  const Motion& motion = object.motion;
  const bool rests = proxy.tracked->moved <= proxy.last_sent;
  proxy.last_sent = authority_.interest.tick;
  const glm::dvec3 offset = (motion.position - Position{}) - (proxy.position - Position{});
  proxy.exact = rests || object.frame != proxy.frame || glm::dot(offset, offset) > longest_move * longest_move;
  if (proxy.exact) {
    wire::Update::Placing& placing = *update.add_placed();
    placing.set_handle(proxy.handle);
    protocol::encode({object.frame, motion}, *placing.mutable_pose());
    move_budget_ -= static_cast<double>(placing.ByteSizeLong());
    std::tie(proxy.frame, proxy.position, proxy.rotation) = std::tie(object.frame, motion.position, motion.rotation);
    return;
  }
  const glm::dvec3 steps = (motion.position - proxy.position) * (Position::units_per_meter / protocol::units_per_step);
  const glm::dquat turn =
      ((glm::dot(motion.rotation, proxy.rotation) < 0.0 ? -motion.rotation : motion.rotation) - proxy.rotation) *
      protocol::rotation_steps;
  const auto nearest = [](double value) { return static_cast<std::int32_t>(value + std::copysign(0.5, value)); };
  const std::array numbers{static_cast<std::int32_t>(proxy.handle),
                           nearest(steps.x),
                           nearest(steps.y),
                           nearest(steps.z),
                           nearest(turn.x),
                           nearest(turn.y),
                           nearest(turn.z),
                           nearest(turn.w)};
  if (std::all_of(numbers.begin() + 1, numbers.end(), std::logical_not())) return;
  update.mutable_moves()->Add(numbers.begin(), numbers.end());
  // This estimates the size of each number as a zigzag varint.
  int bytes = 0;
  for (const std::int32_t number : numbers)
    bytes += 1 + static_cast<int>(std::abs(number) >= 64) + 2 * static_cast<int>(std::abs(number) >= 8192);
  move_budget_ -= bytes;
  protocol::apply_move(numbers, proxy.position, proxy.rotation);
}

void ClientReplication::write_changes(wire::Update& update) {
  const std::uint64_t tick = authority_.interest.tick;
  const std::size_t first = next_;
  for (std::size_t k = 0; k < proxies_.size(); ++k) {
    const std::size_t index = (first + k) % proxies_.size();
    Proxy& proxy = proxies_[index];
    if (!proxy.tracked || tick < proxy.last_checked + proxy.period) continue;
    const TrackedObject& tracked = *proxy.tracked;
    // A proxy that has to wait for bandwidth stays due.
    if (move_budget_ > 0.0) proxy.last_checked = tick;
    if (tracked.object == nullptr) {
      drop(proxy, update);
    } else if (tracked.revision != proxy.revision && state_budget_ > 0.0) {
      write_state(proxy, update);
    } else if (move_budget_ > 0.0 &&
               (tracked.moved > proxy.last_sent || (!proxy.exact && tick >= tracked.moved + rest_ticks))) {
      write_move(proxy, update);
      if (move_budget_ <= 0.0) next_ = index + 1;
    }
  }
  std::erase_if(proxies_, [](const Proxy& proxy) { return !proxy.tracked; });
}

void ClientReplication::write_self(wire::Update& update) {
  const Object* const object = own_object_->object;
  if (object == nullptr || own_revision_ == own_object_->revision || state_budget_ <= 0.0) return;
  own_revision_ = own_object_->revision;
  protocol::encode(*object, "", *update.mutable_self());
  state_budget_ -= static_cast<double>(update.self().ByteSizeLong());
}

void ClientReplication::write_new_entities(wire::Update& update) {
  const World& world = authority_.world;
  for (; state_budget_ > 0.0 && !entering_.empty(); entering_.pop_back()) {
    const Object* const object = world.objects.find(entering_.back().id);
    if (object == nullptr) continue;
    const auto handle = free_handles_.empty() ? static_cast<std::uint32_t>(proxies_.size()) : free_handles_.back();
    if (!free_handles_.empty()) free_handles_.pop_back();
    proxies_.push_back({.id = object->id,
                        .tracked = authority_.interest.track(*object),
                        .handle = handle,
                        .period = period_at(entering_.back().range_fraction)});
    write_state(proxies_.back(), update);
  }
}

void ClientReplication::write_update(const WorldTransform& transform, wire::Update* update) {
  const Interest& interest = authority_.interest;
  const double half = authority_.settings.bandwidth / 2;
  move_budget_ = std::min(move_budget_ + half * protocol::tick_seconds, 4.0 * half * protocol::tick_seconds);
  state_budget_ = std::min(state_budget_ + half * protocol::tick_seconds, half * burst_seconds);
  const bool scan_due = (interest.tick + phase_) % ticks_between_scans == 0;
  must_scan_ |= scan_due || has_nearby_arrival(transform);
  edits_.follow_changes(std::exchange(jumped_, false) || scan_due);
  if (update == nullptr) return;

  if (std::exchange(must_scan_, false)) update_visible_set(transform, *update);
  write_changes(*update);
  write_self(*update);
  edits_.write_visible(transform, state_budget_, *update);
  write_new_entities(*update);
  edits_.write_watched(transform, state_budget_, *update);
}

}  // namespace stillpoint::engine::server
