#include "graphics/scene/tour.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/space/trigonometry.h"
#include "graphics/scene/framing.h"

namespace stillpoint::engine {
namespace {

using Altitudes = std::array<double, 5>;

Altitudes key_altitudes(const Shape& shape, double landing) {
  const double scale = shape.radius() / 6371000.0;
  const double orbit = shape.flat() ? 1.8 * shape.radius() : 2e7 * scale;
  Altitudes keys{orbit, std::min(4e5, orbit / 6), std::min(1e4, orbit / 24), std::min(500.0, orbit / 64), landing};
  for (int k = 3; k >= 0; --k) keys[k] = std::max(keys[k], 1.5 * keys[k + 1]);
  return keys;
}

/// Returns a viewpoint behind the landing, placed so that the landing is a little below the middle of the picture. As
/// `arrival` goes to 1, the viewpoint becomes the landing itself.
Viewpoint approach(const Body& body, const Viewpoint& landing, double altitude, double arrival) {
  const Shape& shape = body.ground.shape();
  const double pitch = framing_pitch(shape, altitude);
  const SinCos down = sin_cos(std::min(-pitch + (shape.flat() ? 0.0 : 4.0), 90.0));
  double back = altitude * down.cos / down.sin;
  if (!shape.flat()) {
    const double sine = std::min((1.0 + altitude * shape.curvature()) * down.cos, 1.0);
    back = (std::asin(sine) - std::asin(down.cos)) * shape.radius();
  }
  const Location target = shape.locate(landing.place.position);
  const glm::dvec3 ahead = shape.body_from_local(landing.place.where) * local_direction(landing.attitude.heading, 0.0);
  // From high above a plane, the view centers on the whole plane instead.
  const double centering = shape.flat() ? glm::smoothstep(0.0, 1.0, altitude / shape.radius()) : 0.0;
  const Site aim{target.site.at * (1.0 - centering)};
  const Site site = shape.moved(aim, -ahead * (back * (1.0 - arrival)));
  const double height = target.height + altitude * (1.0 - arrival);

  Viewpoint viewpoint = landing;
  viewpoint.place = body.place(shape.position({site, height}));
  // The altitude is measured from the landing, so the eye must rise further where the ground below it is higher.
  const double shortfall = std::max(altitude / 2 - body.altitude(viewpoint.place.position), 0.0);
  viewpoint.place = body.place(shape.position({site, height + shortfall}));
  const glm::dvec3 onward =
      (shape.moved(aim, ahead * (0.01 * shape.radius())).at - site.at) * shape.body_from_local(viewpoint.place.where);
  // When the eye looks straight down, north is up.
  viewpoint.attitude = {atan2_degrees(onward.x, onward.y) * (shape.flat() ? 1.0 : glm::smoothstep(-90.0, -75.0, pitch)),
                        glm::mix(pitch, landing.attitude.pitch, arrival)};
  // From orbit a longer lens fills the picture with the globe.
  const double globe_fov =
      shape.flat() ? landing.fov : 2.0 * std::asin(1.0 / (1.0 + altitude * shape.curvature())) / radians_per_degree;
  viewpoint.fov = std::clamp(1.14 * globe_fov, min_fov, landing.fov);
  return viewpoint;
}

}  // namespace

std::vector<TourStop> plan_tour(const Body& body, const Viewpoint& landing, int stops) {
  const double lowest = body.altitude(landing.place.position);
  const Altitudes keys = key_altitudes(body.ground.shape(), std::max(lowest, 0.5));
  std::vector<TourStop> tour;
  for (int stop = 0; stop + 1 < stops; ++stop) {
    const double along = 4.0 * stop / (stops - 1);
    const auto key = static_cast<int>(along);
    const double altitude = keys[key] * std::pow(keys[key + 1] / keys[key], along - key);
    tour.push_back({approach(body, landing, altitude, glm::smoothstep(3.75, 4.0, along)), altitude});
  }
  tour.push_back({landing, lowest});
  return tour;
}

}  // namespace stillpoint::engine
