#include "net/cluster/region_loader.h"

namespace stillpoint::engine::cluster {
namespace {

constexpr int objects_per_slice = 200;

}  // namespace

void RegionLoader::index(const wire::Record& record, std::uint64_t sequence) {
  Logged logged{sequence};
  for (const wire::Row& row : record.rows()) {
    if (table_of(row) != store::Table::objects) continue;
    if (logged.keys.empty()) {
      const Area writer = Area::named(record.region()).value_or(Area());
      logged.keys.emplace_back(writer.key(), writer.last_key());
    }
    if (!row.has_value()) continue;
    const std::uint64_t key = Area::of(link_.world, protocol::parsed<wire::Thing>(row.value())).key();
    if (key < logged.keys.front().first || key > logged.keys.front().second) logged.keys.emplace_back(key, key);
  }
  if (!logged.keys.empty() && (logged_.empty() || sequence > logged_.back().sequence))
    logged_.push_back(std::move(logged));
}

void RegionLoader::on_snapshot(std::uint64_t through) {
  while (!logged_.empty() && logged_.front().sequence <= through) logged_.pop_front();
}

void RegionLoader::apply(const wire::Row& row, std::uint64_t sequence, const std::optional<Area>& own) {
  const ObjectId id = protocol::decode_id(row.key());
  const Object* const known = link_.world.objects.find(id);
  if (!row.has_value()) {
    if (own) return;
    if (known != nullptr && copies_.home_of(id))
      link_.persistence.restore(store::Table::objects, row.key(), std::nullopt);
    return copies_.forget(id);
  }
  const auto message = protocol::parsed<wire::Thing>(row.value());
  const Area home = Area::of(link_.world, message);
  // Of this node's own rows, only a handover is not yet in effect.
  if (own && own->holds(home)) return;
  if (own) holdings_.on_logged(id, sequence);
  const Area region = link_.regions.region_containing(home);
  if (link_.writer.is_open(region)) return holdings_.take(message, home, region);
  if (const auto load = loads_.find(region); load != loads_.end()) load->second->arrivals.push_back(message);
  copies_.apply(message, home, sequence);
}

void RegionLoader::begin(const Area& region) {
  std::vector<std::uint64_t> sequences;
  const auto overlaps = [&](const auto& keys) {
    return keys.first <= region.last_key() && keys.second >= region.key();
  };
  for (const Logged& logged : logged_) {
    if (std::ranges::any_of(logged.keys, overlaps)) sequences.push_back(logged.sequence);
  }
  const std::weak_ptr<Load> weak = loads_[region] = std::make_shared<Load>();
  link_.workers.post([this, region, weak, sequences = std::move(sequences)] {
    if (weak.expired()) return;
    const auto objects = std::make_shared<std::map<std::string, wire::Thing>>();
    std::string failure;
    try {
      *objects = link_.archive.read_region(link_.geometry, region, sequences);
    } catch (const std::exception& error) {
      failure = error.what();
    }
    link_.loop.post([this, region, weak, objects, failure] {
      const std::shared_ptr<Load> load = weak.lock();
      if (!load) return;
      if (!failure.empty()) return on_failure(region, failure);
      load->objects = std::move(*objects);
      take_slice(region, weak);
    });
  });
}

void RegionLoader::take_slice(const Area& region, const std::weak_ptr<Load>& weak) {
  const std::shared_ptr<Load> load = weak.lock();
  if (!load) return;
  const auto take = [&](const wire::Thing& message) {
    holdings_.take(message, Area::of(link_.world, message), region);
  };
  for (int count = 0; count < objects_per_slice && !load->objects.empty(); ++count)
    take(load->objects.extract(load->objects.begin()).mapped());
  if (!load->objects.empty()) return link_.loop.post([this, region, weak] { take_slice(region, weak); });
  std::ranges::for_each(load->arrivals, take);
  // Any copy that is left was removed before this node heard of it, or is yet to be handed over.
  copies_.remove_within(region, [this](const ObjectId& id) { return !holdings_.is_departing(id); });
  loads_.erase(region);
  link_.writer.set_loaded(region);
  holdings_.start_region(region);
}

}  // namespace stillpoint::engine::cluster
