#include "net/cluster/copy_cache.h"

namespace stillpoint::engine::cluster {
namespace {

using Role = server::WorldPersistence::Role;

constexpr double least_focus_size = 256.0;
/// A focus is kept for this many ticks after it was last wanted. The interests are repeated at the second interval.
constexpr std::uint64_t focus_ticks = 40;
constexpr std::uint64_t ticks_between_interests = 20;
constexpr std::uint64_t doubt_ticks = 100;
constexpr int max_removals_per_tick = 1000;

}  // namespace

bool CopyCache::is_inland(const Focus& focus) const {
  if (focus.sees || focus.frame.body == Frame::no_body) return false;
  const glm::dvec3 center(focus.center[0], focus.center[1], focus.center[2]);
  const auto region_at = [&](const glm::dvec3& point) {
    return link_.regions.region_containing(Area::at(link_.world, focus.frame, Position{} + point));
  };
  const Area own = region_at(center);
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 side(corner & 1, corner >> 1 & 1, corner >> 2);
    if (region_at(center + (2.0 * side - 1.0) * (2.0 * focus.size + max_local_radius)) != own) return false;
  }
  return true;
}

bool CopyCache::want_around(const Object& object) {
  const double needed = std::max(4.0 * glm::length(object.motion.velocity), 2.0 * object.bounding_radius());
  const double size = std::exp2(std::ceil(std::log2(std::max(needed, least_focus_size))));
  const glm::dvec3 center = (glm::floor((object.motion.position - Position{}) / size) + 0.5) * size;
  const Focus focus{object.frame, size, {center.x, center.y, center.z}, object.network.player};
  const auto [entry, is_new] = foci_.try_emplace(focus);
  Wanted& wanted = entry->second;
  wanted.tick = link_.interest.tick;
  if (is_new) {
    wanted = {serial_ + 1, wanted.tick, is_inland(focus)};
    must_publish_ |= !wanted.is_inland;
  }
  if (wanted.is_inland) return true;
  const auto is_loaded = [](const auto& term) { return term.second.loaded; };
  const auto has_answered = [&](const auto& member) {
    const auto source = sources_.find(member.first);
    return member.first == link_.id || (source != sources_.end() && source->second.complete >= wanted.serial);
  };
  return std::ranges::all_of(link_.membership.members(), has_answered) &&
         link_.membership.orphans(link_.regions).empty() && std::ranges::all_of(link_.writer.terms(), is_loaded);
}

void CopyCache::publish_interests() {
  wire::Envelope envelope;
  wire::Interests& interests = *envelope.mutable_interests();
  interests.set_serial(++serial_);
  for (const auto& [focus, wanted] : foci_) {
    if (wanted.is_inland) continue;
    wire::Interests::Focus& own = *interests.add_foci();
    own.set_frame(2 * focus.frame.body + (focus.frame.spinning ? 1 : 0));
    own.mutable_center()->Add(focus.center.begin(), focus.center.end());
    // This holds the cube, and leaves time to ask for the next.
    own.set_radius(1.5 * focus.size);
    own.set_sees(focus.sees);
  }
  for (const auto& [node, source] : sources_) {
    if (source.epoch > 0) (*interests.mutable_epochs())[node] = source.epoch;
  }
  link_.messenger.broadcast(std::move(envelope));
}

void CopyCache::update() {
  const std::uint64_t tick = link_.interest.tick;
  if (tick % ticks_between_interests == 0) {
    std::erase_if(foci_, [&](const auto& entry) { return tick > entry.second.tick + focus_ticks; });
    std::erase_if(sources_, [&](const auto& entry) {
      return entry.second.epoch == 0 && !link_.membership.is_alive(entry.first);
    });
    must_publish_ = true;
  }
  if (std::exchange(must_publish_, false)) publish_interests();
  for (int count = 0; count < max_removals_per_tick && !expiries_.empty() && expiries_.front().first <= tick; ++count) {
    const auto [due, id] = expiries_.front();
    expiries_.pop_front();
    if (const auto copy = copies_.find(id); copy != copies_.end() && copy->second.expires == due) remove(id);
  }
}

