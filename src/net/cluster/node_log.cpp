// A node's copy of the world: loading it, and keeping it in step with the log.

#include <fmt/format.h>

#include "net/cluster/node.h"
#include "net/cluster/transfer.h"

namespace stillpoint::engine::cluster {
namespace {

using Level = server::Records::Level;
using store::Table;

/// What NATS keeps beside each record.
constexpr std::uint64_t record_overhead = 150;
constexpr std::chrono::seconds compaction_retry{10};

}  // namespace

void Node::found() {
  const server::AuthoritativeWorld& authority = parts_->authority;
  store::Store first;
  first.write({{{Table::facts, "ground_hash"}, authority.ground_hash},
               {{Table::facts, "world_name"}, authority.settings.world_name}});
  archive_.found(first);
  archive_.fold(store_, {Table::facts});
  authority.check_ground();
  if (store_.read(Table::facts, "ground_hash") != authority.ground_hash && has_nodes(bus_))
    throw Error(fmt::format("{} is being served with another ground: stop all of its nodes first", name()));
}

void Node::open(server::AuthoritativeWorld& authority) {
  parts_ = std::make_unique<Parts>(*this, authority);
  found();
  load();
  loading_ = true;
  const std::vector<Seed> seeds = authority.describe();
  // The first part of a file goes last, so whoever finds that has all.
  std::ranges::reverse(shared_rows_);
  const std::uint64_t last = archive_.append_shared(std::exchange(shared_rows_, {}));
  loading_ = false;
  for (const Seed& seed : seeds) {
    wire::Errand& errand = seeds_.emplace_back();
    errand.set_admin(true);
    errand.set_seed(seed.key);
    errand.set_seed_record(seed.record);
    errand.set_file_parts(seed.parts);
    errand.set_after(last);
    *errand.mutable_request() = authority.order_for(seed).request;
  }
}

/// Also for a node that has fallen behind by more than the log keeps.
void Node::load() {
  server::AuthoritativeWorld& authority = parts_->authority;
  while (!estate_.tenures().empty()) end_tenure(Area(estate_.tenures().begin()->first), {"the node fell behind"});
  parts_->dispatcher.give_up();
  std::set<std::pair<Table, std::string>> unseen;
  for (const auto& [id, object] : authority.world.objects.all()) {
    if (!object.network.player) unseen.emplace(Table::objects, text_of(id));
  }
  for (const auto& [number, edit] : authority.world.edits) {
    if (number > authority.world.fixed_edits) unseen.emplace(Table::edits, std::to_string(number));
  }
  for (const auto& [hash, model] : authority.library.models()) unseen.emplace(Table::models, hash);
  parts_->presences.clear();
  loading_ = true;
  log_bytes_ = 0;
  try {
    snapshot_bytes_ = archive_.head().snapshot.bytes();
    const std::uint64_t last = archive_.read([&](const wire::Record& record, std::uint64_t sequence) {
      for (const wire::Row& row : record.rows()) {
        if (!unseen.empty()) unseen.erase({table_of(row), row.key()});
        take(row, sequence, false);
      }
      if (sequence > 0) log_bytes_ += record.ByteSizeLong() + record_overhead;
    });
    wire::Record gone;
    for (const auto& [table, key] : unseen) take(add_row(gone, table, key, std::nullopt), last, false);
    loading_ = false;
    if (follower_.is_lost()) check_ground();
    follower_.follow_from(last);
  } catch (const Outage&) {
    if (!follower_.is_lost()) throw;
  }
}

void Node::take(const wire::Record& record, std::uint64_t sequence, std::size_t bytes) {
  const std::optional<std::vector<ObjectId>> departures = estate_.confirm(record, sequence);
  for (const wire::Row& row : record.rows()) take(row, sequence, departures.has_value());
  for (const ObjectId& id : departures.value_or(std::vector<ObjectId>())) {
    parts_->borders.arrive(id);
    ++counts_.handovers;
  }
  for (const wire::Receipt& receipt : record.receipts()) parts_->dispatcher.take(receipt);
  log_bytes_ += bytes + record_overhead;
  if (record.has_snapshot()) {
    log_bytes_ = 0;
    snapshot_bytes_ = record.snapshot().bytes();
    ++counts_.snapshots;
    // The next snapshot deletes what came before this one, and a subject with no last record takes none from its
    // holder.
    for (const auto& [region, tenure] : estate_.tenures()) {
      if (tenure.open) estate_.write(region, {});
    }
  }
  estate_.send();
}

void Node::take(const wire::Row& row, std::uint64_t sequence, bool own) {
  const Table table = table_of(row);
  const auto value = row.has_value() ? std::optional<std::string_view>(row.value()) : std::nullopt;
  if (table == Table::facts) return take_fact(row, sequence);
  if (table == Table::objects && !row.moved() && !loading_)
    parts_->zones.note_change(protocol::decode_id(row.key()), sequence);
  if (table == Table::objects)
    return parts_->borders.take(row, own, [this](const ObjectId& id) { return parts_->zones.is_live(id); });
  if (table == Table::seeds) sowing_.erase(row.key());
  if (table == Table::tokens || table == Table::parts || table == Table::seeds)
    return store_.write({{{table, row.key()}, std::optional<std::string>(value)}});
  if (table == Table::models) store_.write({{{table, row.key()}, std::optional<std::string>(value)}});
  if (table != Table::edits || !own) parts_->authority.restore(table, row.key(), value);
  if (table == Table::places) parts_->presences.take_place(row.key());
}

void Node::check_ground() const {
  if (ground_hash_ != parts_->authority.ground_hash)
    throw Error(fmt::format("{} has been given another ground: start this node with its new world file", name()));
}

void Node::take_fact(const wire::Row& row, std::uint64_t sequence) {
  const std::string& key = row.key();
  server::AuthoritativeWorld& authority = parts_->authority;
  if (key == "ground_hash") ground_hash_ = row.value();
  if (key == "ground_hash" && !loading_) check_ground();
  // Once it runs, the clock goes by the beats.
  if (key == "last_edit" || (key == "time" && follower_.applied() == 0))
    authority.restore(Table::facts, key, row.value());
  if (!key.starts_with(own_facts)) return;
  parts_->presences.take(key, row.has_value() ? &row.value() : nullptr);
  const std::optional<Area> region = parts_->regions.take(key, row.value());
  if (!region) return;
  roster_.note_regions();
  const Regions::Holder& holder = parts_->regions.holder(*region);
  if (estate_.tenures().contains(*region))
    end_tenure(*region, holder.node.empty() ? Ending::planned("split") : Ending{"another tenure has begun"});
  if (holder.node == node_ && !loading_) begin_tenure(*region, sequence);
}

void Node::compact_if_due() {
  if (compaction_.valid()) {
    if (compaction_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
    const std::string reason = compaction_.get();
    if (!reason.empty()) records_.log(Level::error, "snapshot_failed", {{"reason", reason}});
    compaction_due_ = net::Clock::now() + (reason.empty() ? compaction_retry / 10 : compaction_retry);
  }
  // The log keeps what has come since the snapshot before the last, and must have room left for an upload.
  const std::uint64_t due = std::min(std::max(bus_.options().log_bytes, snapshot_bytes_), streams_.log_capacity() / 8);
  if (!estate_.is_open({}) || log_bytes_ < due || net::Clock::now() < compaction_due_) return;
  compaction_ = std::async(std::launch::async, [this]() -> std::string {
    try {
      archive_.compact();
      return {};
    } catch (const std::exception& error) {
      return error.what();
    }
  });
}

}  // namespace stillpoint::engine::cluster
