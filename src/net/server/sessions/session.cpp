#include "net/server/sessions/session.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "net/server/sessions/player_body.h"
#include "net/server/sessions/sessions.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::server {
namespace {

constexpr double hello_timeout_seconds = 10.0;
constexpr double stalled_seconds = 10.0;
constexpr std::size_t max_queued = std::size_t{2} << 20;
constexpr int max_waiting = 256;
/// The messages that wait to be handled may take this much memory.
constexpr std::size_t max_waiting_bytes = std::size_t{8} << 20;
constexpr std::size_t waiting_overhead = 1024;
constexpr std::chrono::seconds max_hold{2};

}  // namespace

void Session::Link::send(const wire::ServerMessage& message) const {
  if (!peer) return;
  std::string bytes = message.SerializeAsString();
  telemetry.sent_bytes += bytes.size();
  peer->send(std::move(bytes));
}

Session::Session(Sessions& sessions, AuthoritativeWorld& authority, std::shared_ptr<net::Peer> peer)
    : sessions_(sessions),
      authority_(authority),
      link_(std::make_shared<Link>(Link{authority.telemetry, std::move(peer)})) {
  link_->peer->observer = this;
  authority.storage->catch_up([link = link_] { link->may_join = true; });
}

Session::~Session() {
  if (link_->peer) std::exchange(link_->peer, nullptr)->close();
}

void Session::send(const wire::ServerMessage& message) const {
  // A client whose queue is over the limit is dropped in the next tick.
  if (!is_closed() && link_->peer->queued() <= max_queued) link_->send(message);
}

void Session::leave(std::string_view reason) {
  authority_.telemetry.log(Telemetry::Level::info, has_joined() ? "left" : "turned_away",
                           {{"name", name_}, {"address", link_->peer->remote_address}, {"reason", reason}});
  std::exchange(link_->peer, nullptr)->close();
  if (!has_joined()) return;
  save_pose();
  replication_.reset();
  sessions_.report(PlayerEvent::Kind::left, *this);
  player_.reset();
}

void Session::close(std::string_view reason, bool retry) {
  if (is_closed()) return;
  wire::ServerMessage message;
  message.mutable_closing()->set_reason(protocol::valid_text(reason));
  message.mutable_closing()->set_retry(retry);
  link_->send(message);
  leave(reason);
}

void Session::drop(std::string_view reason, bool retry) {
  ++authority_.telemetry.drops;
  close(reason, retry);
}

void Session::on_close(const std::string& reason, bool /*permanent*/) {
  authority_.settings.exclusively([&] { leave(reason); });
}

void Session::on_message(std::string_view bytes) {
  authority_.settings.exclusively([&] {
    ++authority_.telemetry.messages;
    const net::Clock::time_point now = net::Clock::now();
    if (!messages_.take(1.0, now) || !bytes_.take(static_cast<double>(bytes.size()), now))
      return drop("that is past the limit of 200 messages or 256 kB a second", true);
    guarded([&] {
      wire::ClientMessage& message = sessions_.inbox();
      protocol::parse(bytes, message);
      // A move only joins a queue, so it never waits.
      if ((message.has_move() && has_joined()) || (waiting_.empty() && !must_wait())) return handle(message);
      if (waiting_.empty() && has_joined()) ++authority_.telemetry.throttled;
      waiting_bytes_ += waiting_.emplace_back(bytes).size() + waiting_overhead;
      if (waiting_bytes_ > max_waiting_bytes) drop("too many messages are waiting: wait for their answers", true);
    });
  });
}

void Session::guarded(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    drop(error.what(), false);
  } catch (const Database::Failure& failure) {
    authority_.telemetry.log(Telemetry::Level::error, "read_failed", {{"reason", failure.what()}});
    close("the server cannot read its saved world", true);
  }
}

bool Session::must_wait() {
  // An answer may be large, so it needs room in the queue.
  if (!link_->may_join || link_->peer->queued() > max_queued / 2) return true;
  return has_joined() && authority_.time_budgets.is_in_debt(account_);
}

void Session::handle_waiting_messages() {
  while (!waiting_.empty() && !is_closed() && !must_wait()) {
    const std::string bytes = std::move(waiting_.front());
    waiting_.pop_front();
    waiting_bytes_ -= bytes.size() + waiting_overhead;
    guarded([&] { handle(protocol::parsed<wire::ClientMessage>(bytes)); });
  }
}

