#include "net/cluster/node.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "net/cluster/transfer.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::cluster {
namespace {

using Level = server::Telemetry::Level;
using net::Clock;
using std::chrono::milliseconds;
using store::Table;

constexpr milliseconds start_timeout{10000};
constexpr milliseconds stop_timeout{3000};
constexpr std::uint64_t ticks_between_checkpoints = 20;
/// A command is remembered for at least this long, 20 seconds, which is longer than its sender repeats it.
constexpr std::uint64_t ticks_per_generation = 400;

server::Outcome unavailable(const std::string& failure) { return {503, failure + ", so it was not done: try again"}; }

}  // namespace

Node::Node(const Options& options, net::Loop& loop, server::Telemetry& telemetry)
    : loop_(loop),
      telemetry_(telemetry),
      id_(net::random_hex(6)),
      bus_(options),
      reader_(streams_, loop, std::bind_front(&Node::apply_record, this)),
      messenger_(bus_, loop, id_, std::bind_front(&Node::receive, this)) {
  streams_.check_replicas();
}

std::string Node::name() const { return fmt::format("the cluster '{}'", bus_.options().name); }

// ---- Starting and stopping ----

void Node::open(const server::LocalWorld& local) {
  parts_ = std::make_unique<WorldParts>(*this, local);
  parts_->local.holdings.on_holder_changed = [this](const Object& object) {
    parts_->local.feed.on_object_changed(object, Objects::Change::changed);
    parts_->counts.on_changed(object.network.owner);
  };
  initialize_archive();
  load();
  load_file_objects();
  loading_ = true;
  const std::vector<store::SeedChange> seeds = local.persistence.reconcile_world_file();
  const std::uint64_t last = shared_rows_.append();
  loading_ = false;
  for (const store::SeedChange& seed : seeds) {
    wire::ForwardedCommand& command = seeds_.emplace_back();
    command.set_admin(true);
    command.set_seed(seed.key);
    command.set_seed_record(seed.record);
    command.set_file_parts(seed.parts);
    command.set_after(last);
    *command.add_actions()->mutable_request() =
        local.executor.encode(local.persistence.command_for(seed).actions.front());
  }
}

void Node::initialize_archive() {
  const server::WorldPersistence& persistence = parts_->local.persistence;
  store::Store first;
  first.write({{{Table::facts, "ground_hash"}, persistence.ground_hash()},
               {{Table::facts, "world_name"}, parts_->local.settings.world_name}});
  archive_.initialize(first);
  archive_.fold(store_, {Table::facts});
  persistence.check_ground();
  if (store_.read(Table::facts, "ground_hash") != persistence.ground_hash() && has_nodes(bus_))
    throw_error("{} is being served with another ground: stop all of its nodes first", name());
  if (archive_.head().snapshot.version() == cluster_version) return;
  // The new snapshot's version keeps older programs out, which would not read the stream of changes.
  if (has_nodes(bus_, cluster_version))
    throw_error("{} is being served by an older version of Stillpoint: stop all of its nodes first", name());
  archive_.compact(parts_->geometry);
  telemetry_.log(Level::info, "cluster_upgraded", {{"version", std::to_string(cluster_version)}});
}

void Node::load_file_objects() {
  std::set<std::string> ids;
  store_.read_all(Table::seeds,
                  [&](std::string_view /*key*/, std::string_view value) { ids.emplace(value.substr(0, 32)); });
  std::map<std::string, std::string> rows;
  const auto visit = [&](const wire::Record& record, std::uint64_t /*sequence*/) {
    for (const wire::Row& row : record.rows()) {
      if (table_of(row) == Table::objects && ids.contains(row.key())) rows[row.key()] = row.value();
    }
  };
  if (!ids.empty()) archive_.read(visit, {Table::objects});
  LocalNode& local = parts_->local;
  for (const auto& [id, value] : rows) {
    if (value.empty()) continue;
    const auto message = protocol::parsed<wire::Thing>(value);
    local.persistence.restore(message, server::WorldPersistence::Role::copy);
    local.copies.adopt(local.world.objects.at(protocol::decode_id(id)), Area::of(local.world, message), true);
  }
}

void Node::start(const std::string& url) {
  parts_->coordinator.set_url(url);
  messenger_.start();
  for (const wire::ForwardedCommand& seed : std::exchange(seeds_, {})) submit_seed(seed);
  run_until(
      [&] {
        return failure().empty() && pending_seeds_ == 0 && membership_.orphans(parts_->local.regions).empty() &&
               std::ranges::all_of(writer_.terms(), [](const auto& term) { return term.second.loaded; });
      },
      start_timeout);
  telemetry_.log(Level::info, "joined_cluster", {{"node", id_}});
}

