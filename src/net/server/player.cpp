#include "net/server/player.h"

#include <fmt/format.h>

#include "net/server/lobby.h"
#include "net/server/player_body.h"
#include "net/server/visibility.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::server {
namespace {

constexpr double greeting_seconds = 10.0;
constexpr double stalled_seconds = 10.0;
constexpr std::size_t max_queued = std::size_t{2} << 20;
constexpr int max_waiting = 256;
}  // namespace

void Player::Link::send(const wire::ServerMessage& message) const {
  if (!peer) return;
  std::string bytes = message.SerializeAsString();
  records.sent_bytes += bytes.size();
  peer->send(std::move(bytes));
}

Player::Player(Lobby& lobby, AuthoritativeWorld& authority, std::shared_ptr<net::Peer> peer)
    : lobby_(lobby), authority_(authority), link_(std::make_shared<Link>(Link{authority.records, std::move(peer)})) {
  link_->peer->observer = this;
  authority.storage->catch_up([link = link_] { link->may_join = true; });
}

Player::~Player() {
  if (link_->peer) std::exchange(link_->peer, nullptr)->close();
}

void Player::send(const wire::ServerMessage& message) const {
  // It is dropped in the next tick.
  if (!is_gone() && link_->peer->queued() <= max_queued) link_->send(message);
}

void Player::leave(std::string_view reason) {
  authority_.records.log(Records::Level::info, is_here() ? "left" : "turned_away",
                         {{"name", name_}, {"address", link_->peer->remote_address}, {"reason", reason}});
  std::exchange(link_->peer, nullptr)->close();
  if (!is_here()) return;
  keep_place();
  feed_.reset();
  claimed_.reset();
  lobby_.strike(*this);
  if (body_->object != nullptr) authority_.simulation.remove(id_);
}

void Player::close(std::string_view reason, bool retry) {
  if (is_gone()) return;
  wire::ServerMessage message;
  message.mutable_closing()->set_reason(protocol::valid_text(reason));
  message.mutable_closing()->set_retry(retry);
  link_->send(message);
  leave(reason);
}

void Player::drop(std::string_view reason, bool retry) {
  ++authority_.records.drops;
  close(reason, retry);
}

void Player::on_close(const std::string& reason, bool /*permanent*/) {
  authority_.settings.exclusively([&] { leave(reason); });
}

void Player::on_message(std::string_view bytes) {
  authority_.settings.exclusively([&] {
    ++authority_.records.messages;
    const net::Clock::time_point now = net::Clock::now();
    if (!messages_.take(1.0, now) || !bytes_.take(static_cast<double>(bytes.size()), now))
      return drop("that is past the limit of 200 messages or 256 kB a second", true);
    if (link_->may_join && early_.empty()) return take(bytes);
    early_.emplace_back(bytes);
  });
}

void Player::take(std::string_view bytes) {
  try {
    wire::ClientMessage message;
    protocol::parse(bytes, message);
    take(message);
  } catch (const Error& error) {
    drop(error.what(), false);
  } catch (const Database::Failure& failure) {
    authority_.records.log(Records::Level::error, "read_failed", {{"reason", failure.what()}});
    close("the server cannot read its saved world", true);
  }
}

void Player::take_early() {
  if (!link_->may_join) return;
  for (const std::string& bytes : std::exchange(early_, {})) {
    if (!is_gone()) take(bytes);
  }
}

void Player::take(const wire::ClientMessage& message) {
  if (message.has_hello() == is_here()) throw Error("Hello is the first message, and only the first");
  if (message.has_hello()) return join(message.hello());
  if (message.has_move()) return take(message.move());
  if (message.has_request()) return take(message.request());
  if (message.has_fetch()) return take(message.fetch());
  if (message.has_tiles()) return take(message.tiles());
  if (message.has_watch()) return feed_.value().edits().watch(message.watch());
  if (!message.has_game()) throw Error("the message is of no kind that this version knows");
  lobby_.pass_on(*this, message.game());
}

