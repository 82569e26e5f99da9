#include "graphics/scene/world_transform.h"

namespace stillpoint::engine {

void WorldTransform::center_on(const Shape& shape, const Viewpoint& viewpoint) {
  center_on({static_cast<int>(viewpoint.body), true}, viewpoint.place.position,
            shape.body_from_local(viewpoint.place.where) * local_from_eye(viewpoint.attitude));
}

void WorldTransform::center_on(Frame frame, const Position& position, const glm::dmat3& frame_from_eye) {
  frame_ = frame;
  origin_ = MovingPoint(position);
  frame_from_eye_ = frame_from_eye;
}

void WorldTransform::turn(const glm::dquat& rotation) {
  frame_from_eye_ = glm::mat3_cast(glm::normalize(rotation * glm::quat_cast(frame_from_eye_)));
}

glm::dvec3 WorldTransform::apply(const Position& position) const {
  return glm::transpose(frame_from_eye_) * (position - origin_.position());
}

std::optional<Eye> WorldTransform::eye_in(const Ephemeris& ephemeris, Frame frame, const Lens& lens) const {
  if (frame == frame_) return eye(lens);
  if (!ephemeris.share_space(frame_, frame)) return std::nullopt;
  const std::optional<Motion> seen = ephemeris.try_convert({origin_.position()}, frame_, frame);
  if (!seen) return std::nullopt;
  return Eye{seen->position, glm::mat3_cast(seen->rotation) * frame_from_eye_, lens};
}

}  // namespace stillpoint::engine
