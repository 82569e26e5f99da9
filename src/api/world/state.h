#pragma once

#include <mutex>
#include <shared_mutex>

#include "api/ground/state.h"
#include "stillpoint/world.h"
#include "world/physics/simulation.h"

namespace stillpoint {

namespace detail {
struct CameraState;
}
namespace engine::store {
struct LoadedRows;
}

/// The data behind a public `World`. It is not nested in that class, because the libraries would then export it.
struct detail::WorldState {
  WorldState(engine::World opened, int step_rate, const QueryOptions& queries = {});

  static const std::shared_ptr<WorldState>& of(const World& handle) { return handle.state_; }
  static World handle(std::shared_ptr<WorldState> state) { return World(std::move(state)); }

  struct Writer {
    void lock() {
      const std::scoped_lock turn(state.turnstile);
      state.mutex.lock();
    }
    void unlock() {
      state.publish_edits();
      state.mutex.unlock();
    }

    WorldState& state;
  };

  /// These lock the world for a query or for a change. A writer holds the turnstile while it waits, which blocks new
  /// readers, so a stream of queries cannot starve it.
  [[nodiscard]] std::shared_lock<std::shared_mutex> read() {
    const std::scoped_lock turn(turnstile);
    return std::shared_lock(mutex);
  }
  /// Releasing the write lock publishes any change to a ground.
  [[nodiscard]] std::unique_lock<Writer> write() { return std::unique_lock(writer); }

  /// Immutable copies of the bodies, for queries that take a long time or must not wait for a physics step.
  struct Snapshot {
    std::vector<engine::Body> bodies;  ///< On a client, these throw `Pending` where elevation tiles are missing.
    std::vector<Ground> grounds;
    std::shared_ptr<const EditCheck> edit_check;
  };
  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot() {
    const std::scoped_lock lock(snapshot_mutex);
    return latest;
  }
  /// Replaces the snapshot if a ground or `edit_check` has changed. The write lock must be
  /// held. Unchanged grounds are reused, so that views do not mistake them for edited ones.
  void publish_edits();

  /// These validate a body's index or a frame, and throw `Error` if the world has no such body.
  [[nodiscard]] std::size_t checked(int body) const;
  [[nodiscard]] engine::Frame checked(Frame frame) const;

  /// What a world was opened from. A name on disk is absolute, so that another process can find the files beside it.
  struct Source {
    std::string name;
    std::string text;
    int step_rate = 0;
  };

  std::optional<Source> source;           ///< A client's or a server's world has none.
  std::string given_name;                 ///< The world file's name, as the application gave it.
  std::vector<engine::Body> file_bodies;  ///< The bodies as the world file has them, without later edits.
  /// The rows of the saved world that this one was loaded from, which only a later save needs.
  std::shared_ptr<const engine::store::LoadedRows> loaded_rows;
  engine::World world;
  engine::Simulation simulation;
  engine::Workers workers;
  std::once_flag camera_made;
  std::shared_ptr<CameraState> camera;          ///< See `CameraState::of`.
  std::shared_ptr<const EditCheck> edit_check;  ///< Null unless this is a client's world that lacks edits.
  std::mutex turnstile;
  std::shared_mutex mutex;
  Writer writer{*this};
  std::mutex snapshot_mutex;  ///< Guards `latest`.
  std::shared_ptr<const Snapshot> latest;
  std::uint64_t published = 0;  ///< The value of `world.edit_changes` when `latest` was made.
};
using detail::WorldState;

// These convert the public value types that only a `World` uses to the engine's types, and back. The engine's angular
// velocities are in radians per second.
inline engine::Frame to_engine(const Frame& frame) { return {frame.body, frame.spinning}; }
inline engine::ObjectId to_engine(const ObjectId& id) { return {id.issuer, id.serial}; }
inline engine::Motion to_engine(const Motion& motion) {
  return {to_engine(motion.position), to_engine(motion.rotation), to_engine(motion.velocity),
          to_engine(motion.angular_velocity) * engine::radians_per_degree};
}

inline Frame to_public(const engine::Frame& frame) { return {frame.body, frame.spinning}; }
inline ObjectId to_public(const engine::ObjectId& id) { return {id.issuer, id.serial}; }
inline Motion to_public(engine::Frame frame, const engine::Motion& motion) {
  return {to_public(frame), to_public(motion.position), to_public(motion.rotation), to_public(motion.velocity),
          to_public(motion.spin / engine::radians_per_degree)};
}

/// Reads a world file's text, and the files that it refers to in the way that the options say.
engine::World read_source(std::string_view text, const std::string& name, const WorldOptions& options);

/// Makes a world that can be saved. `file_bodies` are those that its world file describes.
World world_from(engine::World world, std::vector<engine::Body> file_bodies, WorldState::Source source,
                 std::string given_name, const WorldOptions& options);
/// Returns the bytes of a world file or a preset.
std::string source_text(const std::string& file_or_preset, const WorldOptions& options);
/// Returns where a world file is, for `WorldState::Source`.
std::string source_name(const std::string& name, const WorldOptions& options);

/// One of `WorldState::loaded_rows`, as a checkpoint holds it.
struct LoadedRow {
  std::uint8_t table = 0;
  std::string key;
  std::string value;
};
std::vector<LoadedRow> list_rows(const engine::store::LoadedRows* loaded);
/// Undoes `list_rows`, and gives the world the models that exist only in those rows.
std::shared_ptr<const engine::store::LoadedRows> adopt_rows(const std::vector<LoadedRow>& rows, engine::World& world);

/// Converts an object, and resolves its automatic fields. The caller must load the model and set the parent. `known` is
/// a compound whose hulls may be reused.
engine::Object to_engine(const Object& object, const engine::Geometry* known = nullptr);
/// Converts an object, loads its model, and fits its shape to that if it has none of its own.
engine::Object with_model(const Object& object, engine::World& world, const engine::Geometry* known = nullptr);
/// Gives an object's new description the id and the state that a description does not hold.
void carry_state_over(const engine::Object& old, engine::Object& next);
/// Converts a motion, and throws an `Error` unless a dynamic object may have it.
engine::Motion checked_motion(const Motion& motion);
Object to_public(const engine::Object& stored);
/// Returns whether the object's shape should come from its model, because it specifies no shape of its own.
bool takes_shape_of_model(const Object& object);
std::vector<ContactEvent> to_public(const std::vector<engine::ContactEvent>& contacts);

}  // namespace stillpoint