void Node::flush() {
  checkpoint(true);
  const auto is_saved = [&] { return writer_.is_idle() && parts_->router.is_idle() && parts_->presences.is_idle(); };
  run_until([&] { return is_saved() || !failure().empty(); }, stop_timeout);
}

void Node::leave() {
  parts_->coordinator.leave();
  run_until([&] { return parts_->coordinator.has_left(); }, stop_timeout);
}

void Node::run_until(const std::function<bool()>& done, Clock::duration timeout) {
  const Clock::time_point limit = Clock::now() + timeout;
  for (update(); !done() && Clock::now() < limit; update()) {
    loop_.run_one(Clock::now() + milliseconds(5));
    loop_.poll(milliseconds(5));
  }
}

// ---- Ticks ----

void Node::begin_tick() {
  parts_->coordinator.end_expired_terms();
  parts_->zones.receive();
}

void Node::end_tick() {
  const std::uint64_t tick = parts_->local.interest.tick;
  parts_->local.holdings.update();
  parts_->zones.publish();
  parts_->local.feed.update();
  parts_->local.copies.update();
  parts_->counts.update();
  parts_->drivers.update();
  if (tick % ticks_between_checkpoints == 0) checkpoint(tick % server::WorldPersistence::ticks_between_saves == 0);
  if (tick % ticks_per_generation == 0) parts_->handler.start_generation();
  parts_->compactor.update(writer_.is_open({}), parts_->geometry);
  update();
}

void Node::checkpoint(bool with_clock) {
  parts_->local.holdings.checkpoint();
  if (!with_clock || !writer_.is_open({})) return;
  LogWriter::Entry entry;
  add_row(entry.record, store::Table::facts, "time", std::to_string(parts_->local.world.time.count()));
  writer_.write({}, std::move(entry));
}

void Node::update() {
  bus_.check_open();
  moves_bus_.check_open();
  if (reader_.is_lost() && reader_.reaches_nats() && !parts_->coordinator.is_leaving()) load();
  reader_.expire_waits();
  parts_->coordinator.exchange_heartbeats();
  const std::string trouble = failure();
  parts_->coordinator.plan_leases(trouble.empty());
  parts_->presences.send();
  parts_->local.queries.update();
  parts_->router.update();
  writer_.send();

  if (trouble.empty() == logged_failure_.empty() || parts_->local.interest.tick == 1) return;
  logged_failure_ = trouble;
  trouble.empty() ? telemetry_.log(Level::info, "saving_again")
                  : telemetry_.log(Level::error, "save_failed", {{"reason", trouble}});
}

// ---- Changes, on their way into the log ----

void Node::on_object_changed(const Object& object, Objects::Change change) {
  parts_->zones.on_object_changed(object, change);
  parts_->local.feed.on_object_changed(object, change);
  if (change != Objects::Change::moved && ObjectOwnership::holds(object))
    parts_->counts.on_changed(object.network.owner);
  if (object.network.player && !object.network.ghost) parts_->presences.on_object_changed(object, change);
  if (!object.network.player && change == Objects::Change::moved) parts_->local.holdings.on_object_moved(object);
}

void Node::on_object_restored(const Object& object, Objects::Change change) {
  // Moves that were sent before the object's new state are out of date.
  if (change == Objects::Change::added && object.mobility != Mobility::fixed && parts_)
    parts_->zones.on_logged_change(object.id, reader_.applied());
}

void Node::put(Table table, std::string key, std::optional<std::string> value) {
  if (wire::Record* const record = parts_->handler.open_record()) {
    add_row(*record, table, std::move(key), std::move(value));
    return;
  }
  if (table == Table::places && value) return parts_->presences.queue_pose(key, std::move(*value));
  // Any other row comes from rolling back a change that the log never had, and is dropped.
  const bool from_world_file = loading_ && (table == Table::facts || table == Table::seeds);
  if (table == Table::parts || table == Table::models || from_world_file)
    shared_rows_.add(table, std::move(key), std::move(value));
}

void Node::when_durable(Table table, std::function<void()> roll_back, const server::Completion& done) {
  const std::uint64_t bytes = shared_rows_.queued_bytes();
  const std::string trouble = failure();
  // A full log would refuse every change, and also the snapshot that makes room in it.
  const std::uint64_t room = streams_.log_capacity() / 4;
  if (!trouble.empty() || bytes > room || (bytes > 0 && parts_->compactor.log_bytes() > room)) {
    roll_back();
    shared_rows_.clear();
    if (bytes > room)
      return done({413, fmt::format("that is past the limit of {} bytes, a quarter of --stream-bytes", room)});
    return done(unavailable(trouble.empty() ? "the cluster's log is waiting for a snapshot to make room" : trouble));
  }
  if (table == Table::places) return parts_->presences.when_durable(done);
  shared_rows_.append_async([this, roll_back = std::move(roll_back), done](const server::Outcome& outcome) {
    if (outcome.failure.empty()) return reader_.catch_up([done] { done({}); });
    roll_back();
    shared_rows_.clear();
    // The rows may have reached the log despite the failure.
    store_.read_all(Table::models,
                    [&](auto hash, auto value) { parts_->local.persistence.restore(Table::models, hash, value); });
    done(outcome);
  });
}

