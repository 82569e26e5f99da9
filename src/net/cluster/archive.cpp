#include "net/cluster/archive.h"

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

constexpr std::uint32_t version = 1;
constexpr std::size_t chunk_bytes = std::size_t{256} << 10;
constexpr std::size_t fetched_at_once = 32;
constexpr std::chrono::seconds max_outage{15};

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
  if (record.snapshot().version() > version) {
    throw_error("the cluster is of version {}, and this program reads up to {}: update Stillpoint",
                record.snapshot().version(), version);
  }
  if (record.snapshot().sequences_size() != record.snapshot().tables_size())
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

std::uint64_t Archive::read(const Visit& visit, const std::set<Table>& tables) const {
  const wire::Snapshot snapshot = head().snapshot;
  const std::uint64_t last =
      std::max(with_retries([&] { return streams_.span(Stream::log); }).last, snapshot.through());
  std::vector<std::uint64_t> sequences;
  for (int k = 0; k < snapshot.sequences_size(); ++k) {
    if (tables.empty() || tables.contains(static_cast<Table>(snapshot.tables(k))))
      sequences.push_back(snapshot.sequences(k));
  }
  read_sequences(Stream::snapshots, sequences, visit);
  sequences.resize(last - snapshot.through());
  std::iota(sequences.begin(), sequences.end(), snapshot.through() + 1);
  read_sequences(Stream::log, sequences, visit);
  return last;
}

std::uint64_t Archive::fold(store::Store& store, const std::set<Table>& tables) const {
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
  const std::uint64_t last = read(visit, tables);
  store.write(rows);
  return last;
}

bool Archive::write_snapshot(store::Store& store, std::uint64_t through, std::uint64_t last_head) const {
  wire::Record head;
  wire::Snapshot& snapshot = *head.mutable_snapshot();
  snapshot.set_version(version);
  snapshot.set_through(through);
  for (std::uint32_t table = 0; table < store::table_names.size(); ++table) {
    wire::Record chunk;
    std::size_t bytes = 0;
    const auto send = [&] {
      if (chunk.rows().empty()) return;
      snapshot.add_sequences(with_retries([&] { return streams_.append_to_snapshots(chunk.SerializeAsString()); }));
      snapshot.add_tables(table);
      snapshot.set_bytes(snapshot.bytes() + std::exchange(bytes, 0));
      chunk.Clear();
    };
    store.read_all(static_cast<Table>(table), [&](std::string_view key, std::string_view value) {
      const std::size_t size = key.size() + value.size() + 16;
      if (size > streams_.bus().max_bytes()) {
        throw_error("'{}' of the {} has {} bytes, more than NATS takes: raise its max_payload to 4MB", key,
                    store::table_names.at(table), size);
      }
      if (bytes + size > std::min(chunk_bytes, streams_.bus().max_bytes())) send();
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

bool Archive::initialize(store::Store& store) const { return head().sequence == 0 && write_snapshot(store, 0, 0); }

void Archive::compact() const {
  const Head before = head();
  store::Store store;
  if (!write_snapshot(store, fold(store), before.sequence)) return;
  streams_.purge_before(Stream::log, before.snapshot.through() + 1);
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
