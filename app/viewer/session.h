#pragma once

#include <iosfwd>

#include "base/text_input.h"
#include "graphics/scene/camera_controller.h"
#include "graphics/scene/display.h"
#include "viewer/file_watch.h"
#include "viewer/party.h"
#include "world/query/casts.h"

namespace stillpoint::engine::viewer {

/// What a click found.
struct Pick {
  CastHit hit;  ///< In the spinning frame of its body.
  std::string name;
};

/// What `Session::place` puts down.
struct Parcel {
  enum class Kind : std::uint8_t { crate, ball, model };

  Kind kind = Kind::crate;
  double size = 1.0;  ///< In meters; a model's scale.
  std::string path;
};

/// One person's visit to a world: all that the viewer does, but for its window. A request that cannot be met throws an
/// `Error`, and changes nothing.
class Session {
 public:
  struct Start {
    World world;
    std::string file;  ///< Empty for a preset.
    Viewpoint viewpoint;
    LodOptions lod;
    int threads = 0;
    std::unique_ptr<Party> party;          ///< In a server's world.
    std::optional<Viewpoint> destination;  ///< To ask it for.
    Encoding encoding;                     ///< Of the file.
  };

  /// What is made in it is written to `output`, as a world file would have it.
  Session(Start start, std::ostream& output);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  [[nodiscard]] const World& world() const;
  Display& display();
  CameraController& camera_controller();

  /// Moves the eye, the objects and the clock on, and follows the file.
  void advance(const CameraInput& steering, double seconds);
  /// Whether the picture has jumped since the last call.
  bool take_cut() { return std::exchange(cut_, false); }
  /// Why the file's last change was not taken; empty if it was.
  [[nodiscard]] const std::string& mistake() const { return mistake_; }

  /// Null unless the world is a server's.
  [[nodiscard]] const Party* party() const { return party_.get(); }
  /// What the server has said, and any warnings about models, since the last call.
  std::vector<std::string> take_messages() { return std::exchange(messages_, {}); }

  void set_mode(CameraController::Mode mode);
  void go_to(const Viewpoint& viewpoint);
  /// A viewpoint's name, or a latitude, a longitude and perhaps an altitude on the nearest body.
  void go_to(std::string_view text);
  /// By so many places in the list.
  const Viewpoint& next_viewpoint(int step);
  /// Adds it to the world's file, if there is one. An empty name is made up. Gives what happened.
  std::string save_viewpoint(std::string name);

  /// Through a point of the picture, in pixels from its top left.
  void pick(const Lens& lens, const glm::dvec2& pixel);
  [[nodiscard]] const std::optional<Pick>& picked() const { return picked_; }
  void orbit_picked();
  void place(const Parcel& parcel);
  void remove_picked();
  void flatten(double radius);
  void undo_flatten();

  void set_time(WorldTime time);
  /// Stops the clock, or lets it run on as fast as it did.
  void toggle_pause();
  /// Brings the sun to where it lights the view well.
  void make_day();

  double fov;
  double time_rate = 1.0;  ///< Of the clock. Objects keep to real time.

 private:
  struct Scene;
  struct Pad {
    std::string body;
    Flatten flatten;
  };

  [[nodiscard]] const Pick& picked_on_body() const;
  [[nodiscard]] Viewpoint here();
  void jumped();
  void arrive(const Viewpoint& viewpoint);
  void follow_party(double seconds);
  void watch();
  void reload();

  std::string file_;
  Encoding encoding_;
  LodOptions lod_;
  std::ostream& output_;
  ThreadPool pool_;
  std::unique_ptr<Scene> scene_;
  std::unique_ptr<Party> party_;
  std::vector<std::string> messages_;
  FileWatch watch_;
  double paused_rate_ = 1.0;
  double since_poll_ = 0.0;
  std::string mistake_;
  bool cut_ = false;
  std::size_t viewpoint_ = 0;
  std::optional<Pick> picked_;
  // What a new reading of the file must not lose.
  std::vector<ObjectId> placed_;
  std::vector<Pad> pads_;
  std::vector<std::string> unsaved_viewpoints_;
};

}  // namespace stillpoint::engine::viewer
