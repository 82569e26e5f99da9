#include "view/world_transform.h"

namespace stillpoint::engine {

void WorldTransform::center_on(const Shape& shape, const Viewpoint& viewpoint) {
  origin_ = MovingPoint(viewpoint.place.position);
  body_from_eye_ = shape.body_from_local(viewpoint.place.where) * local_from_eye(viewpoint.attitude);
}

glm::dvec3 WorldTransform::apply(const Position& position) const {
  return glm::transpose(body_from_eye_) * (position - origin_.position());
}

}  // namespace stillpoint::engine
