// A node's life, and how it comes by its regions and parts with them.

#include "net/cluster/node.h"

#include <fmt/format.h>

#include "net/transport/crypto.h"

namespace stillpoint::engine::cluster {
namespace {

using Level = server::Records::Level;
using net::Clock;
using std::chrono::milliseconds;

constexpr milliseconds beat_period{500};
/// Long enough for the beats to show what was last given.
constexpr milliseconds balance_period{1500};
/// A record that has not come back by then is lost, or has been refused.
constexpr milliseconds longest_write{2000};
constexpr milliseconds longest_start{10000};
constexpr milliseconds longest_stop{3000};
constexpr std::uint64_t ticks_between_checkpoints = 20;
/// A clock that is farther behind another node's than this jumps to half as far. None is ever put back.
constexpr WorldTime clock_slack = milliseconds(100);

}  // namespace

Node::Parts::Parts(Node& node, server::AuthoritativeWorld& own_realm)
    : authority(own_realm),
      regions(authority.world),
      borders(authority, regions, node.estate_),
      zones(authority, node.bus_, node.node_,
            [this](const Object& object) -> const std::string& {
              return regions.holder(borders.region_of(object)).node;
            }),
      dispatcher([&node](const std::string& to, std::string letter) { node.mail(to, std::move(letter)); },
                 node.follower_, regions, node.node_,
                 [&node](const wire::Errand& errand) { return node.route(errand); }),
      presences(authority, dispatcher, node.follower_, node.roster_, node.node_) {}

Node::Node(const Options& options, net::Loop& loop, server::Records& records)
    : loop_(loop),
      records_(records),
      node_(net::random_hex(6)),
      bus_(options),
      streams_(bus_, true),
      follower_(streams_, loop, [this](const auto&... what) { take(what...); }),
      beats_(bus_, bus_.subject("beats")),
      letters_(bus_, bus_.subject("letters." + node_)) {
  streams_.check_replicas();
}

Node::~Node() { stopping_ = true; }

std::string Node::name() const { return fmt::format("the cluster '{}'", bus_.options().name); }

void Node::start(const std::string& url) {
  url_ = url;
  postman_ = std::jthread([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      if (std::optional<Message> letter = letters_.take(milliseconds(100)))
        loop_.post([this, bytes = std::move(letter->bytes)] { read_letter(bytes); });
    }
  });
  for (const wire::Errand& seed : std::exchange(seeds_, {})) sow(seed);
  run_until([&] { return failure().empty() && unsown_ == 0 && roster_.orphans(parts_->regions).empty(); },
            longest_start);
  records_.log(Level::info, "joined_cluster", {{"node", node_}});
}

void Node::run_until(const std::function<bool()>& done, Clock::duration patience) {
  const Clock::time_point limit = Clock::now() + patience;
  for (tend(); !done() && Clock::now() < limit; tend()) {
    loop_.run_one(Clock::now() + milliseconds(5));
    loop_.poll(milliseconds(5));
  }
}

void Node::note(const Object& object, Objects::Change change) {
  parts_->zones.note(object, change);
  if (object.network.player && !object.network.ghost) parts_->presences.note(object, change);
  if (!object.network.player && change == Objects::Change::moved) parts_->borders.note_move(object);
}

void Node::begin_tick() {
  check_tenures();
  parts_->zones.listen();
}

void Node::end_tick() {
  const std::uint64_t tick = parts_->authority.interest.tick;
  parts_->borders.patrol();
  parts_->zones.publish(follower_.applied());
  if (tick % ticks_between_checkpoints == 0) save_moves(tick % server::AuthoritativeWorld::ticks_between_saves == 0);
  // Each is remembered for longer than its sender repeats it.
  if (tick % 400 == 0) generations_[1] = std::exchange(generations_[0], {follower_.applied()});
  compact_if_due();
  tend();
}

void Node::save_moves(bool with_clock) {
  parts_->borders.checkpoint();
  if (!with_clock || !estate_.is_open({})) return;
  Estate::Entry entry;
  add_row(entry.record, store::Table::facts, "time", std::to_string(parts_->authority.world.time.count()));
  estate_.write({}, std::move(entry));
}

void Node::tend() {
  bus_.check_open();
  if (follower_.is_lost() && follower_.reaches_nats() && !leaving_) load();
  follower_.tend();
  hear_beats();
  check_tenures();
  const Clock::time_point now = Clock::now();
  if (std::exchange(holdings_changed_, false) || now >= beat_due_) beat();
  Leases::Plan plan{.orphans = roster_.orphans(parts_->regions), .gifts = std::exchange(gifts_, {})};
  const std::string trouble = failure();
  if (leaving_ || (plan.orphans.empty() && trouble.empty() && now >= balance_due_)) balance();
  if (leaving_ || !trouble.empty()) plan.orphans.clear();
  for (const auto& [region, tenure] : estate_.tenures()) {
    plan.held.insert(region);
    plan.orphans.erase(region);
  }
  for (const auto& [node, member] : roster_.members()) plan.alive.insert(node);
  leases_.follow(std::move(plan));
  parts_->presences.send();
  parts_->dispatcher.tend();
  estate_.send();

  if (trouble.empty() == logged_failure_.empty() || parts_->authority.interest.tick == 1) return;
  logged_failure_ = trouble;
  trouble.empty() ? records_.log(Level::info, "saving_again")
                  : records_.log(Level::error, "save_failed", {{"reason", trouble}});
}

