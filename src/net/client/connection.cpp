#include "net/client/connection.h"

#include <random>

#include <fmt/format.h>

#include "base/errors.h"
#include "net/transport/crypto.h"

namespace stillpoint::engine::client {
namespace {

using std::chrono::milliseconds;

/// The timeout is shorter if there is another server to try.
constexpr double failover_timeout_seconds = 4.0;
constexpr std::size_t max_addresses = 64;
constexpr std::size_t max_message_bytes = std::size_t{1} << 20;
constexpr double max_resumed_speed = 300.0;
constexpr std::size_t max_inputs_per_move = 16;
constexpr milliseconds move_period{50};
constexpr milliseconds watch_period{100};

}  // namespace

std::string Connection::sanitized(std::string_view text) {
  std::string clean = protocol::valid_text(text.substr(0, 1000));
  std::ranges::replace_if(clean, [](char letter) { return letter >= 0 && letter < ' '; }, ' ');
  return clean;
}

Connection::Connection(net::Loop& loop, Options options)
    : loop_(loop), options_(std::move(options)), downloads_(options_.cache) {
  for (std::size_t at = 0; at <= options_.url.size();) {
    const std::size_t end = std::min(options_.url.find(',', at), options_.url.size());
    addresses_.push_back(net::Address::parse("the server's URL", options_.url.substr(at, end - at)));
    at = end + 1;
  }
  replica_.keeps_timelines = options_.shows;
  configured_count_ = addresses_.size();
  address_index_ = options_.first_url % configured_count_;
  if (protocol::valid_text(options_.name + " " + options_.token) != options_.name + " " + options_.token ||
      options_.name.size() + options_.token.size() > 1024)
    throw Error("the name or the token is not a short text in UTF-8");
  connect();
}

Connection::~Connection() { disconnect(); }

void Connection::connect() {
  peer_ = net::connect_websocket(loop_, address(), options_.authorities);
  peer_->observer = this;
  last_received_ = Clock::now();
  wire::ClientMessage message;
  wire::Hello& hello = *message.mutable_hello();
  hello.set_version(protocol::version);
  hello.set_token(options_.token);
  hello.set_name(options_.name);
  hello.set_coverage(options_.coverage);
  hello.set_riding(true);
  send(message);
}

void Connection::disconnect() {
  if (peer_) std::exchange(peer_, nullptr)->close();
  welcomed_ = placed_ = watching_ = false;
  sequence_ = epoch_ = 0;
  sent_pose_.clear();
  pending_moves_.clear();
  inputs_.clear();
  downloads_.interrupt();
  tiles_.interrupt();
  if (std::exchange(arriving_, false)) pose_.reset();
  for (const std::uint32_t request : std::exchange(requests_, {}))
    events_.push_back({{Event::Kind::answered, "the connection was lost before the answer came", request}});
}

void Connection::end(const std::string& reason) {
  disconnect();
  if (!std::exchange(ended_, true)) events_.push_back({{Event::Kind::ended, sanitized(reason)}});
}

void Connection::on_close(const std::string& reason, bool permanent) {
  // An address that came from a server may be unreachable from here, so its failure does not end the session.
  handle_failure(reason, permanent && address_index_ < configured_count_);
}

void Connection::handle_failure(const std::string& reason, bool permanent) {
  if (permanent) return end(reason);
  disconnect();
  address_index_ = (address_index_ + 1) % addresses_.size();
  last_failure_ = sanitized(reason);
  if (failures_ == 0) events_.push_back({{Event::Kind::interrupted, last_failure_}});
  // The retry uses exponential backoff with jitter, so that clients that were disconnected together do not all
  // reconnect together.
  std::random_device entropy;
  const int longest = 100 << std::min(failures_++ / static_cast<int>(addresses_.size()), 5);
  retry_at_ = Clock::now() + milliseconds(std::uniform_int_distribution(longest / 2, longest)(entropy));
}

void Connection::send(const wire::ClientMessage& message) { peer_->send(message.SerializeAsString()); }

void Connection::on_message(std::string_view bytes) {
  last_received_ = Clock::now();
  counts.bytes += bytes.size();
  try {
    protocol::parse(bytes, inbox_);
    if (inbox_.has_closing()) return handle_failure(inbox_.closing().reason(), !inbox_.closing().retry());
    if (inbox_.has_welcome() == welcomed_) throw Error("Welcome must be the first message, and only the first");
    if (inbox_.has_welcome()) receive(inbox_.welcome());
    if (inbox_.has_update()) receive(inbox_.update());
    if (inbox_.has_answer()) receive(inbox_.answer());
    if (inbox_.has_part()) downloads_.receive(inbox_.part(), last_received_);
    if (inbox_.has_tiles()) tiles_.receive(inbox_.tiles());
    if (inbox_.has_game()) events_.push_back({{Event::Kind::message, inbox_.game()}});
    if (arriving_ && tiles_.has_ground_at(assigned_pose_.value())) {
      arriving_ = false;
      pose_.reset();
    }
  } catch (const Error& error) {
    end(fmt::format("the server broke the protocol: {}", error.what()));
  }
}

void Connection::add_listed_servers() {
  const net::Address current = address();
  addresses_.resize(configured_count_);
  const auto add = [&](const net::Address& other) {
    const auto found = std::ranges::find(addresses_, other.url(), &net::Address::url);
    const auto index = static_cast<std::size_t>(found - addresses_.begin());
    if (found == addresses_.end()) addresses_.push_back(other);
    return index;
  };
  address_index_ = add(current);
  for (const std::string& url : welcome_.others()) {
    const net::Address other = net::Address::parse("another server's URL", url);
    // A server must not redirect the token from TLS to plain text, and a remote server must not redirect it to
    // loopback.
    if (addresses_.size() < max_addresses && (other.tls || !current.tls) &&
        (current.is_loopback() || !other.is_loopback()))
      add(other);
  }
}

void Connection::receive(const wire::Welcome& welcome) {
  if (welcome.version() != protocol::version || !net::is_sha256(welcome.world_file()))
    throw Error("its Welcome is of another version");
  if (!std::ranges::all_of(welcome.elevations(), net::is_sha256, &wire::Welcome::Elevation::hash))
    throw Error("an elevation file has no hash");
  protocol::decode_id(welcome.id());
  if (!welcome_.id().empty() && (welcome.ground_hash() != welcome_.ground_hash() || welcome.id() != welcome_.id()))
    return end("the server now has another world: join it anew");
  welcome_ = welcome;
  welcome_.set_name(sanitized(welcome.name()));
  welcome_.set_world_name(sanitized(welcome.world_name()));
  welcomed_ = true;
  add_listed_servers();
  // Keeping the assigned name lets a guest reconnect as the same player.
  if (options_.token.empty()) options_.name = welcome.name();
}

void Connection::receive(const wire::Update& update) {
  const bool first = !std::exchange(placed_, true);
  if (first && !update.has_centered()) throw Error("the first update has no place");
  // A player who was riding or in orbit has not been where its own world had it.
  if (first && pose_ &&
      (ride_.carrier || replica_.own().seat.carrier || glm::length(pose_->motion.velocity) > max_resumed_speed))
    pose_.reset();
  if (first) {
    replica_.clear();
    failures_ = 0;
    events_.push_back({{Event::Kind::connected}});
  }
  replica_.apply(update, last_received_);
  ++counts.updates;
  counts.moves += update.moves_size() / protocol::move_numbers + update.placed_size();
  for (; !pending_moves_.empty() && pending_moves_.front().first <= update.moved(); pending_moves_.pop_front())
    on_latency(net::seconds_between(pending_moves_.front().second, last_received_));
  if (!update.has_centered()) return;
  epoch_ = update.centered().epoch();
  sent_pose_.clear();
  // A reconnecting player has kept moving, so it keeps its own pose. The server corrects it if it has gone too far.
  if (first && pose_) return;
  const wire::Centered::Reason reason = update.centered().reason();
  assigned_pose_ = protocol::decode(update.centered().pose());
  events_.push_back({{reason == wire::Centered::CORRECTED ? Event::Kind::corrected : Event::Kind::placed,
                      sanitized(update.centered().why())},
                     *assigned_pose_,
                     reason,
                     replica_.latest_time(),
                     protocol::decode(update.centered().ride())});
  arriving_ = true;
}

void Connection::receive(const wire::Answer& answer) {
  if (!requests_.contains(answer.id())) throw Error("an answer has come to no request");
  const auto object_of = [](const wire::Answer& own) {
    const ObjectId id = own.object().empty() ? ObjectId() : protocol::decode_id(own.object());
    return stillpoint::ObjectId{id.issuer, id.serial};
  };
  const auto status = static_cast<int>(answer.status());
  const Stroke moved = protocol::decode(answer.volumes());
  events_.push_back({{Event::Kind::answered, sanitized(answer.error()), answer.id(), status, object_of(answer),
                      answer.edit(), moved.removed, moved.added}});
  for (const wire::Answer& change : answer.changes()) {
    events_.back().objects.push_back(object_of(change));
    events_.back().edits.push_back(change.edit());
  }
  requests_.erase(answer.id());
}

std::uint32_t Connection::request(const std::function<void(wire::Request&)>& fill) {
  wire::ClientMessage message;
  fill(*message.mutable_request());
  message.mutable_request()->set_id(last_request_ + 1);
  if (message.ByteSizeLong() > max_message_bytes) throw Error("the request is past the limit of 1 MiB");
  ++last_request_;
  if (placed_) {
    requests_.insert(last_request_);
    send(message);
  } else {
    events_.push_back({{Event::Kind::answered, "there is no connection to the server", last_request_, 503}});
  }
  return last_request_;
}

void Connection::send_game_message(std::string_view bytes) {
  wire::ClientMessage message;
  message.set_game(std::string(bytes));
  if (message.ByteSizeLong() > max_message_bytes) throw Error("the message is past the limit of 1 MiB");
  if (placed_) send(message);
}

void Connection::steer(const Control& control, WorldTime time) {
  if (inputs_.size() == max_inputs_per_move || (!inputs_.empty() && inputs_.back().second == time)) inputs_.pop_back();
  inputs_.emplace_back(control, time);
}

void Connection::send_move(Clock::time_point now) {
  // Only the latest pose matters, so a move is never queued behind another message.
  if (!placed_ || arriving_ || !pose_ || now < move_due_ || peer_->queued() > 0) return;
  // The pose is out of date until the caller has heard that the server has moved the player.
  if (std::ranges::any_of(events_, &Event::moves_player)) return;
  wire::ClientMessage message;
  wire::Move& move = *message.mutable_move();
  protocol::encode(*pose_, *move.mutable_pose());
  if (ride_.carrier) protocol::encode(ride_, *move.mutable_ride());
  // A driver's moves also show the server that it is still there.
  if (std::string bytes = move.SerializeAsString(); std::exchange(sent_pose_, bytes) == bytes && !replica_.own().drives)
    return;
  if (pose_time_) move.set_time(pose_time_->count());
  for (const auto& [control, time] : std::exchange(inputs_, {})) protocol::encode(control, time, *move.add_inputs());
  move_due_ = std::max(move_due_ + move_period, now + move_period / 2);
  move.set_sequence(++sequence_);
  move.set_epoch(epoch_);
  if (on_latency) pending_moves_.emplace_back(sequence_, now);
  send(message);
}

void Connection::send_watch(Clock::time_point now) {
  // A server that has reported no missing edits needs no Watch message, and may not support it.
  if (!placed_ || now < watch_due_ || replica_.coverage()->is_complete()) return;
  std::optional<wire::Watch> watch = watch_list_->take(!std::exchange(watching_, true));
  if (!watch) return;
  watch_due_ = now + watch_period;
  wire::ClientMessage message;
  *message.mutable_watch() = std::move(*watch);
  send(message);
}

void Connection::send_fetches(Clock::time_point now) {
  wire::ClientMessage message;
  if (const std::optional<wire::Fetch> fetch = downloads_.next_request(now)) {
    *message.mutable_fetch() = *fetch;
    send(message);
  }
  if (welcome_.elevations().empty()) return;
  std::vector<TileStreamer::Focus> foci = other_foci;
  if (pose_) foci.push_back({*pose_});
  if (assigned_pose_ && (arriving_ || !pose_)) foci.push_back({*assigned_pose_});
  if (const std::optional<wire::FetchTiles> fetch = tiles_.next_request(foci, now)) {
    *message.mutable_tiles() = *fetch;
    send(message);
  }
}

std::vector<Event> Connection::update() {
  const Clock::time_point now = Clock::now();
  const double timeout = addresses_.size() > 1 ? failover_timeout_seconds : timeout_seconds;
  if (peer_ && net::seconds_between(last_received_, now) > timeout) handle_failure("the server has gone silent", false);
  if (!peer_ && !ended_ && now >= retry_at_) connect();
  send_move(now);
  send_watch(now);
  if (welcomed_) send_fetches(now);
  return arriving_ ? std::vector<Event>() : std::exchange(events_, {});
}

}  // namespace stillpoint::engine::client
