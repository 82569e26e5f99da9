#include "net/client/connection.h"

#include <random>
#include <sstream>

#include <fmt/format.h>

#include "net/transport/secrets.h"
#include "stillpoint/error.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::client {
namespace {

using std::chrono::milliseconds;

/// A server sends twenty updates a second.
constexpr double silent_seconds = 8.0;
/// Where there is another to go to.
constexpr double silent_seconds_of_several = 4.0;
constexpr std::size_t max_addresses = 64;
constexpr std::size_t max_message = std::size_t{1} << 20;
constexpr milliseconds move_period{50};
constexpr milliseconds watch_period{100};

/// It may be shown in a terminal.
std::string harmless(std::string_view text) {
  std::string plain = protocol::valid_text(text.substr(0, 1000));
  std::ranges::replace_if(plain, [](char letter) { return letter >= 0 && letter < ' '; }, ' ');
  return plain;
}

}  // namespace

Connection::Connection(net::Loop& loop, Options options)
    : loop_(loop), options_(std::move(options)), downloads_(options_.cache) {
  for (std::size_t at = 0; at <= options_.url.size();) {
    const std::size_t end = std::min(options_.url.find(',', at), options_.url.size());
    addresses_.push_back(net::Address::parse("the server's URL", options_.url.substr(at, end - at)));
    at = end + 1;
  }
  given_ = addresses_.size();
  present_ = options_.first % given_;
  if (protocol::valid_text(options_.name + " " + options_.token) != options_.name + " " + options_.token ||
      options_.name.size() + options_.token.size() > 1024)
    throw Error("the name or the token is not a short text in UTF-8");
  dial();
}

Connection::~Connection() { hang_up(); }

void Connection::dial() {
  peer_ = net::dial(loop_, address(), options_.authorities);
  peer_->hearer = this;
  heard_ = Clock::now();
  wire::ClientMessage message;
  wire::Hello& hello = *message.mutable_hello();
  hello.set_version(protocol::version);
  hello.set_token(options_.token);
  hello.set_name(options_.name);
  hello.set_coverage(options_.coverage);
  send(message);
}

void Connection::hang_up() {
  if (peer_) std::exchange(peer_, nullptr)->close();
  welcomed_ = placed_ = watching_ = false;
  sequence_ = epoch_ = 0;
  sent_pose_.clear();
  unanswered_.clear();
  downloads_.interrupt();
  tiles_.interrupt();
  if (std::exchange(arriving_, false)) pose_.reset();
  for (const std::uint32_t request : std::exchange(requests_, {}))
    events_.push_back({Event::Kind::answered, "the connection was lost before the answer came", request});
}

void Connection::end(const std::string& reason) {
  hang_up();
  if (!std::exchange(ended_, true)) events_.push_back({Event::Kind::ended, harmless(reason)});
}

void Connection::closed(const std::string& reason, bool lasting) {
  // One that only a server has named may be out of this client's reach.
  lose(reason, lasting && present_ < given_);
}

void Connection::lose(const std::string& reason, bool lasting) {
  if (lasting) return end(reason);
  hang_up();
  present_ = (present_ + 1) % addresses_.size();
  last_failure_ = harmless(reason);
  if (failures_ == 0) events_.push_back({Event::Kind::interrupted, last_failure_});
  // Those who were cut off together do not all come back together.
  std::random_device entropy;
  const int longest = 100 << std::min(failures_++ / static_cast<int>(addresses_.size()), 5);
  retry_ = Clock::now() + milliseconds(std::uniform_int_distribution(longest / 2, longest)(entropy));
}

void Connection::send(const wire::ClientMessage& message) { peer_->send(message.SerializeAsString()); }

void Connection::hear(std::string_view bytes) {
  heard_ = Clock::now();
  counts.bytes += bytes.size();
  try {
    protocol::parse(bytes, inbox_);
    if (inbox_.has_closing()) return lose(inbox_.closing().reason(), !inbox_.closing().retry());
    if (inbox_.has_welcome() == welcomed_) throw Error("Welcome must be the first message, and only the first");
    if (inbox_.has_welcome()) take(inbox_.welcome());
    if (inbox_.has_update()) take(inbox_.update());
    if (inbox_.has_answer()) take(inbox_.answer());
    if (inbox_.has_part()) downloads_.take(inbox_.part(), heard_);
    if (inbox_.has_tiles()) tiles_.take(inbox_.tiles());
    if (inbox_.has_game()) events_.push_back({Event::Kind::message, inbox_.game()});
    if (arriving_ && tiles_.has_ground_at(place_.value())) {
      arriving_ = false;
      pose_.reset();
    }
  } catch (const Error& error) {
    end(fmt::format("the server broke the protocol: {}", error.what()));
  }
}

