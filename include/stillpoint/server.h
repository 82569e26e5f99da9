#pragma once

#include "stillpoint/world.h"

// The game server. To use it, link the library stillpoint-net. See "A client and a server" in docs/library.md.
namespace stillpoint {

/// These correspond to the options of `stillpoint serve`, which docs/server.md describes.
struct ServerOptions {
  std::string database{};  ///< The file to save the world in. The default is the world's name plus `.db`.
  std::string listen = "127.0.0.1:7420";  ///< The address to listen on, as HOST:PORT. Port 0 picks a free port.
  std::string public_url{};  ///< The URL that clients use. Set it if that URL has a host name or belongs to a proxy.
  std::vector<std::string> allowed_origins{};  ///< Other sites whose web pages may use the server.
  std::string certificate{};  ///< A PEM file with the server's certificate. If it is set, the server accepts only TLS.
  std::string key{};          ///< A PEM file with the certificate's private key.
  bool accept_new_ground = false;  ///< Whether to use a saved world that was made for different ground.
  double bandwidth = 64000.0;      ///< The bytes of updates per second for each client, from 1,000 to 1,000,000.
  std::function<void(std::string_view)> log;  ///< Receives each log entry as a line of JSON. It must not use the world.
  /// Allows tokens to cross the network unencrypted. Unless this is set, a server on an address that other machines can
  /// reach needs either a certificate or an https `public_url`.
  bool no_tls = false;
};

/// Reports that a player has joined, left, or sent a message to the game.
struct PlayerEvent {
  enum class Kind : std::uint8_t { joined, left, message };

  Kind kind = Kind::joined;
  ObjectId player{};    ///< The player's object. A name gets the same id each time that it joins.
  std::string name{};   ///< The player's name.
  std::string bytes{};  ///< For a `message`, the bytes that the client passed to `Client::send`.
};

/// The events since the previous tick.
struct Tick {
  double seconds = 0.0;  ///< The duration of the tick.
  std::vector<PlayerEvent> events{};
  std::vector<ContactEvent> contacts{};
};

/// Runs the same server as `stillpoint serve`, with a callback for the application's game logic.
class STILLPOINT_CLASS Server {
 public:
  /// Opens the world and its saved state, and binds the port. Throws `Error` if any of those fails, or if other
  /// machines could reach the server without tokens or without TLS.
  STILLPOINT_API explicit Server(const std::string& file_or_preset, const ServerOptions& options = {});
  STILLPOINT_API ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  /// Returns the authoritative world, which any thread may use. Changes to it are replicated to the clients and saved.
  /// Do not call its `advance`, because the server does that. Moving a player's object moves the player, and removing
  /// the object disconnects the player.
  [[nodiscard]] STILLPOINT_API World world() const;
  /// Returns the server's URL, including the port that it is bound to.
  [[nodiscard]] STILLPOINT_API std::string url() const;

  /// Serves until `stop` is called, and then saves the world. `on_tick` is called 20 times per second, after the
  /// physics. If it throws, the server shuts down cleanly and `run` rethrows the exception.
  STILLPOINT_API void run(const std::function<void(const Tick&)>& on_tick = {});

  /// Makes `run` return. You may call this from any thread, or from a signal handler.
  STILLPOINT_API void stop();
  /// Sends a message of up to 1 MiB to a player. It is dropped if the player is not connected. This is thread-safe.
  STILLPOINT_API void send(ObjectId player, std::string_view bytes);
  /// Sends a message to every player within `radius` meters of a position. This is thread-safe.
  STILLPOINT_API void send_near(const Position& center, double radius, std::string_view bytes, Frame frame = {});

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stillpoint