void Player::join(const wire::Hello& hello) {
  if (hello.version() != protocol::version)
    throw Error(fmt::format("the client speaks version {} of the protocol, and the server version {}: update the older",
                            hello.version(), protocol::version));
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
  const auto& places = authority_.places();
  // '0' is the letter after '/'.
  if (!account_.admin && !places.contains(name_) && name_ != account_.name &&
      std::distance(places.lower_bound(account_.name + "/"), places.lower_bound(account_.name + "0")) >=
          static_cast<std::ptrdiff_t>(AuthoritativeWorld::max_names)) {
    throw Error(
        fmt::format("that is past the limit of {} names for a player's token: use one of them, or an admin's token",
                    AuthoritativeWorld::max_names));
  }
  lobby_.displace(name_);

  const auto saved = places.find(name_);
  const bool returns = saved != places.end();
  pose_ = unburied(authority_.world, returns ? saved->second : lobby_.start());
  Object body = player_body(name_, account_.name, pose_);
  // It was on another server.
  if (authority_.world.objects.find(body.id) != nullptr) authority_.simulation.remove(body.id);
  id_ = authority_.simulation.add(std::move(body));
  body_ = authority_.interest.subject_of(authority_.world.objects.at(id_));
  feed_.emplace(authority_, id_, id_.issuer, hello.coverage());
  center(pose_, returns ? wire::Centered::RETURNED : wire::Centered::STARTED);
  keep_place();
  lobby_.enroll(*this);
  authority_.records.log(Records::Level::info, "joined", {{"name", name_}, {"address", link_->peer->remote_address}});

  wire::ServerMessage message;
  wire::Welcome& welcome = *message.mutable_welcome();
  welcome.set_version(protocol::version);
  welcome.set_name(name_);
  welcome.set_id(text_of(id_));
  welcome.set_admin(account_.admin);
  welcome.set_world_name(protocol::valid_text(authority_.settings.world_name));
  welcome.set_world_file(authority_.world_file);
  welcome.set_ground_hash(authority_.ground_hash);
  authority_.elevations.describe(welcome);
  for (const std::string& url : authority_.storage->other_servers()) welcome.add_others(url);
  send(message);
}

void Player::take(const wire::Move& move) {
  if (move.sequence() <= sequence_) throw Error("a Move is out of order: its sequence must rise");
  if (move.epoch() > epoch_) throw Error("a Move has an epoch that no Centered has had");
  protocol::Pose pose = protocol::decode(move.pose());
  check_frame(pose.frame, authority_.world.bodies.size());
  sequence_ = move.sequence();
  ++authority_.records.moves;
  // One that was sent before the client heard of its new place is of the old.
  if (move.epoch() == epoch_) claimed_ = pose;
}

void Player::check_queue() const {
  if (link_->peer->queued() > max_queued / 2) throw Error("too many parts are asked for at once: wait for each");
}

void Player::take(const wire::FetchTiles& fetch) {
  check_queue();
  wire::ServerMessage message;
  authority_.elevations.fetch(fetch, *message.mutable_tiles());
  send(message);
}

void Player::take(const wire::Fetch& fetch) {
  if (!net::is_sha256(fetch.hash())) throw Error("a hash has 64 hexadecimal digits");
  check_queue();
  wire::ServerMessage message;
  wire::Part& part = *message.mutable_part();
  part.set_hash(fetch.hash());
  part.set_part(fetch.part());
  std::optional<std::string> content = authority_.library.part(fetch.hash(), fetch.part());
  part.set_missing(!content);
  if (content) part.set_content(std::move(*content));
  send(message);
}

void Player::take(const wire::Request& request) {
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
    link->send(message);
  };
  try {
    if (++link_->waiting > max_waiting)
      throw HttpError(429, fmt::format("{} requests are waiting: let them end", max_waiting));
    carry_out(request, answer);
  } catch (const Error& error) {
    answer({status_of(error), error.what()});
  }
}

