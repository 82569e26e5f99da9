#include "net/server/server.h"

#include <thread>

#include <fmt/format.h>

#include "base/checks.h"
#include "base/paths.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::server {
namespace {

constexpr std::chrono::duration<double> tick_period{protocol::tick_seconds};
/// A server that is farther behind than this lets the world's clock slow, rather than race to catch up.
constexpr std::chrono::milliseconds most_behind{250};
constexpr std::chrono::milliseconds nap{5};
constexpr std::chrono::milliseconds farewell{200};

bool is_there(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

}  // namespace

Settings settings_for(const std::string& file_or_preset, const Encoding& encoding) {
  const std::filesystem::path path(file_or_preset);
  return {utf8(path.stem()), world_text(file_or_preset, encoding),
          std::filesystem::path(path).replace_extension(".db")};
}

Server::Server(World& world, Simulation& simulation, Settings settings)
    : settings_(std::move(settings)),
      database_is_new_(!settings_.storage && !is_there(settings_.database)),
      listener_(loop_, net::Address::parse("the address to listen on", settings_.listen), settings_.certificate,
                settings_.key),
      authority_(world, simulation, loop_, checked_settings()),
      lobby_(authority_),
      routes_(authority_, lobby_, loop_, listener_.address()) {
  if (is_public() && !authority_.tokens.are_required()) refuse_without_tokens("--nats URL");
  check_tls();
  const bool anywhere = listener_.address().host == "0.0.0.0" || listener_.address().host == "::";
  authority_.storage->start(!settings_.public_url.empty() ? settings_.public_url : anywhere ? "" : url());
}

bool Server::is_public() const {
  return !listener_.is_loopback() ||
         (!settings_.public_url.empty() && !net::Address::parse("the public URL", settings_.public_url).is_loopback());
}

void Server::refuse_without_tokens(const std::string& flag) const {
  throw Error(
      fmt::format("others can reach {}, so it needs tokens. Make one first: stillpoint token add NAME {} --role admin",
                  listener_.is_loopback() ? "the public URL" : listener_.address().authority(), flag));
}

void Server::check_tls() const {
  if (!is_public() || settings_.no_tls) return;
  bool encrypted = listener_.address().tls;
  if (!settings_.public_url.empty()) {
    const net::Address url = net::Address::parse("the public URL", settings_.public_url);
    encrypted = url.tls || (encrypted && url.is_loopback());
  }
  if (encrypted) return;
  throw Error(
      "others can reach this server without TLS, so tokens would cross the network in the clear. Give --tls-cert and "
      "--tls-key, or the https --public-url of a proxy that has TLS. On a network that you trust, pass --no-tls");
}

/// Before the saved world is made or changed.
const Settings& Server::checked_settings() {
  check_range("the bandwidth", settings_.bandwidth, 1000.0, 1e6);
  if (settings_.no_tls && listener_.address().tls)
    throw Error("--no-tls contradicts --tls-cert: give only one of them");
  if (!is_public() || settings_.storage) return settings_;
  if (!database_is_new_) {
    store::Store saved(settings_.database, false);
    if (store::Tokens(saved).are_required()) {
      check_tls();
      return settings_;
    }
  }
  refuse_without_tokens("--db " + utf8(settings_.database));
}

void Server::tick(const Game& game) {
  const net::Clock::time_point start = net::Clock::now();
  std::vector<PlayerEvent> events;
  std::vector<ContactEvent> contacts;
  settings_.exclusively([&] {
    events = lobby_.advance();
    if (game) contacts = authority_.simulation.events();
  });
  if (game) game(events, contacts);
  settings_.exclusively([&] { lobby_.update(); });
  authority_.records.note_tick(net::seconds_between(start, net::Clock::now()));
}

void Server::listen_until(net::Clock::time_point due) {
  while (net::Clock::now() < due) {
    const std::uint64_t before = authority_.records.moves;
    loop_.run_one(due);
    if (authority_.records.moves == before) continue;
    // Moves wait for the tick anyway, and to wake for each costs more than to read it.
    std::this_thread::sleep_until(std::min(due, net::Clock::now() + nap));
    loop_.poll(nap);
  }
}

void Server::run(const Game& game) {
  listener_.serve(routes_);
  if (database_is_new_)
    authority_.records.log(Records::Level::info, "new_saved_world", {{"database", utf8(settings_.database)}});
  authority_.records.log(Records::Level::info, "started",
                         {{"url", url()},
                          {"world", settings_.world_name},
                          {"ground_hash", authority_.ground_hash},
                          {"database", settings_.storage ? authority_.storage->name() : utf8(settings_.database)}});
  try {
    for (net::Clock::time_point due = net::Clock::now(); !stopping_;) {
      tick(game);
      due = std::max(due + std::chrono::round<net::Clock::duration>(tick_period), net::Clock::now() - most_behind);
      // However late it is, what has come is read.
      loop_.poll(std::chrono::milliseconds(25));
      listen_until(due);
    }
  } catch (...) {
    shut_down();
    throw;
  }
  shut_down();
}

void Server::shut_down() {
  listener_.stop();
  // Requests are answered before their senders are told to go; those over HTTP may come until the last moment.
  for (int round = 0; round < 2; ++round) {
    settings_.exclusively([&] {
      authority_.storage->flush();
      lobby_.close("the server is stopping");
      authority_.storage->flush();
      authority_.storage->leave();
    });
    const net::Clock::time_point end = net::Clock::now() + (round == 0 ? farewell : std::chrono::milliseconds(0));
    while (net::Clock::now() < end) loop_.run_one(end);
  }
  authority_.records.log(Records::Level::info, "stopped");
}

void Server::send_to(std::string bytes, std::function<bool(const Player&)> chosen) {
  if (bytes.size() > Object::max_data) throw Error("the message is past the limit of 1 MiB");
  loop_.post([this, bytes = std::move(bytes), chosen = std::move(chosen)] {
    settings_.exclusively([&] { lobby_.send(bytes, chosen); });
  });
}

void Server::send(const ObjectId& player, std::string bytes) {
  send_to(std::move(bytes), [player](const Player& other) { return other.id() == player; });
}

void Server::send_near(Frame frame, const Position& center, double radius, std::string bytes) {
  check_frame(frame, authority_.world.bodies.size());
  check_range("the radius", radius, 0.0, HUGE_VAL);
  send_to(std::move(bytes), [this, frame, center, radius](const Player& player) {
    const Ephemeris ephemeris = authority_.world.ephemeris();
    const protocol::Pose& pose = player.pose();
    const auto seen = ephemeris.share_space(pose.frame, frame)
                          ? ephemeris.try_convert({pose.motion.position}, pose.frame, frame)
                          : std::nullopt;
    return seen && glm::distance(seen->position - Position{}, center - Position{}) <= radius;
  });
}

}  // namespace stillpoint::engine::server
