#pragma once

#include "cli/arguments.h"
#include "graphics/scene/display.h"

namespace stillpoint::engine::app {

/// What the camera options ask for.
struct Camera {
  Viewpoint viewpoint;
  glm::ivec2 size{0};
  std::optional<glm::dvec3> sun;  ///< In the body's frame. None leaves it where the viewpoint's time has it.

  [[nodiscard]] Lens lens() const { return {viewpoint.fov, size.x, size.y}; }
};

Above altitude_reference(const Arguments& arguments);
Viewpoint choose_viewpoint(const Arguments& arguments, const World& world);
Camera choose_camera(const Arguments& arguments, const World& world);

/// One for each row of the file of `--poses`. A column that the file lacks comes from the options.
std::vector<Camera> read_poses(const Arguments& arguments, const World& world);

/// Says so if the memory budget made a view coarser than was asked for.
void note_budget(const Arguments& arguments, const Selection& selection);

}  // namespace stillpoint::engine::app
