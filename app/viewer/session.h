#pragma once

#include <algorithm>
#include <iosfwd>
#include <set>
#include <variant>

#include "base/text_input.h"
#include "graphics/scene/camera_controller.h"
#include "graphics/scene/display.h"
#include "viewer/file_watch.h"
#include "viewer/pilot.h"
#include "viewer/server_link.h"
#include "viewer/work_store.h"
#include "world/query/casts.h"

namespace stillpoint::engine::viewer {

/// The result of a pick ray.
struct Pick {
  CastHit hit;  ///< Its position is in the spinning frame of its body.
  std::string name;
};

/// Describes the object that `Session::place` creates.
struct Prototype {
  enum class Kind : std::uint8_t { crate, ball, model };

  Kind kind = Kind::crate;
  double size = 1.0;  ///< A crate's side or a ball's diameter in meters, or a model's scale factor.
  std::string path;   ///< A model's file, relative to the world file's folder.
};

/// The viewer's state and logic, without its window, so that tests can drive it. It owns the world, the physics and the
/// camera, and is used from one thread. A request that cannot be met throws an `Error` and changes nothing.
class Session {
 public:
  struct Start {
    World world;
    std::string file;  ///< The world file to watch. It is empty for a preset or a server's world.
    Viewpoint viewpoint;
    LodOptions lod;
    int threads = 0;
    std::unique_ptr<ServerLink> server;    ///< Null unless the world is a server's.
    std::optional<Viewpoint> destination;  ///< Where to ask the server to travel to after joining.
    Encoding encoding;                     ///< The world file's encoding.
    std::unique_ptr<WorkStore> work;       ///< Null if the user's work is not to be saved.
    std::string text;                      ///< The text of the world file or the preset, which `work` needs.
  };

  /// The objects, pads and unsaved viewpoints that the user creates are written to `output` as world file entries.
  Session(Start start, std::ostream& output);

  [[nodiscard]] const World& world() const { return scene_->world; }
  Display& display() { return scene_->display; }
  CameraController& camera_controller() { return scene_->camera_controller; }

  /// Advances the eye, the physics and the clock by one frame, and reloads the world file if it has changed.
  void advance(const CameraInput& steering, double seconds);
  /// Returns whether the eye has teleported since the last call.
  bool take_teleport() { return std::exchange(teleported_, false); }
  /// The error from the last reload of the world file. It is empty if that succeeded.
  [[nodiscard]] const std::string& reload_error() const { return reload_error_; }

  /// Null unless the world is a server's.
  [[nodiscard]] const ServerLink* server() const { return server_.get(); }
  /// Returns the server's messages, and any warnings about models, since the last call.
  std::vector<std::string> take_messages() { return std::exchange(messages_, {}); }

  void set_mode(CameraController::Mode mode);
  void go_to(const Viewpoint& viewpoint);
  /// Goes to a viewpoint, a body or a vehicle by its name, or to a latitude, a longitude and an optional altitude on
  /// the nearest body.
  void go_to(std::string_view text);
  /// Moves `step` places through the world's viewpoints, wrapping around, and goes there.
  const Viewpoint& next_viewpoint(int step);
  /// Saves the current view, and appends it to the world file if there is one. An empty name is replaced by a numbered
  /// one. Returns a message for the user.
  std::string save_viewpoint(std::string name);

  /// Casts a ray through a point of the picture, in pixels from its top left. The methods below act on what it hits.
  void pick(const Lens& lens, const glm::dvec2& pixel) { picked_ = cast(lens, pixel, false); }
  /// Casts that ray without picking anything. With `ground_only`, it passes through water, scatter and objects.
  [[nodiscard]] std::optional<Pick> cast(const Lens& lens, const glm::dvec2& pixel, bool ground_only);
  [[nodiscard]] const std::optional<Pick>& picked() const { return picked_; }
  void orbit_picked();
  void place(const Prototype& prototype);
  /// Removes an object, or a rock or a plant.
  void remove_picked();
  void flatten(double radius);
  /// Makes one edit of a drag. One `undo` reverts all of those until `end_step`.
  void edit(std::size_t body, const EditRequest& request);
  void end_step();
  /// Reverts the latest drag, pad, placed object or removal.
  void undo();
  /// Saves the work if it has changed, which `advance` also does soon after each change. Throws if it cannot.
  void save_work();

