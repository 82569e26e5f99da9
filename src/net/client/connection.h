#pragma once

#include <deque>
#include <set>

#include "net/client/tile_streamer.h"
#include "stillpoint/client.h"

namespace stillpoint::engine::client {

/// A client's public options, and where and how it connects. Whoever simulates the player applies `flies`.
struct Options : ClientOptions {
  std::string url;            ///< The server's URL, or several URLs of the same world separated by commas.
  std::size_t first_url = 0;  ///< The index of the URL to try first, modulo the number of URLs.
  bool shows = true;          ///< Whether the client shows what it receives. A bot does not.
  bool coverage = false;      ///< Whether to ask the server to report where the replica lacks edits.
};

/// Something that happened on a `Connection`.
struct Event : ClientEvent {
  protocol::Pose pose;  ///< The player's new pose, if the event moves the player.
  wire::Centered::Reason reason = wire::Centered::STARTED;
  WorldTime time{};       ///< When the pose holds.
  protocol::Ride ride{};  ///< Where it is on the object that carries the player, if one does.

  [[nodiscard]] bool moves_player() const { return kind == Kind::placed || kind == Kind::corrected; }
};

/// Implements the client's side of the protocol in docs/protocol.md. If the connection is lost, it reconnects and
/// resumes from the player's current pose. It receives messages only while its loop runs, and must not outlive the
/// loop.
class Connection : public net::Peer::Observer {
 public:
  /// Starts to connect. Throws `Error` if a URL, the name or the token is invalid.
  Connection(net::Loop& loop, Options options);
  ~Connection() override;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// Blocks until the server has placed the player, and returns the world from the server's file, without its objects.
  /// Throws `Error` if the server rejects the client or has different ground, and `std::runtime_error` if the server
  /// cannot be reached.
  World join();

  /// Sends any messages that are due, and returns the new events. Call this after each run of the loop. After the
  /// server moves the player, events are held back until the elevation tiles at the new position have arrived.
  std::vector<Event> update();
  /// Closes the connection permanently, and reports an `ended` event.
  void end(const std::string& reason);

  /// Sets the player's current pose, which is sent at most once per tick.
  /// `time` is when it holds, which matters for a player in free fall and for a driver.
  void move(const protocol::Pose& pose, std::optional<WorldTime> time = {}, const protocol::Ride& ride = {}) {
    std::tie(pose_, pose_time_, ride_) = std::tie(pose, time, ride);
  }
  /// Queues a driver's input, which holds from a time on.
  void steer(const Control& control, WorldTime time);
  /// Sends the request that `fill` builds, and returns its id. Each request gets exactly one `answered` event. A status
  /// of 0 means that the connection was lost, and the outcome is unknown. Throws `Error` if the request exceeds 1 MiB.
  std::uint32_t request(const std::function<void(wire::Request&)>& fill);
  /// Sends a message to the server's game, or drops it if there is no connection.
  void send_game_message(std::string_view bytes);

  [[nodiscard]] bool is_connected() const { return placed_; }
  [[nodiscard]] const wire::Welcome& welcome() const { return welcome_; }
  [[nodiscard]] const Replica& replica() const { return replica_; }
  glm::dvec3 take_push() { return replica_.take_push(); }
  Downloads& downloads() { return downloads_; }
  TileStreamer& tiles() { return tiles_; }
  /// The server sends the edits of the areas in this list, wherever the player is. This needs `Options::coverage`.
  [[nodiscard]] const std::shared_ptr<WatchList>& watch_list() const { return watch_list_; }
  /// Places other than the player's position around which to keep elevation tiles.
  std::vector<TileStreamer::Focus> other_foci;

  /// Totals of what the server has sent.
  struct Counts {
    std::uint64_t bytes = 0;
    std::uint64_t updates = 0;
    std::uint64_t moves = 0;
  };
  Counts counts;
  /// If set, this is called with the seconds that the server took to validate and acknowledge each move.
  std::function<void(double)> on_latency;

  void on_message(std::string_view bytes) override;
  void on_close(const std::string& reason, bool permanent) override;

 private:
  /// A server sends 20 updates per second, so one that is silent for this many seconds is considered lost.
  static constexpr double timeout_seconds = 8.0;

  /// Truncates text from the server and removes its control characters, so that it is safe to print in a terminal.
  static std::string sanitized(std::string_view text);
  [[nodiscard]] const net::Address& address() const { return addresses_[address_index_]; }
  void connect();
  /// Ends the session if the failure is permanent. Otherwise, schedules a reconnection to the next address.
  void handle_failure(const std::string& reason, bool permanent);
  /// Adds the other servers that the Welcome message lists to the addresses.
  void add_listed_servers();
  /// Closes the socket, resets the state that belongs to it, and fails the outstanding requests.
  void disconnect();
  void send(const wire::ClientMessage& message);
  void send_watch(Clock::time_point now);
  void send_fetches(Clock::time_point now);
  /// Runs the loop until `done` returns true, and collects the events in `kept`. Throws if joining has failed.
  void wait_until(const std::function<bool()>& done, std::vector<Event>& kept);
  void send_move(Clock::time_point now);
  void receive(const wire::Welcome& welcome);
  void receive(const wire::Update& update);
  void receive(const wire::Answer& answer);

  net::Loop& loop_;
  Options options_;
  std::vector<net::Address> addresses_;  ///< The configured addresses, followed by those that a server has listed.
  std::size_t configured_count_ = 0;     ///< The number of configured addresses.
  std::size_t address_index_ = 0;        ///< The index of the address in use.
  std::shared_ptr<net::Peer> peer_;
  bool welcomed_ = false;  ///< Whether this socket has received its Welcome.
  bool placed_ = false;    ///< Whether this socket has received its first update, which places the player.
  bool ended_ = false;
  int failures_ = 0;  ///< The number of consecutive failed connections.
  std::string last_failure_;
  Clock::time_point last_received_;
  Clock::time_point retry_at_;

  wire::ServerMessage inbox_;
  wire::Welcome welcome_;
  Replica replica_;
  Downloads downloads_;
  TileStreamer tiles_;
  std::shared_ptr<WatchList> watch_list_ = std::make_shared<WatchList>();
  bool watching_ = false;  ///< Whether this socket has sent the watch list.
  Clock::time_point watch_due_;
  std::optional<protocol::Pose> assigned_pose_;  ///< The most recent pose that the server assigned.
  bool arriving_ = false;                        ///< Whether the tiles around `assigned_pose_` are still loading.
  std::vector<Event> events_;
  std::set<std::uint32_t> requests_;  ///< The ids of the requests that await an answer.
  std::uint32_t last_request_ = 0;

  std::optional<protocol::Pose> pose_;
  std::optional<WorldTime> pose_time_;
  protocol::Ride ride_;
  std::vector<std::pair<Control, WorldTime>> inputs_;
  std::string sent_pose_;  ///< The encoding of the last pose sent, to avoid repeating it.
  Clock::time_point move_due_;
  std::uint32_t sequence_ = 0;  ///< The number of the last move sent.
  std::uint32_t epoch_ = 0;     ///< The number of the server's last placement, which each move repeats.
  /// The moves that await an acknowledgment, with the times at which they were sent.
  std::deque<std::pair<std::uint32_t, Clock::time_point>> pending_moves_;
};

}  // namespace stillpoint::engine::client