void Player::carry_out(const wire::Request& request, const Done& done) {
  const World& world = authority_.world;
  if (request.has_viewpoint()) {
    travel(unburied(world, protocol::pose_of(world, world.find_viewpoint(request.viewpoint().substr(0, 300)))));
  } else if (request.has_travel()) {
    if (!account_.admin && !world.rules.free_travel)
      throw HttpError(403, "in this world, players travel only to its viewpoints");
    Claim claim{.to = protocol::decode(request.travel())};
    judge(world, {&claim, 1});
    if (claim.fault == "out of reach") throw Error("that place is out of reach");
    travel(unburied(world, claim.to));
  } else {
    // A refusal must not tell a player what exists out of its sight, or who is online.
    if (!account_.admin && (request.has_change() || request.has_remove())) {
      Visibility(authority_, lobby_, account_)
          .object(protocol::decode_id(request.has_change() ? request.change().id() : request.remove()));
    }
    return authority_.submit({account_, request}, done);
  }
  // The journey is made even if the place cannot be saved.
  authority_.storage->await(store::Table::places, [] {}, [done](const Outcome& /*outcome*/) { done({}); });
}

void Player::travel(const protocol::Pose& pose) {
  if (!travels_.take(1.0)) throw HttpError(429, "that is past the limit of 2 journeys a second: slow down");
  center(pose, wire::Centered::TRAVELED);
  feed_.value().jump();
  keep_place();
}

void Player::center(const protocol::Pose& pose, wire::Centered::Reason reason) {
  pose_ = pose;
  moved_ = true;
  claimed_.reset();
  transform_.center_on(pose.frame, pose.motion.position, glm::mat3_cast(pose.motion.rotation));
  if (body_->object != nullptr)
    authority_.simulation.guide(id_, pose.frame, {pose.motion.position, protocol::upright(authority_.world, pose)},
                                0.0);
  marked_ = pose.motion.position;
  wire::Centered& centered = centered_.emplace();
  centered.set_epoch(++epoch_);
  centered.set_reason(reason);
  protocol::encode(pose, *centered.mutable_pose());
}

std::optional<Claim> Player::take_claim() {
  judged_ = sequence_;
  const std::optional<protocol::Pose> claimed = std::exchange(claimed_, std::nullopt);
  return claimed ? std::optional(Claim{pose_, *claimed, &seconds_}) : std::nullopt;
}

void Player::follow(const Claim& claim) {
  if (!claim.fault.empty()) {
    ++authority_.records.corrections;
    return center(unburied(authority_.world, {pose_.frame, {pose_.motion.position, pose_.motion.rotation}}),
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

void Player::mark_place() { marked_ = body_->object->motion.position; }

void Player::follow_game() {
  const Object* const body = body_->object;
  if (body == nullptr) return close("the game has removed this player", false);
  if (body->frame == pose_.frame && glm::distance(body->motion.position - Position{}, marked_ - Position{}) < 0.01)
    return;
  center(unburied(authority_.world, {body->frame, body->motion}), wire::Centered::MOVED);
  feed_.value().jump();
}

void Player::update(wire::ServerMessage& scratch) {
  if (is_gone()) return;
  const net::Peer& peer = *link_->peer;
  if (!is_here()) {
    if (net::seconds_between(connected_, net::Clock::now()) > greeting_seconds) drop("no Hello came in 10 s", true);
    return;
  }
  if (peer.queued() > max_queued ||
      (peer.busy() && net::seconds_between(peer.last_progress(), net::Clock::now()) > stalled_seconds))
    return drop("the client has stopped reading", true);
  // Nothing piles up for one that is behind: its next update makes up for those that it missed.
  if (peer.queued() > 0) return feed_.value().fill(transform_, nullptr);
  wire::Update& update = *scratch.mutable_update();
  update.Clear();
  update.set_time(authority_.world.time.count());
  update.set_moved(judged_);
  if (auto centered = std::exchange(centered_, std::nullopt)) *update.mutable_centered() = std::move(*centered);
  feed_.value().fill(transform_, &update);
  send(scratch);
}

void Player::keep_place() {
  if (std::exchange(moved_, false)) authority_.keep_place(name_, pose_);
}

}  // namespace stillpoint::engine::server
