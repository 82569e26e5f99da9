// The methods of `Node` that apply the snapshot and the records of the log.

#include "base/errors.h"
#include "net/cluster/node.h"
#include "net/storage/saved_world.h"

namespace stillpoint::engine::cluster {

using store::Table;

void Node::load() {
  const server::LocalWorld& local = parts_->local;
  while (!writer_.terms().empty())
    parts_->coordinator.end_term(Area(writer_.terms().begin()->first), "the node fell behind",
                                 RegionCoordinator::Ending::lost);
  parts_->router.abandon_all();
  // Whatever is in memory but in neither the snapshot nor the log was deleted while the node was behind.
  std::set<std::pair<Table, std::string>> unseen;
  for (const auto& [number, edit] : local.world.edits) {
    if (number > local.world.fixed_edits) unseen.emplace(Table::edits, std::to_string(number));
  }
  for (const auto& [hash, model] : local.assets.models()) unseen.emplace(Table::models, hash);
  parts_->presences.clear();
  loading_ = true;
  try {
    on_snapshot(archive_.head().snapshot);
    const auto visit = [&](const wire::Record& record, std::uint64_t sequence) {
      parts_->loader.index(record, sequence);
      for (const wire::Row& row : record.rows()) {
        if (table_of(row) == Table::objects) continue;
        if (!unseen.empty()) unseen.erase({table_of(row), row.key()});
        apply_row(row, sequence, std::nullopt);
      }
      if (sequence > 0) parts_->compactor.on_record(record.ByteSizeLong());
    };
    // Objects are loaded region by region, as their terms begin.
    const std::uint64_t last = archive_
                                   .read(visit, {Table::facts, Table::tokens, Table::parts, Table::models, Table::edits,
                                                 Table::places, Table::seeds})
                                   .log;
    for (const auto& [region, holder] : parts_->local.regions.all()) parts_->local.copies.doubt(region);
    wire::Record deletions;
    for (const auto& [table, key] : unseen) apply_row(add_row(deletions, table, key, std::nullopt), last, std::nullopt);
    loading_ = false;
    if (reader_.is_lost()) check_ground();
    reader_.follow_from(last);
  } catch (const Outage&) {
    // A node that is already running tries again in its next update.
    if (!reader_.is_lost()) throw;
  }
}

void Node::on_snapshot(const wire::Snapshot& snapshot) {
  parts_->compactor.on_snapshot(snapshot);
  parts_->loader.on_snapshot(snapshot.through());
}

void Node::apply_record(const wire::Record& record, std::uint64_t sequence, std::size_t bytes) {
  const std::optional<Area> own = writer_.confirm(record, sequence) ? Area::named(record.region()) : std::nullopt;
  parts_->loader.index(record, sequence);
  for (const wire::Row& row : record.rows()) apply_row(row, sequence, own);
  for (const wire::Receipt& receipt : record.receipts()) parts_->router.handle(receipt);
  parts_->compactor.on_record(bytes);
  if (record.has_snapshot()) {
    on_snapshot(record.snapshot());
    ++snapshots_;
    // The next snapshot deletes the records before this one. A subject that lost its last record would fail its
    // holder's compare-and-set, so each region writes an empty record to both of its subjects now.
    for (const auto& [region, term] : writer_.terms()) {
      if (!term.open) continue;
      writer_.write(region, {.is_public = true});
      writer_.write(region, {});
    }
  }
  writer_.send();
}

void Node::apply_row(const wire::Row& row, std::uint64_t sequence, const std::optional<Area>& own) {
  const Table table = table_of(row);
  const auto value = row.has_value() ? std::optional<std::string_view>(row.value()) : std::nullopt;
  if (table == Table::facts) return apply_fact(row, sequence);
  if (table == Table::objects) return parts_->loader.apply(row, sequence, own);
  if (table == Table::seeds) parts_->handler.on_seed_logged(row.key());
  const bool only_stored = table == Table::tokens || table == Table::parts || table == Table::seeds;
  if (only_stored || table == Table::models) store_.write({{{table, row.key()}, std::optional<std::string>(value)}});
  if (!only_stored && (table != Table::edits || !own)) parts_->local.persistence.restore(table, row.key(), value);
  if (table == Table::places) parts_->presences.apply_saved_pose(row.key());
}

void Node::apply_fact(const wire::Row& row, std::uint64_t sequence) {
  const std::string& key = row.key();
  if (key == "ground_hash") ground_hash_ = row.value();
  if (key == "ground_hash" && !loading_) check_ground();
  // Once the node is running, its clock follows the heartbeats instead.
  if (key == "last_edit" || key.starts_with(store::team_prefix) || (key == "time" && reader_.applied() == 0))
    parts_->local.persistence.restore(Table::facts, key, row.value());
  if (!key.starts_with(cluster_fact_prefix)) return;
  parts_->presences.apply(key, row.has_value() ? &row.value() : nullptr);
  if (const std::optional<Area> region = parts_->local.regions.apply(key, row.value()))
    parts_->coordinator.on_region_changed(*region, sequence, loading_);
}

void Node::check_ground() const {
  if (ground_hash_ != parts_->local.persistence.ground_hash())
    throw_error("{} has been given another ground: start this node with its new world file", name());
}

}  // namespace stillpoint::engine::cluster