void Session::handle(const wire::ClientMessage& message) {
  if (message.has_hello() == has_joined()) throw Error("Hello is the first message, and only the first");
  if (message.has_move()) {
    ++authority_.telemetry.moves;
    return player().receive(message.move());
  }
  const TimeBudgets::Meter meter(authority_.time_budgets, account_);
  if (message.has_hello()) return join(message.hello());
  if (message.has_request()) return handle(message.request());
  if (message.has_fetch()) return handle(message.fetch());
  if (message.has_tiles()) return handle(message.tiles());
  if (message.has_watch()) return replication_.value().edits().watch(message.watch());
  if (!message.has_game()) throw Error("the message is of no kind that this version knows");
  sessions_.report(PlayerEvent::Kind::message, *this, message.game());
}

void Session::join(const wire::Hello& hello) {
  if (hello.version() != protocol::version)
    throw_error("the client speaks version {} of the protocol, and the server version {}: update the older",
                hello.version(), protocol::version);
  const std::optional<Account> account = authority_.tokens.account_of(hello.token());
  if (!account)
    throw Error(hello.token().empty() ? "this server needs a token: ask its admin for one"
                                      : "the token is unknown, or was revoked");
  account_ = *account;
  if (const std::string obstacle = authority_.storage->join_obstacle(); !obstacle.empty()) return close(obstacle, true);
  if (authority_.time_budgets.is_in_debt(account_))
    return drop("your requests have used up their share of the server's time", true);
  if (!hello.name().empty()) store::check_name(hello.name());
  if (account_.name.empty()) {
    name_ = account_.name = hello.name().empty() ? "guest-" + net::random_hex(4) : hello.name();
  } else {
    name_ = hello.name().empty() || hello.name() == account_.name ? account_.name : account_.name + "/" + hello.name();
  }
  const auto& saved_poses = authority_.persistence.saved_poses();
  // The token's other names are TOKEN/NAME, and '0' is the character after '/'.
  if (!account_.admin && !saved_poses.contains(name_) && name_ != account_.name &&
      std::cmp_greater_equal(
          std::distance(saved_poses.lower_bound(account_.name + "/"), saved_poses.lower_bound(account_.name + "0")),
          authority_.world.rules.max_names)) {
    throw_error("that is past the limit of {} names for a player's token: use one of them, or an admin's token",
                authority_.world.rules.max_names);
  }
  sessions_.displace(name_);

  const auto saved = saved_poses.find(name_);
  const bool returns = saved != saved_poses.end();
  id_ = player_
            .emplace(authority_, account_, name_,
                     lifted_to_ground(authority_.world, returns ? saved->second : sessions_.start()), returns,
                     hello.riding())
            .id();
  replication_.emplace(authority_, id_, id_.issuer, hello);
  save_pose();
  sessions_.report(PlayerEvent::Kind::joined, *this);
  authority_.telemetry.log(Telemetry::Level::info, "joined",
                           {{"name", name_}, {"address", link_->peer->remote_address}});

  wire::ServerMessage message;
  wire::Welcome& welcome = *message.mutable_welcome();
  welcome.set_version(protocol::version);
  welcome.set_name(name_);
  welcome.set_id(text_of(id_));
  welcome.set_admin(account_.admin);
  welcome.set_world_name(protocol::valid_text(authority_.settings.world_name));
  welcome.set_world_file(authority_.persistence.client_file_hash());
  welcome.set_ground_hash(authority_.persistence.ground_hash());
  authority_.elevations.describe(welcome);
  for (const std::string& url : authority_.storage->other_servers()) welcome.add_others(url);
  send(message);
}

void Session::handle(const wire::FetchTiles& fetch) const {
  wire::ServerMessage message;
  authority_.elevations.fetch(fetch, *message.mutable_tiles());
  send(message);
}

void Session::handle(const wire::Fetch& fetch) {
  if (!net::is_sha256(fetch.hash())) throw Error("a hash has 64 hexadecimal digits");
  wire::ServerMessage message;
  wire::Part& part = *message.mutable_part();
  part.set_hash(fetch.hash());
  part.set_part(fetch.part());
  std::optional<std::string> content = authority_.assets.part(fetch.hash(), fetch.part());
  part.set_missing(!content);
  if (content) part.set_content(std::move(*content));
  send(message);
}

