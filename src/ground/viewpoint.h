#pragma once

#include "ground/body.h"

namespace stillpoint::engine {

/// The sun's direction from some place, in degrees: clockwise from north, and up from the horizontal.
struct SunAngles {
  double azimuth = 0.0;
  double elevation = 0.0;
};

/// A named camera pose from the world file. It may also set either the sun's direction or the time.
struct Viewpoint {
  std::string name;
  std::size_t body = 0;
  Place place;
  Attitude attitude;
  double fov = 60.0;
  std::optional<SunAngles> sun;
  std::optional<WorldTime> time;
};

}  // namespace stillpoint::engine
