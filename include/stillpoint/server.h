#pragma once

#include "stillpoint/world.h"

// In the library stillpoint-net.
namespace stillpoint {

/// As the flags of `stillpoint serve`.
struct ServerOptions {
  std::string database{};  ///< With none, the world's name plus .db.
  std::string listen = "127.0.0.1:7420";
  std::string public_url{};
  std::vector<std::string> allowed_origins{};
  std::string certificate{};
  std::string key{};
  bool accept_new_ground = false;
  double bandwidth = 64000.0;
  std::function<void(std::string_view)> log;  ///< Takes lines of JSON. It must not touch the world.
  /// On an address that others can reach, the server needs a certificate or an https `public_url`, unless this is set.
  bool no_tls = false;
};

struct PlayerEvent {
  enum class Kind : std::uint8_t { joined, left, message };

  Kind kind = Kind::joined;
  ObjectId player{};  ///< Its object, which is the same whenever that name joins.
  std::string name{};
  std::string bytes{};
};

/// What has happened since the last.
struct Tick {
  double seconds = 0.0;
  std::vector<PlayerEvent> events{};
  std::vector<ContactEvent> contacts{};
};

/// The server of `stillpoint serve`, with a game on top.
class STILLPOINT_CLASS Server {
 public:
  /// Opens the world and its saved state, and takes the port. Throws an `Error` if others could reach it without
  /// tokens, or without TLS.
  STILLPOINT_API explicit Server(const std::string& file_or_preset, const ServerOptions& options = {});
  STILLPOINT_API ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  /// The world itself, for any thread: what is changed in it is sent and saved. Only the server calls `advance`. To
  /// move a player's object is to move the player, and to remove it is to send the player away.
  [[nodiscard]] STILLPOINT_API World world() const;
  [[nodiscard]] STILLPOINT_API std::string url() const;

  /// Serves until `stop`, and then saves. `on_tick` is called twenty times a second, after the physics. If it throws,
  /// the server stops as cleanly, and throws the same.
  STILLPOINT_API void run(const std::function<void(const Tick&)>& on_tick = {});

  // From any thread.
  /// Also from a signal's handler.
  STILLPOINT_API void stop();
  /// The game's own bytes, up to 1 MiB. For a player who is not here, they are lost.
  STILLPOINT_API void send(ObjectId player, std::string_view bytes);
  STILLPOINT_API void send_near(const Position& center, double radius, std::string_view bytes, Frame frame = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stillpoint
