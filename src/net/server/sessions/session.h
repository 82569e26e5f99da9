#pragma once

#include "net/server/movement/player.h"
#include "net/server/replication/client_replication.h"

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

  [[nodiscard]] bool has_joined() const { return player_.has_value(); }
  [[nodiscard]] bool is_closed() const { return !link_->peer; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const ObjectId& id() const { return id_; }
  [[nodiscard]] const Account& account() const { return account_; }
  /// These three are only for a session that has joined.
  [[nodiscard]] Player& player() { return player_.value(); }
  [[nodiscard]] const Player& player() const { return player_.value(); }
  [[nodiscard]] const protocol::Pose& pose() const { return player().pose(); }

  /// Handles the messages that have had to wait: for the storage to catch up, or for the account's share of time.
  void handle_waiting_messages();
  /// Follows the game if it has moved the player, and closes the session if it has removed the player.
  void follow_game();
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

  /// Runs `work`, and closes the connection if it throws.
  void guarded(const std::function<void()>& work);
  [[nodiscard]] bool must_wait();
  void handle(const wire::ClientMessage& message);
  void join(const wire::Hello& hello);
  void handle(const wire::Request& request);
  void handle(const wire::Fetch& fetch);
  void handle(const wire::FetchTiles& fetch) const;
  void execute(const wire::Request& request, const Completion& done);
  void travel(const wire::Request& request);
  /// Closes the connection for a fault of the client's, and counts that in the metrics.
  void drop(std::string_view reason, bool retry);
  void leave(std::string_view reason);

  Sessions& sessions_;
  AuthoritativeWorld& authority_;
  std::shared_ptr<Link> link_;
  std::deque<std::string> waiting_;
  std::size_t waiting_bytes_ = 0;
  net::Clock::time_point connected_ = net::Clock::now();
  RateLimiter messages_{200.0, 1000.0};
  RateLimiter bytes_{256e3, 4e6};
  RateLimiter travels_{2.0, 20.0};

  Account account_;
  std::string name_;
  ObjectId id_;
  std::optional<Player> player_;
  std::optional<ClientReplication> replication_;
  /// While the objects around a player who has arrived are on their way, its updates are held back until this time.
  net::Clock::time_point held_until_;
};

}  // namespace stillpoint::engine::server
