#include "net/server/sessions/session.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "net/server/sessions/player_body.h"
#include "net/server/sessions/sessions.h"
#include "net/server/sessions/visibility.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::server {
namespace {

constexpr double hello_timeout_seconds = 10.0;
constexpr double stalled_seconds = 10.0;
constexpr std::size_t max_queued = std::size_t{2} << 20;
constexpr int max_waiting = 256;
constexpr std::ptrdiff_t max_names_per_token = 16;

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
  claimed_.reset();
  sessions_.report(PlayerEvent::Kind::left, *this);
  if (body_->object != nullptr) authority_.simulation.remove(id_);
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
    if (link_->may_join && early_.empty()) return handle(bytes);
    early_.emplace_back(bytes);
  });
}

void Session::handle(std::string_view bytes) {
  try {
    wire::ClientMessage message;
    protocol::parse(bytes, message);
    handle(message);
  } catch (const Error& error) {
    drop(error.what(), false);
  } catch (const Database::Failure& failure) {
    authority_.telemetry.log(Telemetry::Level::error, "read_failed", {{"reason", failure.what()}});
    close("the server cannot read its saved world", true);
  }
}

void Session::handle_early_messages() {
  if (!link_->may_join) return;
  for (const std::string& bytes : std::exchange(early_, {})) {
    if (!is_closed()) handle(bytes);
  }
}