void Connection::learn_of_others() {
  const net::Address own = address();
  addresses_.resize(given_);
  const auto add = [&](const net::Address& other) {
    const auto found = std::ranges::find(addresses_, other.url(), &net::Address::url);
    const auto index = static_cast<std::size_t>(found - addresses_.begin());
    if (found == addresses_.end()) addresses_.push_back(other);
    return index;
  };
  present_ = add(own);
  for (const std::string& url : welcome_.others()) {
    const net::Address other = net::Address::parse("another server's URL", url);
    // The token stays under TLS, and a far server cannot send it to this machine.
    if (addresses_.size() < max_addresses && (other.tls || !own.tls) && (own.is_loopback() || !other.is_loopback()))
      add(other);
  }
}

void Connection::take(const wire::Welcome& welcome) {
  if (welcome.version() != protocol::version || !net::is_sha256(welcome.world_file()))
    throw Error("its Welcome is of another version");
  if (!std::ranges::all_of(welcome.elevations(), net::is_sha256, &wire::Welcome::Elevation::hash))
    throw Error("an elevation file has no hash");
  protocol::decode_id(welcome.id());
  if (!welcome_.id().empty() && (welcome.ground_hash() != welcome_.ground_hash() || welcome.id() != welcome_.id()))
    return end("the server now has another world: join it anew");
  welcome_ = welcome;
  welcome_.set_name(harmless(welcome.name()));
  welcome_.set_world_name(harmless(welcome.world_name()));
  welcomed_ = true;
  learn_of_others();
  // A guest comes back as the same one.
  if (options_.token.empty()) options_.name = welcome.name();
}

void Connection::take(const wire::Update& update) {
  const bool first = !std::exchange(placed_, true);
  if (first && !update.has_centered()) throw Error("the first update has no place");
  if (first) {
    replica_.clear();
    failures_ = 0;
    events_.push_back({Event::Kind::connected});
  }
  replica_.apply(update, heard_);
  ++counts.updates;
  counts.moves += update.moves_size() / protocol::move_numbers + update.placed_size();
  for (; !unanswered_.empty() && unanswered_.front().first <= update.moved(); unanswered_.pop_front())
    on_latency(net::seconds_between(unanswered_.front().second, heard_));
  if (!update.has_centered()) return;
  epoch_ = update.centered().epoch();
  sent_pose_.clear();
  // One that resumes has gone on meanwhile. It says so, and is corrected if that was too far.
  if (first && pose_) return;
  events_.push_back({.kind = Event::Kind::centered,
                     .pose = place_.emplace(protocol::decode(update.centered().pose())),
                     .reason = update.centered().reason()});
  arriving_ = true;
}

void Connection::take(const wire::Answer& answer) {
  if (!requests_.contains(answer.id())) throw Error("an answer has come to no request");
  events_.push_back({Event::Kind::answered, harmless(answer.error()), answer.id(), static_cast<int>(answer.status()),
                     answer.object().empty() ? ObjectId() : protocol::decode_id(answer.object()), answer.edit()});
  requests_.erase(answer.id());
}

std::uint32_t Connection::ask(wire::Request request) {
  wire::ClientMessage message;
  request.set_id(last_request_ + 1);
  *message.mutable_request() = std::move(request);
  if (message.ByteSizeLong() > max_message) throw Error("the request is past the limit of 1 MiB");
  ++last_request_;
  if (placed_) {
    requests_.insert(last_request_);
    send(message);
  } else {
    events_.push_back({Event::Kind::answered, "there is no connection to the server", last_request_, 503});
  }
  return last_request_;
}

void Connection::say(std::string_view bytes) {
  wire::ClientMessage message;
  message.set_game(std::string(bytes));
  if (message.ByteSizeLong() > max_message) throw Error("the message is past the limit of 1 MiB");
  if (placed_) send(message);
}

