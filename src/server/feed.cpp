#include "server/feed.h"

#include <algorithm>

#include "world/keep_least.h"

namespace stillpoint::engine::server {
namespace {

constexpr std::uint64_t ticks_between_looks = 10;
/// Smaller things are heard of from as far off as those of this reach.
constexpr double least_reach = 0.2;
/// A thing is dropped this much farther off than it was taken up.
constexpr double hysteresis = 1.15;
/// An edit is heard of from 2 km at least: it may be under a client's feet before the next look.
constexpr double edit_sight = 1000.0;
constexpr double least_edit_reach = 2.0;
constexpr std::size_t edits_a_look = 256;
/// A thing that has been still for this many ticks is told exactly.
constexpr std::uint64_t rest_ticks = 10;
/// In meters. A longer move is told as a new pose.
constexpr double longest_move = 1e5;
/// So many seconds' worth of news may be sent at once.
constexpr double burst_seconds = 8.0;

/// Keeps the `most` that are nearest for their reach, in a heap.
template <class Find, class Wanted>
void find_in(const ObjectIndex& index, const Position& eye, double sight, double least, std::size_t most, double& limit,
             std::vector<Find>& heap, const Wanted& wanted) {
  index.search(
      eye,
      [&](const glm::dvec3& low, const glm::dvec3& high, double reach) {
        const glm::dvec3 gap = glm::clamp(glm::dvec3(0.0), low, high);
        const double range = limit * sight * std::max(reach, least);
        return glm::dot(gap, gap) <= range * range;
      },
      [&](const ObjectIndex::Entry& entry, const glm::dvec3& offset) {
        const double share = glm::length(offset) / (sight * std::max(entry.reach, least));
        if (share > limit || !wanted(entry.id)) return;
        if (keep_least(heap, {share, entry.id}, most)) limit = heap.front().share;
      });
}

/// From every tick within a fifth of the range, to twice a second at its edge.
std::uint64_t period_at(double share) {
  return share < 0.2 ? 1 : static_cast<std::uint64_t>(10.0 * std::min(share, 1.0));
}

}  // namespace

Feed::Feed(Realm& realm, const ObjectId& self, std::uint64_t phase) : realm_(realm), self_(self), phase_(phase) {
  jump();
}

void Feed::jump() {
  must_look_ = must_look_for_edits_ = true;
  news_bytes_ = burst_seconds * realm_.settings.bandwidth / 2;
}

bool Feed::is_due_to_look(const WorldTransform& transform) const {
  const glm::dvec3 eye = transform.eye().position - Position{};
  return std::ranges::any_of(realm_.interest.arrivals, [&](const Interest::Arrival& arrival) {
    // Only for what is close: the rest can wait.
    return arrival.frame == transform.frame() &&
           glm::distance(arrival.position - Position{}, eye) <
               0.3 * realm_.world.rules.sight * std::max(arrival.reach, least_reach);
  });
}

void Feed::look_for_things(const WorldTransform& transform, wire::Update& update) {
  const World& world = realm_.world;
  std::vector<Find> found;
  double limit = hysteresis;
  for (const auto& [frame, index] : world.objects.indexes()) {
    if (const std::optional<Eye> eye = transform.eye_in(world.heavens(), frame))
      find_in(index, eye->position, world.rules.sight, least_reach, max_things, limit, found,
              [&](const ObjectId& id) { return id != self_; });
  }
  std::ranges::sort(found, {}, &Find::id);
  for (Sighting& sighting : sightings_) {
    const auto same = std::ranges::lower_bound(found, sighting.id, {}, &Find::id);
    if (same == found.end() || same->id != sighting.id) {
      drop(sighting, update);
    } else {
      sighting.period = period_at(std::exchange(same->share, HUGE_VAL));
    }
  }
  std::erase_if(found, [](const Find& find) { return find.share > 1.0; });
  std::ranges::sort(found, std::greater());
  new_things_ = std::move(found);
}

void Feed::look_for_edits(const WorldTransform& transform) {
  new_edits_.clear();
  double limit = 1.0;
  for (const auto& [body, index] : realm_.interest.edits) {
    const std::optional<Eye> eye = transform.eye_in(realm_.world.heavens(), {static_cast<int>(body), true});
    if (!eye || index.empty()) continue;
    // Edits are listed on the datum, which may be far below.
    const Ground& ground = realm_.world.bodies[body].ground;
    Location location = ground.shape().locate(eye->position);
    location.height = std::max(location.height - ground.height_bounds().high, 0.0);
    find_in(index, ground.shape().position(location), edit_sight, least_edit_reach, edits_a_look, limit, new_edits_,
            [&](const ObjectId& id) { return !edits_.contains(id.serial); });
  }
  std::ranges::sort(new_edits_, std::greater());
}

void Feed::drop(Sighting& sighting, wire::Update& update) {
  update.add_left(sighting.handle);
  spare_handles_.push_back(sighting.handle);
  sighting.subject.reset();
}

void Feed::describe(Sighting& sighting, wire::Update& update) {
  const Object& object = *sighting.subject->object;
  wire::Update::Entry& entry = *update.add_entered();
  entry.set_handle(sighting.handle);
  protocol::encode(object, realm_.library.hash_of(object.look), *entry.mutable_thing());
  news_bytes_ -= static_cast<double>(entry.ByteSizeLong());
  sighting.revision = sighting.subject->revision;
  sighting.seen = sighting.told = realm_.interest.tick;
  sighting.exact = true;
  std::tie(sighting.frame, sighting.position, sighting.rotation) =
      std::tie(object.frame, object.motion.position, object.motion.rotation);
}

void Feed::tell_move(Sighting& sighting, wire::Update& update) {
  const Object& object = *sighting.subject->object;
  const Motion& motion = object.motion;
  const bool rests = sighting.subject->moved <= sighting.told;
  sighting.told = realm_.interest.tick;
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

void Feed::tell_changes(wire::Update& update) {
  const std::uint64_t tick = realm_.interest.tick;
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

void Feed::tell_news(wire::Update& update) {
  const World& world = realm_.world;
  for (; news_bytes_ > 0.0 && !new_edits_.empty(); new_edits_.pop_back()) {
    const auto edit = world.edits.find(new_edits_.back().id.serial);
    if (edit == world.edits.end()) continue;
    wire::Edit& message = *update.add_edits();
    protocol::encode(edit->second, message);
    news_bytes_ -= static_cast<double>(message.ByteSizeLong());
    edits_.insert(edit->first);
  }
  for (; news_bytes_ > 0.0 && !new_things_.empty(); new_things_.pop_back()) {
    const Object* const object = world.objects.find(new_things_.back().id);
    if (object == nullptr) continue;
    const auto handle = spare_handles_.empty() ? static_cast<std::uint32_t>(sightings_.size()) : spare_handles_.back();
    if (!spare_handles_.empty()) spare_handles_.pop_back();
    sightings_.push_back({.id = object->id,
                          .subject = realm_.interest.subject_of(*object),
                          .handle = handle,
                          .period = period_at(new_things_.back().share)});
    describe(sightings_.back(), update);
  }
}

void Feed::fill(const WorldTransform& transform, wire::Update* update) {
  const Interest& interest = realm_.interest;
  const double half = realm_.settings.bandwidth / 2;
  move_bytes_ = std::min(move_bytes_ + half * protocol::tick_seconds, 4.0 * half * protocol::tick_seconds);
  news_bytes_ = std::min(news_bytes_ + half * protocol::tick_seconds, half * burst_seconds);
  for (const std::uint64_t edit : interest.undone) {
    if (edits_.erase(edit) > 0) undone_.push_back(edit);
  }
  const bool turn = (interest.tick + phase_) % ticks_between_looks == 0;
  must_look_ |= turn || is_due_to_look(transform);
  must_look_for_edits_ |= turn || interest.edited;
  if (update == nullptr) return;

  for (const std::uint64_t edit : std::exchange(undone_, {})) update->add_undone(edit);
  if (std::exchange(must_look_, false)) look_for_things(transform, *update);
  if (std::exchange(must_look_for_edits_, false)) look_for_edits(transform);
  tell_changes(*update);
  tell_news(*update);
}

}  // namespace stillpoint::engine::server
