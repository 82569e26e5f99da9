#include "net/server/server.h"

#include <thread>

#include "base/checks.h"
#include "base/errors.h"
#include "base/paths.h"
#include "world/file/world_file.h"

namespace stillpoint::engine::server {
namespace {

constexpr std::chrono::duration<double> tick_period{protocol::tick_seconds};
/// A server that is further behind than this lets the world's clock slow down instead of racing to catch up.
constexpr std::chrono::milliseconds max_lag{250};
constexpr std::chrono::milliseconds move_batch_period{5};
/// The last messages to clients get this long to leave before the server stops.
constexpr std::chrono::milliseconds close_grace_period{200};

bool file_exists(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

}  // namespace

Settings settings_for(const std::string& file_or_preset, ServerOptions options, const Encoding& encoding) {
  const std::filesystem::path path(file_or_preset);
  if (options.database.empty()) options.database = utf8(std::filesystem::path(path).replace_extension(".db"));
  return {std::move(options), utf8(path.stem()),
          is_preset_name(file_or_preset) ? file_or_preset : utf8(std::filesystem::absolute(path)),
          world_text(file_or_preset, encoding)};
}

Server::Server(World& world, Simulation& simulation, Settings settings)
    : settings_(std::move(settings)),
      database_is_new_(!settings_.storage && !file_exists(settings_.database)),
      listener_(loop_, net::Address::parse("the address to listen on", settings_.listen), settings_.certificate,
                settings_.key),
      authority_(world, simulation, loop_, checked_settings()),
      sessions_(authority_),
      router_(authority_, sessions_, loop_, listener_.address()) {
  if (is_public() && !authority_.tokens.are_required()) throw_tokens_required("--nats URL");
  check_tls();
  const bool anywhere = listener_.address().host == "0.0.0.0" || listener_.address().host == "::";
  authority_.storage->start(!settings_.public_url.empty() ? settings_.public_url : anywhere ? "" : url());
}

bool Server::is_public() const {
  return !listener_.is_loopback() ||
         (!settings_.public_url.empty() && !net::Address::parse("the public URL", settings_.public_url).is_loopback());
}

void Server::throw_tokens_required(const std::string& flag) const {
  throw_error("others can reach {}, so it needs tokens. Make one first: stillpoint token add NAME {} --role admin",
              listener_.is_loopback() ? "the public URL" : listener_.address().authority(), flag);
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
  throw_tokens_required("--db " + settings_.database);
}

void Server::tick(const Game& game) {
  const net::Clock::time_point start = net::Clock::now();
  Sessions::Events events;
  settings_.exclusively([&] { events = sessions_.advance(static_cast<bool>(game)); });
  if (game) game(events.players, events.contacts);
  settings_.exclusively([&] { sessions_.update(); });
  authority_.telemetry.record_tick(net::seconds_between(start, net::Clock::now()));
}

void Server::serve_until(net::Clock::time_point due) {
  while (net::Clock::now() < due) {
    const std::uint64_t before = authority_.telemetry.moves;
    loop_.run_one(due);
    if (authority_.telemetry.moves == before) continue;
    // Moves are not processed until the next tick, and waking up for each one costs more than reading it.
    std::this_thread::sleep_until(std::min(due, net::Clock::now() + move_batch_period));
    loop_.poll(move_batch_period);
  }
}

void Server::run(const Game& game) {
  listener_.serve(router_);
  if (database_is_new_)
    authority_.telemetry.log(Telemetry::Level::info, "new_saved_world", {{"database", settings_.database}});
  authority_.telemetry.log(Telemetry::Level::info, "started",
                           {{"url", url()},
                            {"world", settings_.world_name},
                            {"ground_hash", authority_.persistence.ground_hash()},
                            {"database", settings_.storage ? authority_.storage->name() : settings_.database}});
  try {
    for (net::Clock::time_point due = net::Clock::now(); !stopping_;) {
      tick(game);
      due = std::max(due + std::chrono::round<net::Clock::duration>(tick_period), net::Clock::now() - max_lag);
      // Even a server that is behind reads what has arrived.
      loop_.poll(std::chrono::milliseconds(25));
      serve_until(due);
    }
  } catch (...) {
    shut_down();
    throw;
  }
  shut_down();
}

void Server::shut_down() {
  listener_.stop();
  // Commands are completed before their clients are disconnected. The second round is for HTTP requests that arrive
  // during the grace period.
  for (int round = 0; round < 2; ++round) {
    settings_.exclusively([&] {
      authority_.storage->flush();
      sessions_.close("the server is stopping");
      authority_.storage->flush();
      authority_.storage->leave();
    });
    const net::Clock::time_point end =
        net::Clock::now() + (round == 0 ? close_grace_period : std::chrono::milliseconds(0));
    while (net::Clock::now() < end) loop_.run_one(end);
  }
  authority_.telemetry.log(Telemetry::Level::info, "stopped");
}

void Server::send_to(std::string bytes, std::function<bool(const Session&)> chosen) {
  if (bytes.size() > Object::max_data) throw Error("the message is past the limit of 1 MiB");
  loop_.post([this, bytes = std::move(bytes), chosen = std::move(chosen)] {
    settings_.exclusively([&] { sessions_.send(bytes, chosen); });
  });
}

void Server::send(const ObjectId& player, std::string bytes) {
  send_to(std::move(bytes), [player](const Session& other) { return other.id() == player; });
}

void Server::send_near(Frame frame, const Position& center, double radius, std::string bytes) {
  check_frame(frame, authority_.world.bodies.size());
  check_range("the radius", radius, 0.0, HUGE_VAL);
  send_to(std::move(bytes), [this, frame, center, radius](const Session& player) {
    const Ephemeris ephemeris = authority_.world.ephemeris();
    const protocol::Pose& pose = player.pose();
    const auto seen = ephemeris.convert_if_shared({pose.motion.position}, pose.frame, frame);
    return seen && glm::distance(seen->position - Position{}, center - Position{}) <= radius;
  });
}

}  // namespace stillpoint::engine::server