void Session::handle(const wire::Request& request) {
  const auto answer = [link = link_, id = request.id(), is_batch = request.has_batch()](const Outcome& outcome) {
    --link->waiting;
    wire::ServerMessage message;
    message.mutable_answer()->set_id(id);
    encode(outcome, is_batch, *message.mutable_answer());
    link->send(message);
  };
  try {
    if (++link_->waiting > max_waiting)
      throw HttpError(429, fmt::format("{} requests are waiting: let them end", max_waiting));
    execute(request, answer);
  } catch (const Error& error) {
    answer({status_of(error), error.what()});
  }
}

void Session::execute(const wire::Request& request, const Completion& done) {
  if (request.has_viewpoint() || request.has_travel()) {
    travel(request);
    // The travel succeeds even if the new pose cannot be saved.
    return authority_.storage->when_durable(
        store::Table::places, [] {}, [done](const Outcome& /*outcome*/) { done({}); });
  }
  if (request.has_drive() || request.has_ride() || request.has_alight()) {
    authority_.permissions.check_rate(account_);
    request.has_alight()
        ? player().alight()
        : player().take_seat(protocol::decode_id(request.has_drive() ? request.drive() : request.ride()),
                             request.has_drive());
    return done({});
  }
  Command command{.account = account_, .is_batch = request.has_batch(), .places = {pose()}, .player = id_};
  if (std::cmp_greater(request.batch().changes_size(), max_batch_changes))
    throw_error("a batch has at most {} changes", max_batch_changes);
  for (const wire::Request& change : request.batch().changes()) {
    if (change.has_dock() || change.has_undock()) throw Error("a batch can only change objects and the ground");
    command.actions.push_back({change});
  }
  if (!command.is_batch) command.actions.push_back({request});
  if (request.has_dock() || request.has_undock()) {
    const std::optional<Seat>& seat = player().seat();
    if (!seat || !seat->drives) throw HttpError(409, "only the driver of a vehicle can dock it");
    command.actions.front().vehicle = seat->ride.carrier;
  }
  authority_.submit(std::move(command), done);
}

void Session::travel(const wire::Request& request) {
  const World& world = authority_.world;
  const protocol::Pose destination =
      request.has_travel() ? protocol::decode(request.travel())
                           : protocol::pose_of(world, world.find_viewpoint(request.viewpoint().substr(0, 300)));
  const bool is_allowed = request.has_viewpoint() || account_.admin || world.rules.free_travel;
  if (!travels_.take(1.0)) throw HttpError(429, "that is past the limit of 2 journeys a second: slow down");
  player().travel(destination, request.has_time() ? std::optional(protocol::decode_time(request.time())) : std::nullopt,
                  is_allowed ? "" : "in this world, players travel only to its viewpoints");
  save_pose();
}

void Session::follow_game() {
  player().object() == nullptr ? close("the game has removed this player", false) : player().follow_game();
}

void Session::update(wire::ServerMessage& scratch) {
  if (is_closed()) return;
  const net::Peer& peer = *link_->peer;
  if (!has_joined()) {
    if (net::seconds_between(connected_, net::Clock::now()) > hello_timeout_seconds)
      drop("no Hello came in 10 s", true);
    return;
  }
  if (peer.queued() > max_queued ||
      (peer.busy() && net::seconds_between(peer.last_progress(), net::Clock::now()) > stalled_seconds))
    return drop("the client has stopped reading", true);
  if (player().take_teleported()) {
    replication_.value().on_teleport();
    held_until_ = net::Clock::now() + max_hold;
  }
  // A player who arrived before the floor would fall through it.
  if (held_until_ != net::Clock::time_point() &&
      (net::Clock::now() > held_until_ || authority_.storage->has_surroundings(*player().object())))
    held_until_ = {};
  WorldTransform transform;
  transform.center_on(pose().frame, pose().motion.position, glm::dmat3(1.0));
  // No updates are queued for a client that is behind. Its next update makes up for those that it missed.
  const bool is_due = authority_.update_rate.is_due(player().id().issuer) || player().seat();
  if (!is_due || peer.queued() > 0 || held_until_ != net::Clock::time_point())
    return replication_.value().write_update(transform, nullptr);
  wire::Update& update = *scratch.mutable_update();
  update.Clear();
  update.set_time(authority_.world.time.count());
  player().write_update(update);
  replication_.value().write_update(transform, &update);
  send(scratch);
}

void Session::save_pose() {
  if (player().take_moved()) authority_.persistence.save_pose(name_, pose());
}

}  // namespace stillpoint::engine::server
