#pragma once

#include <list>

#include "net/server/player.h"

namespace stillpoint::engine::server {

/// What a game hears of its players.
struct PlayerEvent {
  enum class Kind : std::uint8_t { joined, left, message };

  Kind kind = Kind::joined;
  ObjectId player;
  std::string name;
  std::string bytes;
};

/// All connections, and their part in a tick.
class Lobby {
 public:
  explicit Lobby(AuthoritativeWorld& authority);

  void add_peer(const std::shared_ptr<net::Peer>& peer) { players_.emplace_back(*this, authority_, peer); }

  /// The first half of a tick: moves are judged, and the physics runs. Gives what has happened since the last.
  std::vector<PlayerEvent> advance();
  /// The second: all hear of it.
  void update();
  /// Closes every connection, and keeps the places.
  void close(std::string_view reason);

  /// To those for whom `chosen` says so.
  void send(std::string_view bytes, const std::function<bool(const Player&)>& chosen) const;
  /// Those who have joined, by name.
  [[nodiscard]] const std::map<std::string, Player*>& present() const { return present_; }

  // For its players.
  [[nodiscard]] const protocol::Pose& start() const { return start_; }
  /// Closes the one of that name, if it is here.
  void displace(const std::string& name);
  void enroll(Player& player);
  void strike(const Player& player);
  void pass_on(const Player& player, const std::string& bytes);

 private:
  void check_tokens();

  AuthoritativeWorld& authority_;
  protocol::Pose start_;
  std::list<Player> players_;
  std::map<std::string, Player*> present_;
  std::vector<PlayerEvent> events_;
  std::string token_revision_;
  wire::ServerMessage scratch_;
};

}  // namespace stillpoint::engine::server