void Node::hear_beats() {
  const Clock::time_point now = Clock::now();
  wire::Beat other;
  while (const std::optional<Message> message = beats_.take()) {
    if (!other.ParseFromString(message->bytes) || other.node().empty()) continue;
    roster_.hear(other, now);
    if (WorldTime(other.time()) > parts_->authority.world.time + clock_slack)
      parts_->authority.simulation.set_time(WorldTime(other.time()) - clock_slack / 2);
  }
  roster_.forget_silent(now);
}

void Node::beat() {
  beat_due_ = Clock::now() + beat_period;
  std::map<Area, std::vector<Area>> crowds;
  for (const auto& [region, tenure] : estate_.tenures()) crowds[region];
  parts_->borders.add_homes(crowds);
  parts_->presences.add_places(parts_->regions, crowds);
  wire::Beat own;
  own.set_node(node_);
  own.set_url(url_);
  own.set_time(parts_->authority.world.time.count());
  own.set_leaving(leaving_);
  for (const auto& [region, homes] : crowds) {
    (*own.mutable_weights())[region.name()] = static_cast<std::uint32_t>(homes.size() + 1);
    split(region, homes);
  }
  roster_.hear(own, Clock::now());
  bus_.publish(bus_.subject("beats"), own.SerializeAsString());
}

void Node::split(const Area& region, const std::vector<Area>& homes) {
  const std::size_t most = bus_.options().region_size;
  if (homes.size() <= most || !estate_.is_open(region) || leaving_) return;
  Estate::Entry entry;
  for (const Area& area : parts_->regions.splits_for(parts_->authority.world, region, homes, most))
    add_row(entry.record, store::Table::facts, Regions::split_key(area), "");
  if (entry.record.rows().empty()) return;
  parts_->borders.lay_down(region);
  estate_.write(region, std::move(entry));
  estate_.close(region, std::nullopt);
}

void Node::balance() {
  balance_due_ = Clock::now() + balance_period;
  for (const auto& [region, successor] : roster_.gifts()) {
    if (!estate_.is_open(region)) continue;
    parts_->borders.lay_down(region);
    estate_.close(region, successor);
  }
}

void Node::begin_tenure(const Area& region, std::uint64_t sequence) {
  estate_.begin(region, parts_->regions.holder(region).tenure, sequence);
  parts_->borders.take_up(region);
  holdings_changed_ = true;
  ++counts_.taken;
  records_.log(Level::info, "region_taken", {{"region", region.name()}});
}

void Node::end_tenure(const Area& region, const Ending& ending) {
  const auto [reason, lost] = ending;
  parts_->borders.give_up(region, estate_.end(region));
  holdings_changed_ = true;
  counts_.lost += lost ? 1.0 : 0.0;
  records_.log(lost ? Level::warning : Level::info, "region_left", {{"region", region.name()}, {"reason", reason}});
}

void Node::check_tenures() {
  const Clock::time_point now = Clock::now();
  std::vector<std::pair<Area, Ending>> ended;
  for (const auto& [region, tenure] : estate_.tenures()) {
    if (leases_.until(region, tenure.name) < now) {
      ended.emplace_back(region, Ending{"its lease ran out"});
    } else if (tenure.going > 0 && now - tenure.sent > longest_write) {
      ended.emplace_back(region, Ending{"its record was not stored"});
    } else if (tenure.successor && tenure.entries.empty()) {
      ended.emplace_back(region, Ending::planned("given"));
      gifts_[region] = *tenure.successor;
    }
  }
  for (const auto& [region, ending] : ended) end_tenure(region, ending);
}

void Node::flush() {
  save_moves(true);
  const auto is_saved = [&] {
    return estate_.is_idle() && parts_->dispatcher.is_idle() && parts_->presences.is_idle();
  };
  run_until([&] { return is_saved() || !failure().empty(); }, longest_stop);
}

void Node::leave() {
  leaving_ = holdings_changed_ = true;
  run_until([&] { return estate_.tenures().empty() && !holdings_changed_ && gifts_.empty() && !leases_.has_gifts(); },
            longest_stop);
}

std::vector<server::Records::Metric> Node::metrics() const {
  const auto count = [](std::size_t size) { return static_cast<double>(size); };
  return {{"nodes", count(roster_.members().size()), "Nodes of the cluster that this one hears, itself included."},
          {"regions", count(estate_.tenures().size()), "Regions that this node holds."},
          {"world_regions", count(parts_->regions.all().size()), "Regions of the whole world."},
          {"orphan_regions", count(roster_.orphans(parts_->regions).size()), "Regions that no living node holds."},
          {"regions_taken_total", counts_.taken, "Regions that this node has taken."},
          {"regions_lost_total", counts_.lost, "Those that it has lost, and neither given nor split."},
          {"resident_objects", count(parts_->borders.resident_count()), "Movable objects that this node moves."},
          {"handovers_total", counts_.handovers, "Objects that it has handed to another region."},
          {"zones", count(parts_->zones.count()), "Zones whose moves it listens to."},
          {"log_lag_seconds", follower_.lag_seconds(), "How long a record takes to be stored and to come back."},
          {"log_sequence", count(follower_.applied()), "The last record of the log that it has read."},
          {"snapshots_total", counts_.snapshots, "Snapshots that it has seen made."}};
}

std::vector<std::string> Node::other_servers() const {
  std::set<std::string> urls;
  for (const auto& [node, member] : roster_.members()) {
    const std::string& url = member.beat.url();
    if (!url.empty() && url != url_ && !member.beat.leaving()) urls.insert(url);
  }
  return {urls.begin(), urls.end()};
}

}  // namespace stillpoint::engine::cluster