void Node::submit(const server::Command& command, const server::Completion& done) {
  if (const std::string trouble = failure(); !trouble.empty()) return done(unavailable(trouble));
  wire::ForwardedCommand forwarded;
  forwarded.set_account(command.account.name);
  forwarded.set_admin(command.account.admin);
  forwarded.set_is_batch(command.is_batch);
  for (const protocol::Pose& place : command.places) protocol::encode(place, *forwarded.add_places());
  for (const server::Action& action : command.actions) {
    wire::ForwardedCommand::Action& own = *forwarded.add_actions();
    *own.mutable_request() = parts_->local.executor.encode(action);
    // Only a region's holder gives an object its home.
    if (own.request().has_add()) own.mutable_request()->mutable_add()->clear_home();
    own.set_json(action.json);
    if (action.vehicle) own.set_vehicle(text_of(action.vehicle));
  }
  check_message_size(forwarded.ByteSizeLong(), bus_);
  parts_->router.send(std::move(forwarded), done);
}

void Node::submit_seed(const wire::ForwardedCommand& seed) {
  ++pending_seeds_;
  parts_->router.send(seed, [this, seed](const server::Outcome& outcome) {
    --pending_seeds_;
    if (outcome.status > 500) return loop_.post([this, seed] { submit_seed(seed); });
    // Another node that started from the same file may have removed the object first.
    if (!outcome.failure.empty() && !(seed.actions(0).request().has_remove() && outcome.status == 404))
      telemetry_.log(Level::error, "object_refused", {{"seed", seed.seed()}, {"reason", outcome.failure}});
  });
}

void Node::receive(const wire::Envelope& envelope) {
  LocalNode& local = parts_->local;
  const std::string& sender = envelope.sender();
  const std::uint64_t after = std::max(
      {envelope.command().after(), envelope.copies().after(), envelope.query().after(), envelope.page().after()});
  if (after > reader_.applied()) return reader_.after(after, [this, envelope] { receive(envelope); });
  try {
    if (envelope.has_command()) parts_->handler.handle(envelope.command());
    if (envelope.has_rejection()) parts_->router.handle(envelope.rejection());
    if (envelope.has_receipt()) parts_->router.handle(envelope.receipt());
    if (envelope.has_interests()) local.feed.receive(sender, envelope.interests());
    if (envelope.has_copies())
      local.copies.receive(sender, envelope.copies(), [this](const ObjectId& id) { return parts_->zones.is_live(id); });
    if (envelope.has_query()) local.queries.receive(sender, envelope.query());
    if (envelope.has_page()) local.queries.receive(envelope.page());
    if (envelope.has_holdings()) parts_->counts.receive(sender, envelope.holdings());
    if (envelope.has_steering()) parts_->drivers.receive(sender, envelope.steering());
  } catch (const Error& error) {
    telemetry_.log(Level::warning, "bad_message", {{"node", sender}, {"reason", error.what()}});
  }
}

std::vector<server::Telemetry::Metric> Node::metrics() const {
  const auto count = [](std::size_t size) { return static_cast<double>(size); };
  return {
      {"nodes", count(membership_.members().size()), "Nodes of the cluster that this one hears, itself included."},
      {"regions", count(std::ranges::count_if(writer_.terms(), [](const auto& term) { return term.second.loaded; })),
       "Regions that this node holds, and has loaded."},
      {"world_regions", count(parts_->local.regions.all().size()), "Regions of the whole world."},
      {"orphan_regions", count(membership_.orphans(parts_->local.regions).size()),
       "Regions that no living node holds."},
      {"regions_taken_total", count(parts_->coordinator.regions_taken()), "Regions that this node has taken."},
      {"regions_lost_total", count(parts_->coordinator.regions_lost()),
       "Regions that this node has lost, other than by a transfer or a split."},
      {"resident_objects", count(parts_->local.holdings.resident_count()), "Movable objects that this node moves."},
      {"handovers_total", count(parts_->local.holdings.handovers()), "Objects that it has handed to another region."},
      {"copied_objects", count(parts_->local.copies.size()), "Objects of other nodes that it has copies of."},
      {"zones", count(parts_->zones.count()), "Zones whose moves it listens to."},
      {"log_lag_seconds", reader_.lag_seconds(), "How long a record takes to be stored and to come back."},
      {"log_sequence", count(reader_.applied()), "The last record of the log that it has read."},
      {"snapshots_total", count(snapshots_), "Snapshots that it has seen made."}};
}

}  // namespace stillpoint::engine::cluster