void CopyCache::remove(const ObjectId& id) {
  copies_.erase(id);
  link_.persistence.restore(store::Table::objects, text_of(id), std::nullopt);
}

void CopyCache::start_doubting(const ObjectId& id, Copy& copy) {
  expiries_.emplace_back(copy.expires = link_.interest.tick + doubt_ticks, id);
}

void CopyCache::adopt(const Object& object, const Area& home, bool expires) {
  link_.ownership.count(object, false);
  link_.world.objects.at(object.id).network.copy = true;
  if (object.mobility != Mobility::fixed) link_.simulation.set_ghost(object.id, true);
  Copy& copy = copies_[object.id] = {home, link_.reader.applied()};
  if (expires) start_doubting(object.id, copy);
}

void CopyCache::apply(const wire::Thing& message, const Area& home, std::uint64_t sequence) {
  const auto copy = copies_.find(protocol::decode_id(message.id()));
  if (copy == copies_.end()) return;
  link_.persistence.restore(message, Role::copy);
  copy->second = {home, sequence};
  start_doubting(copy->first, copy->second);
}

void CopyCache::doubt(const Area& region) {
  for (auto& [id, copy] : copies_) {
    if (region.holds(copy.home)) start_doubting(id, copy);
  }
  // A split may have brought a border near.
  for (auto& [focus, wanted] : foci_) {
    if (wanted.is_inland && !is_inland(focus)) wanted = {serial_ + 1, wanted.tick, false};
  }
  must_publish_ = true;
}

void CopyCache::remove_within(const Area& region, const std::function<bool(const ObjectId&)>& is_stale) {
  std::vector<ObjectId> ids;
  for (const auto& [id, copy] : copies_) {
    if (region.holds(copy.home) && is_stale(id)) ids.push_back(id);
  }
  for (const ObjectId& id : ids) remove(id);
}

std::optional<Area> CopyCache::home_of(const ObjectId& id) const {
  const auto copy = copies_.find(id);
  return copy == copies_.end() ? std::nullopt : std::optional(copy->second.home);
}

void CopyCache::apply(const std::string& sender, const wire::Row& row, std::uint64_t after, bool is_live) {
  const ObjectId id = protocol::decode_id(row.key());
  const auto known = copies_.find(id);
  if (known != copies_.end() ? after < known->second.after : link_.world.objects.find(id) != nullptr) return;
  const auto message = protocol::parsed<wire::Thing>(row.value());
  const Area home = Area::of(link_.world, message);
  if (link_.node_at(home) != sender) return;
  if (!row.moved() || known == copies_.end() || known->second.expires != 0) {
    link_.persistence.restore(message, Role::copy);
  } else if (!is_live) {
    const protocol::Pose pose = protocol::decode(message.pose());
    link_.simulation.guide(id, pose.frame, pose.motion, 0.0);
  }
  copies_[id] = {home, after};
}

void CopyCache::receive(const std::string& sender, const wire::Copies& message,
                        const std::function<bool(const ObjectId&)>& is_live) {
  Source& source = sources_[sender];
  if (message.epoch() != source.epoch) return;
  // The numbers also start anew if the sender had given this node up for dead.
  if (message.number() != source.number + 1) {
    for (auto& [id, copy] : copies_) {
      if (link_.node_at(copy.home) == sender) start_doubting(id, copy);
    }
    source = {source.epoch + 1};
    must_publish_ = true;
    return;
  }
  source = {source.epoch, message.number(), message.complete()};
  for (const wire::Row& row : message.rows())
    apply(sender, row, message.after(), is_live(protocol::decode_id(row.key())));
  for (const std::string& key : message.dropped()) {
    const auto copy = copies_.find(protocol::decode_id(key));
    if (copy != copies_.end() && link_.node_at(copy->second.home) == sender) remove(protocol::decode_id(key));
  }
  for (const std::string& key : message.released()) {
    const auto copy = copies_.find(protocol::decode_id(key));
    // A copy that has a new home has been put in doubt by the log, or confirmed by its new holder.
    if (copy != copies_.end() && link_.node_at(copy->second.home) == sender && copy->second.after <= message.after())
      start_doubting(copy->first, copy->second);
  }
}

}  // namespace stillpoint::engine::cluster
