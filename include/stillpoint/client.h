#pragma once

#include "stillpoint/world.h"

// In the library stillpoint-net.
namespace stillpoint {

struct ClientOptions {
  std::string token{};
  std::string name{};         ///< With none, it is the token's, or a guest's.
  std::string authorities{};  ///< A PEM file of certificates to trust, in place of the system's.
  std::string cache{};        ///< A folder for up to 1 GiB of the server's files. With none, each is fetched anew.
  bool flies = false;         ///< Whether the player is a flyer, and not a walker.
};

/// Counts up from 1.
using RequestId = std::uint32_t;

struct ClientEvent {
  enum class Kind : std::uint8_t {
    connected,
    interrupted,  ///< It connects again by itself, and the player may go on meanwhile.
    ended,        ///< For good.
    placed,       ///< The server has put the player somewhere: at the start, as it asked, or for the game.
    corrected,    ///< The same, since it was underground or too fast.
    answered,
    message,
  };

  Kind kind = Kind::connected;
  std::string text{};  ///< A reason, an error, or the game's bytes.

  // An answer's.
  RequestId request = 0;
  int status = 0;  ///< As in HTTP: 200 once it is done and durable. Zero if the connection was lost, and no one knows.
  ObjectId object{};
  EditId edit = 0;
};

/// A player in a server's world. It serves one thread at a time, and hears and sends only within `update`.
class STILLPOINT_CLASS Client {
 public:
  /// Waits until it has joined. Throws an `Error` if the server refuses, or has a ground that differs from this
  /// machine's, and a `std::runtime_error` if it cannot be reached.
  STILLPOINT_API explicit Client(const std::string& url, const ClientOptions& options = {});
  STILLPOINT_API ~Client();
  STILLPOINT_API Client(Client&& other) noexcept;
  STILLPOINT_API Client& operator=(Client&& other) noexcept;

  /// The server's ground and clock, and the objects near the player. Those that move are kinematic in it. What a host
  /// changes of it stays on this machine, but for the player's own motion. A query of the ground is exact, or throws
  /// `Pending` until the edits and the elevation data that it needs have come.
  [[nodiscard]] STILLPOINT_API World world() const;
  /// The player in that world, with the id that all others know it by. Move it with `set_control` or `set_motion`.
  [[nodiscard]] STILLPOINT_API ObjectId self() const;
  [[nodiscard]] STILLPOINT_API bool is_connected() const;

  /// Once a frame, in place of `World::advance`. It never waits.
  STILLPOINT_API std::vector<ClientEvent> update(double seconds);
  /// Those of the last `update`.
  [[nodiscard]] STILLPOINT_API std::vector<ContactEvent> contacts() const;

  // Each of these is answered by one event.
  STILLPOINT_API RequestId go_to(std::string_view viewpoint);
  STILLPOINT_API RequestId go_to(const Motion& motion);
  /// Its `model` is a hash, or a path that the server's world file has.
  STILLPOINT_API RequestId add(const Object& object);
  STILLPOINT_API RequestId remove(ObjectId id);
  STILLPOINT_API RequestId set_motion(ObjectId id, const Motion& motion);
  STILLPOINT_API RequestId set_data(ObjectId id, std::string_view data);
  STILLPOINT_API RequestId flatten(const Flatten& flatten);
  STILLPOINT_API RequestId undo(EditId edit);

  /// To the game on the server. While there is no connection, it is lost.
  STILLPOINT_API void send(std::string_view bytes);

  /// The .glb or .gltf file of an object's `model` or, by its name, a file which that names. None until it has come.
  [[nodiscard]] STILLPOINT_API std::optional<std::string> model_file(const std::string& model,
                                                                     std::string_view name = {}) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stillpoint