void Connection::send_move(Clock::time_point now) {
  // Only the latest matters, so none waits behind another.
  if (!placed_ || arriving_ || !pose_ || now < move_due_ || peer_->queued() > 0) return;
  wire::ClientMessage message;
  wire::Move& move = *message.mutable_move();
  protocol::encode(*pose_, *move.mutable_pose());
  if (std::string bytes = move.pose().SerializeAsString(); std::exchange(sent_pose_, bytes) == bytes) return;
  move_due_ = std::max(move_due_ + move_period, now + move_period / 2);
  move.set_sequence(++sequence_);
  move.set_epoch(epoch_);
  if (on_latency) unanswered_.emplace_back(sequence_, now);
  send(message);
}

void Connection::send_watch(Clock::time_point now) {
  // A server that has reported no gap needs no Watch, and may not know that message.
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
  if (const std::optional<wire::Fetch> fetch = downloads_.next(now)) {
    *message.mutable_fetch() = *fetch;
    send(message);
  }
  if (welcome_.elevations().empty()) return;
  std::vector<TileFeed::Focus> foci = other_foci;
  if (pose_) foci.push_back({*pose_});
  if (place_ && (arriving_ || !pose_)) foci.push_back({*place_});
  if (const std::optional<wire::FetchTiles> fetch = tiles_.next(foci, now)) {
    *message.mutable_tiles() = *fetch;
    send(message);
  }
}

std::vector<Event> Connection::tend() {
  const Clock::time_point now = Clock::now();
  const double patience = addresses_.size() > 1 ? silent_seconds_of_several : silent_seconds;
  if (peer_ && net::seconds_between(heard_, now) > patience) lose("the server has gone silent", false);
  if (!peer_ && !ended_ && now >= retry_) dial();
  send_move(now);
  send_watch(now);
  if (welcomed_) send_fetches(now);
  return arriving_ ? std::vector<Event>() : std::exchange(events_, {});
}

void Connection::wait_until(const std::function<bool()>& done, std::vector<Event>& kept) {
  const auto progress = [this] { return std::pair(downloads_.bytes_so_far(), tiles_.received()); };
  for (std::pair last(progress(), Clock::now()); !done();) {
    loop_.run_one(Clock::now() + milliseconds(10));
    for (Event& event : tend()) {
      if (event.kind == Event::Kind::ended) throw Error(fmt::format("cannot join {}: {}", address().url(), event.text));
      if (event.kind != Event::Kind::interrupted) kept.push_back(std::move(event));
    }
    if (std::cmp_greater_equal(failures_, addresses_.size())) {
      throw std::runtime_error(
          fmt::format("cannot join {}: {}. Is `stillpoint serve` running there?", address().url(), last_failure_));
    }
    if (last.first != progress()) last = {progress(), Clock::now()};
    if (net::seconds_between(last.second, Clock::now()) > 2.0 * silent_seconds)
      throw std::runtime_error(fmt::format("cannot join {}: it does not send its world", address().url()));
  }
}

World Connection::join() {
  std::vector<Event> kept;
  const auto fetch = [&](const std::string& hash) {
    downloads_.want({hash});
    wait_until([&] { return downloads_.find(hash) != nullptr; }, kept);
    return downloads_.find(hash);
  };
  wait_until([&] { return placed_; }, kept);
  const std::shared_ptr<const std::string> text = fetch(welcome_.world_file());
  for (const wire::Welcome::Elevation& source : welcome_.elevations()) tiles_.add(source, *fetch(source.hash()));

  // Pads and viewpoints take their heights from the ground, so the file is read again until none has lacked a tile.
  const auto read = [&] {
    wait_until([&] { return tiles_.survey({}); }, kept);
    std::istringstream stream(*text);
    return read_ground(stream, "the server's world file", [&](const std::string& file) { return tiles_.open(file); });
  };
  World world = read();
  while (!tiles_.survey({})) world = read();
  tiles_.bind(world);
  wait_until([&] { return !arriving_ && tiles_.has_ground_at(place_.value()); }, kept);
  tiles_.follow(world);
  events_ = std::move(kept);
  if (const std::string own = protocol::hash_text(world.ground_hash()); own != welcome_.ground_hash()) {
    throw Error(
        fmt::format("cannot join {}: its ground has the hash {}, and the same file gives {} here. Use the server's "
                    "version of Stillpoint",
                    address().url(), harmless(welcome_.ground_hash()), own));
  }
  return world;
}

}  // namespace stillpoint::engine::client
