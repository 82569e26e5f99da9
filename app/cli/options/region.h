#pragma once

#include "base/space/region.h"
#include "cli/options/command.h"

namespace stillpoint::engine::app {

/// The options that choose a part of a body: a box, or a square around a point.
struct RegionOptions {
  /// Returns the whole body if none of the options was given.
  [[nodiscard]] Region resolve(const Shape& shape) const {
    allow_one({&bbox, &center});
    if (center.given != extent.given) throw Error("--center and --extent go together: give both");
    if (center) return Region::square(shape, *center, *extent);
    return bbox ? Region::box(shape, bbox->x, bbox->y, bbox->z, bbox->w) : Region::whole(shape);
  }

  /// Throws an `Error` if no region was given, for a command that cannot work on the whole body.
  void require() const {
    if (!bbox && !center) throw Error("give a region: --bbox W,S,E,N, or --center LAT,LON with --extent METERS");
  }

  Parser parser;
  bool defaults_to_body = true;  ///< Whether the help offers the whole body as the default.
  Option<glm::dvec4> bbox{
      parser, "--bbox", "W,S,E,N", numbers,
      defaults_to_body ? "Degrees; on a plane, meters (default: the whole body)" : "Degrees; on a plane, meters"};
  Option<Coordinates> center{parser, "--center", "LAT,LON", lat_lon, "With --extent: a square on a local metric grid"};
  Option<double> extent{parser, "--extent", "METERS", number(10000.0), "The square's side"};
};

}  // namespace stillpoint::engine::app
