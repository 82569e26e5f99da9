#include "net/server/client_replication.h"

#include <algorithm>

namespace stillpoint::engine::server {
namespace {

constexpr std::uint64_t ticks_between_looks = 10;
/// A thing is dropped this much farther off than it was taken up.
constexpr double hysteresis = 1.15;
/// A thing that has been still for this many ticks is told exactly.
constexpr std::uint64_t rest_ticks = 10;
/// In meters. A longer move is told as a new pose.
constexpr double longest_move = 1e5;
/// So many seconds' worth of news may be sent at once.
constexpr double burst_seconds = 8.0;

/// From every tick within a fifth of the range, to twice a second at its edge.
std::uint64_t period_at(double share) {
  return share < 0.2 ? 1 : static_cast<std::uint64_t>(10.0 * std::min(share, 1.0));
}

}  // namespace

ClientReplication::ClientReplication(AuthoritativeWorld& authority, const ObjectId& self, std::uint64_t phase,
                                     bool reports_coverage)
    : authority_(authority),
      self_(self),
      own_subject_(authority.interest.subject_of(authority.world.objects.at(self))),
      phase_(phase),
      edits_(authority.world, authority.interest, reports_coverage) {
  jump();
}

void ClientReplication::jump() {
  must_look_ = jumped_ = true;
  news_bytes_ = burst_seconds * authority_.settings.bandwidth / 2;
}

bool ClientReplication::is_due_to_look(const WorldTransform& transform) const {
  const glm::dvec3 eye = transform.eye().position - Position{};
  return std::ranges::any_of(authority_.interest.arrivals, [&](const Interest::Arrival& arrival) {
    // Only for what is close: the rest can wait.
    return arrival.frame == transform.frame() &&
           glm::distance(arrival.position - Position{}, eye) < 0.3 * sight_range(authority_.world, arrival.reach);
  });
}

void ClientReplication::look_for_things(const WorldTransform& transform, wire::Update& update) {
  std::vector<Sighted> found = things_in_sight(authority_.world, transform, self_, hysteresis);
  std::ranges::sort(found, {}, &Sighted::id);
  for (Sighting& sighting : sightings_) {
    const auto same = std::ranges::lower_bound(found, sighting.id, {}, &Sighted::id);
    if (same == found.end() || same->id != sighting.id) {
      drop(sighting, update);
    } else {
      sighting.period = period_at(std::exchange(same->share, HUGE_VAL));
    }
  }
  std::erase_if(found, [](const Sighted& find) { return find.share > 1.0; });
  std::ranges::sort(found, std::greater());
  new_things_ = std::move(found);
}

void ClientReplication::drop(Sighting& sighting, wire::Update& update) {
  update.add_left(sighting.handle);
  spare_handles_.push_back(sighting.handle);
  sighting.subject.reset();
}

void ClientReplication::describe(Sighting& sighting, wire::Update& update) {
  const Object& object = *sighting.subject->object;
  wire::Update::Entry& entry = *update.add_entered();
  entry.set_handle(sighting.handle);
  protocol::encode(object, authority_.library.hash_of(object.appearance), *entry.mutable_thing());
  news_bytes_ -= static_cast<double>(entry.ByteSizeLong());
  sighting.revision = sighting.subject->revision;
  sighting.seen = sighting.told = authority_.interest.tick;
  sighting.exact = true;
  std::tie(sighting.frame, sighting.position, sighting.rotation) =
      std::tie(object.frame, object.motion.position, object.motion.rotation);
}

void ClientReplication::tell_move(Sighting& sighting, wire::Update& update) {
  const Object& object = *sighting.subject->object;
  const Motion& motion = object.motion;
  const bool rests = sighting.subject->moved <= sighting.told;
  sighting.told = authority_.interest.tick;
  const glm::dvec3 way = (motion.position - Position{}) - (sighting.position - Position{});
  sighting.exact = rests || object.frame != sighting.frame || glm::dot(way, way) > longest_move * longest_move;
  if (sighting.exact) {
    wire::Update::Placing& placing = *update.add_placed();
    placing.set_handle(sighting.handle);
    protocol::encode({object.frame, motion}, *placing.mutable_pose());
    move_bytes_ -= static_cast<double>(placing.ByteSizeLong());
    std::tie(sighting.frame, sighting.position, sighting.rotation) =
        std::tie(object.frame, motion.position, motion.rotation);
    return;
  }
  const glm::dvec3 steps = (motion.position - sighting.position) * (Position::units_per_meter / protocol::units_a_step);
  const glm::dquat turn =
      ((glm::dot(motion.rotation, sighting.rotation) < 0.0 ? -motion.rotation : motion.rotation) - sighting.rotation) *
      protocol::rotation_steps;
  const auto nearest = [](double value) { return static_cast<std::int32_t>(value + std::copysign(0.5, value)); };
  const std::array numbers{static_cast<std::int32_t>(sighting.handle),
                           nearest(steps.x),
                           nearest(steps.y),
                           nearest(steps.z),
                           nearest(turn.x),
                           nearest(turn.y),
                           nearest(turn.z),
                           nearest(turn.w)};
  if (std::all_of(numbers.begin() + 1, numbers.end(), std::logical_not())) return;
  update.mutable_moves()->Add(numbers.begin(), numbers.end());
  int bytes = 0;
  for (const std::int32_t number : numbers)
    bytes += 1 + static_cast<int>(std::abs(number) >= 64) + 2 * static_cast<int>(std::abs(number) >= 8192);
  move_bytes_ -= bytes;
  protocol::apply_move(numbers, sighting.position, sighting.rotation);
}

void ClientReplication::tell_changes(wire::Update& update) {
  const std::uint64_t tick = authority_.interest.tick;
  const std::size_t first = next_;
  for (std::size_t k = 0; k < sightings_.size(); ++k) {
    const std::size_t index = (first + k) % sightings_.size();
    Sighting& sighting = sightings_[index];
    if (!sighting.subject || tick < sighting.seen + sighting.period) continue;
    const Subject& subject = *sighting.subject;
    // One that has to wait for bandwidth stays due.
    if (move_bytes_ > 0.0) sighting.seen = tick;
    if (subject.object == nullptr) {
      drop(sighting, update);
    } else if (subject.revision != sighting.revision && news_bytes_ > 0.0) {
      describe(sighting, update);
    } else if (move_bytes_ > 0.0 &&
               (subject.moved > sighting.told || (!sighting.exact && tick >= subject.moved + rest_ticks))) {
      tell_move(sighting, update);
      if (move_bytes_ <= 0.0) next_ = index + 1;
    }
  }
  std::erase_if(sightings_, [](const Sighting& sighting) { return !sighting.subject; });
}

void ClientReplication::tell_self(wire::Update& update) {
  const Object* const object = own_subject_->object;
  if (object == nullptr || own_revision_ == own_subject_->revision || news_bytes_ <= 0.0) return;
  own_revision_ = own_subject_->revision;
  protocol::encode(*object, "", *update.mutable_self());
  news_bytes_ -= static_cast<double>(update.self().ByteSizeLong());
}

void ClientReplication::tell_news(wire::Update& update) {
  const World& world = authority_.world;
  for (; news_bytes_ > 0.0 && !new_things_.empty(); new_things_.pop_back()) {
    const Object* const object = world.objects.find(new_things_.back().id);
    if (object == nullptr) continue;
    const auto handle = spare_handles_.empty() ? static_cast<std::uint32_t>(sightings_.size()) : spare_handles_.back();
    if (!spare_handles_.empty()) spare_handles_.pop_back();
    sightings_.push_back({.id = object->id,
                          .subject = authority_.interest.subject_of(*object),
                          .handle = handle,
                          .period = period_at(new_things_.back().share)});
    describe(sightings_.back(), update);
  }
}

void ClientReplication::fill(const WorldTransform& transform, wire::Update* update) {
  const Interest& interest = authority_.interest;
  const double half = authority_.settings.bandwidth / 2;
  move_bytes_ = std::min(move_bytes_ + half * protocol::tick_seconds, 4.0 * half * protocol::tick_seconds);
  news_bytes_ = std::min(news_bytes_ + half * protocol::tick_seconds, half * burst_seconds);
  const bool turn = (interest.tick + phase_) % ticks_between_looks == 0;
  must_look_ |= turn || is_due_to_look(transform);
  edits_.follow_changes(std::exchange(jumped_, false) || turn);
  if (update == nullptr) return;

  if (std::exchange(must_look_, false)) look_for_things(transform, *update);
  tell_changes(*update);
  tell_self(*update);
  edits_.tell_in_sight(transform, news_bytes_, *update);
  tell_news(*update);
  edits_.tell_watched(transform, news_bytes_, *update);
}

}  // namespace stillpoint::engine::server
