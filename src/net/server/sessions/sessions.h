#pragma once

#include <list>

#include "net/server/sessions/session.h"

namespace stillpoint::engine::server {

/// Owns the sessions of all WebSocket clients, and runs their part of each tick.
class Sessions {
 public:
  explicit Sessions(AuthoritativeWorld& authority);

  void add_connection(const std::shared_ptr<net::Peer>& peer) { sessions_.emplace_back(*this, authority_, peer); }

  struct Events {
    std::vector<PlayerEvent> players;
    std::vector<ContactEvent> contacts;
  };
  /// Runs the first half of a tick: it validates the players' moves and steps the physics. Returns the events since the
  /// previous call.
  Events advance(bool has_game);
  /// Runs the second half of a tick: it sends each client its update, and ends the tick for the storage.
  void update();
  /// Closes every connection, and saves the players' poses.
  void close(std::string_view reason);

  /// Sends a game's message to each player for whom `chosen` returns true.
  void send(std::string_view bytes, const std::function<bool(const Session&)>& chosen) const;
  /// Returns the sessions that have joined, by the player's name.
  [[nodiscard]] const std::map<std::string, Session*>& joined() const { return joined_; }

  /// Returns the pose at which a new player starts.
  [[nodiscard]] const protocol::Pose& start() const { return start_; }
  /// Returns where an account sees and reaches from: wherever each of its players is, or would be on joining.
  [[nodiscard]] std::vector<protocol::Pose> places_of(const Account& account) const;
  /// Throws `NotFound` unless the player is connected to this server.
  [[nodiscard]] Player& player(const ObjectId& id) const;
  /// All sessions parse into this one message, which saves allocating one each time.
  wire::ClientMessage& inbox() { return inbox_; }

  /// Closes the session of the player with this name, if there is one.
  void displace(const std::string& name);
  /// A session calls this when its player has joined, left or sent the game a message.
  void report(PlayerEvent::Kind kind, Session& player, std::string bytes = {});

 private:
  /// Closes the sessions whose tokens are no longer valid, if the tokens have changed.
  void check_tokens();
  /// Checks the oldest waiting move of each of these players, and leaves in the list those that had one.
  void check_moves(std::vector<Session*>& sessions);
  void follow_game();

  AuthoritativeWorld& authority_;
  protocol::Pose start_;
  std::list<Session> sessions_;
  std::map<std::string, Session*> joined_;
  std::vector<PlayerEvent> events_;
  std::string token_revision_;
  wire::ServerMessage scratch_;
  wire::ClientMessage inbox_;
};

}  // namespace stillpoint::engine::server
