#include "view/daylight.h"

namespace stillpoint {

glm::dvec3 sun_at(const Body& body, WorldTime time) {
  const glm::dvec3 sun = glm::transpose(body.frame.parent_from_body(time)) * glm::dvec3(1.0, 0.0, 0.0);
  // A plane has the day of a place on the equator.
  return body.ground.shape().flat() ? glm::dvec3(sun.y, sun.z, sun.x) : sun;
}

glm::dvec3 sun_for(const Shape& shape, const Viewpoint& viewpoint) {
  // From far out a low sun would leave half of the globe dark.
  const double far_out = glm::clamp(shape.locate(viewpoint.place.position).height * shape.curvature(), 0.0, 1.0);
  const SunAngles sun = viewpoint.sun.value_or(SunAngles{viewpoint.attitude.heading - 100.0, 28.0 + 22.0 * far_out});
  return shape.body_from_local(viewpoint.place.where) * local_direction(sun.azimuth, sun.elevation);
}

}  // namespace stillpoint
