#pragma once

#include <deque>
#include <set>

#include "net/client/tile_feed.h"

namespace stillpoint::engine::client {

struct Options {
  std::string url;  ///< Or several of one world, with commas between.
  std::string token;
  std::string name;
  std::string authorities;  ///< A PEM file, to trust in place of the system's.
  std::filesystem::path cache;
  std::size_t first = 0;  ///< Which of the URLs to try first, counted around.
  bool coverage = false;  ///< Whether the replica is to know where it lacks edits.
};

struct Event {
  enum class Kind : std::uint8_t { connected, interrupted, ended, centered, answered, message };

  Kind kind = Kind::connected;
  std::string text;  ///< A reason, an error, or a game's bytes.
  std::uint32_t request = 0;
  int status = 0;
  ObjectId object;
  std::uint64_t edit = 0;
  protocol::Pose pose;
  wire::Centered::Reason reason = wire::Centered::STARTED;
};

/// A client's end of the protocol. When its connection is lost it makes another, and goes on from where it is. It hears
/// only while its loop is run, and must not outlive that.
class Connection : public net::Peer::Hearer {
 public:
  /// Throws an `Error` for a bad URL.
  Connection(net::Loop& loop, Options options);
  ~Connection() override;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// Waits until the server has placed it, and gives the world of the server's file, without its objects. Throws if the
  /// server cannot be reached or refuses it, or if this machine's ground is not the server's.
  World join();

  /// After each run of the loop. It sends what is due, and gives what has happened. The news of a new place, and
  /// all after it, waits until the elevation tiles there have come.
  std::vector<Event> tend();
  /// For good.
  void end(const std::string& reason);

  /// Where the player is now. It is sent once a tick at most.
  void move(const protocol::Pose& pose) { pose_ = pose; }
  /// Gives its number. There is always one `answered` event for it; with status 0, no one knows whether it was done.
  std::uint32_t ask(wire::Request request);
  /// To the game on the server. While there is no connection, it is lost.
  void say(std::string_view bytes);

  [[nodiscard]] bool is_connected() const { return placed_; }
  [[nodiscard]] const wire::Welcome& welcome() const { return welcome_; }
  [[nodiscard]] const Replica& replica() const { return replica_; }
  Downloads& downloads() { return downloads_; }
  TileFeed& tiles() { return tiles_; }
  /// The edits of the places that are added here are sent wherever the player is. It needs the option `coverage`.
  [[nodiscard]] const std::shared_ptr<WatchList>& watch_list() const { return watch_list_; }
  /// Besides the player's own, the places whose elevation tiles to keep.
  std::vector<TileFeed::Focus> other_foci;

  struct Counts {
    std::uint64_t bytes = 0;
    std::uint64_t updates = 0;
    std::uint64_t moves = 0;
  };
  Counts counts;
  /// Hears how long each move took to be judged and answered, in seconds.
  std::function<void(double)> on_latency;

  void hear(std::string_view bytes) override;
  void closed(const std::string& reason, bool lasting) override;

 private:
  [[nodiscard]] const net::Address& address() const { return addresses_[present_]; }
  void dial();
  void lose(const std::string& reason, bool lasting);
  void learn_of_others();
  void hang_up();
  void send(const wire::ClientMessage& message);
  void send_watch(Clock::time_point now);
  void send_fetches(Clock::time_point now);
  void wait_until(const std::function<bool()>& done, std::vector<Event>& kept);
  void send_move(Clock::time_point now);
  void take(const wire::Welcome& welcome);
  void take(const wire::Update& update);
  void take(const wire::Answer& answer);

  net::Loop& loop_;
  Options options_;
  std::vector<net::Address> addresses_;  ///< Those that were given, and then those that a server has named.
  std::size_t given_ = 0;
  std::size_t present_ = 0;
  std::shared_ptr<net::Peer> peer_;
  bool welcomed_ = false;  ///< These two are of the present connection.
  bool placed_ = false;
  bool ended_ = false;
  int failures_ = 0;
  std::string last_failure_;
  Clock::time_point heard_;
  Clock::time_point retry_;

  wire::ServerMessage inbox_;
  wire::Welcome welcome_;
  Replica replica_;
  Downloads downloads_;
  TileFeed tiles_;
  std::shared_ptr<WatchList> watch_list_ = std::make_shared<WatchList>();
  bool watching_ = false;  ///< Whether the present connection has been given the list.
  Clock::time_point watch_due_;
  std::optional<protocol::Pose> place_;  ///< The last that the server gave.
  bool arriving_ = false;
  std::vector<Event> events_;
  std::set<std::uint32_t> requests_;
  std::uint32_t last_request_ = 0;

  std::optional<protocol::Pose> pose_;
  std::string sent_pose_;
  Clock::time_point move_due_;
  std::uint32_t sequence_ = 0;
  std::uint32_t epoch_ = 0;
  std::deque<std::pair<std::uint32_t, Clock::time_point>> unanswered_;
};

}  // namespace stillpoint::engine::client
