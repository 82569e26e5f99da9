#pragma once

#include <atomic>

#include "net/server/http/router.h"

namespace stillpoint::engine::server {

/// A world served on a port. It runs the tick loop, and the HTTP and WebSocket service between ticks.
///
/// Start reading at `AuthoritativeWorld`, which owns the world's state. `Sessions` has the connected clients, and
/// `Router` the HTTP routes. A server must not outlive its world or its simulation.
class Server {
 public:
  using Game = std::function<void(const std::vector<PlayerEvent>&, const std::vector<ContactEvent>&)>;

  /// `world` must be as its world file describes it. Throws an `Error` for settings that are invalid or unsafe.
  Server(World& world, Simulation& simulation, Settings settings);

  [[nodiscard]] std::string url() const { return listener_.address().url(); }

  /// Serves until `stop` is called, and then saves the world and closes every connection. `game` is called in each
  /// tick, after the physics.
  void run(const Game& game = {});

  // These three may be called from any thread, and `stop` also from a signal handler.
  void stop() { stopping_ = true; }
  void send(const ObjectId& player, std::string bytes);
  void send_near(Frame frame, const Position& center, double radius, std::string bytes);

  // Use these three only within `Settings::exclusively`. Change the hooks only while the server is not running.
  AuthoritativeWorld& authority() { return authority_; }
  const Sessions& sessions() { return sessions_; }
  GameHooks& hooks() { return settings_.game; }

 private:
  /// Returns whether other machines can reach the server, directly or through its public URL.
  [[nodiscard]] bool is_public() const;
  [[noreturn]] void throw_tokens_required(const std::string& flag) const;
  void check_tls() const;
  /// Throws for invalid or unsafe settings. It runs before the saved world is created or changed.
  const Settings& checked_settings();
  void tick(const Game& game);
  /// Handles network events until the next tick is due.
  void serve_until(net::Clock::time_point due);
  void shut_down();
  void send_to(std::string bytes, std::function<bool(const Session&)> chosen);

  Settings settings_;
  bool database_is_new_;
  net::Loop loop_;
  net::Listener listener_;
  AuthoritativeWorld authority_;
  Sessions sessions_;
  Router router_;
  std::atomic<bool> stopping_ = false;
};

}  // namespace stillpoint::engine::server
