#pragma once

#include "stillpoint/abilities.h"
#include "stillpoint/world.h"

// The game client. To use it, link the library stillpoint-net. See "A client and a server" in docs/library.md.
namespace stillpoint {

struct ClientOptions {
  std::string token{};        ///< The access token, if the server requires one.
  std::string name{};         ///< The player's name. The default is the token's name, or a guest name.
  std::string authorities{};  ///< A PEM file of certificate authorities to trust instead of the system's.
  std::string cache{};  ///< A folder that caches up to 1 GiB of the server's files. If it is empty, nothing is cached.
  bool flies = false;   ///< Whether the player is a flyer instead of a walker.
};

/// Matches a request with the event that answers it. Ids count up from 1.
using RequestId = std::uint32_t;

/// A change in the connection, or a message from the server, as reported by `Client::update`.
struct ClientEvent {
  enum class Kind : std::uint8_t {
    connected,    ///< The client has joined the server, or has reconnected.
    interrupted,  ///< The connection was lost. The client reconnects, and the player can move in the meantime.
    ended,        ///< The connection has ended, and the client will not reconnect.
    placed,       ///< The server has positioned the player: on joining, after `go_to`, or because the game moved it.
    corrected,    ///< The server has moved the player back, for the reason in `text`.
    answered,     ///< A request has finished. See `request` and `status`.
    message,      ///< The server's game has sent the bytes in `text`.
  };

  Kind kind = Kind::connected;
  std::string text{};  ///< The reason for a disconnection, the error of a failed request, or the bytes of a message.

  // The remaining fields are set only in an `answered` event.
  RequestId request = 0;
  /// An HTTP status code. It is 200 once the change has been made and saved, and 503 if the client was not connected.
  /// It is 0 if the connection was lost before the answer came, in which case the change may or may not have been made.
  int status = 0;
  ObjectId object{};  ///< The object that `add` created.
  EditId edit = 0;    ///< The edit that `flatten`, `brush` or `clear` created.
  /// What that brush moved, as in `Stroke`.
  std::vector<double> removed{};
  std::vector<double> added{};
  /// For a batch that has succeeded, the object and the edit of each of its changes, one of which is the default.
  std::vector<ObjectId> objects{};
  std::vector<EditId> edits{};
};

/// Joins a server's world as a player, and keeps a local replica of that world. Use it from one thread at a time. It
/// starts no network thread, so it receives only during `update`.
class STILLPOINT_CLASS Client {
 public:
  /// Connects to the server, and blocks until the player has joined. `url` may list several servers of one world,
  /// separated by commas.
  ///
  /// Throws `Error` if the URL is invalid, if the server rejects the client, or if the server's ground differs from the
  /// one that this machine computes. Throws `std::runtime_error` if the server cannot be reached.
  STILLPOINT_API explicit Client(const std::string& url, const ClientOptions& options = {});
  STILLPOINT_API ~Client();
  STILLPOINT_API Client(Client&& other) noexcept;
  STILLPOINT_API Client& operator=(Client&& other) noexcept;

  /// Returns the replica, which has the server's ground and clock, and the objects near the player. It shows them
  /// all at one instant, a little in the past. Moving objects are kinematic in it, but for a vehicle that the player
  /// drives. A ground query is either exact, or throws `Pending` until the edits and the elevation data that it needs
  /// have arrived.
  ///
  /// Changes that you make directly to the replica are never sent to the server, except for the player's own motion. To
  /// change the shared world, use the requests below. Some direct changes do not last:
  /// - The next `update` undoes `set_time`, and `remove` or `set_motion` on one of the server's objects.
  /// - `set_data` on one of the server's objects, or on the player, lasts until the server sends that object again.
  /// - Added objects and edits remain, but the server validates the player's moves against its own ground.
  [[nodiscard]] STILLPOINT_API World world() const;
  /// Returns the player's object, which has the same id in the replica, on the server and on every other client. Move
  /// it with the replica's `set_control` or `set_motion`.
  [[nodiscard]] STILLPOINT_API ObjectId self() const;
  /// Returns the object in which the player has a seat, or the default id.
  [[nodiscard]] STILLPOINT_API ObjectId vehicle() const;
  /// Returns how the server lets the player move.
  [[nodiscard]] STILLPOINT_API Abilities abilities() const;
  /// Returns false while the client is reconnecting, and after the connection has ended.
  [[nodiscard]] STILLPOINT_API bool is_connected() const;

  /// Exchanges messages with the server, advances the replica by `seconds`, and returns the events since the previous
  /// call. It never waits for the network. Call it once per frame instead of `World::advance`, and at least every few
  /// seconds.
  STILLPOINT_API std::vector<ClientEvent> update(double seconds);
  /// Returns the contact events from the most recent `update`.
  [[nodiscard]] STILLPOINT_API std::vector<ContactEvent> contacts() const;

  // The following functions send requests. `update` later returns exactly one `answered` event for each request.

  /// Asks the server to move the player to one of the world file's viewpoints.
  STILLPOINT_API RequestId go_to(std::string_view viewpoint);
  /// Asks the server to move the player to a position and a rotation.
  STILLPOINT_API RequestId go_to(const Motion& motion);
  /// Asks the server to add an object. Its `model` is either a hash, or a path that the server's world file uses. The
  /// answer can arrive before the object appears in the replica.
  STILLPOINT_API RequestId add(const Object& object);
  /// Asks the server to remove an object.
  STILLPOINT_API RequestId remove(ObjectId id);
  /// Asks the server to teleport an object.
  STILLPOINT_API RequestId set_motion(ObjectId id, const Motion& motion);
  /// Asks the server to replace an object's `data`.
  STILLPOINT_API RequestId set_data(ObjectId id, std::string_view data);
  /// Asks the server to level a pad or a road.
  STILLPOINT_API RequestId flatten(const Flatten& flatten);
  /// Asks the server to dig, heap, smooth or paint.
  STILLPOINT_API RequestId brush(const Brush& brush);
  /// Asks the server to remove rocks or plants.
  STILLPOINT_API RequestId clear(const Clearing& clearing);
  /// Asks the server to revert an edit.
  STILLPOINT_API RequestId undo(EditId edit);

  /// Makes the requests from `add` to `undo` join a batch, and return 0, until `end_batch`. That sends them as one
  /// request, which succeeds or fails as a whole. `cancel_batch` drops them instead.
  STILLPOINT_API void begin_batch();
  STILLPOINT_API RequestId end_batch();
  STILLPOINT_API void cancel_batch();

  /// Asks for the driver's seat of a vehicle. Once `vehicle` returns it, steer it with the replica's `set_control`.
  STILLPOINT_API RequestId drive(ObjectId vehicle);
  /// Asks for a passenger's seat.
  STILLPOINT_API RequestId ride(ObjectId vehicle);
  /// Asks to leave the seat.
  STILLPOINT_API RequestId alight();
  /// Asks to join the vehicle that the player drives to an object that is within a meter of it, or to part them again.
  STILLPOINT_API RequestId dock(ObjectId other);
  STILLPOINT_API RequestId undock(ObjectId other);

  /// Sends a message to the server's game. The message is dropped if the client is not connected. Throws `Error` if the
  /// encoded message exceeds 1 MiB.
  STILLPOINT_API void send(std::string_view bytes);

  /// Returns the .glb or .gltf file of an object's `model` or, if `name` is given, a file that the model refers to.
  /// Returns nothing until the model has been downloaded. Throws `NotFound` if the model has no file with that name.
  [[nodiscard]] STILLPOINT_API std::optional<std::string> model_file(const std::string& model,
                                                                     std::string_view name = {}) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stillpoint
