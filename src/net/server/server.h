#pragma once

#include <atomic>

#include "net/server/routes.h"

namespace stillpoint::engine::server {

/// A realm on a port. It must not outlive its world.
class Server {
 public:
  using Game = std::function<void(const std::vector<PlayerEvent>&, const std::vector<ContactEvent>&)>;

  /// Of a world as its file has it. Throws an `Error` for settings that are wrong or unsafe.
  Server(World& world, Simulation& simulation, Settings settings);

  [[nodiscard]] std::string url() const { return listener_.address().url(); }

  /// Until `stop`; then it tells its clients, and saves. `game` is called in each tick, after the physics.
  void run(const Game& game = {});

  // From any thread.
  /// Also from a signal's handler.
  void stop() { stopping_ = true; }
  void send(const ObjectId& player, std::string bytes);
  void send_near(Frame frame, const Position& center, double radius, std::string bytes);

 private:
  [[nodiscard]] bool is_public() const;
  [[noreturn]] void refuse_without_tokens(const std::string& flag) const;
  void check_tls() const;
  const Settings& checked_settings();
  void tick(const Game& game);
  void listen_until(net::Clock::time_point due);
  void shut_down();
  void send_to(std::string bytes, std::function<bool(const Player&)> chosen);

  Settings settings_;
  bool database_is_new_;
  net::Loop loop_;
  net::Listener listener_;
  AuthoritativeWorld authority_;
  Lobby lobby_;
  Routes routes_;
  std::atomic<bool> stopping_ = false;
};

}  // namespace stillpoint::engine::server
