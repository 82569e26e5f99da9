#pragma once

#include "net/server/client_replication.h"
#include "net/server/move_validator.h"

namespace stillpoint::engine::server {

class Lobby;

/// One client's connection, from its first message to its last. Whatever it does wrong closes this one alone.
class Player : public net::Peer::Observer {
 public:
  Player(Lobby& lobby, AuthoritativeWorld& authority, std::shared_ptr<net::Peer> peer);
  ~Player() override;
  Player(const Player&) = delete;
  Player& operator=(const Player&) = delete;

  void on_message(std::string_view bytes) override;
  void on_close(const std::string& reason, bool permanent) override;

  [[nodiscard]] bool is_here() const { return feed_.has_value(); }
  [[nodiscard]] bool is_gone() const { return !link_->peer; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const ObjectId& id() const { return id_; }
  [[nodiscard]] const Account& account() const { return account_; }
  [[nodiscard]] const protocol::Pose& pose() const { return pose_; }

  /// The messages that came before it could join.
  void take_early();
  /// Its last move, if that is yet to be judged; and the verdict.
  std::optional<Claim> take_claim();
  void follow(const Claim& claim);
  /// After the physics, and after the game, which may have moved or removed its object.
  void mark_place();
  void follow_game();
  /// Sends a tick's update. `scratch` saves making a message for each player.
  void update(wire::ServerMessage& scratch);
  void keep_place();

  void send(const wire::ServerMessage& message) const;
  void close(std::string_view reason, bool retry);

 private:
  /// What a request that ends later needs, since the player may go first.
  struct Link {
    Records& records;
    std::shared_ptr<net::Peer> peer;
    int waiting = 0;
    bool may_join = false;  ///< Whether the realm has the token and the place that any other server has saved.

    void send(const wire::ServerMessage& message) const;
  };

  void take(std::string_view bytes);
  void take(const wire::ClientMessage& message);
  void join(const wire::Hello& hello);
  void take(const wire::Move& move);
  void take(const wire::Request& request);
  void take(const wire::Fetch& fetch);
  void take(const wire::FetchTiles& fetch);
  void check_queue() const;
  void carry_out(const wire::Request& request, const Done& done);
  void travel(const protocol::Pose& pose);
  void center(const protocol::Pose& pose, wire::Centered::Reason reason);
  void drop(std::string_view reason, bool retry);
  void leave(std::string_view reason);

  Lobby& lobby_;
  AuthoritativeWorld& authority_;
  std::shared_ptr<Link> link_;
  std::vector<std::string> early_;
  net::Clock::time_point connected_ = net::Clock::now();
  RateLimiter messages_{200.0, 1000.0};
  RateLimiter bytes_{256e3, 4e6};
  RateLimiter travels_{2.0, 20.0};
  RateLimiter seconds_{1.0, most_saved_seconds};

  Account account_;
  std::string name_;
  ObjectId id_;
  std::shared_ptr<const Subject> body_;
  std::optional<ClientReplication> feed_;

  protocol::Pose pose_;       ///< The last that was accepted.
  WorldTransform transform_;  ///< The client's, as far as the server has heard.
  Position marked_;
  bool moved_ = false;  ///< Since its place was last kept.
  std::optional<protocol::Pose> claimed_;
  std::uint32_t sequence_ = 0;
  std::uint32_t judged_ = 0;
  std::uint32_t epoch_ = 0;
  std::optional<wire::Centered> centered_;  ///< Yet to be sent.
};

}  // namespace stillpoint::engine::server
