#pragma once

#include "viewer/controls.h"
#include "viewer/session.h"

namespace stillpoint::engine::viewer {

/// What the left mouse button does.
enum class Tool : std::uint8_t { pick, dig, heap, smooth, paint, clear, place };
inline constexpr std::array tool_names{"pick", "dig", "heap", "smooth", "paint", "clear", "place"};

struct ToolSettings {
  Tool tool = Tool::pick;
  double radius = 3.0;
  double strength = 0.5;  ///< How fast a brush works. At 1, it digs as deep as its radius in two seconds.
  SurfaceType material = SurfaceType::soil;
  std::optional<glm::vec3> color;  ///< If this is empty, the material decides.
  Prototype prototype;

  [[nodiscard]] bool is_brush() const { return tool != Tool::pick && tool != Tool::place; }
};

/// Turns clicks and drags of the left mouse button into a session's picks, edits and objects.
class MouseTool {
 public:
  /// Call this once per frame. Throws an `Error` if the session refuses a change, and then ignores the rest of the
  /// drag.
  void use(Session& session, const ToolSettings& settings, const Input& input, const Lens& lens, double seconds);
  /// The point of the ground that a brush is over.
  [[nodiscard]] const std::optional<Pick>& target() const { return target_; }

 private:
  void apply(Session& session, const ToolSettings& settings, const CastHit& hit);

  std::optional<Pick> target_;
  std::optional<CastHit> last_;  ///< Where the drag last made an edit.
  double waited_ = 0.0;          ///< The seconds since then.
  bool has_failed_ = false;
};

}  // namespace stillpoint::engine::viewer
