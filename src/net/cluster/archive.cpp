#include "net/cluster/archive.h"

#include <deque>
#include <numeric>
#include <thread>

#include <fmt/format.h>

#include "base/errors.h"
#include "net/protocol/codec.h"
#include "net/transport/websocket.h"

namespace stillpoint::engine::cluster {
namespace {

using store::Table;
using Stream = Streams::Stream;

constexpr std::size_t chunk_bytes = std::size_t{256} << 10;
constexpr std::size_t fetched_at_once = 32;
constexpr std::chrono::seconds max_outage{15};

std::vector<std::uint64_t> sequences_after(std::uint64_t before, std::uint64_t last) {
  std::vector<std::uint64_t> sequences(last - before);
  std::iota(sequences.begin(), sequences.end(), before + 1);
  return sequences;
}

/// Visits the rows of a table with their keys in space, in that order for objects if there is a world.
void read_by_place(store::Store& store, Table table, const World* world,
                   const std::function<void(std::string_view, std::string_view, std::uint64_t)>& visit) {
  if (table != Table::objects || world == nullptr)
    return store.read_all(table, [&](std::string_view key, std::string_view value) { visit(key, value, 0); });
  std::vector<std::pair<std::uint64_t, ObjectId>> order;
  store.read_all(table, [&](std::string_view key, std::string_view value) {
    order.emplace_back(Area::of(*world, protocol::parsed<wire::Thing>(value)).key(), protocol::decode_id(key));
  });
  std::ranges::sort(order);
  for (const auto& [place, id] : order) visit(text_of(id), store.read(table, text_of(id)).value(), place);
}

}  // namespace

wire::Row& add_row(wire::Record& record, Table table, std::string key, std::optional<std::string> value) {
  wire::Row& row = *record.add_rows();
  row.set_table(static_cast<std::uint32_t>(table));
  row.set_key(std::move(key));
  if (value) row.set_value(std::move(*value));
  return row;
}

Table table_of(const wire::Row& row) {
  if (row.table() >= store::table_names.size())
    throw Error("the cluster has been written to by a newer version: update Stillpoint");
  return static_cast<Table>(row.table());
}

template <class Work>
auto Archive::with_retries(const Work& work) const {
  for (const net::Clock::time_point limit = net::Clock::now() + max_outage;;) {
    if (stopping_ != nullptr && *stopping_) throw Outage("the server is stopping");
    try {
      return work();
    } catch (const Outage&) {
      if (net::Clock::now() > limit) throw;
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
  }
}

Archive::Head Archive::head() const {
  const std::optional<Message> message = with_retries([&] { return streams_.last("snapshot", true); });
  if (!message) return {};
  const auto record = protocol::parsed<wire::Record>(message->bytes);
  if (record.snapshot().version() > cluster_version) {
    throw_error("the cluster is of version {}, and this program reads up to {}: update Stillpoint",
                record.snapshot().version(), cluster_version);
  }
  if (const wire::Snapshot& own = record.snapshot();
      own.sequences_size() != own.tables_size() || own.first_keys_size() != own.last_keys_size() ||
      (!own.first_keys().empty() && own.first_keys_size() != own.sequences_size()))
    throw Error("the cluster's snapshot is damaged: restore a backup");
  return {record.snapshot(), message->sequence};
}

void Archive::read_sequences(Stream stream, std::span<const std::uint64_t> sequences, const Visit& visit) const {
  wire::Record record;
  while (!sequences.empty()) {
    const std::vector<Message> messages = with_retries([&] {
      std::vector<Message> found = streams_.fetch(stream, sequences.first(std::min(fetched_at_once, sequences.size())));
      if (found.empty()) throw Outage(fmt::format("NATS does not give record {} of the world", sequences.front()));
      return found;
    });
    for (const Message& message : messages) {
      protocol::parse(message.bytes, record);
      visit(record, stream == Stream::log ? message.sequence : 0);
    }
    sequences = sequences.subspan(messages.size());
  }
}

Archive::Cut Archive::read(const Visit& visit, const std::set<Table>& tables) const {
  const wire::Snapshot snapshot = head().snapshot;
  const auto last_of = [&](Stream stream) { return with_retries([&] { return streams_.span(stream); }).last; };
  // The log's end is read first. Every change that a record up to there builds on is then among those that are read.
  const std::uint64_t log_end = last_of(Stream::log);
  const bool has_objects = tables.empty() || tables.contains(Table::objects);
  Cut cut{snapshot.through(), std::max(has_objects ? last_of(Stream::changes) : 0, snapshot.changes_through())};
  std::vector<std::uint64_t> sequences;
  for (int k = 0; k < snapshot.sequences_size(); ++k) {
    if (tables.empty() || tables.contains(static_cast<Table>(snapshot.tables(k))))
      sequences.push_back(snapshot.sequences(k));
  }
  read_sequences(Stream::snapshots, sequences, visit);

  // The log is fetched ahead of the changes that need it, because fetching one record at a time would be slow.
  std::deque<wire::Record> ahead;
  const auto read_log_through = [&](std::uint64_t last) {
    for (; cut.log < last; ahead.pop_front()) {
      if (ahead.empty()) {
        read_sequences(Stream::log,
                       sequences_after(cut.log, std::min(std::max(last, log_end), cut.log + fetched_at_once)),
                       [&](const wire::Record& record, std::uint64_t /*sequence*/) { ahead.push_back(record); });
      }
      visit(ahead.front(), ++cut.log);
    }
  };
  read_sequences(Stream::changes, sequences_after(snapshot.changes_through(), cut.changes),
                 [&](const wire::Record& record, std::uint64_t /*sequence*/) {
                   read_log_through(record.after());
                   visit(record, 0);
                 });
  read_log_through(log_end);
  return cut;
}

void Archive::walk_back(const Area& region, std::uint64_t through,
                        const std::function<bool(wire::Record&, std::uint64_t)>& visit) const {
  const std::optional<Message> last =
      with_retries([&] { return streams_.last("region." + region.name(), true, Stream::changes); });
  if (!last) return;
  auto record = protocol::parsed<wire::Record>(last->bytes);
  for (std::uint64_t sequence = last->sequence; sequence > through;) {
    // The visitor may move from the record.
    const std::uint64_t previous = record.previous();
    if (!visit(record, sequence) || previous <= through) return;
    sequence = previous;
    record = wire::Record();
    read_sequences(Stream::changes, {&sequence, 1},
                   [&](const wire::Record& earlier, std::uint64_t /*zero*/) { record = earlier; });
  }
}

std::map<std::string, wire::Thing> Archive::read_region(const World& world, const Area& region,
                                                        std::span<const std::uint64_t> logged) const {
  std::map<std::string, wire::Thing> objects;
  const auto apply = [&](const wire::Record& record, std::uint64_t /*sequence*/) {
    for (const wire::Row& row : record.rows()) {
      if (table_of(row) != Table::objects) continue;
      auto message = protocol::parsed<wire::Thing>(row.value());
      if (row.has_value() && region.holds(Area::of(world, message))) {
        objects[row.key()] = std::move(message);
      } else {
        objects.erase(row.key());
      }
    }
  };
  const wire::Snapshot snapshot = head().snapshot;
  std::vector<std::uint64_t> sequences;
  for (int k = 0; k < snapshot.sequences_size(); ++k) {
    if (static_cast<Table>(snapshot.tables(k)) == Table::objects &&
        (snapshot.first_keys().empty() ||
         (snapshot.first_keys(k) <= region.last_key() && snapshot.last_keys(k) >= region.key())))
      sequences.push_back(snapshot.sequences(k));
  }
  read_sequences(Stream::snapshots, sequences, apply);

  // The region's ancestors had its objects until they split.
  std::map<std::uint64_t, wire::Record> changes;
  for (int level = 0; level <= region.cell.level; ++level) {
    walk_back(region.ancestor(level), snapshot.changes_through(), [&](wire::Record& record, std::uint64_t sequence) {
      if (!record.rows().empty()) changes[sequence] = std::move(record);
      return true;
    });
  }
  auto change = changes.begin();
  const auto apply_changes_before = [&](std::uint64_t sequence) {
    for (; change != changes.end() && change->second.after() < sequence; ++change) apply(change->second, 0);
  };
  read_sequences(Stream::log, {std::ranges::upper_bound(logged, snapshot.through()), logged.end()},
                 [&](const wire::Record& record, std::uint64_t sequence) {
                   apply_changes_before(sequence);
                   apply(record, sequence);
                 });
  apply_changes_before(UINT64_MAX);
  return objects;
}

std::optional<std::vector<wire::Receipt>> Archive::receipts_since(const Area& region, std::uint64_t after) const {
  const auto first_of = [&](Stream stream) { return with_retries([&] { return streams_.span(stream); }).first; };
  std::vector<wire::Receipt> receipts;
  walk_back(region, std::max<std::uint64_t>(first_of(Stream::changes), 1) - 1,
            [&](const wire::Record& record, std::uint64_t /*sequence*/) {
              receipts.insert(receipts.end(), record.receipts().begin(), record.receipts().end());
              return record.term().empty() || record.after() >= after;
            });
  // The log is cut first, at the same snapshot as the changes.
  return first_of(Stream::log) <= after ? std::optional(std::move(receipts)) : std::nullopt;
}

Archive::Cut Archive::fold(store::Store& store, const std::set<Table>& tables) const {
  store::Rows rows;
  std::size_t bytes = 0;
  const auto visit = [&](const wire::Record& record, std::uint64_t /*sequence*/) {
    for (const wire::Row& row : record.rows()) {
      const Table table = table_of(row);
      if (!tables.empty() && !tables.contains(table)) continue;
      rows[{table, row.key()}] = row.has_value() ? std::optional(row.value()) : std::nullopt;
      bytes += row.ByteSizeLong();
      // Tokens are written one at a time, because a name's new token must follow the revocation of its old one.
      if (bytes < 32 * chunk_bytes && table != Table::tokens) continue;
      store.write(std::exchange(rows, {}));
      bytes = 0;
    }
  };
  const Cut cut = read(visit, tables);
  store.write(rows);
  return cut;
}

bool Archive::write_snapshot(store::Store& store, const Cut& cut, std::uint64_t last_head, const World* world) const {
  wire::Record head;
  wire::Snapshot& snapshot = *head.mutable_snapshot();
  snapshot.set_version(cluster_version);
  snapshot.set_through(cut.log);
  snapshot.set_changes_through(cut.changes);
  for (std::uint32_t table = 0; table < store::table_names.size(); ++table) {
    wire::Record chunk;
    std::size_t bytes = 0;
    std::pair<std::uint64_t, std::uint64_t> places;
    const auto send = [&] {
      if (chunk.rows().empty()) return;
      snapshot.add_sequences(with_retries([&] { return streams_.append_to_snapshots(chunk.SerializeAsString()); }));
      snapshot.add_tables(table);
      if (world != nullptr) {
        snapshot.add_first_keys(places.first);
        snapshot.add_last_keys(places.second);
      }
      snapshot.set_bytes(snapshot.bytes() + std::exchange(bytes, 0));
      chunk.Clear();
    };
    read_by_place(store, static_cast<Table>(table), world,
                  [&](std::string_view key, std::string_view value, std::uint64_t place) {
                    const std::size_t size = key.size() + value.size() + 16;
                    if (size > streams_.bus().max_bytes()) {
                      throw_error("'{}' of the {} has {} bytes, more than NATS takes: raise its max_payload to 4MB",
                                  key, store::table_names.at(table), size);
                    }
                    if (bytes + size > std::min(chunk_bytes, streams_.bus().max_bytes())) send();
                    places = {chunk.rows().empty() ? place : places.first, place};
                    add_row(chunk, static_cast<Table>(table), std::string(key), std::string(value));
                    bytes += size;
                  });
    send();
  }
  const std::string bytes = head.SerializeAsString();
  // The compare-and-set also fails if an earlier attempt succeeded without an acknowledgement.
  return with_retries([&] {
    return streams_.append("snapshot", bytes, last_head) ||
           streams_.last("snapshot", true).value_or(Message()).bytes == bytes;
  });
}

bool Archive::initialize(store::Store& store) const {
  return head().sequence == 0 && write_snapshot(store, {}, 0, nullptr);
}

void Archive::compact(const World& world) const {
  const Head before = head();
  store::Store store;
  if (!write_snapshot(store, fold(store), before.sequence, &world)) return;
  streams_.purge_before(Stream::log, before.snapshot.through() + 1);
  streams_.purge_before(Stream::changes, before.snapshot.changes_through() + 1);
  if (!before.snapshot.sequences().empty()) streams_.purge_before(Stream::snapshots, before.snapshot.sequences(0));
}

std::uint64_t Archive::append_shared(const std::vector<wire::Row>& rows) const {
  std::uint64_t last = 0;
  wire::Record record;
  for (const wire::Row& row : rows) {
    *record.add_rows() = row;
    const bool small = table_of(row) != Table::parts || !row.has_value();
    if (&row != &rows.back() && small && record.rows_size() < 100) continue;
    last = with_retries([&] { return streams_.append("shared", record.SerializeAsString()); }).value_or(0);
    record.Clear();
  }
  return last;
}

}  // namespace stillpoint::engine::cluster