  /// Returns the vehicle that the user is in, or null.
  [[nodiscard]] const Object* vehicle() const;
  /// Returns the objects that can be driven.
  [[nodiscard]] std::vector<const Object*> vehicles() const;
  [[nodiscard]] bool has_picked_vehicle() const;
  void drive(const Object& vehicle);
  /// Gets out of the vehicle, or into the picked one, or else into the nearest.
  void toggle_driving();
  /// Sets the vehicle back on its wheels.
  void right_vehicle();
  void toggle_retrograde();
  [[nodiscard]] const Pilot& pilot() const { return pilot_; }

  void set_time(WorldTime time);
  /// Stops the clock, or lets it run on as fast as it did.
  void toggle_pause();
  /// Lights the view well. It advances the clock if that moves the sun here, and otherwise overrides the sun's
  /// direction.
  void set_daylight();

  double fov;              ///< The vertical field of view, in degrees.
  double time_rate = 1.0;  ///< The world clock's speed. The physics keeps to real time, except in a vehicle.

 private:
  /// The part of a session that is rebuilt when the world file changes. Its members refer to each other, so it must not
  /// be moved.
  struct Scene {
    Scene(World own, Executor& executor, const LodOptions& options)
        : world(std::move(own)),
          simulation(world),
          display(world, executor, options),
          camera_controller(world, simulation, display.transform()) {
      display.prepare();
      display.set_shown_motion([this](const ObjectId& id) { return simulation.interpolated(id); });
    }

    World world;
    Simulation simulation;
    Display display;
    CameraController camera_controller;
  };

  /// The parent and the joints that an object had before another was removed.
  struct Links {
    ObjectId id;
    ObjectId parent;
    std::vector<Joint> joints;
  };
  /// A change that can be undone: an edit's sequence number, an object that was placed, one that was removed, or the
  /// links that its removal cut.
  using Change = std::variant<std::uint64_t, ObjectId, Object, Links>;

  /// Returns the starting world, with any saved work.
  World with_saved_work(Start& start);
  /// Tells the objects whose entries the viewer has printed from those that a program or a player added to a saved
  /// world.
  static bool was_placed_in_viewer(const Object& object);
  void record(Change change);
  void destroy_and_record(const ObjectId& id);
  void autosave(double seconds);
  /// Adds the user's edits and objects to a world that has been read again.
  void carry_work_over(Scene& next);
  [[nodiscard]] const Pick& picked_on_body() const;
  [[nodiscard]] Viewpoint current_viewpoint();
  void mark_teleport();
  void arrive(const Viewpoint& viewpoint);
  void advance_driving(const CameraInput& steering, double seconds);
  void sync_with_server(double seconds);
  void restart_watch();
  void reload();

  std::string file_;
  Encoding encoding_;
  LodOptions lod_;
  std::ostream& output_;
  std::vector<std::string> messages_;
  std::unique_ptr<WorkStore> work_;
  std::uint64_t file_edits_ = 0;  ///< The edits up to this sequence number are the world file's.
  /// The objects that the user has placed, which a reload carries over into the new world.
  std::set<ObjectId> placed_;
  std::vector<std::vector<Change>> history_;  ///< Each entry is what one undo reverts, oldest first.
  ThreadPool pool_;
  std::unique_ptr<Scene> scene_;
  std::unique_ptr<ServerLink> server_;
  FileWatch watch_;
  double paused_rate_ = 1.0;
  double since_poll_ = 0.0;
  std::string reload_error_;
  bool teleported_ = false;
  std::size_t viewpoint_ = 0;  ///< The index that `next_viewpoint` steps from.
  std::optional<Pick> picked_;
  Pilot pilot_;
  bool drives_ = false;                ///< On a server, whether the seat that the player has is the driver's.
  bool is_in_step_ = false;            ///< Whether the next change joins the last entry of `history_`.
  std::optional<double> unsaved_for_;  ///< The seconds since the oldest change that has not been saved.
  std::string saved_to_;               ///< The path that the user has been told of.
  std::vector<std::string> unsaved_viewpoints_;
};

inline bool has_object(const World& world, std::string_view name) {
  return std::ranges::any_of(world.objects.all(), [&](const auto& entry) { return entry.second.name == name; });
}

template <class Named>
std::optional<std::size_t> index_named(const std::vector<Named>& items, std::string_view name) {
  const auto found = std::ranges::find(items, name, &Named::name);
  return found == items.end() ? std::nullopt : std::optional<std::size_t>(found - items.begin());
}

}  // namespace stillpoint::engine::viewer
