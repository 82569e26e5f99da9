#pragma once

#include "net/server/replication/client_replication.h"
#include "net/server/sessions/move_validator.h"

namespace stillpoint::engine::server {

class Sessions;

/// One client's WebSocket connection, and its player once the client has joined with a `Hello`. An invalid message
/// closes only this connection.
class Session : public net::Peer::Observer {
 public:
  Session(Sessions& sessions, AuthoritativeWorld& authority, std::shared_ptr<net::Peer> peer);
  ~Session() override;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  void on_message(std::string_view bytes) override;
  void on_close(const std::string& reason, bool permanent) override;

  [[nodiscard]] bool has_joined() const { return replication_.has_value(); }
  [[nodiscard]] bool is_closed() const { return !link_->peer; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const ObjectId& id() const { return id_; }
  [[nodiscard]] const Account& account() const { return account_; }
  [[nodiscard]] const protocol::Pose& pose() const { return pose_; }

  /// Handles the messages that arrived before the storage had caught up.
  void handle_early_messages();
  /// Returns the client's latest move, if it is yet to be validated.
  std::optional<MoveClaim> take_claim();
  /// Moves the player, or sends the client a correction if the move was rejected.
  void apply_validated_move(const MoveClaim& claim);
  /// Remembers where the physics has left the player, so that `apply_game_changes` can tell if the game moves it.
  void record_position();
  /// Recenters the client if the game has moved its player, and closes the session if the game has removed the player.
  void apply_game_changes();
  /// Sends the tick's update. All sessions share `scratch`, which saves allocating a message for each.
  void update(wire::ServerMessage& scratch);
  /// Saves the player's pose if it has changed.
  void save_pose();

  void send(const wire::ServerMessage& message) const;
  /// Sends the client the reason, and closes the connection. `retry` says whether connecting again may help.
  void close(std::string_view reason, bool retry);

 private:
  /// The state that completions share with the session, because a request may complete after the session has ended.
  struct Link {
    Telemetry& telemetry;
    std::shared_ptr<net::Peer> peer;
    int waiting = 0;        ///< The number of requests that have not been answered.
    bool may_join = false;  ///< Whether this server has any token and pose that another server has saved.

    void send(const wire::ServerMessage& message) const;
  };

  void handle(std::string_view bytes);
  void handle(const wire::ClientMessage& message);
  void join(const wire::Hello& hello);
  void handle(const wire::Move& move);
  void handle(const wire::Request& request);
  void handle(const wire::Fetch& fetch);
  void handle(const wire::FetchTiles& fetch);
  void check_queue() const;
  void execute(const wire::Request& request, const Completion& done);
  void travel(const protocol::Pose& pose);
  /// Puts the player at a pose, and starts a new epoch so that the client's moves from the old pose are ignored.
  void recenter(const protocol::Pose& pose, wire::Centered::Reason reason);
  /// Closes the connection for a fault of the client's, and counts that in the metrics.
  void drop(std::string_view reason, bool retry);
  void leave(std::string_view reason);

  Sessions& sessions_;
  AuthoritativeWorld& authority_;
  std::shared_ptr<Link> link_;
  std::vector<std::string> early_;
  net::Clock::time_point connected_ = net::Clock::now();
  RateLimiter messages_{200.0, 1000.0};
  RateLimiter bytes_{256e3, 4e6};
  RateLimiter travels_{2.0, 20.0};
  RateLimiter seconds_{1.0, max_banked_seconds};  ///< The time that the player's moves may use up.

  Account account_;
  std::string name_;
  ObjectId id_;
  std::shared_ptr<const TrackedObject> body_;
  std::optional<ClientReplication> replication_;

  protocol::Pose pose_;       ///< The last pose that was accepted.
  WorldTransform transform_;  ///< The client's world transform, as far as the server knows it.
  Position recorded_position_;
  bool moved_ = false;  ///< Whether the pose has changed since it was last saved.
  std::optional<protocol::Pose> claimed_;
  std::uint32_t sequence_ = 0;
  std::uint32_t validated_sequence_ = 0;
  std::uint32_t epoch_ = 0;
  std::optional<wire::Centered> centered_;  ///< The message that the next update is to carry.
};

}  // namespace stillpoint::engine::server