void Session::handle(const wire::ClientMessage& message) {
  if (message.has_hello() == has_joined()) throw Error("Hello is the first message, and only the first");
  if (message.has_hello()) return join(message.hello());
  if (message.has_move()) return handle(message.move());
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
  if (!hello.name().empty()) store::check_name(hello.name());
  if (account_.name.empty()) {
    name_ = account_.name = hello.name().empty() ? "guest-" + net::random_hex(4) : hello.name();
  } else {
    name_ = hello.name().empty() || hello.name() == account_.name ? account_.name : account_.name + "/" + hello.name();
  }
  const auto& saved_poses = authority_.persistence.saved_poses();
  // The token's other names are TOKEN/NAME, and '0' is the character after '/'.
  if (!account_.admin && !saved_poses.contains(name_) && name_ != account_.name &&
      std::distance(saved_poses.lower_bound(account_.name + "/"), saved_poses.lower_bound(account_.name + "0")) >=
          max_names_per_token) {
    throw_error("that is past the limit of {} names for a player's token: use one of them, or an admin's token",
                max_names_per_token);
  }
  sessions_.displace(name_);

  const auto saved = saved_poses.find(name_);
  const bool returns = saved != saved_poses.end();
  pose_ = lifted_to_ground(authority_.world, returns ? saved->second : sessions_.start());
  Object body = player_body(name_, account_.name, pose_);
  // The player may still be here as a ghost from another server.
  if (authority_.world.objects.find(body.id) != nullptr) authority_.simulation.remove(body.id);
  id_ = authority_.simulation.add(std::move(body));
  body_ = authority_.interest.track(authority_.world.objects.at(id_));
  replication_.emplace(authority_, id_, id_.issuer, hello.coverage());
  recenter(pose_, returns ? wire::Centered::RETURNED : wire::Centered::STARTED);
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

void Session::handle(const wire::Move& move) {
  if (move.sequence() <= sequence_) throw Error("a Move is out of order: its sequence must rise");
  if (move.epoch() > epoch_) throw Error("a Move has an epoch that no Centered has had");
  protocol::Pose pose = protocol::decode(move.pose());
  check_frame(pose.frame, authority_.world.bodies.size());
  sequence_ = move.sequence();
  ++authority_.telemetry.moves;
  // A move of an earlier epoch was sent before the client learned its new pose, and is ignored.
  if (move.epoch() == epoch_) claimed_ = pose;
}

void Session::check_queue() const {
  if (link_->peer->queued() > max_queued / 2) throw Error("too many parts are asked for at once: wait for each");
}

void Session::handle(const wire::FetchTiles& fetch) {
  check_queue();
  wire::ServerMessage message;
  authority_.elevations.fetch(fetch, *message.mutable_tiles());
  send(message);
}

void Session::handle(const wire::Fetch& fetch) {
  if (!net::is_sha256(fetch.hash())) throw Error("a hash has 64 hexadecimal digits");
  check_queue();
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
  const auto answer = [link = link_, id = request.id()](const Outcome& outcome) {
    const int status = outcome.status;
    --link->waiting;
    wire::ServerMessage message;
    wire::Answer& own = *message.mutable_answer();
    own.set_id(id);
    own.set_status(status);
    own.set_error(protocol::valid_text(outcome.failure));
    if (outcome.object && status == 200) own.set_object(text_of(outcome.object));
    if (status == 200) own.set_edit(outcome.edit);
    if (status == 200 && !outcome.moved.added.empty()) protocol::encode(outcome.moved, *own.mutable_volumes());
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
  const World& world = authority_.world;
  if (request.has_viewpoint()) {
    travel(lifted_to_ground(world, protocol::pose_of(world, world.find_viewpoint(request.viewpoint().substr(0, 300)))));
  } else if (request.has_travel()) {
    if (!account_.admin && !world.rules.free_travel)
      throw HttpError(403, "in this world, players travel only to its viewpoints");
    MoveClaim claim{.to = protocol::decode(request.travel())};
    validate_moves(world, {&claim, 1});
    if (claim.violation == "out of reach") throw Error("that place is out of reach");
    travel(lifted_to_ground(world, claim.to));
  } else {
    // An error must not reveal to a player what exists out of its sight, or who is online.
    if (const std::optional<ObjectId> id = account_.admin ? std::nullopt : target_of(request))
      Visibility(authority_, sessions_, account_).object(*id);
    return authority_.submit({account_, request}, done);
  }
  // The travel succeeds even if the new pose cannot be saved.
  authority_.storage->when_durable(store::Table::places, [] {}, [done](const Outcome& /*outcome*/) { done({}); });
}

void Session::travel(const protocol::Pose& pose) {
  if (!travels_.take(1.0)) throw HttpError(429, "that is past the limit of 2 journeys a second: slow down");
  recenter(pose, wire::Centered::TRAVELED);
  replication_.value().on_teleport();
  save_pose();
}

void Session::recenter(const protocol::Pose& pose, wire::Centered::Reason reason) {
  pose_ = pose;
  moved_ = true;
  claimed_.reset();
  transform_.center_on(pose.frame, pose.motion.position, glm::mat3_cast(pose.motion.rotation));
  if (body_->object != nullptr)
    authority_.simulation.guide(id_, pose.frame, {pose.motion.position, protocol::upright(authority_.world, pose)},
                                0.0);
  recorded_position_ = pose.motion.position;
  wire::Centered& centered = centered_.emplace();
  centered.set_epoch(++epoch_);
  centered.set_reason(reason);
  protocol::encode(pose, *centered.mutable_pose());
}

std::optional<MoveClaim> Session::take_claim() {
  validated_sequence_ = sequence_;
  const std::optional<protocol::Pose> claimed = std::exchange(claimed_, std::nullopt);
  return claimed ? std::optional(MoveClaim{pose_, *claimed, &seconds_}) : std::nullopt;
}

void Session::apply_validated_move(const MoveClaim& claim) {
  if (!claim.violation.empty()) {
    ++authority_.telemetry.corrections;
    return recenter(lifted_to_ground(authority_.world, {pose_.frame, {pose_.motion.position, pose_.motion.rotation}}),
                    wire::Centered::CORRECTED);
  }
  const Motion& motion = claim.to.motion;
  if (claim.to.frame == pose_.frame && motion.position == pose_.motion.position &&
      motion.rotation == pose_.motion.rotation && motion.velocity == pose_.motion.velocity)
    return;
  pose_ = claim.to;
  moved_ = true;
  transform_.center_on(pose_.frame, motion.position, glm::mat3_cast(motion.rotation));
  authority_.simulation.guide(id_, pose_.frame, motion, protocol::tick_seconds);
}

void Session::record_position() { recorded_position_ = body_->object->motion.position; }

void Session::apply_game_changes() {
  const Object* const body = body_->object;
  if (body == nullptr) return close("the game has removed this player", false);
  if (body->frame == pose_.frame &&
      glm::distance(body->motion.position - Position{}, recorded_position_ - Position{}) < 0.01)
    return;
  recenter(lifted_to_ground(authority_.world, {body->frame, body->motion}), wire::Centered::MOVED);
  replication_.value().on_teleport();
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
  // No updates are queued for a client that is behind. Its next update makes up for those that it missed.
  if (peer.queued() > 0) return replication_.value().write_update(transform_, nullptr);
  wire::Update& update = *scratch.mutable_update();
  update.Clear();
  update.set_time(authority_.world.time.count());
  update.set_moved(validated_sequence_);
  if (auto centered = std::exchange(centered_, std::nullopt)) *update.mutable_centered() = std::move(*centered);
  replication_.value().write_update(transform_, &update);
  send(scratch);
}

void Session::save_pose() {
  if (std::exchange(moved_, false)) authority_.persistence.save_pose(name_, pose_);
}

}  // namespace stillpoint::engine::server
