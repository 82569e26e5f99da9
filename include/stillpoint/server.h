#pragma once

#include "stillpoint/abilities.h"
#include "stillpoint/game.h"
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

/// These do what `stillpoint token add` and `stillpoint token revoke` do to a saved world, even while it is being
/// served. `add_token` creates the file if there is none, and returns the token, which is not stored.
[[nodiscard]] STILLPOINT_API std::string add_token(const std::string& database, const std::string& name,
                                                   bool admin = false);
STILLPOINT_API void revoke_token(const std::string& database, const std::string& name);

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

  /// These two let the game decide on each request and on each move. Call them before `run`. The callbacks run on the
  /// thread of `run`, may use the world, and may throw as `on_tick` may. The changes of a batch come one by one, and
  /// the world has each before the next is asked about.
  STILLPOINT_API void on_request(std::function<void(Request&)> decide);
  STILLPOINT_API void on_move(std::function<void(PlayerMove&)> decide);

  /// Makes `run` return. You may call this from any thread, or from a signal handler.
  STILLPOINT_API void stop();
  /// Sends a message of up to 1 MiB to a player. It is dropped if the player is not connected. This is thread-safe.
  STILLPOINT_API void send(ObjectId player, std::string_view bytes);
  /// Sends a message to every player within `radius` meters of a position. This is thread-safe.
  STILLPOINT_API void send_near(const Position& center, double radius, std::string_view bytes, Frame frame = {});

  // The remaining functions are thread-safe too. Those for a player throw `NotFound` unless it is connected.

  /// Adds a velocity to a player's, on the axes of its frame, as a blast or a blow does.
  STILLPOINT_API void push(ObjectId player, const Vec3& velocity);
  [[nodiscard]] STILLPOINT_API Abilities abilities(ObjectId player) const;
  /// Replaces the abilities that the world file gives a player, until it leaves.
  STILLPOINT_API void set_abilities(ObjectId player, const Abilities& abilities);
  /// Returns the player who drives a vehicle, or the default id.
  [[nodiscard]] STILLPOINT_API ObjectId driver(ObjectId vehicle) const;
  /// Returns the object in which a player has a seat, or on which it rides, or the default id.
  [[nodiscard]] STILLPOINT_API ObjectId carrier(ObjectId player) const;

  /// Puts an account in a team, or in none for an empty name. This is saved, and overrides the world file.
  STILLPOINT_API void set_team(std::string_view account, std::string_view team);
  /// Returns the name of an account's team, which is empty if it has none.
  [[nodiscard]] STILLPOINT_API std::string team(std::string_view account) const;
  /// Gives an object to an account, to a team as `team/NAME`, or to no one.
  STILLPOINT_API void set_owner(ObjectId id, std::string_view owner);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stillpoint
