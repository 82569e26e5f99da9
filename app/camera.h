#pragma once

#include "arguments.h"
#include "view/display.h"

namespace stillpoint::engine::app {

/// What the camera options ask for.
struct Camera {
  Viewpoint viewpoint;
  glm::ivec2 size{0};
  glm::dvec3 sun{0.0};

  /// Centers the display on it, and waits for its terrain.
  DrawList still(const Body& body, Display& display) const;
};

Above altitude_reference(const Arguments& arguments);
Viewpoint choose_viewpoint(const Arguments& arguments, const World& world);
Camera choose_camera(const Arguments& arguments, const World& world);

/// One for each row of the file of `--poses`. A column that the file lacks comes from the options.
std::vector<Camera> read_poses(const Arguments& arguments, const World& world);

/// Says so if the memory budget made a view coarser than was asked for.
void note_budget(const Arguments& arguments, const Selection& selection);

}  // namespace stillpoint::engine::app
