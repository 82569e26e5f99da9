#pragma once

#include <functional>

#include "graphics/gl/renderer.h"
#include "viewer/controls.h"
#include "viewer/session.h"
#include "viewer/tools.h"

namespace stillpoint::engine::viewer {

/// The labels of the values of `OriginKind`, in order.
inline constexpr std::array origin_names{"floating origin", "stepped origin", "plain floats"};

/// The viewer's settings, which both the panels and the keys change.
struct Settings {
  RenderOptions render;
  OriginKind origin = OriginKind::floating;
  bool frozen = false;
  bool dynamic_resolution = false;  ///< Whether dynamic resolution is on.
  bool panel = true;
  bool help = false;
  bool focus_destination = false;  ///< Whether the destination field should take the keyboard focus.
  ToolSettings tools;
  double pad_radius = 10.0;
  std::string viewpoint_name;
};

/// What the panels show about the last frame.
struct FrameStats {
  CameraController::Status status;
  double frame_seconds = 0.0;
  Lens lens;
  DrawList list;
  std::optional<Pick> brush_target;
  bool shows_old_place = false;  ///< Whether the picture is still that of the place before a teleport.
};

/// Formats a length in m, km or AU, with as many digits as its size calls for.
std::string meters_text(double meters);
std::string place_text(const Shape& shape, const Coordinates& where);

/// The Dear ImGui overlay: the side panel, the help, the markers and the messages. It needs a `Window`, and draws
/// between that window's `begin_frame` and `end_frame`.
class Panels {
 public:
  /// Draws the overlay, and returns the actions whose buttons were pressed.
  std::vector<Action> draw(Session& session, Settings& settings, const FrameStats& stats);

  /// Shows a message for a few seconds, in place of the previous one.
  void show_message(std::string message);
  /// Runs `request`, and shows the message of any `Error` that it throws.
  void attempt(const std::function<void()>& request);
  [[nodiscard]] static bool is_typing();
  /// Draws the loading bar in the middle of the window. `fraction` is from 0 to 1.
  static void draw_progress(double fraction);

 private:
  void button(const char* label, Action action);
  void draw_status(Session& session, const FrameStats& stats);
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
