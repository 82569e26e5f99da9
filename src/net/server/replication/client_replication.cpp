#include "net/server/replication/client_replication.h"

#include <algorithm>

#include "net/protocol/numbers.h"

namespace stillpoint::engine::server {
namespace {

constexpr std::uint64_t ticks_between_scans = 10;
/// The exact pose of an entity is sent once it has been still for this many ticks.
constexpr std::uint64_t rest_ticks = 10;
/// A move of more than this many meters is sent as an exact pose.
constexpr double longest_move = 1e5;
/// An entity that moves farther than this many meters in a tick is sent in every tick.
constexpr double fast_meters = 1.0;
/// Fixed objects are scanned for again once the player has moved this many meters. However many there are, the scans
/// find no more than the second number in an average tick.
constexpr double rescan_meters = 5.0;
constexpr std::uint64_t scanned_per_tick = 20;
/// New and changed entities may use this many seconds' worth of their bandwidth at once.
constexpr double burst_seconds = 8.0;

/// Returns the ticks between position updates: one within a fifth of the range, rising to ten at its edge.
std::uint64_t period_at(double range_fraction) {
  return range_fraction < 0.2 ? 1 : static_cast<std::uint64_t>(10.0 * std::min(range_fraction, 1.0));
}

}  // namespace

ClientReplication::ClientReplication(AuthoritativeWorld& authority, const ObjectId& self, std::uint64_t phase,
                                     const wire::Hello& hello)
    : authority_(authority),
      self_(self),
      own_object_(authority.interest.track(authority.world.objects.at(self))),
      phase_(phase),
      riding_(hello.riding()),
      edits_(authority.world, authority.interest, hello.coverage()) {
  on_teleport();
}

void ClientReplication::on_teleport() {
  must_scan_ = jumped_ = true;
  fixed_scan_.reset();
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

bool ClientReplication::is_fixed_scan_due(const WorldTransform& transform) const {
  if (!fixed_scan_) return true;
  const Interest& interest = authority_.interest;
  const bool has_moved =
      transform.frame() != fixed_scan_->frame || !transform.frame().spinning ||
      glm::distance(transform.eye().position - Position{}, fixed_scan_->position - Position{}) > rescan_meters;
  return (has_moved || interest.fixed_changes != fixed_scan_->changes) &&
         interest.tick >= fixed_scan_->tick + fixed_scan_->count / scanned_per_tick;
}

void ClientReplication::update_visible_set(const WorldTransform& transform, bool fixed, wire::Update& update) {
  std::vector<VisibleEntity> found =
      entities_in_sight(authority_.local, transform, fixed ? ObjectIndex::Kind::fixed : ObjectIndex::Kind::movable,
                        self_, sight_hysteresis);
  if (fixed)
    fixed_scan_ = {authority_.interest.tick, authority_.interest.fixed_changes, transform.frame(),
                   transform.eye().position, found.size()};
  std::ranges::sort(found, {}, &VisibleEntity::id);
  for (Proxy& proxy : proxies_) {
    if (!proxy.tracked) continue;
    const auto same = std::ranges::lower_bound(found, proxy.id, {}, &VisibleEntity::id);
    if (same == found.end() || same->id != proxy.id) {
      if (proxy.fixed == fixed) drop(proxy, update);
    } else {
      // An infinite fraction marks the entity as known, so that it is erased from `found` below.
      proxy.period = period_at(std::exchange(same->range_fraction, HUGE_VAL));
    }
  }
  std::erase_if(found, [](const VisibleEntity& find) { return find.range_fraction > 1.0; });
  std::ranges::sort(found, std::greater());
  // An object that has changed its kind may still wait in the other list.
  if (!entering_.at(fixed ? 0 : 1).empty()) {
    std::vector<ObjectId> ids(found.size());
    std::ranges::transform(found, ids.begin(), &VisibleEntity::id);
    std::ranges::sort(ids);
    std::erase_if(entering_.at(fixed ? 0 : 1),
                  [&](const VisibleEntity& other) { return std::ranges::binary_search(ids, other.id); });
  }
  entering_.at(fixed ? 1 : 0) = std::move(found);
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
  proxy.fixed = object.mobility == Mobility::fixed;
  proxy.fast = riding_ && glm::length(object.motion.velocity) * protocol::tick_seconds > fast_meters;
  proxy.ride.reset();
  std::tie(proxy.frame, proxy.position, proxy.rotation) =
      std::tie(object.frame, object.motion.position, object.motion.rotation);
}

bool ClientReplication::write_ride(Proxy& proxy, wire::Update& update) {
  const Object& object = *proxy.tracked->object;
  const ObjectId& id = object.network.player ? object.network.carrier : object.parent.id;
  const auto carrier = id ? std::ranges::find(proxies_, id, &Proxy::id) : proxies_.end();
  if (carrier == proxies_.end() || !carrier->tracked || carrier->tracked->object == nullptr ||
      carrier->frame != object.frame)
    return false;
  const protocol::Ride ride = protocol::Ride::of(id, carrier->tracked->object->motion, object.motion);
  proxy.last_sent = authority_.interest.tick;
  proxy.exact = true;
  if (proxy.ride && proxy.ride->carrier == id && glm::distance(proxy.ride->position, ride.position) < 5e-4 &&
      glm::length(proxy.ride->rotation - ride.rotation) < 1e-4)
    return true;
  proxy.ride = std::make_unique<protocol::Ride>(ride);
  wire::Update::Rider& rider = *update.add_riders();
  rider.set_handle(proxy.handle);
  rider.set_carrier(carrier->handle);
  protocol::write_vector(glm::vec3(ride.position), rider.mutable_position());
  protocol::write_vector(glm::vec4(ride.rotation.x, ride.rotation.y, ride.rotation.z, ride.rotation.w),
                         rider.mutable_rotation());
  move_budget_ -= static_cast<double>(rider.ByteSizeLong());
  return true;
}

void ClientReplication::write_move(Proxy& proxy, wire::Update& update) {
  const Object& object = *proxy.tracked->object;
  if (riding_ && write_ride(proxy, update)) return;
  const bool has_alighted = std::exchange(proxy.ride, nullptr) != nullptr;
  const auto ticks = static_cast<double>(std::max<std::uint64_t>(authority_.interest.tick - proxy.last_sent, 1));
  const Motion& motion = object.motion;
  const bool rests = proxy.tracked->moved <= proxy.last_sent;
  proxy.last_sent = authority_.interest.tick;
  const glm::dvec3 offset = (motion.position - Position{}) - (proxy.position - Position{});
  proxy.fast = riding_ && glm::dot(offset, offset) > fast_meters * fast_meters * ticks * ticks;
  proxy.exact =
      rests || has_alighted || object.frame != proxy.frame || glm::dot(offset, offset) > longest_move * longest_move;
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
    if (!proxy.tracked || (tick < proxy.last_checked + proxy.period && !proxy.fast)) continue;
    const TrackedObject& tracked = *proxy.tracked;
    // A proxy that has to wait for bandwidth stays due.
    if (move_budget_ > 0.0) proxy.last_checked = tick;
    if (tracked.object == nullptr) {
      drop(proxy, update);
    } else if (tracked.revision != proxy.revision && state_budget_ > 0.0) {
      write_state(proxy, update);
      if (riding_) write_ride(proxy, update);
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
  const std::size_t first = proxies_.size();
  while (state_budget_ > 0.0 && !(entering_[0].empty() && entering_[1].empty())) {
    std::vector<VisibleEntity>& list =
        entering_[entering_[0].empty() || (!entering_[1].empty() && entering_[1].back() < entering_[0].back()) ? 1 : 0];
    const VisibleEntity entity = list.back();
    list.pop_back();
    const Object* const object = world.objects.find(entity.id);
    if (object == nullptr) continue;
    const auto handle = free_handles_.empty() ? static_cast<std::uint32_t>(proxies_.size()) : free_handles_.back();
    if (!free_handles_.empty()) free_handles_.pop_back();
    proxies_.push_back({.id = object->id,
                        .tracked = authority_.interest.track(*object),
                        .handle = handle,
                        .period = period_at(entity.range_fraction)});
    write_state(proxies_.back(), update);
  }
  for (std::size_t k = first; riding_ && k < proxies_.size(); ++k) write_ride(proxies_[k], update);
}

void ClientReplication::write_update(const WorldTransform& transform, wire::Update* update) {
  const Interest& interest = authority_.interest;
  const double half = authority_.settings.bandwidth / 2;
  move_budget_ = std::min(move_budget_ + half * protocol::tick_seconds, 4.0 * half * protocol::tick_seconds);
  state_budget_ = std::min(state_budget_ + half * protocol::tick_seconds, half * burst_seconds);
  const bool scan_due = (interest.tick + phase_) % (ticks_between_scans * authority_.update_rate.period()) == 0;
  must_scan_ |= scan_due || has_nearby_arrival(transform);
  edits_.follow_changes(std::exchange(jumped_, false) || scan_due);
  if (update == nullptr) return;

  if (std::exchange(must_scan_, false)) {
    update_visible_set(transform, false, *update);
    if (is_fixed_scan_due(transform)) update_visible_set(transform, true, *update);
  }
  write_changes(*update);
  write_self(*update);
  edits_.write_visible(transform, state_budget_, *update);
  write_new_entities(*update);
  edits_.write_watched(transform, state_budget_, *update);
}

}  // namespace stillpoint::engine::server
