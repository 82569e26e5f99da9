#include "net/cluster/transfer.h"

#include "base/errors.h"
#include "base/paths.h"
#include "net/cluster/archive.h"

namespace stillpoint::engine::cluster {
namespace {

using store::Table;

std::map<std::string, std::string> tokens_in(store::Store& store) {
  std::map<std::string, std::string> rows;
  store.read_all(Table::tokens, [&](std::string_view hash, std::string_view lines) { rows.emplace(hash, lines); });
  return rows;
}

void check_stopped(const Bus& bus, std::string_view otherwise) {
  if (has_nodes(bus)) throw_error("the cluster '{}' is being served: stop its nodes{}", bus.options().name, otherwise);
}

}  // namespace

bool has_nodes(const Bus& bus, std::uint32_t older_than) {
  Bus::Subscription heartbeats(bus, bus.subject("beats"));
  for (const net::Clock::time_point limit = net::Clock::now() + std::chrono::milliseconds(1200);
       net::Clock::now() < limit;) {
    const std::optional<Message> message = heartbeats.take(std::chrono::milliseconds(100));
    if (wire::Heartbeat heartbeat;
        message && heartbeat.ParseFromString(message->bytes) && heartbeat.version() < older_than)
      return true;
  }
  return false;
}

void move_in(const Options& options, const std::filesystem::path& database, bool force) {
  store::Store saved(database, false);
  const store::ServerLock claim(database);
  if (!saved.read(Table::facts, "ground_hash"))
    throw_error("'{}' has never been served, so it has no world to move", utf8(database));
  const Bus bus(options);
  if (force) {
    check_stopped(bus, "");
    const Streams old(bus, true);
    old.check_replicas();
    old.erase();
  }
  const Streams streams(bus, true);
  streams.check_replicas();
  if (streams.last("tokens", true) || !Archive(streams).initialize(saved)) {
    throw_error(
        "the cluster '{}' has a world or tokens already: give another --cluster, or add --force "
        "to delete them",
        options.name);
  }
}

void copy_out(const Options& options, const std::filesystem::path& database, bool while_served) {
  const Bus bus(options);
  const Streams streams(bus, false);
  if (!while_served) check_stopped(bus, ", or copy it with `stillpoint backup`");
  store::Store saved;
  Archive(streams).fold(saved);
  store::Rows own;
  saved.read_all(Table::facts, [&](std::string_view key, std::string_view /*value*/) {
    if (key.starts_with(cluster_fact_prefix)) own[{Table::facts, std::string(key)}];
  });
  saved.write(own);
  saved.back_up(database);
}

void with_tokens(const Options& options, bool create, const std::function<void(store::Tokens&)>& work) {
  const Bus bus(options);
  const Streams streams(bus, create);
  for (bool done = false; !done;) {
    const std::uint64_t last = streams.last("tokens", true).value_or(Message()).sequence;
    store::Store saved;
    Archive(streams).fold(saved, {Table::tokens});
    auto before = tokens_in(saved);
    store::Tokens tokens(saved);
    work(tokens);
    wire::Record record;
    for (const auto& [hash, lines] : tokens_in(saved)) {
      if (before[hash] != lines) add_row(record, Table::tokens, hash, lines);
    }
    done = record.rows().empty() || streams.append("tokens", record.SerializeAsString(), last);
  }
}

}  // namespace stillpoint::engine::cluster
