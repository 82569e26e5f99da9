#pragma once

#include <functional>

#include "graphics/gl/renderer.h"
#include "viewer/controls.h"
#include "viewer/session.h"

namespace stillpoint::engine::viewer {

/// In the order of `OriginKind`.
inline constexpr std::array origin_names{"floating origin", "stepped origin", "plain floats"};

/// What the panels and the keys both change.
struct Settings {
  RenderOptions render;
  OriginKind origin = OriginKind::floating;
  bool frozen = false;
  bool adaptive = false;  ///< Whether the resolution is.
  bool panel = true;
  bool help = false;
  bool wants_destination = false;  ///< Whether that field is to take the keyboard.
  Parcel parcel;
  double pad_radius = 10.0;
  std::string viewpoint_name;
};

/// How the last frame went.
struct Figures {
  CameraController::Status status;
  double frame_seconds = 0.0;
  Lens lens;
  DrawList list;
  bool elsewhere = false;  ///< Whether the picture is still that of the place before a jump.
};

/// With as many digits as the size calls for.
std::string meters_text(double meters);
std::string place_text(const Shape& shape, const Coordinates& where);

class Panels {
 public:
  /// Gives the actions whose buttons were pressed.
  std::vector<Action> draw(Session& session, Settings& settings, const Figures& figures);

  /// Shows for a few seconds.
  void tell(std::string message);
  /// Runs `request`, and tells of an `Error` that it throws.
  void attempt(const std::function<void()>& request);
  [[nodiscard]] static bool is_typing();
  /// A bar in the middle of the window, from 0 to 1, while the picture waits for its ground.
  static void draw_progress(double share);

 private:
  void button(const char* label, Action action);
  void draw_status(Session& session, const Figures& figures);
  void draw_travel(Session& session, Settings& settings);
  void draw_time(Session& session);
  void draw_pick(Session& session, Settings& settings);
  void draw_view(Session& session, Settings& settings);
  void draw_messages(const Session& session, const Settings& settings);

  std::vector<Action> actions_;
  std::string destination_;
  std::string message_;
  double message_until_ = 0.0;
};

}  // namespace stillpoint::engine::viewer
